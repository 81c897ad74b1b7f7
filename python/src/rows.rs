//! One thread's turn in `clean_many`. `fumehood/_parallel.py` has the threads.

use fumehood_core::Refusal;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::argument::{Argument, Text};
use crate::budget::refused;
use crate::guard;

/// Cleans all `bodies` in one release of the GIL. A refused one gives its `RefusedError`.
///
/// `first` is their place in the caller's list, and `clean` is given each one's place among them.
pub(crate) fn clean<T: Send + for<'py> IntoPyObject<'py>>(
    py: Python<'_>,
    first: usize,
    bodies: Vec<Argument<Text>>,
    clean: impl Fn(usize, &str) -> Result<T, Refusal> + Sync,
) -> PyResult<Vec<Py<PyAny>>> {
    let bodies = (first..).zip(bodies);
    let bodies = bodies.map(|(row, html)| html.named(format_args!("bodies[{row}]")));
    let bodies = bodies.collect::<PyResult<Vec<_>>>()?;
    let outcomes: Vec<_> = guard::run(py, usize::MAX, || {
        let outcome = |(index, html): (usize, &Text)| clean(index, html);
        bodies.iter().enumerate().map(outcome).collect()
    })?;
    let to_python = |outcome: Result<T, Refusal>| match outcome {
        Ok(html) => html.into_py_any(py),
        Err(refusal) => refused(py, refusal).into_py_any(py),
    };
    outcomes.into_iter().map(to_python).collect()
}
