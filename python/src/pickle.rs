//! Pickles an immutable value as a call of its class.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// What `__reduce__` returns: a callable, and its arguments.
pub(crate) type Reduced<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

pub(crate) fn reduce<'py>(
    value: &Bound<'py, PyAny>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Reduced<'py>> {
    let functools = value.py().import("functools")?;
    let make = functools.call_method("partial", (value.get_type(),), Some(keywords))?;
    Ok((make, PyTuple::empty(value.py())))
}
