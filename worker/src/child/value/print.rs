//! Python's `str` and `repr`.

use std::{borrow::Cow, fmt::Write};

use minijinja::{State, Value};

use super::{Data, Namespace, OutOfRange, Part, Use, collect, compare, data, entries, mismatch};
use crate::{
    Escape,
    child::{
        eval::Module,
        library::{Moment, unicode::is_printable},
        render::{Render, Result, pay_for},
    },
};

/// What a null prints as here, if the service has chosen that.
pub(in crate::child) fn null_text<'a>(state: &'a State) -> Option<&'a Value> {
    let render = Render::of(state);
    (render.null_text.as_ref()).filter(|_| render.escape.get() != Escape::Json)
}

pub(in crate::child) fn text<'a>(state: &State, value: &'a Value) -> Result<Cow<'a, str>> {
    Ok(match data(value) {
        Data::Text(text) => text.into(),
        Data::Undefined(undefined) => undefined.allow(state, Use::Print).map(|()| "".into())?,
        Data::Null => null_text(state).map_or("None".into(), |text| text.to_string().into()),
        Data::Other if Moment::of(value).is_some() || Module::text(value).is_some() => {
            value.to_string().into()
        }
        _ => {
            let text = repr(state, value)?;
            pay_for(state, text.len(), 1)?;
            text.into()
        }
    })
}

/// `value` as text, which stays safe if it was.
pub(in crate::child) fn stringify(state: &State, value: &Value) -> Result<Value> {
    match data(value) {
        Data::Text(_) => Ok(value.clone()),
        _ => Ok(text(state, value)?.into_owned().into()),
    }
}

pub(in crate::child) fn repr(state: &State, value: &Value) -> Result<String> {
    let mut printed = String::new();
    write_repr(state, &mut printed, value, false)?;
    Ok(printed)
}

pub(in crate::child) fn sorted_entries(state: &State, map: &Value) -> Result<Vec<(Value, Value)>> {
    compare::sort(state, entries(state, map)?, false)
}

pub(in crate::child) fn write_repr(
    state: &State,
    out: &mut String,
    value: &Value,
    sorts_keys: bool,
) -> Result<()> {
    // Python's `pprint` looks into its three plain containers only.
    let sorts_keys = sorts_keys
        && (value.is_tuple() || matches!(data(value), Data::List | Data::Map | Data::OnePass(_)));
    let mut write_items = |open: &str, items: &[Value], close: &str| {
        *out += open;
        for (index, item) in items.iter().enumerate() {
            *out += if index == 0 { "" } else { ", " };
            write_repr(state, out, item, sorts_keys)?;
        }
        *out += close;
        Ok(())
    };
    match data(value) {
        Data::List => return write_items("[", &collect(state, value)?, "]"),
        Data::OnePass(one_pass) => {
            state.consume_fuel(one_pass.items.len() as u64)?;
            return write_items("[", &one_pass.items, "]");
        }
        Data::Tuple(items) => {
            state.consume_fuel(items.len() as u64)?;
            return write_items("(", items, if items.len() == 1 { ",)" } else { ")" });
        }
        Data::View(view) => {
            let open = match view.part {
                Part::Keys => "dict_keys([",
                Part::Values => "dict_values([",
                Part::Items => "dict_items([",
            };
            return write_items(open, &collect(state, value)?, "])");
        }
        Data::Map => {
            let read = if sorts_keys { sorted_entries } else { entries };
            out.push('{');
            for (index, (key, value)) in read(state, value)?.iter().enumerate() {
                *out += if index == 0 { "" } else { ", " };
                write_repr(state, out, key, sorts_keys)?;
                *out += ": ";
                write_repr(state, out, value, sorts_keys)?;
            }
            out.push('}');
        }
        Data::Undefined(undefined) => {
            undefined.allow(state, Use::Print)?;
            *out += "Undefined";
        }
        Data::Text(text) if value.is_safe() => write!(out, "Markup({})", quoted(text))?,
        Data::Text(text) => *out += &quoted(text),
        Data::Float(float) => *out += &float_text(float),
        Data::Range(range) if range.step == 1 => {
            write!(out, "range({}, {})", range.start, range.stop)?;
        }
        Data::Range(range) => write!(
            out,
            "range({}, {}, {})",
            range.start, range.stop, range.step
        )?,
        Data::Other => {
            if let Some(Namespace(dict)) = value.downcast_object_ref() {
                return write_items("<Namespace ", &[Value::from_dyn_object(dict.clone())], ">");
            }
            OutOfRange::refuse(value.clone())?;
            // Those of our own that have no text of their own leave theirs empty.
            let text = value.to_string();
            if text.is_empty() {
                return Err(mismatch("only data can be printed", value));
            }
            *out += &text;
        }
        Data::Null | Data::Bool | Data::Integer => write!(out, "{value}")?,
    }
    Ok(())
}

pub(in crate::child) fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') {
        '"'
    } else {
        '\''
    };
    let mut quoted = String::from(quote);
    for c in text.chars() {
        match c {
            '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            _ if c == quote => quoted.extend(['\\', c]),
            _ if is_printable(c) => quoted.push(c),
            _ => quoted += &code_point(c),
        }
    }
    quoted.push(quote);
    quoted
}

pub(in crate::child) fn code_point(c: char) -> String {
    match u32::from(c) {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ ..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

/// Rust's `Debug` turns to an exponent where Python does.
pub(in crate::child) fn float_text(float: f64) -> String {
    let shortest = format!("{float:?}").to_lowercase();
    // Where two last digits are equally near, Python takes the even one and Rust the higher.
    let decimals = (shortest
        .split('e')
        .next()
        .and_then(|digits| digits.split_once('.')))
    .map_or(0, |(_, decimals)| decimals.len());
    let even = match shortest.len() {
        ..16 => None,
        _ if shortest.contains('e') => Some(format!("{float:.decimals$e}")),
        _ => Some(format!("{float:.decimals$}")),
    };
    with_full_exponent(
        even.filter(|even| even.parse() == Ok(float))
            .unwrap_or(shortest),
    )
}

/// `1e5` as `1e+05`.
pub(in crate::child) fn with_full_exponent(number: String) -> String {
    match (number.split_once('e')).map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => number,
    }
}
