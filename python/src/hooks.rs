//! A policy's hooks: what they are shown, and what their answers mean.

use fumehood_core::{AttributeVerdict, LinkVerdict, PolicyBuilder, UrlRole, UrlVerdict};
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

/// An address in text, about to become a link.
#[pyclass(module = "fumehood", frozen, get_all)]
pub(crate) struct FoundLink {
    /// Where it would lead. Text with no scheme gets `https://` or `mailto:`.
    url: String,
    /// The address as it was typed.
    text: String,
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
        match ask::<Text>(&hook, (found,), "url_hook must return True, False or a str") {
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
        match ask::<Text>(
            &hook,
            (found,),
            "attribute_hook must return True, False or a str",
        ) {
            Answer::Stays(true) => AttributeVerdict::Keep,
            Answer::Stays(false) => AttributeVerdict::Drop,
            Answer::Replacement(value) => AttributeVerdict::Replace(value.to_owned()),
        }
    })
}

pub(crate) fn with_link_hook(builder: PolicyBuilder, hook: Callback) -> PolicyBuilder {
    builder.link_hook(move |found| {
        let found = FoundLink {
            url: found.url().to_owned(),
            text: found.text().to_owned(),
            values: Values::of(found.context()),
        };
        let rule = "link_hook must return True, False or a tuple of a URL and a text";
        match ask::<(Text, Text)>(&hook, (found,), rule) {
            Answer::Stays(true) => LinkVerdict::Keep,
            Answer::Stays(false) => LinkVerdict::Drop,
            Answer::Replacement((url, text)) => LinkVerdict::Replace {
                url: url.to_owned(),
                text: text.to_owned(),
            },
        }
    })
}

enum Answer<T> {
    Stays(bool),
    Replacement(T),
}

/// `rule` is the error for an answer of another type.
fn ask<T: for<'py> FromPyObjectOwned<'py>>(
    hook: &Callback,
    found: impl for<'py> PyCallArgs<'py>,
    rule: &str,
) -> Answer<T> {
    let answer = guard::call_back(|py| {
        let answer = hook.function().bind(py).call1(found)?;
        (answer.extract().map(Answer::Stays))
            .or_else(|_| answer.extract().map(Answer::Replacement))
            .or_else(|_| {
                let kind = answer.get_type().name()?;
                Err(PyTypeError::new_err(format!("{rule}, not {kind}")))
            })
    });
    answer.unwrap_or(Answer::Stays(false))
}
