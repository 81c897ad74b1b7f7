//! Arguments whose errors name them. pyo3 puts the name in a note, which `str(error)` leaves out and
//! Python 3.10 lacks.

use std::convert::Infallible;
use std::fmt::Display;
use std::ops::Deref;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyMapping, PyString};

/// A parameter that keeps its error until it is given its name.
pub(crate) struct Argument<T>(PyResult<T>);

impl<T> Argument<T> {
    pub(crate) fn of(default: T) -> Self {
        Self(Ok(default))
    }

    pub(crate) fn named(self, name: impl Display) -> PyResult<T> {
        self.0.map_err(|error| named(name, error))
    }
}

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Argument<T> {
    type Error = Infallible;

    fn extract(value: Borrowed<'a, 'py, PyAny>) -> Result<Self, Infallible> {
        Ok(Self(value.extract().map_err(Into::into)))
    }
}

/// Puts `name` before the message of a `TypeError` or a `ValueError`. An overflow becomes the latter.
pub(crate) fn named(name: impl Display, error: PyErr) -> PyErr {
    Python::attach(|py| {
        let message = format!("{name}: {}", error.value(py));
        if error.is_instance_of::<PyTypeError>(py) {
            PyTypeError::new_err(message)
        } else if error.is_instance_of::<PyValueError>(py) {
            PyValueError::new_err(message)
        } else if error.is_instance_of::<PyOverflowError>(py) {
            invalid(format_args!("{name}: the number is negative or too large"))
        } else {
            error
        }
    })
}

pub(crate) fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The choice that `word` names.
pub(crate) fn choose<T: Copy>(word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let found = choices.iter().find(|(name, _)| *name == word);
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| name).collect();
        invalid(format_args!("expected one of {names:?}, not {word:?}"))
    })
}

/// The items of any mapping whose keys are text, in its order.
pub(crate) struct Pairs<T>(pub(crate) Vec<(Text, T)>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Pairs<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        value.cast::<PyMapping>()?.items()?.extract().map(Self)
    }
}

/// A stranger's `str`, with U+FFFD for each lone surrogate. JSON and `surrogateescape` make those.
pub(crate) struct Text(PyBackedStr);

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let text = value.cast::<PyString>()?;
        let utf8 = PyBackedStr::try_from(text.to_owned()).or_else(|_| {
            // By way of UTF-16, two halves that belong together become their character.
            let units = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
            (units.call_method1("decode", ("utf-16-le", "replace"))?).extract()
        });
        utf8.map(Self)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
