//! The keywords of `fumehood.Context`.

use std::collections::BTreeMap;

use fumehood_core::{Context, MailKind};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::argument::{Pairs, Text, choose, invalid, named};

/// A context cannot list its values, so all of the caller's are this one, as JSON.
const VALUES: &str = "python";

const MAIL_KINDS: &[(&str, MailKind)] = &[
    ("reply", MailKind::Reply),
    ("new", MailKind::New),
    ("forward", MailKind::Forward),
];

pub(crate) fn read(keywords: &Bound<'_, PyAny>) -> PyResult<Context> {
    let Pairs::<Bound<'_, PyAny>>(keywords) = keywords.extract()?;
    (keywords.iter()).try_fold(Context::new(), |context, (key, value)| {
        with(context, key, value).map_err(|error| named(&**key, error))
    })
}

fn with(context: Context, key: &str, value: &Bound<'_, PyAny>) -> PyResult<Context> {
    Ok(match key {
        "base" | "id_prefix" | "attachments" | "values" if value.is_none() => context,
        "base" => (context.with_base(&value.extract::<Text>()?)).map_err(invalid)?,
        "id_prefix" => context.with_id_prefix(value.extract()?).map_err(invalid)?,
        "attachments" => (value.extract::<Pairs<String>>()?.0.iter())
            .try_fold(context, |context, (content_id, url)| {
                context.with_attachment(content_id, url)
            })
            .map_err(invalid)?,
        "remote_content" => context.with_remote_content(value.extract()?),
        "dark_scheme" => context.with_dark_scheme(value.extract()?),
        "mail_kind" => context.with_mail_kind(choose(value.extract()?, MAIL_KINDS)?),
        "values" => {
            let Pairs::<Text>(values) = value.extract()?;
            let values: BTreeMap<&str, &str> = (values.iter())
                .map(|(name, value)| (&**name, &**value))
                .collect();
            context.with_value(VALUES, serde_json::to_string(&values).map_err(invalid)?)
        }
        _ => return Err(PyTypeError::new_err("not a keyword of fumehood.Context")),
    })
}

/// The `values` of a context, which become a `dict` only if a hook looks at them.
#[derive(Clone)]
pub(crate) struct Values(String);

impl Values {
    pub(crate) fn of(context: &Context) -> Self {
        Self(context.value(VALUES).unwrap_or("{}").to_owned())
    }
}

impl<'py> IntoPyObject<'py> for Values {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.import("json")?.call_method1("loads", (self.0,))
    }
}
