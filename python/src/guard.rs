//! Every call into the sanitizer goes through here.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// A shorter body takes microseconds, and a busy interpreter can take 5 ms to give the GIL back.
const DETACH_MIN_BYTES: usize = 2048;

thread_local! {
    /// What a hook raised. No Python runs on this thread between then and the end of [`run`].
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Runs `work` on `bytes` of input, without the GIL unless it is short.
///
/// It fails with what a hook raised in [`call_back`].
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
    if let Some(error) = RAISED.take() {
        return Err(error);
    }
    outcome.map_err(|panic| {
        PyRuntimeError::new_err(format!(
            "the body could not be cleaned: {}",
            message(&*panic)
        ))
    })
}

/// Calls Python from within [`run`]. The sanitizer's hooks cannot fail, so after an error this gives
/// `None` for the rest of the work, whose result is thrown away.
pub(crate) fn call_back<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
    if RAISED.with_borrow(Option::is_some) {
        return None;
    }
    (Python::attach(call).map_err(|error| RAISED.set(Some(error)))).ok()
}

fn message(panic: &(dyn Any + Send)) -> &str {
    (panic.downcast_ref::<String>().map(String::as_str))
        .or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("the sanitizer failed")
}
