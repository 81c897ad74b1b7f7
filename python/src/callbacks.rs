//! The caller's Python functions. As in nh3, one that fails removes its attribute, and its error goes
//! to `sys.unraisablehook`.

use std::borrow::Cow;
use std::sync::Arc;

use fumehood_ammonia::UrlRelativeEvaluate;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// Its clones share one Python reference, so that the garbage collector is told of just one.
#[derive(Clone)]
pub(crate) struct Callback(Arc<Py<PyAny>>);

impl Callback {
    pub(crate) fn new(function: &Bound<'_, PyAny>) -> Option<Self> {
        (function.is_callable()).then(|| Self(Arc::new(function.clone().unbind())))
    }

    pub(crate) fn function(&self) -> &Py<PyAny> {
        &self.0
    }

    pub(crate) fn filter_attribute(&self, tag: &str, name: &str, value: &str) -> Option<String> {
        Python::attach(|py| {
            let answer = self.0.bind(py).call1((tag, name, value));
            text_or_none(answer, "attribute_filter").unwrap_or_else(|error| {
                let arguments = (tag, name, value).into_pyobject(py).ok();
                error.write_unraisable(py, arguments.as_ref().map(Bound::as_any));
                None
            })
        })
    }
}

impl UrlRelativeEvaluate<'_> for Callback {
    fn evaluate<'url>(&self, url: &'url str) -> Option<Cow<'url, str>> {
        let url = Python::attach(|py| {
            let answer = self.0.bind(py).call1((url,));
            text_or_none(answer, "url_relative callback").unwrap_or_else(|error| {
                error.write_unraisable(py, None);
                None
            })
        });
        url.map(Cow::Owned)
    }
}

fn text_or_none(answer: PyResult<Bound<'_, PyAny>>, callback: &str) -> PyResult<Option<String>> {
    (answer?.extract())
        .map_err(|_| PyTypeError::new_err(format!("expected {callback} to return str or None")))
}
