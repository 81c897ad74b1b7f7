//! Python's `str.format`: the engine's own, and the percentage of `{:.0%}`, which that lacks.

use minijinja::{
    Error, State, Value,
    formatting::{self, FormatStyle},
};

use super::{arguments::invalid, guard::replace_null};
use crate::child::missing;

/// The result is never safe, so nothing that is put into it can avoid being escaped.
pub(super) fn format(
    state: &mut State<'_, '_>,
    pattern: &str,
    mut args: Vec<Value>,
) -> Result<Value, Error> {
    for arg in &mut args {
        missing::report(state, arg)?;
        replace_null(state, arg);
    }
    if !pattern.contains("%}") {
        return fill(pattern, &args).map(Value::from);
    }
    let (mut text, mut rest, mut automatic) = (String::new(), pattern, 0_usize);
    while let Some((literal, after)) = rest.split_once('{') {
        text += &fill(literal, &[])?;
        if let Some(after) = after.strip_prefix('{') {
            text.push('{');
            rest = after;
            continue;
        }
        let field;
        (field, rest) = after
            .split_once('}')
            .ok_or_else(|| invalid("a `{` is never closed"))?;
        let (name, spec) = field.split_once(':').unwrap_or((field, ""));
        let name = if name.is_empty() {
            automatic += 1;
            (automatic - 1).to_string()
        } else {
            name.to_owned()
        };
        text += &match spec.strip_suffix('%') {
            Some(spec) => percentage(&fill(&format!("{{{name}}}"), &args)?, spec)?,
            None => fill(&format!("{{{name}:{spec}}}"), &args)?,
        };
    }
    Ok((text + &fill(rest, &[])?).into())
}

fn fill(pattern: &str, args: &[Value]) -> Result<String, Error> {
    formatting::format(FormatStyle::StrFormat, pattern, args)
}

fn percentage(number: &str, spec: &str) -> Result<String, Error> {
    let number: f64 = number
        .parse()
        .map_err(|_| invalid("only a number can be a percentage"))?;
    let (align, spec) = match spec.rfind(['<', '>', '^']) {
        Some(at) => spec.split_at(at + 1),
        None => (">", spec),
    };
    let (sign, spec) = spec.split_at(spec.starts_with(['+', '-', ' ']).into());
    let (width, digits) = spec.split_at(
        spec.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(spec.len()),
    );
    let text = fill(
        &format!("{{:{sign}{digits}f}}%"),
        &[(number * 100.0).into()],
    )?;
    let zero = if width.starts_with('0') && align == ">" {
        "0"
    } else {
        ""
    };
    fill(
        &format!("{{:{zero}{align}{}}}", width.trim_start_matches('0')),
        &[text.into()],
    )
}
