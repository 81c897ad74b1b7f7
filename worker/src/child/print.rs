//! How `{{ value }}` is written: escaped, or as the stand-in for a null or a missing value.

use minijinja::{AutoEscape, Environment, Error, Output, State, Value, escape_formatter};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{missing, trace};
use crate::{Escape, Missing, protocol::Task};

const URL: &str = "url";
const CSV: &str = "csv";
/// The global that holds a null's text. No template can spell it.
const NULL_TEXT: &str = "<null>";

/// All but the characters that mean nothing special in any part of a URL.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(super) fn configure(env: &mut Environment<'_>, task: &Task<'_>) {
    let (escape, when_missing) = (task.escape, task.missing);
    if let Some(text) = task.null_text.as_deref() {
        env.add_global(NULL_TEXT, text);
    }
    env.set_auto_escape_callback(move |_name| match escape {
        Escape::None => AutoEscape::None,
        Escape::Html => AutoEscape::Html,
        Escape::Json => AutoEscape::Json,
        Escape::Url => AutoEscape::Custom(URL.into()),
        Escape::Csv => AutoEscape::Custom(CSV.into()),
    });
    env.set_formatter(move |out, state, value| {
        if value.is_none()
            && let Some(text) = null_text(state)
        {
            return write_escaped(out, state, &text);
        }
        if !missing::is_missing(value) {
            missing::report_within(state, value)?;
            return write_escaped(out, state, value);
        }
        trace::note_missing(state);
        match when_missing {
            Missing::Null => Ok(out.write_str("null")?),
            Missing::Empty | Missing::Error => write_escaped(out, state, &Value::from("")),
        }
    });
}

/// What a null prints as here, if that is not the engine's own choice.
pub(super) fn null_text(state: &State<'_, '_>) -> Option<Value> {
    state
        .lookup(NULL_TEXT)
        .filter(|_| *state.auto_escape() != AutoEscape::Json)
}

pub(super) fn in_url(state: &State<'_, '_>) -> bool {
    matches!(state.auto_escape(), AutoEscape::Custom(name) if name == URL)
}

fn write_escaped(
    out: &mut Output<'_>,
    state: &mut State<'_, '_>,
    value: &Value,
) -> Result<(), Error> {
    if value.is_safe() || !matches!(state.auto_escape(), AutoEscape::Custom(_)) {
        return escape_formatter(out, state, value);
    }
    let text = value.to_string();
    if in_url(state) {
        write!(out, "{}", utf8_percent_encode(&text, RESERVED))?;
    } else if value.is_number() && text.ends_with(|c: char| c.is_ascii_digit()) {
        out.write_str(&text)?;
    } else {
        let guard = if starts_like_formula(&text) { "'" } else { "" };
        write!(out, "\"{guard}{}\"", text.replace('"', "\"\""))?;
    }
    Ok(())
}

/// Quotes alone do not stop a spreadsheet from running a cell. Some trim it first, and some take the
/// full-width signs for the plain ones.
fn starts_like_formula(text: &str) -> bool {
    let trimmed = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    text.starts_with(['\t', '\r', '\n'])
        || trimmed.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
