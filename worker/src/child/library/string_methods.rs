//! Python's string methods that minijinja-contrib lacks, or has with fewer arguments.

use minijinja::{
    Error, State, Value,
    value::{Kwargs, Tuple},
};
use minijinja_contrib::pycompat::unknown_method_callback as contrib;

use super::{
    arguments::{Argument, bind, invalid, like},
    format::format,
    text::{self, Align, is_word},
};

pub(super) fn call(
    state: &mut State<'_, '_>,
    value: &Value,
    method: &str,
    args: &[Value],
) -> Result<Value, Error> {
    let text = value.as_str().unwrap_or_default();
    match method {
        "find" | "rfind" | "index" | "rindex" | "count" | "startswith" | "endswith" => {
            search(state, text, method, args)
        }
        "split" | "rsplit" => split(value, text, method == "rsplit", args),
        "splitlines" => {
            let [keep_ends] = bind(args, ["keepends"])?;
            let kept = |end| if keep_ends.flag(false) { end } else { "" };
            let lines =
                text::lines(text).map(|(line, end)| like(value, [line, kept(end)].concat()));
            Ok(lines.collect())
        }
        "partition" | "rpartition" => partition(value, text, method == "rpartition", args),
        "center" | "ljust" | "rjust" | "zfill" => justify(state, value, text, method, args),
        "removeprefix" | "removesuffix" => {
            let [affix] = bind(args, ["affix"])?;
            let rest = if method == "removeprefix" {
                text.strip_prefix(affix.required_string()?)
            } else {
                text.strip_suffix(affix.required_string()?)
            };
            Ok(like(value, rest.unwrap_or(text)))
        }
        "expandtabs" => Ok(like(value, expand_tabs(state, text, args)?)),
        "title" | "swapcase" | "casefold" => {
            bind(args, []).map(|[]| like(value, recase(text, method)))
        }
        "istitle" | "isdecimal" | "isidentifier" | "isprintable" => {
            bind(args, []).map(|[]| classify(text, method).into())
        }
        // A macro's output is safe, and `caller().strip()` must not be escaped again.
        "strip" | "lstrip" | "rstrip" | "upper" | "lower" => Ok(like(
            value,
            contrib(state, value, method, args)?.to_string(),
        )),
        "replace" => state.apply_filter("replace", &[std::slice::from_ref(value), args].concat()),
        "join" => {
            let [items] = bind(args, ["iterable"])?;
            state.apply_filter("join", &[items.required()?.clone(), value.clone()])
        }
        "format" => format(state, text, args.to_vec()),
        "format_map" => {
            let [map] = bind(args, ["mapping"])?;
            let map = map.required()?;
            let field = |key: Value| Ok((key.to_string(), map.get_item(&key)?));
            let fields: Kwargs = map.try_iter()?.map(field).collect::<Result<_, Error>>()?;
            format(state, text, vec![fields.into()])
        }
        _ => contrib(state, value, method, args),
    }
}

/// `text[start:end]` and how many characters come before it, unless it starts after its end.
fn window<'a>(
    text: &'a str,
    start: &Argument,
    end: &Argument,
) -> Result<Option<(usize, &'a str)>, Error> {
    if start.given().is_none() && end.given().is_none() {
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
    let start = start.integer()?.map_or(0, position);
    let end = end.integer()?.map_or(len, position).min(len);
    let offset = |chars| {
        text.char_indices()
            .nth(chars)
            .map_or(text.len(), |(at, _)| at)
    };
    Ok((start <= end).then(|| (start, &text[offset(start)..offset(end)])))
}

fn search(
    state: &mut State<'_, '_>,
    text: &str,
    method: &str,
    args: &[Value],
) -> Result<Value, Error> {
    let [wanted, start, end] = bind(args, ["sub", "start", "end"])?;
    let window = window(text, &start, &end)?;
    if let "startswith" | "endswith" = method {
        let args = [wanted.required()?.clone()];
        return window.map_or(Ok(false.into()), |(_, part)| {
            contrib(state, &part.into(), method, &args)
        });
    }
    let wanted = wanted.required_string()?;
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

fn split(value: &Value, text: &str, from_right: bool, args: &[Value]) -> Result<Value, Error> {
    let [separator, max_splits] = bind(args, ["sep", "maxsplit"])?;
    let max_parts = (max_splits.integer()?)
        .and_then(|splits| usize::try_from(splits).ok())
        .map_or(usize::MAX, |splits| splits.saturating_add(1));
    let mut parts: Vec<_> = match separator.string()? {
        Some("") => return Err(separator.must_be("at least one character")),
        Some(separator) if from_right => text.rsplitn(max_parts, separator).collect(),
        Some(separator) => text.splitn(max_parts, separator).collect(),
        None => words(text, max_parts, from_right),
    };
    if from_right {
        parts.reverse();
    }
    Ok(parts.into_iter().map(|part| like(value, part)).collect())
}

fn words(mut rest: &str, max_parts: usize, from_right: bool) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        rest = if from_right {
            rest.trim_end()
        } else {
            rest.trim_start()
        };
        if rest.is_empty() {
            return words;
        }
        let split = if words.len() + 1 == max_parts {
            None
        } else if from_right {
            rest.rsplit_once(char::is_whitespace)
                .map(|(rest, word)| (word, rest))
        } else {
            rest.split_once(char::is_whitespace)
        };
        let (word, after) = split.unwrap_or((rest, ""));
        words.push(word);
        rest = after;
    }
}

fn partition(value: &Value, text: &str, from_right: bool, args: &[Value]) -> Result<Value, Error> {
    let [argument] = bind(args, ["sep"])?;
    let separator = argument.required_string()?;
    if separator.is_empty() {
        return Err(argument.must_be("at least one character"));
    }
    let around = |(before, after)| [before, separator, after];
    let parts = if from_right {
        text.rsplit_once(separator).map_or(["", "", text], around)
    } else {
        text.split_once(separator).map_or([text, "", ""], around)
    };
    Ok(Tuple::from(parts.map(|part| like(value, part)).to_vec()).into())
}

fn justify(
    state: &mut State<'_, '_>,
    value: &Value,
    text: &str,
    method: &str,
    args: &[Value],
) -> Result<Value, Error> {
    let [width, fill] = bind(args, ["width", "fillchar"])?;
    width.required()?;
    let width = width.size(0)?;
    if fill.string()?.is_some_and(|fill| fill.chars().count() != 1) {
        return Err(fill.must_be("one character"));
    }
    let fill = text::insertable(state, value, &fill, " ")?;
    let padded = match method {
        "ljust" => text::pad(state, text, width, &fill, Align::Left)?,
        "rjust" => text::pad(state, text, width, &fill, Align::Right)?,
        "center" => text::pad(state, text, width, &fill, Align::Center)?,
        _ => {
            let (sign, digits) = text.split_at(text.starts_with(['+', '-']).into());
            let width = width.saturating_sub(sign.len());
            sign.to_owned() + &text::pad(state, digits, width, "0", Align::Right)?
        }
    };
    Ok(like(value, padded))
}

fn expand_tabs(state: &State<'_, '_>, text: &str, args: &[Value]) -> Result<String, Error> {
    let [size] = bind(args, ["tabsize"])?;
    let (size, mut expanded, mut column) = (size.size(8)?, String::new(), 0_usize);
    for c in text.chars() {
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
    Ok(expanded)
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

fn recase(text: &str, method: &str) -> String {
    if method == "casefold" {
        return text
            .to_uppercase()
            .chars()
            .flat_map(char::to_lowercase)
            .collect();
    }
    let (mut recased, mut in_word) = (String::new(), false);
    for c in text.chars() {
        let raises = if method == "title" {
            !in_word
        } else {
            c.is_lowercase()
        };
        if raises {
            recased.extend(c.to_uppercase());
        } else {
            recased.extend(c.to_lowercase());
        }
        in_word = is_cased(c);
    }
    recased
}

fn classify(text: &str, method: &str) -> bool {
    match method {
        "istitle" => text.contains(is_cased) && recase(text, "title") == text,
        "isdecimal" => !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit()),
        "isidentifier" => text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(is_word),
        _ => text
            .chars()
            .all(|c| c == ' ' || !(c.is_control() || c.is_whitespace())),
    }
}
