//! How `{{ value }}` is written: escaped, or as the stand-in for a missing value.

use minijinja::{
    AutoEscape, Environment, Error, Output, State, Value, escape_formatter, filters,
    value::{Kwargs, Rest, ValueOrKwargs},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::missing;
use crate::{Escape, Missing, protocol::Task};

/// All but the characters that mean nothing special in any part of a URL.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(super) fn configure(env: &mut Environment<'_>, task: &Task<'_>) {
    let (escape, when_missing) = (task.escape, task.missing);
    let null_text = task.null_text.as_deref().map(Value::from);
    env.set_auto_escape_callback(move |_name| match escape {
        Escape::None => AutoEscape::None,
        Escape::Html => AutoEscape::Html,
        Escape::Json => AutoEscape::Json,
        Escape::Url => AutoEscape::Custom("url".into()),
    });
    env.set_formatter(move |out, state, value| {
        if let Some(text) = &null_text
            && value.is_none()
            && *state.auto_escape() != AutoEscape::Json
        {
            return write_escaped(out, state, text);
        }
        if !missing::is_missing(value) {
            missing::report_within(state, value)?;
            return write_escaped(out, state, value);
        }
        missing::note(state, value)?;
        match when_missing {
            Missing::Null => Ok(out.write_str("null")?),
            Missing::Empty | Missing::Error => write_escaped(out, state, &Value::from("")),
        }
    });
    env.add_filter("tojson", tojson);
    env.add_filter("urlencode", urlencode);
    for (name, filter) in text_filters() {
        env.add_filter(
            name,
            move |state: &mut State<'_, '_>, args: Rest<ValueOrKwargs>| {
                let args = args.into_values();
                args.iter()
                    .try_for_each(|arg| missing::report(state, arg))?;
                filter.call(state, &args)
            },
        );
    }
}

/// Built-ins that turn a missing value into text, so that the formatter never sees it.
fn text_filters() -> [(&'static str, Value); 13] {
    [
        ("capitalize", Value::from_function(filters::capitalize)),
        ("e", Value::from_function(filters::escape)),
        ("escape", Value::from_function(filters::escape)),
        ("format", Value::from_function(filters::format)),
        ("indent", Value::from_function(filters::indent)),
        ("join", Value::from_function(filters::join)),
        ("lower", Value::from_function(filters::lower)),
        ("pprint", Value::from_function(filters::pprint)),
        ("safe", Value::from_function(filters::safe)),
        ("string", Value::from_function(filters::string)),
        ("title", Value::from_function(filters::title)),
        ("trim", Value::from_function(filters::trim)),
        ("upper", Value::from_function(filters::upper)),
    ]
}

fn in_url(state: &State<'_, '_>) -> bool {
    matches!(state.auto_escape(), AutoEscape::Custom(_))
}

fn write_escaped(
    out: &mut Output<'_>,
    state: &mut State<'_, '_>,
    value: &Value,
) -> Result<(), Error> {
    if in_url(state) && !value.is_safe() {
        Ok(write!(
            out,
            "{}",
            utf8_percent_encode(&value.to_string(), RESERVED)
        )?)
    } else {
        escape_formatter(out, state, value)
    }
}

/// The built-in marks its result as safe, which in a URL it is not.
fn tojson(
    state: &mut State<'_, '_>,
    value: &Value,
    indent: Option<Value>,
    options: Kwargs,
) -> Result<Value, Error> {
    missing::report(state, value)?;
    let json = filters::tojson(value, indent, options)?;
    Ok(if in_url(state) {
        json.to_string().into()
    } else {
        json
    })
}

/// In a URL, the built-in's result would be encoded a second time. It also leaves `/` as it is.
fn urlencode(state: &mut State<'_, '_>, value: &Value) -> Result<Value, Error> {
    missing::report(state, value)?;
    let encoded = filters::urlencode(value)?;
    Ok(if in_url(state) {
        Value::from_safe_string(encoded.replace('/', "%2F"))
    } else {
        encoded.into()
    })
}
