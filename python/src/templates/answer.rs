//! What an operation gives, in the shapes that `fumehood/templates` takes.

use std::error::Error as _;

use fumehood_worker::{Entry, Error, Rendered, RenderedCall, RenderedMail, Warning};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// An operation that renders nothing leaves it empty.
#[derive(Default, IntoPyObject)]
pub(crate) struct Answer {
    /// One for each context.
    outputs: Vec<Output>,
    warnings: Vec<WarningFields>,
    omitted_warnings: usize,
    peak_heap_bytes: usize,
}

impl Answer {
    pub(super) fn of(text: &str) -> Self {
        Self {
            outputs: vec![text.to_owned().into()],
            ..Self::default()
        }
    }

    pub(super) fn new<T, O: Into<Output>>(
        rendered: Rendered<T>,
        outputs: impl FnOnce(T) -> Vec<O>,
    ) -> Self {
        Self {
            outputs: (outputs(rendered.output).into_iter().map(O::into)).collect(),
            warnings: rendered.warnings.into_iter().map(Into::into).collect(),
            omitted_warnings: rendered.omitted_warnings,
            peak_heap_bytes: rendered.peak_heap_bytes,
        }
    }
}

#[derive(IntoPyObject)]
pub(super) enum Output {
    Text(String),
    Texts(Vec<String>),
    Mail(String, String, Option<String>),
    Call(String, Vec<(String, String)>, Option<String>),
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Vec<String>> for Output {
    fn from(texts: Vec<String>) -> Self {
        Self::Texts(texts)
    }
}

impl From<RenderedMail> for Output {
    fn from(mail: RenderedMail) -> Self {
        Self::Mail(mail.subject, mail.body, mail.text)
    }
}

impl From<RenderedCall> for Output {
    fn from(call: RenderedCall) -> Self {
        Self::Call(call.url, call.headers, call.body)
    }
}

#[derive(IntoPyObject)]
struct WarningFields {
    entry: String,
    context_index: Option<usize>,
    include: Option<String>,
    line: Option<u32>,
    expression: Option<String>,
}

impl From<Warning> for WarningFields {
    fn from(warning: Warning) -> Self {
        Self {
            entry: field_name(warning.entry),
            context_index: warning.context_index,
            include: warning.include,
            line: warning.line,
            expression: warning.expression,
        }
    }
}

#[derive(IntoPyObject)]
struct ErrorFields<'a> {
    kind: String,
    entry: Option<String>,
    context_index: Option<usize>,
    include: Option<&'a str>,
    line: Option<u32>,
    detail: Option<&'a str>,
}

pub(super) fn failure(py: Python<'_>, error: &Error) -> PyErr {
    let fields = ErrorFields {
        kind: format!("{:?}", error.kind()),
        entry: error.entry().map(field_name),
        context_index: error.context_index(),
        include: error.include(),
        line: error.line(),
        detail: error.detail(),
    };
    let made = (py.import("fumehood.templates._errors"))
        .and_then(|errors| errors.call_method1("from_fields", (error.to_string(), fields)));
    let failure = made.map_or_else(|error| error, PyErr::from_value);
    let cause = error.source().map(ToString::to_string);
    failure.set_cause(py, cause.map(PyOSError::new_err));
    failure
}

/// The field of its job that an entry came from.
fn field_name(entry: Entry) -> String {
    match entry {
        Entry::Single => "template".to_owned(),
        Entry::Index(index) => format!("templates[{index}]"),
        Entry::Header(index) => format!("headers[{index}]"),
        named => format!("{named:?}").to_lowercase(),
    }
}
