//! Reads the jobs of `fumehood/templates/_jobs.py`. A field that is `None` keeps the worker's default.

use fumehood_worker::{Batch, Escape, Export, Mail, Missing, RemoteCall, Template};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::argument::{Argument, Pairs, Text, choose, named};

const ESCAPES: &[(&str, Escape)] = &[
    ("none", Escape::None),
    ("html", Escape::Html),
    ("json", Escape::Json),
    ("url", Escape::Url),
    ("csv", Escape::Csv),
];

const MISSING: &[(&str, Missing)] = &[
    ("strict", Missing::Strict),
    ("error", Missing::Error),
    ("lenient", Missing::Lenient),
    ("empty", Missing::Empty),
    ("null", Missing::Null),
];

pub(crate) enum AnyJob {
    Template(Template<'static>),
    Batch(Batch<'static>),
    Mail(Box<Mail<'static>>),
    RemoteCall(Box<RemoteCall<'static>>),
    Export(Export<'static>),
}

/// Fails as a later use of `job` would for a field of the wrong type.
#[pyfunction]
pub(crate) fn check_job(job: &Bound<'_, PyAny>) -> PyResult<()> {
    AnyJob::read(job).map(drop)
}

impl AnyJob {
    pub(super) fn read(job: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(match kind(job)?.as_deref() {
            Some("template") => Self::Template(template(job)?),
            Some("batch") => {
                let templates: Vec<Part> = field(job, "templates")?;
                let batch = Batch::new(templates.into_iter().map(|part| part.0));
                let limit = field(job, "max_output_bytes")?;
                Self::Batch(with(batch, limit, Batch::max_output_bytes))
            }
            Some("mail") => {
                let mail = Mail::new(part(job, "subject")?, part(job, "body")?);
                let text = field(job, "text")?;
                Self::Mail(with(mail, text, |mail, Part(text)| mail.text(text)).into())
            }
            Some("remote_call") => {
                let Pairs(headers) = field(job, "headers")?;
                let call = RemoteCall::new(part(job, "url")?);
                let call = (headers.into_iter()).fold(call, |call, (name, Part(value))| {
                    call.header(name.to_owned(), value)
                });
                let body = field(job, "body")?;
                Self::RemoteCall(with(call, body, |call, Part(body)| call.body(body)).into())
            }
            Some("export") => Self::Export(Export::new(
                part(job, "template")?,
                field(job, "max_output_bytes")?,
            )),
            _ => {
                return Err(PyTypeError::new_err(
                    "job must be a Template, Batch, Mail, RemoteCall or Export",
                ));
            }
        })
    }
}

fn template(job: &Bound<'_, PyAny>) -> PyResult<Template<'static>> {
    let mut it = Template::new(field::<Text>(job, "source")?.to_owned());
    for (name, source) in field::<Pairs<Text>>(job, "includes")?.0 {
        it = it.include(name.to_owned(), source.to_owned());
    }
    it = with(it, word(job, "escape", ESCAPES)?, Template::escape);
    it = with(it, word(job, "missing", MISSING)?, Template::missing);
    it = with(it, field(job, "null_as")?, |it, text: String| {
        it.null_as(text)
    });
    it = with(it, field(job, "fuel")?, Template::fuel);
    it = with(
        it,
        field(job, "max_output_bytes")?,
        Template::max_output_bytes,
    );
    Ok(with(
        it,
        field(job, "recursion_limit")?,
        Template::recursion_limit,
    ))
}

/// A template within a job.
struct Part(Template<'static>);

impl FromPyObject<'_, '_> for Part {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if kind(&value)?.as_deref() == Some("template") {
            return template(&value).map(Self);
        }
        let found = value.get_type().name()?;
        Err(PyTypeError::new_err(format!(
            "expected a Template, not {found}"
        )))
    }
}

fn kind(job: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    Ok((job.getattr_opt("_job_kind")?).map(|kind| kind.to_string()))
}

fn field<'py, T: FromPyObjectOwned<'py>>(job: &Bound<'py, PyAny>, name: &str) -> PyResult<T> {
    job.getattr(name)?.extract::<Argument<T>>()?.named(name)
}

fn part(job: &Bound<'_, PyAny>, name: &str) -> PyResult<Template<'static>> {
    field(job, name).map(|Part(template)| template)
}

fn word<T: Copy>(job: &Bound<'_, PyAny>, name: &str, choices: &[(&str, T)]) -> PyResult<Option<T>> {
    let choice = field::<Option<String>>(job, name)?.map(|word| choose(&word, choices));
    choice.transpose().map_err(|error| named(name, error))
}

fn with<J, T>(job: J, value: Option<T>, set: impl FnOnce(J, T) -> J) -> J {
    match value {
        Some(value) => set(job, value),
        None => job,
    }
}
