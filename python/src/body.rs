//! What can be read from a policy's output. `fumehood/_sanitized.py` gives it its public form.

use fumehood_core::SanitizedHtml;
use pyo3::prelude::*;

use crate::argument::{Argument, Text};
use crate::guard;

/// A URL, a description, a width and a height.
type ImageParts = (String, String, Option<u32>, Option<u32>);

/// The output of a policy. Only cleaning makes one.
#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct Body(pub(crate) SanitizedHtml);

impl Body {
    fn read<T: Send>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&SanitizedHtml) -> T + Send,
    ) -> PyResult<T> {
        guard::run(py, self.0.as_str().len(), || read(&self.0))
    }
}

#[pymethods]
impl Body {
    fn html(&self) -> &str {
        self.0.as_str()
    }

    fn to_text(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, SanitizedHtml::to_text)
    }

    fn snippet(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, SanitizedHtml::snippet)
    }

    fn new_text(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, SanitizedHtml::new_text)
    }

    fn has_quote(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, SanitizedHtml::has_quote)
    }

    fn folded(&self, py: Python<'_>, label: Argument<Text>) -> PyResult<String> {
        let label = label.named("label")?;
        self.read(py, |html| html.folded(&label).to_string())
    }

    fn blocked_resources(&self) -> usize {
        self.0.blocked_resources()
    }

    fn is_simplified(&self) -> bool {
        self.0.is_simplified()
    }

    /// The excerpt's markup, its text, and whether anything was left off.
    fn excerpt(
        &self,
        py: Python<'_>,
        max_chars: Argument<usize>,
    ) -> PyResult<(Self, String, bool)> {
        let max_chars = max_chars.named("max_chars")?;
        let excerpt = self.read(py, |html| html.excerpt(max_chars))?;
        Ok((
            Self(excerpt.html().clone()),
            excerpt.text().to_owned(),
            excerpt.is_cut(),
        ))
    }

    fn lead_image(&self, py: Python<'_>) -> PyResult<Option<ImageParts>> {
        let image = self.read(py, SanitizedHtml::lead_image)?;
        Ok(image.map(|image| {
            (
                image.url().into(),
                image.alt().into(),
                image.width(),
                image.height(),
            )
        }))
    }
}
