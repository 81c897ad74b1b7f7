//! A policy's hooks: what they are shown, and what their answers mean.

use fumehood_core::{AttributeVerdict, PolicyBuilder, UrlRole, UrlVerdict};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::argument::Text;
use crate::callbacks::Callback;
use crate::context::Values;
use crate::guard;

/// A URL about to be written: resolved, in its normal form, and of an allowed scheme.
#[pyclass(module = "fumehood", frozen, get_all)]
pub(crate) struct FoundUrl {
    /// It is relative only if there is no base.
    url: String,
    /// Without its colon. `None` for a relative URL.
    scheme: Option<String>,
    /// With no port or user name. `None` for a relative URL, and for schemes like `mailto`.
    host: Option<String>,
    /// What the page would do with it.
    role: &'static str,
    /// Whether its author wrote it as `//host/x`.
    is_scheme_relative: bool,
    /// The `values` of the body's context.
    values: Values,
}

/// An allowed attribute of an allowed element, about to be written.
#[pyclass(module = "fumehood", frozen, get_all)]
pub(crate) struct FoundAttribute {
    tag: String,
    name: String,
    /// Decoded. An id has its prefix.
    value: String,
    /// The `values` of the body's context.
    values: Values,
}

pub(crate) fn with_url_hook(builder: PolicyBuilder, hook: Callback) -> PolicyBuilder {
    builder.url_hook(move |found| {
        let found = FoundUrl {
            url: found.as_str().to_owned(),
            scheme: found.scheme().map(str::to_owned),
            host: found.host().map(str::to_owned),
            role: match found.role() {
                UrlRole::Link => "link",
                UrlRole::Image => "image",
                UrlRole::Media => "media",
                UrlRole::Frame => "frame",
                _ => "other",
            },
            is_scheme_relative: found.is_scheme_relative(),
            values: Values::of(found.context()),
        };
        match ask(&hook, "url_hook", (found,)) {
            Answer::Stays(true) => UrlVerdict::Keep,
            Answer::Stays(false) => UrlVerdict::Drop,
            Answer::Replacement(url) => UrlVerdict::Replace(url.to_owned()),
        }
    })
}

pub(crate) fn with_attribute_hook(builder: PolicyBuilder, hook: Callback) -> PolicyBuilder {
    builder.attribute_hook(move |found| {
        let found = FoundAttribute {
            tag: found.tag().to_owned(),
            name: found.name().to_owned(),
            value: found.value().to_owned(),
            values: Values::of(found.context()),
        };
        match ask(&hook, "attribute_hook", (found,)) {
            Answer::Stays(true) => AttributeVerdict::Keep,
            Answer::Stays(false) => AttributeVerdict::Drop,
            Answer::Replacement(value) => AttributeVerdict::Replace(value.to_owned()),
        }
    })
}

#[derive(FromPyObject)]
enum Answer {
    Stays(bool),
    Replacement(Text),
}

fn ask(hook: &Callback, name: &str, found: impl for<'py> PyCallArgs<'py>) -> Answer {
    let answer = guard::call_back(|py| {
        let answer = hook.function().bind(py).call1(found)?;
        answer.extract().or_else(|_| {
            let kind = answer.get_type().name()?;
            Err(PyTypeError::new_err(format!(
                "{name} must return True, False or a str, not {kind}"
            )))
        })
    });
    answer.unwrap_or(Answer::Stays(false))
}
