//! One thread's turn in `clean_many`. `fumehood/_parallel.py` has the threads.

use fumehood_core::Refusal;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyString};

use crate::argument::{Argument, Text};
use crate::budget::refused;
use crate::guard;

/// A copy of a [`Text`]. A `str` that lends its UTF-8 keeps it for good: a whole list would grow by
/// half, and the GIL would be held while that memory is mapped.
pub(crate) struct Row(PyBackedBytes);

impl FromPyObject<'_, '_> for Row {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let utf8 = match value.cast::<PyString>()?.encode_utf8() {
            Ok(utf8) => utf8,
            Err(_) => PyBytes::new(value.py(), value.extract::<Text>()?.as_bytes()),
        };
        Ok(Self(utf8.into()))
    }
}

/// A result, in the form from which Python makes a `str` soonest, since it holds the GIL for that. The memory that
/// a wide one frees is as much as its `str` needs, so the system has to map none meanwhile.
pub(crate) enum Prepared {
    Ascii(String),
    Utf16(Vec<u16>),
}

impl From<String> for Prepared {
    fn from(text: String) -> Self {
        if text.is_ascii() {
            return Self::Ascii(text);
        }
        // The first unit stays, and tells Python the order of the bytes.
        let mut units = vec![0xFEFF; 1 + text.len()];
        let written = encoding_rs::mem::convert_str_to_utf16(&text, &mut units[1..]);
        units.truncate(1 + written);
        Self::Utf16(units)
    }
}

impl<'py> IntoPyObject<'py> for Prepared {
    type Target = PyString;
    type Output = Bound<'py, PyString>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let bytes = match self {
            Self::Ascii(text) => return Ok(PyString::new(py, &text)),
            Self::Utf16(units) => PyBytes::new(py, bytemuck::cast_slice(&units)),
        };
        PyString::from_encoded_object(&bytes, Some(c"utf-16"), None)
    }
}

/// Cleans all `bodies` in one release of the GIL. A refused one gives its `RefusedError`.
///
/// `first` is their place in the caller's list, and `clean` is given each one's place among them.
pub(crate) fn clean<T: Send + for<'py> IntoPyObject<'py>>(
    py: Python<'_>,
    first: usize,
    bodies: Vec<Argument<Row>>,
    clean: impl Fn(usize, &str) -> Result<T, Refusal> + Sync,
) -> PyResult<Vec<Py<PyAny>>> {
    let bodies = (first..).zip(bodies);
    let bodies = bodies.map(|(row, html)| html.named(format_args!("bodies[{row}]")));
    let bodies = bodies.collect::<PyResult<Vec<_>>>()?;
    let outcomes: Vec<_> = guard::run(py, usize::MAX, || {
        let outcome = |(index, row): (usize, &Row)| {
            clean(
                index,
                str::from_utf8(&row.0).expect("Python wrote it as UTF-8"),
            )
        };
        bodies.iter().enumerate().map(outcome).collect()
    })?;
    let to_python = |outcome: Result<T, Refusal>| match outcome {
        Ok(html) => html.into_py_any(py),
        Err(refusal) => refused(py, refusal).into_py_any(py),
    };
    outcomes.into_iter().map(to_python).collect()
}
