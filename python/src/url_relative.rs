//! The `url_relative` keyword: a word, a tuple or a function.

use fumehood_ammonia::{Url, UrlRelative};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::callbacks::Callback;

const BASE: &str = "rewrite_with_base";
const ROOT: &str = "rewrite_with_root";

pub(crate) enum RelativeUrls {
    PassThrough,
    Deny,
    Base(Url),
    Root(Url, String),
    Custom(Callback),
}

impl RelativeUrls {
    pub(crate) fn parse(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(word) = value.cast::<PyString>() {
            return match word.to_str()? {
                "pass_through" => Ok(Self::PassThrough),
                "deny" => Ok(Self::Deny),
                other => Err(PyValueError::new_err(format!(
                    r#"invalid url_relative string {other:?}; expected "pass_through" or "deny""#
                ))),
            };
        }
        if let Ok(tuple) = value.cast::<PyTuple>() {
            return Self::parse_tuple(tuple).map_err(PyValueError::new_err);
        }
        Callback::new(value).map(Self::Custom).ok_or_else(|| {
            PyTypeError::new_err("url_relative must be a string, a tuple, or a callable")
        })
    }

    fn parse_tuple(tuple: &Bound<'_, PyTuple>) -> Result<Self, String> {
        if tuple.is_empty() {
            return Err("url_relative tuple must not be empty".into());
        }
        let text = |index, what: &str| {
            (tuple
                .get_item(index)
                .and_then(|item| item.extract::<String>()))
            .map_err(|_| format!("url_relative {what} must be a string"))
        };
        let url = |what, text: String| {
            Url::parse(&text)
                .map_err(|why| format!("invalid url_relative {what} URL {text:?}: {why}"))
        };
        match (&*text(0, "tuple mode")?, tuple.len()) {
            (BASE, 2) => Ok(Self::Base(url(
                "base",
                text(1, "rewrite_with_base base_url")?,
            )?)),
            (BASE, _) => Err(format!(
                "url_relative ({BASE:?}, base_url) expects exactly 2 elements"
            )),
            (ROOT, 3) => {
                let root = text(1, "rewrite_with_root root_url")?;
                let path = text(2, "rewrite_with_root path")?;
                Ok(Self::Root(url("root", root)?, path))
            }
            (ROOT, _) => Err(format!(
                "url_relative ({ROOT:?}, root_url, path) expects exactly 3 elements"
            )),
            (other, _) => Err(format!(
                "invalid url_relative mode {other:?}; expected {BASE:?} or {ROOT:?}"
            )),
        }
    }

    /// What [`parse`](Self::parse) would make this from.
    pub(crate) fn to_python(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        match self {
            Self::PassThrough => "pass_through".into_py_any(py),
            Self::Deny => "deny".into_py_any(py),
            Self::Base(base) => (BASE, base.as_str()).into_py_any(py),
            Self::Root(root, path) => (ROOT, root.as_str(), path).into_py_any(py),
            Self::Custom(callback) => Ok(callback.function().clone_ref(py)),
        }
    }

    pub(crate) fn to_setting<'a>(&self) -> UrlRelative<'a> {
        match self {
            Self::PassThrough => UrlRelative::PassThrough,
            Self::Deny => UrlRelative::Deny,
            Self::Base(base) => UrlRelative::RewriteWithBase(base.clone()),
            Self::Root(root, path) => UrlRelative::RewriteWithRoot {
                root: root.clone(),
                path: path.clone(),
            },
            Self::Custom(callback) => UrlRelative::Custom(Box::new(callback.clone())),
        }
    }
}
