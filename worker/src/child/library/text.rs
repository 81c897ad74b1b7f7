//! Filters on plain text.

use minijinja::{Error, State, Value, filters, value::StringInput};

use super::arguments::{Argument, bind, like, pay_for};

/// Python's `\w`.
pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Python's `splitlines`: each line, and what ended it.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends_line =
        |c| matches!(c, '\n'..='\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}');
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(text.find(ends_line).unwrap_or(text.len()));
        let ending = if rest.starts_with("\r\n") {
            2
        } else {
            rest.chars().next().map_or(0, char::len_utf8)
        };
        text = &rest[ending..];
        (line.len() + ending > 0).then_some((line, &rest[..ending]))
    })
}

/// An argument that is about to become part of `whole`. If that is safe, this must be made so.
pub(super) fn insertable(
    state: &mut State<'_, '_>,
    whole: &Value,
    part: &Argument,
    default: &str,
) -> Result<String, Error> {
    match part.given() {
        Some(part) if whole.is_safe() => Ok(filters::escape(state, part)?.to_string()),
        _ => Ok(part.string()?.unwrap_or(default).to_owned()),
    }
}

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Center,
    Right,
}

pub(super) fn pad(
    state: &State<'_, '_>,
    text: &str,
    width: usize,
    fill: &str,
    align: Align,
) -> Result<String, Error> {
    let margin = width.saturating_sub(text.chars().count());
    pay_for(state, margin, fill.len())?;
    let left = match align {
        Align::Left => 0,
        // Python puts an odd space on the left only if the width is odd too.
        Align::Center => margin / 2 + (margin & width & 1),
        Align::Right => margin,
    };
    Ok(fill.repeat(left) + text + &fill.repeat(margin - left))
}

pub(super) fn center(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, width] = bind(args, ["value", "width"])?;
    let padded = pad(state, &value.text()?, width.size(80)?, " ", Align::Center)?;
    Ok(like(value.required()?, padded))
}

pub(super) fn trim(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, chars] = bind(args, ["value", "chars"])?;
    let value = StringInput::new(state, value.required()?)?;
    Ok(filters::trim(value, chars.string()?.map(Into::into)))
}

pub(super) fn wordcount(_: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value] = bind(args, ["s"])?;
    let text = value.text()?;
    let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
    Ok(words.count().into())
}

pub(super) fn truncate(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, options @ ..] = bind(args, ["s", "length", "killwords", "end", "leeway"])?;
    let text = like(value.required()?, value.text()?);
    let named = |option: &Argument| Some((option.name, option.given()?.clone()));
    minijinja_contrib::filters::truncate(state, &text, options.iter().filter_map(named).collect())
}

pub(super) fn indent(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, width, first, blank] = bind(args, ["s", "width", "first", "blank"])?;
    let prefix = match width.given().and_then(Value::as_str) {
        Some(_) => insertable(state, value.required()?, &width, "")?,
        None => pad(state, "", width.size(4)?, " ", Align::Left)?,
    };
    let (text, mut indented) = (value.text()?, String::new());
    pay_for(state, text.split('\n').count(), prefix.len())?;
    for (index, line) in text.split('\n').enumerate() {
        let indents = if index == 0 {
            first.flag(false)
        } else {
            indented.push('\n');
            blank.flag(false) || !matches!(line, "" | "\r")
        };
        if indents {
            indented += &prefix;
        }
        indented += line;
    }
    Ok(like(value.required()?, indented))
}
