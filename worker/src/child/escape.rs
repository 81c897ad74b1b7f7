//! How a value is written so that it stays text. A *safe* string is already in the output's language.

use std::borrow::Cow;

use minijinja::{State, Value};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    eval::Module,
    host::{Origin, Values},
    render::{Render, Result, invalid, pay_for},
    value::{Data, Use, data, json, print},
};
use crate::{Escape, Missing};

/// All but the characters that mean nothing special in any part of a URL.
pub(super) const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(super) fn current(state: &State) -> Escape {
    Render::of(state).escape.get()
}

/// In JSON, a URL or a cell, "safe" says nothing about HTML, and HTML is not safe.
pub(super) fn safe_means_html(state: &State) -> bool {
    matches!(current(state), Escape::Html | Escape::None)
}

/// Refuses plain text as a part of safe text where escaping would put quotes around it.
pub(super) fn check_part(state: &State, part: &Value) -> Result<()> {
    if matches!(current(state), Escape::Json | Escape::Csv)
        && part.as_str().is_some()
        && !part.is_safe()
    {
        return Err(invalid(
            "this mixes plain text, which would get quotes of its own, with text that is escaped \
             already: write `'Hi ' ~ v` with no `|tojson`, or mark the plain text, as in `join(','|safe)`",
        ));
    }
    Ok(())
}

/// What `{{ value }}` writes.
pub(super) fn printed<'a>(state: &State, escape: Escape, value: &'a Value) -> Result<Cow<'a, str>> {
    match data(value) {
        Data::Text(text) if value.is_safe() => return Ok(text.into()),
        Data::Undefined(undefined) if undefined.is_omitted() => return Ok("".into()),
        Data::Undefined(undefined) => {
            undefined.allow(state, Use::Print)?;
            return match (Render::of(state).missing, escape) {
                (Missing::Null, _) | (Missing::Lenient, Escape::Json) => Ok("null".into()),
                _ => Ok(printed(state, escape, &"".into())?.into_owned().into()),
            };
        }
        _ => {}
    }
    if let Some(text) = Module::text(value) {
        return Ok(text.into());
    }
    let text = || print::text(state, value);
    Ok(match escape {
        Escape::None => text()?,
        Escape::Html => html(text()?),
        Escape::Json => json::write(state, value, json::Style::Compact)?.into(),
        Escape::Url => utf8_percent_encode(&text()?, RESERVED).to_string().into(),
        Escape::Csv => cell(text()?, value.is_number()),
    })
}

/// What `value|escape` holds. As in Jinja2, that is HTML where nothing else is asked for.
pub(super) fn escaped<'a>(state: &State, value: &'a Value) -> Result<Cow<'a, str>> {
    match current(state) {
        Escape::None => printed(state, Escape::Html, value),
        escape => printed(state, escape, value),
    }
}

/// `part`, fit to be put into `whole`.
pub(super) fn within<'a>(state: &State, whole: &Value, part: &'a Value) -> Result<Cow<'a, str>> {
    if whole.is_safe() {
        escaped(state, part)
    } else {
        print::text(state, part)
    }
}

/// Captured output, whose values were escaped as they were written.
pub(super) fn captured(state: &State, text: String) -> Value {
    match current(state) {
        Escape::None => text.into(),
        _ => Value::from_safe_string(text),
    }
}

/// If any part is safe, so is the result, and the other parts are escaped.
pub(super) fn join_markup(state: &State, parts: &[Value], separator: &Value) -> Result<Value> {
    let is_safe = separator.is_safe() || parts.iter().any(Value::is_safe);
    join(state, parts, separator, is_safe)
}

pub(super) fn join(
    state: &State,
    parts: &[Value],
    separator: &Value,
    is_safe: bool,
) -> Result<Value> {
    join_from(state, parts, [], separator, is_safe)
}

/// As [`join`], where the `origins` of the first parts are known.
pub(super) fn join_from(
    state: &State,
    parts: &[Value],
    origins: impl IntoIterator<Item = Origin>,
    separator: &Value,
    is_safe: bool,
) -> Result<Value> {
    let is_empty = separator.as_str() == Some("");
    if is_safe && !separator.is_safe() {
        let mut all = parts.iter().chain((!is_empty).then_some(separator));
        all.try_for_each(|part| check_part(state, part))?;
    }
    let write = if is_safe { escaped } else { print::text };
    let separator = if is_empty {
        "".into()
    } else {
        write(state, separator)?
    };
    pay_for(state, parts.len(), separator.len())?;
    let (mut joined, mut values, mut origins) =
        (String::new(), Values::default(), origins.into_iter());
    for (index, part) in parts.iter().enumerate() {
        let text = write(state, part)?;
        pay_for(state, text.len(), 1)?;
        joined += if index == 0 { "" } else { &separator };
        values.add(
            state,
            joined.len(),
            &text,
            origins.next().unwrap_or_default(),
        );
        joined += &text;
    }
    values.note(state, &joined);
    Ok(if is_safe {
        Value::from_safe_string(joined)
    } else {
        joined.into()
    })
}

pub(super) fn html<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let text = text.into();
    let (mut escaped, mut copied) = (String::new(), 0);
    for (at, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&#34;",
            b'\'' => "&#39;",
            _ => continue,
        };
        escaped.extend([&text[copied..at], entity]);
        copied = at + 1;
    }
    if copied == 0 {
        text
    } else {
        (escaped + &text[copied..]).into()
    }
}

fn cell(text: Cow<'_, str>, is_number: bool) -> Cow<'_, str> {
    if is_number && text.ends_with(|c: char| c.is_ascii_digit()) {
        return text;
    }
    let guard = if starts_like_formula(&text) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\"")).into()
}

/// Quotes alone do not stop a spreadsheet from running a cell. Some trim it first, and some take the
/// full-width signs for the plain ones.
fn starts_like_formula(text: &str) -> bool {
    let trimmed = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    text.starts_with(['\t', '\r', '\n'])
        || trimmed.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
