//! Python's `pattern % values` and `pattern.format(…)`. A safe pattern escapes what is put into it.

use minijinja::{State, Value};

use super::{
    Moment, dates,
    number_format::{Spec, take_char, take_number},
};
use crate::child::{
    escape,
    host::{Origin, Values},
    render::{Result, invalid, pay_for},
    value::{
        Args, Data, Dict, arithmetic::Number, data, entries, like, lookup, mismatch, print, tuple,
    },
};

const FUEL_PER_FIELD: u64 = 2;

/// `pattern|format(…)`
pub(super) fn filter(state: &mut State, args: &Args) -> Result<Value> {
    let (pattern, args) = args.split_first("the pattern")?;
    let values = match (args.positional.is_empty(), args.named.is_empty()) {
        (_, true) => tuple(args.positional),
        (true, false) => Dict::of(args.named),
        (false, false) => {
            return Err(invalid(
                "`format` takes values by position or by name, not both",
            ));
        }
    };
    percent(state, &print::stringify(state, pattern)?, &values)
}

pub(in crate::child) fn percent(state: &State, pattern: &Value, values: &Value) -> Result<Value> {
    let mut left = match data(values) {
        Data::Tuple(items) => items.iter(),
        _ => std::slice::from_ref(values).iter(),
    };
    let (mut text, mut rest) = (String::new(), pattern.as_str().unwrap_or_default());
    let mut fields = Values::default();
    while let Some((literal, after)) = rest.split_once('%') {
        state.consume_fuel(FUEL_PER_FIELD)?;
        (text, rest) = (text + literal, after);
        if take_char(&mut rest, "%").is_some() {
            text.push('%');
            continue;
        }
        let mut named = None;
        if let Some((name, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            let found =
                lookup::entry(values, &name.into()).filter(|_| matches!(data(values), Data::Map));
            named = Some(
                found
                    .ok_or_else(|| invalid(format!("the pattern needs a value named `{name}`")))?,
            );
            (rest, left) = (after, [].iter());
        }
        let mut next = || {
            left.next().ok_or_else(|| {
                invalid("the pattern needs more values; for a `%` itself, write `%%`")
            })
        };
        let spec = percent_spec(&mut rest, &mut next)?;
        let value = named.as_ref().map_or_else(next, Ok)?;
        let field = percent_field(state, pattern, spec, value)?;
        pay_for(state, field.len(), 1)?;
        fields.add(state, text.len(), &field, Origin::Value);
        text += &field;
    }
    // Python takes whatever has items for a map, whose values may go unused.
    if left.len() > 0
        && !matches!(
            data(values),
            Data::Map | Data::List | Data::Range(_) | Data::Undefined(_)
        )
    {
        return Err(invalid(
            "the pattern has no `%s` for one of the values; for `{}`, write `pattern.format(…)`",
        ));
    }
    text += rest;
    fields.note(state, &text);
    Ok(like(pattern, text))
}

fn percent_spec<'a>(rest: &mut &str, next: &mut impl FnMut() -> Result<&'a Value>) -> Result<Spec> {
    let mut spec = Spec::default();
    while let Some(flag) = take_char(rest, "-+ #0") {
        match flag {
            '-' => spec.align = Some('<'),
            '#' => spec.alternate = true,
            '0' => spec.zero = true,
            _ => spec.sign = spec.sign.max(Some(flag)),
        }
    }
    let mut size = |rest: &mut &str| match take_char(rest, "*") {
        Some(_) => next()?
            .as_usize()
            .ok_or_else(|| invalid("`*` needs a whole number, from 0")),
        None => Ok(take_number(rest).unwrap_or(0)),
    };
    spec.width = size(rest)?;
    spec.precision = take_char(rest, ".").map(|_| size(rest)).transpose()?;
    take_char(rest, "hlL");
    spec.zero &= spec.align.is_none();
    spec.kind = take_char(rest, "acdeEfFgGiorsuxX");
    if spec.kind.is_none() {
        let found: String = rest.chars().take(1).collect();
        return Err(invalid(format!(
            "`%{found}` is no format; for a `%` itself, write `%%`"
        )));
    }
    Ok(spec)
}

fn percent_field(state: &State, pattern: &Value, spec: Spec, value: &Value) -> Result<String> {
    let as_text = |text: &str, precision| {
        let (align, width) = (spec.align.or(Some('>')), spec.width);
        Spec {
            align,
            width,
            precision,
            ..Spec::default()
        }
        .text(state, text)
    };
    let kind = spec.kind.unwrap_or('s');
    match (kind, data(value)) {
        ('s', _) => as_text(&escape::within(state, pattern, value)?, spec.precision),
        ('r' | 'a', _) => as_text(
            &escape::within(state, pattern, &converted(state, value, kind)?)?,
            spec.precision,
        ),
        (_, Data::Undefined(undefined)) if !"coxX".contains(kind) => undefined
            .allow_in_place_of_a_value(state)
            .and_then(|()| as_text("", None)),
        ('c' | 'o' | 'x' | 'X', _) if pattern.is_safe() => {
            Err(invalid(format!("a safe pattern cannot have `%{kind}`")))
        }
        ('c', Data::Text(text)) if text.chars().count() == 1 => as_text(text, None),
        ('c', _) => as_text(
            &Spec {
                kind: spec.kind,
                ..Spec::default()
            }
            .number(state, Number::required(value)?)?,
            None,
        ),
        ('d' | 'i' | 'u', _) => Spec {
            kind: Some('d'),
            ..spec
        }
        .number(state, Number::Integer(Number::required(value)?.whole()?)),
        _ => spec.number(state, Number::required(value)?),
    }
}

/// `!s`, `!r` and `!a`.
fn converted(state: &State, value: &Value, conversion: char) -> Result<Value> {
    let ascii = |c: char| {
        if c.is_ascii() {
            c.into()
        } else {
            print::code_point(c)
        }
    };
    Ok(match conversion {
        's' => print::text(state, value)?.into_owned(),
        'r' => print::repr(state, value)?,
        _ => print::repr(state, value)?.chars().map(ascii).collect(),
    }
    .into())
}

/// `format` and `format_map`.
pub(super) fn method(state: &mut State, pattern: &Value, name: &str, args: &Args) -> Result<Value> {
    let args = match name {
        "format" => args.clone(),
        _ => Args {
            positional: Vec::new(),
            named: entries(state, args.only()?)?,
        },
    };
    let mut fields = Fields {
        pattern,
        args,
        next: 0,
        is_numbered: false,
    };
    let text = fields.fill(state, pattern.as_str().unwrap_or_default(), true)?;
    Ok(like(pattern, text))
}

struct Fields<'a> {
    pattern: &'a Value,
    args: Args,
    /// The position that `{}` stands for.
    next: usize,
    is_numbered: bool,
}

impl Fields<'_> {
    fn fill(&mut self, state: &mut State, mut rest: &str, may_nest: bool) -> Result<String> {
        let (mut text, mut fields) = (String::new(), Values::default());
        while let Some(at) = rest.find(['{', '}']) {
            state.consume_fuel(FUEL_PER_FIELD)?;
            let (brace, after) = rest[at..].split_at(1);
            text += &rest[..at];
            if let Some(after) = after.strip_prefix(brace) {
                (text, rest) = (text + brace, after);
                continue;
            }
            let mut depth = 1;
            let end = after.find(|c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth == 0
            });
            let end = (end
                .filter(|&end| brace == "{" && (may_nest || !after[..end].contains('{'))))
            .ok_or_else(|| {
                invalid(format!(
                    "a `{brace}` has no partner; for the brace itself, write it twice"
                ))
            })?;
            let field = self.field(state, &after[..end])?;
            pay_for(state, field.len(), 1)?;
            fields.add(state, text.len(), &field, Origin::Value);
            (text, rest) = (text + &field, &after[end + 1..]);
        }
        text += rest;
        fields.note(state, &text);
        Ok(text)
    }

    fn field(&mut self, state: &mut State, field: &str) -> Result<String> {
        let (name, spec) = field.split_once(':').unwrap_or((field, ""));
        let value = match name.split_once('!') {
            None => self.value(state, name)?,
            Some((name, conversion @ ("s" | "r" | "a"))) => {
                let value = self.value(state, name)?;
                converted(state, &value, char::from(conversion.as_bytes()[0]))?
            }
            Some(_) => return Err(invalid("after `!` comes `s`, `r` or `a`")),
        };
        let spec = self.fill(state, spec, false)?;
        let text = match (data(&value), Number::of(&value)) {
            _ if spec.is_empty() => {
                return Ok(escape::within(state, self.pattern, &value)?.into_owned());
            }
            _ if value.is_safe() && self.pattern.is_safe() => {
                return Err(invalid("safe text takes no format in a safe pattern"));
            }
            (Data::Text(text), _) => Spec::parse(&spec)?.text(state, text)?,
            (Data::Undefined(undefined), _) => undefined
                .allow_in_place_of_a_value(state)
                .map(|()| String::new())?,
            _ if Moment::of(&value).is_some() => dates::strftime(&value, &spec)?,
            (_, number) => {
                let number =
                    number?.ok_or_else(|| mismatch("a format needs text or a number", &value))?;
                let spec = Spec::parse(&spec)?;
                let is_whole = matches!(number, Number::Integer(_))
                    && spec.kind.is_none_or(|kind| "bcdnoxX".contains(kind));
                if is_whole && spec.precision.is_some() {
                    return Err(invalid(
                        "a whole number takes a precision only with `f`, `e`, `g` or `%`",
                    ));
                }
                spec.number(state, number)?
            }
        };
        Ok(escape::within(state, self.pattern, &text.into())?.into_owned())
    }

    /// `0`, `name`, `name[key]` or `name.field`.
    fn value(&mut self, state: &mut State, path: &str) -> Result<Value> {
        let absent = || invalid(format!("there is no value for `{{{path}}}`"));
        let key = |text: &str| {
            text.parse::<usize>()
                .map_or_else(|_| text.into(), Value::from)
        };
        let step = |rest: &str| rest.find(['.', '[']).unwrap_or(rest.len());
        let (first, mut rest) = path.split_at(step(path));
        let position = first
            .parse()
            .ok()
            .inspect(|_| self.is_numbered = true)
            .or(first.is_empty().then_some(self.next));
        self.next += usize::from(first.is_empty());
        if self.is_numbered && self.next > 0 {
            return Err(invalid("a pattern has either `{}` or `{0}`, not both"));
        }
        let named = || {
            self.args
                .named
                .iter()
                .find(|(name, _)| name.as_str() == Some(first))
                .map(|(_, value)| value)
        };
        let mut value = position
            .map_or_else(named, |at| self.args.positional.get(at))
            .ok_or_else(absent)?
            .clone();
        while let Some(opening) = take_char(&mut rest, ".[") {
            let name;
            (name, rest) = match opening {
                '[' => rest.split_once(']').ok_or_else(absent)?,
                _ if matches!(data(&value), Data::Map) => {
                    return Err(invalid("to read a map in a pattern, write `{0[key]}`"));
                }
                _ => rest.split_at(step(rest)),
            };
            value = lookup::get(state, &value, &key(name))?.ok_or_else(absent)?;
        }
        if rest.is_empty() {
            Ok(value)
        } else {
            Err(absent())
        }
    }
}
