//! Every call into the sanitizer goes through here.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// A shorter body takes microseconds, and a busy interpreter can take 5 ms to give the GIL back.
const DETACH_MIN_BYTES: usize = 2048;

/// Runs `work` on `bytes` of input, without the GIL unless it is short.
///
/// A panic becomes a `RuntimeError`. pyo3's own exception for it would pass `except Exception`.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    bytes: usize,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    // A clean changes nothing that the next one reads, apart from caches that are filled whole.
    let work = || catch_unwind(AssertUnwindSafe(work));
    let outcome = if bytes < DETACH_MIN_BYTES {
        work()
    } else {
        py.detach(work)
    };
    outcome.map_err(|panic| {
        PyRuntimeError::new_err(format!(
            "the body could not be cleaned: {}",
            message(&*panic)
        ))
    })
}

fn message(panic: &(dyn Any + Send)) -> &str {
    (panic.downcast_ref::<String>().map(String::as_str))
        .or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("the sanitizer failed")
}
