//! Filters on plain text.

use minijinja::{State, Value};

use super::{
    methods,
    unicode::{is_space, is_word},
};
use crate::{
    Escape,
    child::{
        escape,
        host::{Origin, Values},
        render::{Result, invalid, pay_for},
        value::{Args, like, print},
    },
};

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

/// Where the first `chars` characters end.
pub(super) fn offset(text: &str, chars: usize) -> usize {
    text.char_indices()
        .nth(chars)
        .map_or(text.len(), |(at, _)| at)
}

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Center { odd_left: bool },
    Right,
}

pub(super) fn pad(
    state: &State,
    text: &str,
    width: usize,
    fill: &str,
    align: Align,
) -> Result<String> {
    let margin = width.saturating_sub(text.chars().count());
    pay_for(state, margin, fill.len())?;
    let left = match align {
        Align::Left => 0,
        Align::Center { odd_left } => margin.midpoint(odd_left.into()),
        Align::Right => margin,
    };
    Ok(fill.repeat(left) + text + &fill.repeat(margin - left))
}

/// A filter or test that is a string's method, on its input as text.
pub(super) fn method(state: &mut State, name: &str, args: &Args) -> Result<Value> {
    let (input, args) = args.split_first("the input")?;
    let input = print::stringify(state, input)?;
    methods::call(state, &input, name, args)
}

pub(super) fn string(state: &mut State, args: &Args) -> Result<Value> {
    print::stringify(state, args.only()?)
}

pub(super) fn center(state: &mut State, args: &Args) -> Result<Value> {
    let [value, width] = args.bind(["value", "width"])?;
    let positional = vec![value.required()?.clone(), width.size(80)?.into()];
    method(
        state,
        "center",
        &Args {
            positional,
            named: Vec::new(),
        },
    )
}

pub(super) fn title(state: &mut State, args: &Args) -> Result<Value> {
    let (value, mut titled) = (args.only()?, String::new());
    for word in print::text(state, value)?.split_inclusive(|c| is_space(c) || "-({[<".contains(c)) {
        let (first, rest) = word.split_at(offset(word, 1));
        titled.extend([first.to_uppercase(), rest.to_lowercase()]);
    }
    // In Jinja2 the result is plain text. That is followed where Jinja2 has a say, which is in HTML.
    Ok(if escape::safe_means_html(state) {
        titled.into()
    } else {
        like(value, titled)
    })
}

pub(super) fn wordcount(state: &mut State, args: &Args) -> Result<Value> {
    let text = print::text(state, args.only()?)?;
    let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
    Ok(words.count().into())
}

pub(super) fn replace(state: &mut State, args: &Args) -> Result<Value> {
    let [value, old, new, count] = args.bind(["s", "old", "new", "count"])?;
    let (whole, new) = (value.required()?, new.required()?);
    let is_safe = whole.is_safe() || old.required()?.is_safe() || new.is_safe();
    let whole = if is_safe && escape::current(state) != Escape::None {
        Value::from_safe_string(escape::escaped(state, whole)?.into_owned())
    } else {
        value.text(state)?.into()
    };
    replaced(
        state,
        &whole,
        &old.text(state)?,
        new,
        count.optional().limit()?,
    )
}

pub(super) fn replaced(
    state: &State,
    whole: &Value,
    old: &str,
    new: &Value,
    count: usize,
) -> Result<Value> {
    if whole.is_safe() {
        escape::check_part(state, new)?;
    }
    let (text, new) = (
        whole.as_str().unwrap_or_default(),
        escape::within(state, whole, new)?,
    );
    pay_for(state, text.matches(old).take(count).count(), new.len())?;
    let (replaced, mut values) = (text.replacen(old, &new, count), Values::default());
    // `replace('.test', '.dev')` edits a host, where `replace('{path}', v)` fills a place.
    if whole.is_safe() || old.contains(|c: char| !c.is_alphanumeric() && !".-".contains(c)) {
        for (index, (at, _)) in text.match_indices(old).take(count).enumerate() {
            values.add(
                state,
                at - index * old.len() + index * new.len(),
                &new,
                Origin::Value,
            );
        }
    }
    values.note(state, &replaced);
    Ok(like(whole, replaced))
}

pub(super) fn truncate(state: &mut State, args: &Args) -> Result<Value> {
    let [value, length, kill_words, end, leeway] =
        args.bind(["s", "length", "killwords", "end", "leeway"])?;
    let (text, end_chars) = (
        value.input(state)?,
        end.string()?.unwrap_or("...").chars().count(),
    );
    let leeway = usize::try_from(leeway.optional().integer()?.unwrap_or(5))
        .map_err(|_| leeway.must_be("at least 0"))?;
    let (length, kept) = usize::try_from(length.integer()?.unwrap_or(255))
        .ok()
        .and_then(|length| Some((length, length.checked_sub(end_chars)?)))
        .ok_or_else(|| length.must_be("at least the length of `end`"))?;
    if text.chars().count() <= length.saturating_add(leeway) {
        return Ok(like(value.required()?, text));
    }
    let mut text = &text[..offset(text, kept)];
    if !kill_words.flag(state, false)? {
        text = text.rsplit_once(' ').map_or(text, |(before, _)| before);
    }
    let end = end.passed.cloned().unwrap_or_else(|| "...".into());
    escape::join_markup(state, &[like(value.required()?, text), end], &"".into())
}

pub(super) fn indent(state: &mut State, args: &Args) -> Result<Value> {
    let [value, width, first, blank] = args.bind(["s", "width", "first", "blank"])?;
    let (whole, text) = (value.required()?, value.input(state)?.to_owned() + "\n");
    let prefix = match width
        .passed
        .and_then(|width| Some((width, width.as_str()?)))
    {
        // Jinja2 would take a value from the context for markup, or escape parts of the text.
        Some((width, prefix)) if width.is_safe() != whole.is_safe() => {
            let unsafe_part = if whole.is_safe() { width } else { whole };
            if !whole.is_safe() || escape::escaped(state, unsafe_part)? != prefix {
                return Err(invalid(
                    "`indent` needs its text and its prefix both `|safe`, or neither",
                ));
            }
            prefix.to_owned()
        }
        Some((_, prefix)) => prefix.to_owned(),
        None => pad(state, "", width.size(4)?, " ", Align::Left)?,
    };
    pay_for(state, lines(&text).count(), prefix.len())?;
    let (first, blank) = (first.flag(state, false)?, blank.flag(state, false)?);
    let mut indented = String::new();
    for (index, (line, _)) in lines(&text).enumerate() {
        let indents = if index == 0 {
            first
        } else {
            blank || !line.is_empty()
        };
        indented.extend([
            if index == 0 { "" } else { "\n" },
            if indents { &prefix } else { "" },
            line,
        ]);
    }
    Ok(like(whole, indented))
}
