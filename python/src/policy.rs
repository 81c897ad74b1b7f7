//! The policies of `fumehood-core`. `fumehood/_policy.py` gives them their public form.

use fumehood_core::{Budget as Limits, Policy, Sanitizer, TextFormat};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::argument::{Argument, Pairs, Text, invalid, named};
use crate::body::Body;
use crate::budget::{Budget, refused};
use crate::callbacks::Callback;
use crate::{context, guard, hooks, rows};

#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct CompiledPolicy {
    pub(crate) policy: Policy,
    hooks: Vec<Callback>,
}

impl CompiledPolicy {
    pub(crate) fn sanitizer(&self, budget: Argument<Option<Budget>>) -> PyResult<Sanitizer> {
        let limits = (budget.named("budget")?).map_or(Limits::UNLIMITED, |budget| budget.0);
        let sanitizer = Sanitizer::new().with_policy(self.policy.clone());
        Ok(sanitizer.with_budget(limits))
    }
}

#[pymethods]
impl CompiledPolicy {
    #[new]
    fn new(
        language: &str,
        text: Argument<&str>,
        hooks: Pairs<Option<Bound<'_, PyAny>>>,
    ) -> PyResult<Self> {
        let text = text.named("text")?;
        let mut policy = match language {
            "toml" => Policy::from_toml(text).map_err(invalid)?,
            "json" => Policy::from_json(text).map_err(invalid)?,
            // The caller wrote no file, so an error must name no line.
            _ => (serde_json::from_str(text).and_then(serde_json::from_value)).map_err(invalid)?,
        };
        let mut callbacks = Vec::new();
        for (name, hook) in hooks.0 {
            let name = &*name;
            let with_hook = match name {
                "url_hook" => hooks::with_url_hook,
                "attribute_hook" => hooks::with_attribute_hook,
                "link_hook" => hooks::with_link_hook,
                _ => return Err(PyTypeError::new_err(format!("{name}: no such hook"))),
            };
            let Some(hook) = hook else { continue };
            let hook = Callback::new(&hook)
                .ok_or_else(|| PyTypeError::new_err(format!("{name} must be callable")))?;
            policy = (with_hook(policy.into_builder(), hook.clone()).build()).map_err(invalid)?;
            callbacks.push(hook);
        }
        Ok(Self {
            policy,
            hooks: callbacks,
        })
    }

    fn clean(
        &self,
        py: Python<'_>,
        html: Argument<Text>,
        context: &Bound<'_, PyAny>,
        budget: Argument<Option<Budget>>,
    ) -> PyResult<Body> {
        let (html, context) = (html.named("html")?, context::read(context)?);
        let sanitizer = self.sanitizer(budget)?;
        let outcome = guard::run(py, html.len(), || sanitizer.clean_with(&html, &context))?;
        outcome.map(Body).map_err(|refusal| refused(py, refusal))
    }

    /// There is a context for each body, or none at all.
    fn clean_rows(
        &self,
        py: Python<'_>,
        first: usize,
        bodies: Vec<Argument<rows::Row>>,
        contexts: Vec<Bound<'_, PyAny>>,
        budget: Argument<Option<Budget>>,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let sanitizer = self.sanitizer(budget)?;
        let contexts = (first..).zip(contexts).map(|(row, context)| {
            context::read(&context).map_err(|error| named(format_args!("contexts[{row}]"), error))
        });
        let contexts = contexts.collect::<PyResult<Vec<_>>>()?;
        rows::clean(py, first, bodies, |index, html| {
            let outcome = match contexts.get(index) {
                Some(context) => sanitizer.clean_with(html, context),
                None => sanitizer.clean(html),
            };
            outcome.map(Body)
        })
    }

    /// A hook is often a method of the object that holds the policy, which makes a cycle.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        (self.hooks.iter()).try_for_each(|hook| visit.call(hook.function()))
    }
}

#[pyfunction]
pub(crate) fn plain_text_to_html(
    py: Python<'_>,
    text: Argument<Text>,
    flowed: Argument<bool>,
    delete_space: Argument<bool>,
) -> PyResult<String> {
    let text = text.named("text")?;
    let format = match (flowed.named("flowed")?, delete_space.named("delete_space")?) {
        (false, _) => TextFormat::Fixed,
        (true, false) => TextFormat::Flowed,
        (true, true) => TextFormat::FlowedDeleteSpace,
    };
    guard::run(py, text.len(), || {
        fumehood_core::plain_text_to_html(&text, format)
    })
}
