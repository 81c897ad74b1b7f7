//! How `{{ value }}` is written: escaped, or as the stand-in for a missing value.

use minijinja::{
    AutoEscape, Environment, Error, Output, State, Value, escape_formatter, filters, value::Kwargs,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::missing;
use crate::{Escape, Missing};

/// All but the characters that mean nothing special in any part of a URL.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(super) fn configure(env: &mut Environment<'_>, escape: Escape, when_missing: Missing) {
    env.set_auto_escape_callback(move |_name| match escape {
        Escape::None => AutoEscape::None,
        Escape::Html => AutoEscape::Html,
        Escape::Json => AutoEscape::Json,
        Escape::Url => AutoEscape::Custom("url".into()),
    });
    env.set_formatter(move |out, state, value| {
        if !missing::is_missing(value) {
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

/// The built-in `tojson` and `urlencode` are ways of printing, yet let a missing value pass in
/// silence. This gives it the error or warning that printing would.
fn report_if_missing(state: &mut State<'_, '_>, value: &Value) -> Result<(), Error> {
    if value.is_undefined() {
        state.format(value.clone())?;
    }
    Ok(())
}

/// The built-in marks its result as safe, which in a URL it is not.
fn tojson(
    state: &mut State<'_, '_>,
    value: &Value,
    indent: Option<Value>,
    options: Kwargs,
) -> Result<Value, Error> {
    report_if_missing(state, value)?;
    let json = filters::tojson(value, indent, options)?;
    Ok(if in_url(state) {
        json.to_string().into()
    } else {
        json
    })
}

/// In a URL, the built-in's result would be encoded a second time. It also leaves `/` as it is.
fn urlencode(state: &mut State<'_, '_>, value: &Value) -> Result<Value, Error> {
    report_if_missing(state, value)?;
    let encoded = filters::urlencode(value)?;
    Ok(if in_url(state) {
        Value::from_safe_string(encoded.replace('/', "%2F"))
    } else {
        encoded.into()
    })
}
