//! `regex_replace`, `regex_search` and `regex_findall`, with the arguments that Ansible gives them.
//! A search takes time in proportion to the text that it reads, and pays for that text.

mod matcher;
mod pattern;

use minijinja::{State, Value};

use super::number_format::take_number;
use crate::child::{
    render::{ITEM_BYTES, Result, invalid, pay_for},
    value::{Args, list, tuple},
};
use matcher::{Flags, Matcher};

pub(super) fn replace(state: &mut State, args: &Args) -> Result<Value> {
    let names = [
        "value",
        "pattern",
        "replacement",
        "ignorecase",
        "multiline",
        "count",
    ];
    let [value, pattern, replacement, ignore_case, multiline, count] = args.bind(names)?;
    let (text, flags) = (
        value.text(state)?,
        Flags::new(state, ignore_case, multiline)?,
    );
    let matcher = Matcher::get(state, pattern.required_string()?, flags)?;
    let pieces = pieces(&matcher, replacement.string()?.unwrap_or_default())?;
    let limit = match count.integer()? {
        None | Some(0) => usize::MAX,
        Some(_) => count.size(0)?,
    };
    let (mut replaced, mut copied) = (String::new(), 0);
    matcher.each(state, &text, limit, |found| {
        replaced += &text[copied..found.whole().start];
        for part in &pieces {
            let part = match part {
                Piece::Text(text) => text,
                Piece::Group(group) => found.group(&text, *group).unwrap_or_default(),
            };
            pay_for(state, part.len() + ITEM_BYTES, 1)?;
            replaced += part;
        }
        copied = found.whole().end;
        Ok(())
    })?;
    Ok((replaced + &text[copied..]).into())
}

pub(super) fn search(state: &mut State, args: &Args) -> Result<Value> {
    let mut args = args.clone();
    let wanted = args.positional.split_off(args.positional.len().min(2));
    let [value, pattern, ignore_case, multiline] =
        args.bind(["value", "regex", "ignorecase", "multiline"])?;
    let (text, flags) = (
        value.text(state)?,
        Flags::new(state, ignore_case, multiline)?,
    );
    let matcher = Matcher::get(state, pattern.required_string()?, flags)?;
    let group = |name: &Value| match pieces(&matcher, name.as_str().unwrap_or_default())?.as_slice()
    {
        [Piece::Group(group)] => Ok(*group),
        _ => Err(invalid(r"name a group as '\\1' or '\\g<name>'")),
    };
    let groups = wanted.iter().map(group).collect::<Result<Vec<_>>>()?;
    let mut result = Value::from(());
    matcher.each(state, &text, 1, |found| {
        let group = |&group| Value::from(found.group(&text, group));
        result = if groups.is_empty() {
            group(&0)
        } else {
            list(groups.iter().map(group))
        };
        Ok(())
    })?;
    Ok(result)
}

pub(super) fn findall(state: &mut State, args: &Args) -> Result<Value> {
    let [value, pattern, multiline, ignore_case] =
        args.bind(["value", "regex", "multiline", "ignorecase"])?;
    let (text, flags) = (
        value.text(state)?,
        Flags::new(state, ignore_case, multiline)?,
    );
    let (matcher, mut all) = (
        Matcher::get(state, pattern.required_string()?, flags)?,
        Vec::new(),
    );
    matcher.each(state, &text, usize::MAX, |found| {
        pay_for(state, matcher.groups(), found.whole().len() + ITEM_BYTES)?;
        let group = |group| Value::from(found.group(&text, group).unwrap_or_default());
        all.push(match matcher.groups() {
            only @ (0 | 1) => group(only),
            groups => tuple((1..=groups).map(group).collect::<Vec<_>>()),
        });
        Ok(())
    })?;
    Ok(list(all))
}

enum Piece {
    Text(String),
    Group(usize),
}

/// A replacement, with its `\1` and `\g<name>`.
fn pieces(matcher: &Matcher, mut rest: &str) -> Result<Vec<Piece>> {
    rest.chars().try_for_each(pattern::check_backslash)?;
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let Some(escape) = rest.strip_prefix('\\') else {
            let text;
            (text, rest) = rest.split_at(rest.find('\\').unwrap_or(rest.len()));
            pieces.push(Piece::Text(text.into()));
            continue;
        };
        let wrong = || {
            invalid(
                r"a replacement takes `\1` or `\g<name>` for a group that the pattern has, and `\\` for a backslash",
            )
        };
        let letter = escape.chars().next().ok_or_else(wrong)?;
        rest = &escape[letter.len_utf8()..];
        pieces.push(match letter {
            '1'..='9' => {
                rest = escape;
                let group =
                    take_number(&mut rest).filter(|&group| group <= matcher.groups().min(99));
                Piece::Group(group.ok_or_else(wrong)?)
            }
            'g' => {
                let name;
                (name, rest) = rest
                    .strip_prefix('<')
                    .and_then(|rest| rest.split_once('>'))
                    .ok_or_else(wrong)?;
                Piece::Group(matcher.group_named(name).ok_or_else(wrong)?)
            }
            'n' => Piece::Text("\n".into()),
            'r' => Piece::Text("\r".into()),
            't' => Piece::Text("\t".into()),
            '\\' => Piece::Text("\\".into()),
            _ if letter.is_ascii_alphanumeric() => return Err(wrong()),
            _ => Piece::Text(format!("\\{letter}")),
        });
    }
    Ok(pieces)
}
