//! Values as JSON.

use std::fmt::Write;

use minijinja::{State, Value};

use super::{Data, collect, data, entries, mismatch, print};
use crate::child::{
    library::Moment,
    render::{Render, Result, invalid, pay_for},
};

#[derive(Clone, Copy)]
pub(in crate::child) enum Style<'a> {
    /// With no spaces, and keys in their own order.
    Compact,
    /// As Jinja2's `tojson`: sorted keys, and ASCII that means nothing in HTML.
    Jinja { indent: Option<&'a str> },
}

pub(in crate::child) fn write(state: &State, value: &Value, style: Style<'_>) -> Result<String> {
    let out = String::new();
    let mut writer = Writer { out, style };
    writer.value(state, value, 0)?;
    Ok(writer.out)
}

struct Writer<'a> {
    out: String,
    style: Style<'a>,
}

impl Writer<'_> {
    fn value(&mut self, state: &State, value: &Value, depth: usize) -> Result<()> {
        let is_compact = matches!(self.style, Style::Compact);
        match data(value) {
            Data::Undefined(undefined) if is_compact && undefined.is_omitted() => {
                self.out += "null";
            }
            Data::Undefined(undefined) => {
                undefined.allow_in_place_of_a_value(state)?;
                self.out += "null";
            }
            Data::Null => self.out += "null",
            Data::Bool | Data::Integer => self.out += &value.to_string().to_lowercase(),
            Data::Float(float) if float.is_finite() => self.out += &print::float_text(float),
            Data::Float(_) if is_compact => self.out += "null",
            Data::Float(float) => {
                let name = float.to_string();
                self.out += &name.replace("inf", "Infinity");
            }
            Data::Text(text) if value.is_safe() && holds_quoted_value(state, text) => {
                return Err(invalid(
                    "the values in this captured text have JSON's quotes already: put \
                     `{% autoescape false %}` inside the `set` or macro, or write `'Hi ' ~ v`",
                ));
            }
            Data::Text(text) => self.string(state, text)?,
            Data::Map => {
                let read = if is_compact {
                    entries
                } else {
                    print::sorted_entries
                };
                let members = read(state, value)?.into_iter();
                let members = members.map(|(key, value)| (Some(key), value));
                self.members(state, ['{', '}'], members, depth)?;
            }
            Data::List | Data::Tuple(_) | Data::Range(_) | Data::View(_) | Data::OnePass(_) => {
                let items = collect(state, value)?.into_iter();
                self.members(state, ['[', ']'], items.map(|item| (None, item)), depth)?;
            }
            Data::Other => match value.downcast_object_ref::<Moment>() {
                Some(moment) => self.string(state, &moment.iso('T')?)?,
                None if is_compact => self.string(state, &print::text(state, value)?)?,
                None => return Err(not_json(value)),
            },
        }
        Ok(())
    }

    fn members(
        &mut self,
        state: &State,
        [open, close]: [char; 2],
        members: impl ExactSizeIterator<Item = (Option<Value>, Value)>,
        depth: usize,
    ) -> Result<()> {
        let (comma, colon) = match self.style {
            Style::Compact => (",", ":"),
            Style::Jinja { indent: None } => (", ", ": "),
            Style::Jinja { indent: Some(_) } => (",", ": "),
        };
        let is_empty = members.len() == 0;
        self.out.push(open);
        for (index, (key, value)) in members.enumerate() {
            self.out += if index == 0 { "" } else { comma };
            self.new_line(state, depth + 1)?;
            if let Some(key) = key {
                match data(&key) {
                    Data::Text(name) => self.string(state, name)?,
                    Data::Tuple(_) | Data::Undefined(_) => return Err(not_json(&key)),
                    _ => self.string(state, &write(state, &key, self.style)?)?,
                }
                self.out += colon;
            }
            self.value(state, &value, depth + 1)?;
        }
        if !is_empty {
            self.new_line(state, depth)?;
        }
        self.out.push(close);
        Ok(())
    }

    fn new_line(&mut self, state: &State, depth: usize) -> Result<()> {
        if let Style::Jinja {
            indent: Some(indent),
        } = self.style
        {
            pay_for(state, depth, indent.len())?;
            self.out.push('\n');
            self.out += &indent.repeat(depth);
        }
        Ok(())
    }

    fn string(&mut self, state: &State, text: &str) -> Result<()> {
        pay_for(state, text.len(), 1)?;
        let quoted = serde_json::to_string(text).expect("a string always serializes");
        if matches!(self.style, Style::Compact) {
            self.out += &quoted;
            return Ok(());
        }
        for unit in quoted.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ b' '..=b'~') if !b"<>&'".contains(&byte) => self.out.push(byte.into()),
                _ => write!(self.out, "\\u{unit:04x}")?,
            }
        }
        Ok(())
    }
}

/// A capture cannot be followed through filters, so any safe text with a quote is taken for it. An
/// object may be meant as a string.
fn holds_quoted_value(state: &State, text: &str) -> bool {
    Render::of(state).has_quoted_capture.get()
        && text.contains('"')
        && !text.trim_start().starts_with('{')
}

fn not_json(value: &Value) -> minijinja::Error {
    mismatch("JSON holds text, numbers, lists and maps", value)
}
