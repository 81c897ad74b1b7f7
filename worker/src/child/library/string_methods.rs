//! The methods of Python's strings. On a safe string, each gives a safe one, and escapes what it adds.

use minijinja::{State, Value};

use super::{
    arguments::Argument,
    dates, format, html,
    methods::Method,
    text::{self, Align},
    unicode::{self, Case, is_cased, is_space, is_title},
};
use crate::child::{
    escape,
    render::{ITEM_BYTES, Result, invalid, pay_for},
    value::{Args, Data, collect, data, like, list, mismatch, tuple},
};

pub(super) fn find(name: &str, is_safe: bool) -> Option<Method> {
    Some(match name {
        "find" | "rfind" | "index" | "rindex" | "count" => search,
        "startswith" | "endswith" => has_affix,
        "removeprefix" | "removesuffix" => remove_affix,
        "split" | "rsplit" => split,
        "splitlines" => splitlines,
        "partition" | "rpartition" => partition,
        "strip" | "lstrip" | "rstrip" => strip,
        "center" | "ljust" | "rjust" | "zfill" => justify,
        "expandtabs" => expand_tabs,
        "capitalize" | "casefold" | "lower" | "swapcase" | "title" | "upper" => recase,
        "isalnum" | "isalpha" | "isascii" | "isdecimal" | "isdigit" | "isidentifier"
        | "islower" | "isnumeric" | "isprintable" | "isspace" | "istitle" | "isupper" => classify,
        "replace" => replace,
        "join" => join,
        "format" | "format_map" => format::method,
        // A `datetime` reaches the template as a string, so a string has its method.
        "strftime" => return dates::method(name),
        "striptags" if is_safe => {
            |state, value, _, args| html::striptags(state, &args.after(value.clone()))
        }
        "unescape" if is_safe => {
            |_, value, _, args| args.bind([]).map(|[]| html::unescape(own(value)).into())
        }
        _ => return None,
    })
}

fn own(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `text[start:end]` and how many characters come before it, unless it starts after its end.
fn window<'a>(
    text: &'a str,
    start: Argument<'_>,
    end: Argument<'_>,
) -> Result<Option<(usize, &'a str)>> {
    let (start, end) = (start.optional().integer()?, end.optional().integer()?);
    if start.is_none() && end.is_none() {
        return Ok(Some((0, text)));
    }
    let len = text.chars().count();
    let position = |index: i64| {
        let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
        if index < 0 {
            len.saturating_sub(distance)
        } else {
            distance
        }
    };
    let (start, end) = (
        start.map_or(0, position),
        end.map_or(len, position).min(len),
    );
    Ok((start <= end).then(|| {
        (
            start,
            &text[text::offset(text, start)..text::offset(text, end)],
        )
    }))
}

fn search(_: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let [wanted, start, end] = args.bind(["sub", "start", "end"])?;
    let (window, wanted) = (window(own(value), start, end)?, wanted.required_string()?);
    if method == "count" {
        return Ok(window
            .map_or(0, |(_, part)| part.matches(wanted).count())
            .into());
    }
    let found = window.and_then(|(before, part)| {
        let at = if method.starts_with('r') {
            part.rfind(wanted)
        } else {
            part.find(wanted)
        };
        Some(before + part[..at?].chars().count())
    });
    match found {
        Some(index) => Ok(index.into()),
        None if method.ends_with("find") => Ok((-1).into()),
        None => Err(invalid(format!("{wanted:?} is not in the string"))),
    }
}

fn has_affix(state: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let [wanted, start, end] = args.bind(["affix", "start", "end"])?;
    let (window, wanted) = (window(own(value), start, end)?, wanted.required()?);
    let choices = match data(wanted) {
        Data::Tuple(_) => collect(state, wanted)?,
        _ => vec![wanted.clone()],
    };
    for choice in &choices {
        let affix = (choice.as_str())
            .ok_or_else(|| mismatch("this takes text, or a tuple such as `('a', 'b')`", choice))?;
        let has = |(_, part): (_, &str)| {
            if method == "startswith" {
                part.starts_with(affix)
            } else {
                part.ends_with(affix)
            }
        };
        if window.is_some_and(has) {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn remove_affix(_: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let ([affix], text) = (args.bind(["affix"])?, own(value));
    let affix = affix.required_string()?;
    let rest = if method == "removeprefix" {
        text.strip_prefix(affix)
    } else {
        text.strip_suffix(affix)
    };
    Ok(like(value, rest.unwrap_or(text)))
}

fn pieces(state: &State, value: &Value, parts: Vec<impl Into<String>>) -> Result<Value> {
    pay_for(state, parts.len(), ITEM_BYTES)?;
    Ok(list(parts.into_iter().map(|part| like(value, part))))
}

fn split(state: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let [separator, max_splits] = args.bind(["sep", "maxsplit"])?;
    let (text, max_parts) = (own(value), max_splits.limit()?.saturating_add(1));
    let from_right = method == "rsplit";
    let mut parts: Vec<_> = match separator.optional().string()? {
        Some("") => return Err(separator.must_be("at least one character")),
        Some(separator) if from_right => text.rsplitn(max_parts, separator).collect(),
        Some(separator) => text.splitn(max_parts, separator).collect(),
        None => words(text, max_parts, from_right),
    };
    if from_right {
        parts.reverse();
    }
    pieces(state, value, parts)
}

fn words(mut rest: &str, max_parts: usize, from_right: bool) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        rest = if from_right {
            rest.trim_end_matches(is_space)
        } else {
            rest.trim_start_matches(is_space)
        };
        if rest.is_empty() {
            return words;
        }
        let split = if words.len() + 1 == max_parts {
            None
        } else if from_right {
            rest.rsplit_once(is_space).map(|(rest, word)| (word, rest))
        } else {
            rest.split_once(is_space)
        };
        let (word, after) = split.unwrap_or((rest, ""));
        words.push(word);
        rest = after;
    }
}

fn splitlines(state: &mut State, value: &Value, _: &str, args: &Args) -> Result<Value> {
    let [keep_ends] = args.bind(["keepends"])?;
    let is_kept = keep_ends.switch()?;
    let lines =
        text::lines(own(value)).map(|(line, end)| [line, if is_kept { end } else { "" }].concat());
    pieces(state, value, lines.collect())
}

fn partition(_: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let ([argument], text) = (args.bind(["sep"])?, own(value));
    let separator = argument.required_string()?;
    if separator.is_empty() {
        return Err(argument.must_be("at least one character"));
    }
    let around = |(before, after)| [before, separator, after];
    let parts = if method == "rpartition" {
        text.rsplit_once(separator).map_or(["", "", text], around)
    } else {
        text.split_once(separator).map_or([text, "", ""], around)
    };
    Ok(tuple(parts.map(|part| like(value, part))))
}

fn strip(_: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let [chars] = args.bind(["chars"])?;
    let chars = chars.optional().string()?;
    let goes = |c| chars.map_or_else(|| is_space(c), |chars| chars.contains(c));
    let text = match method {
        "lstrip" => own(value).trim_start_matches(goes),
        "rstrip" => own(value).trim_end_matches(goes),
        _ => own(value).trim_matches(goes),
    };
    Ok(like(value, text))
}

fn justify(state: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let ([width, filler], text) = (args.bind(["width", "fillchar"])?, own(value));
    if method == "zfill" {
        args.bind(["width"])?;
    }
    width.required()?;
    let width = width.size(0)?;
    filler.string()?;
    let fill = filler
        .passed
        .map_or(Ok(" ".into()), |fill| escape::within(state, value, fill))?;
    if fill.chars().count() != 1 {
        return Err(filler.must_be("one character, which needs no escaping"));
    }
    let padded = match method {
        "ljust" => text::pad(state, text, width, &fill, Align::Left)?,
        "rjust" => text::pad(state, text, width, &fill, Align::Right)?,
        // Python puts an odd space on the left only if the width is odd too.
        "center" => text::pad(
            state,
            text,
            width,
            &fill,
            Align::Center {
                odd_left: width % 2 == 1,
            },
        )?,
        _ => {
            let (sign, digits) = text.split_at(text.starts_with(['+', '-']).into());
            let width = width.saturating_sub(sign.len());
            sign.to_owned() + &text::pad(state, digits, width, "0", Align::Right)?
        }
    };
    Ok(like(value, padded))
}

fn expand_tabs(state: &mut State, value: &Value, _: &str, args: &Args) -> Result<Value> {
    let [size] = args.bind(["tabsize"])?;
    let (size, mut expanded, mut column) = (size.size(8)?, String::new(), 0_usize);
    for c in own(value).chars() {
        if c == '\t' {
            let spaces = column.checked_rem(size).map_or(0, |past| size - past);
            expanded += &text::pad(state, "", spaces, " ", Align::Left)?;
        } else {
            expanded.push(c);
        }
        column = if matches!(c, '\t' | '\n' | '\r') {
            0
        } else {
            column + 1
        };
    }
    Ok(like(value, expanded))
}

fn recase(_: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let ([], text) = (args.bind([])?, own(value));
    let title_if = |starts| Some(if starts { Case::Title } else { Case::Lower });
    let recased = match method {
        "lower" => text.to_lowercase(),
        "upper" => text.to_uppercase(),
        "casefold" => unicode::casefold(text),
        "capitalize" => unicode::recase(text, |before, _| title_if(before.is_none())),
        "title" => unicode::recase(text, |before, _| title_if(!before.is_some_and(is_cased))),
        _ => unicode::recase(text, |_, c| {
            (c.is_lowercase().then_some(Case::Upper)).or(c.is_uppercase().then_some(Case::Lower))
        }),
    };
    Ok(like(value, recased))
}

fn classify(_: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let ([], text) = (args.bind([])?, own(value));
    let all = |is: fn(char) -> bool| !text.is_empty() && text.chars().all(is);
    let all_cased =
        |is: fn(char) -> bool| text.contains(is) && text.chars().all(|c| is(c) || !is_cased(c));
    Ok(match method {
        "isalnum" => all(unicode::is_alphanumeric),
        "isalpha" => all(unicode::is_letter),
        "isascii" => text.is_ascii(),
        "isdecimal" => all(unicode::is_decimal),
        "isdigit" => all(unicode::is_digit),
        "isidentifier" => unicode::is_identifier(text),
        "islower" => all_cased(char::is_lowercase),
        "isnumeric" => all(unicode::is_numeric),
        "isprintable" => text.chars().all(unicode::is_printable),
        "isspace" => all(is_space),
        "isupper" => all_cased(char::is_uppercase),
        _ => {
            let mut pairs = std::iter::once(' ').chain(text.chars()).zip(text.chars());
            let fits = |(before, c): (char, char)| {
                !is_cased(c) || is_cased(before) != (c.is_uppercase() || is_title(c))
            };
            text.contains(is_cased) && pairs.all(fits)
        }
    }
    .into())
}

fn replace(state: &mut State, value: &Value, _: &str, args: &Args) -> Result<Value> {
    let [old, new, count] = args.bind(["old", "new", "count"])?;
    if !value.is_safe() {
        new.required_string()?;
    }
    text::replaced(
        state,
        value,
        old.required_string()?,
        new.required()?,
        count.limit()?,
    )
}

fn join(state: &mut State, separator: &Value, _: &str, args: &Args) -> Result<Value> {
    let items = collect(state, args.only()?)?;
    for item in items.iter().filter(|_| !separator.is_safe()) {
        match data(item) {
            Data::Text(_) => {}
            Data::Undefined(undefined) => undefined.allow_in_place_of_a_value(state)?,
            _ => {
                return Err(mismatch(
                    "the filter `|join` takes anything, but this method only text",
                    item,
                ));
            }
        }
    }
    escape::join(state, &items, separator, separator.is_safe())
}
