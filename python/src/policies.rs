//! The policies that cannot be unsafe. `fumehood/_policies.py` gives these their public form.

use fumehood_core::{Budget as Limits, Context, ContextError, Policy, Sanitizer, TextFormat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::body::Body;
use crate::budget::{Budget, refused};
use crate::guard;

#[pyfunction]
pub(crate) fn clean_article(
    py: Python<'_>,
    html: &str,
    base: Option<&str>,
    id_prefix: Option<&str>,
    budget: Option<Budget>,
) -> PyResult<Body> {
    let context = context(base, id_prefix);
    clean(py, html, Policy::article(), context, budget)
}

#[pyfunction]
pub(crate) fn clean_mail(
    py: Python<'_>,
    html: &str,
    base: Option<&str>,
    id_prefix: Option<&str>,
    attachments: Vec<(String, String)>,
    remote_content: bool,
    budget: Option<Budget>,
) -> PyResult<Body> {
    let context = context(base, id_prefix).and_then(|context| {
        let context = context.with_remote_content(remote_content);
        (attachments.into_iter()).try_fold(context, |context, (content_id, url)| {
            context.with_attachment(&content_id, &url)
        })
    });
    clean(py, html, Policy::mail(), context, budget)
}

#[pyfunction]
pub(crate) fn plain_text_to_html(
    py: Python<'_>,
    text: &str,
    flowed: bool,
    delete_space: bool,
) -> PyResult<String> {
    let format = match (flowed, delete_space) {
        (false, _) => TextFormat::Fixed,
        (true, false) => TextFormat::Flowed,
        (true, true) => TextFormat::FlowedDeleteSpace,
    };
    guard::run(py, text.len(), || {
        fumehood_core::plain_text_to_html(text, format)
    })
}

fn context(base: Option<&str>, id_prefix: Option<&str>) -> Result<Context, ContextError> {
    let mut context = Context::new();
    if let Some(base) = base {
        context = context.with_base(base)?;
    }
    if let Some(prefix) = id_prefix {
        context = context.with_id_prefix(prefix)?;
    }
    Ok(context)
}

fn clean(
    py: Python<'_>,
    html: &str,
    policy: Policy,
    context: Result<Context, ContextError>,
    budget: Option<Budget>,
) -> PyResult<Body> {
    let context = context.map_err(|error| PyValueError::new_err(error.to_string()))?;
    let limits = budget.map_or(Limits::UNLIMITED, |budget| budget.0);
    let sanitizer = Sanitizer::new().with_policy(policy).with_budget(limits);
    let outcome = guard::run(py, html.len(), || sanitizer.clean_with(html, &context))?;
    outcome.map(Body).map_err(|refusal| refused(py, refusal))
}
