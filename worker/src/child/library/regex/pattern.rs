//! A pattern of Python's `re`, as one of the `regex` crates'. What they lack, such as a look-ahead or
//! a back-reference, they refuse themselves; this mends what they would read in another way.

use regex_automata::util::syntax;

use crate::child::{
    library::number_format::take_char,
    render::{Result, invalid},
};

/// Names the groups that stand for a `$` before the text's last newline.
pub(super) const END: &str = "__end";

pub(super) fn translate(pattern: &str, mut multiline: bool) -> Result<String> {
    let (mut out, mut rest, mut after_repeat) = (String::new(), pattern, false);
    let (mut open_groups, mut last_group) = (Vec::new(), None);
    while let Some(c) = next(&mut rest) {
        let repeat = repeat(c, &mut rest);
        // Python would go round once more, and leave the group empty.
        if let Some(start) = last_group.take()
            && repeat
                .as_ref()
                .is_some_and(|repeat| repeat.contains(['*', '+', ',']))
            && syntax::parse(&out[start..])
                .is_ok_and(|group| group.properties().minimum_len() == Some(0))
        {
            return Err(unsupported(
                "a repeated group that can match nothing: write `(a+)*` for `(a*)*`",
            ));
        }
        match c {
            '(' => open_groups.push(out.len()),
            ')' => last_group = open_groups.pop(),
            _ => check_backslash(c)?,
        }
        // Python would not give back what `a++` takes.
        if after_repeat && repeat.is_some() && c != '?' {
            return Err(unsupported("a repeat right after another"));
        }
        after_repeat = repeat.is_some();
        let piece = match (c, repeat) {
            (_, Some(repeat)) => repeat,
            ('\\', _) => escape(&mut rest)?,
            ('[', _) => class(&mut rest)?,
            ('{', _) => literal(c),
            ('(', _) if take_char(&mut rest, "?").is_some() => {
                multiline |= flags(rest, out.is_empty())?.contains('m');
                "(?".into()
            }
            // Python's also matches before a newline that ends the text.
            ('$', _) if !multiline => {
                let after = rest.trim_start_matches(')');
                if !after.is_empty() && !after.starts_with('|') {
                    return Err(unsupported(
                        r"more after a `$`; for a dollar sign, write `\$`",
                    ));
                }
                format!(r"(?:\z|(?<{END}{}>\n)\z)", out.len())
            }
            _ => c.into(),
        };
        out += &piece;
    }
    Ok(out)
}

/// Refuses what a string makes of `\1` or `\b`.
pub(super) fn check_backslash(c: char) -> Result<()> {
    if ('\x01'..='\x08').contains(&c) {
        return Err(invalid(
            r"in a string, `\1` and `\b` are control characters: write each backslash twice, as in '\\1'",
        ));
    }
    Ok(())
}

fn next(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

/// The repeat that starts with `c`, if one does.
fn repeat(c: char, rest: &mut &str) -> Option<String> {
    if c != '{' {
        return "*+?".contains(c).then(|| c.into());
    }
    let (bounds, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != ',')?);
    *rest = (after.strip_prefix('}'))
        .filter(|_| !bounds.is_empty() && bounds.matches(',').count() < 2)?;
    let least = if bounds.starts_with(',') { "0" } else { "" };
    Some(format!("{{{least}{bounds}}}"))
}

fn escape(rest: &mut &str) -> Result<String> {
    let c = next(rest).ok_or_else(|| invalid(r"a pattern cannot end in `\`"))?;
    Ok(match c {
        'b' if rest.starts_with('{') => return Err(unsupported(r"`\b{`")),
        'B' | 'P' | 'p' | 'z' => return Err(unsupported(&format!(r"`\{c}`"))),
        'Z' => r"\z".into(),
        'w' => r"[\p{L}\p{N}_]".into(),
        'W' => r"[^\p{L}\p{N}_]".into(),
        's' => r"[\s\x1c-\x1f]".into(),
        'S' => r"[^\s\x1c-\x1f]".into(),
        _ if c.is_ascii_alphanumeric() => format!(r"\{c}"),
        _ => literal(c),
    })
}

/// In Python a class holds no other class, and no operator on sets.
fn class(rest: &mut &str) -> Result<String> {
    let (negation, mut members) = (String::from_iter(take_char(rest, "^")), String::new());
    loop {
        members += &match next(rest).ok_or_else(|| unsupported("a `[` with no `]`"))? {
            ']' if !members.is_empty() => return Ok(format!("[{negation}{members}]")),
            '-' if rest.starts_with('-') => return Err(unsupported("`--` in a class")),
            '\\' => escape(rest)?,
            c @ ('[' | ']' | '&' | '~') => literal(c),
            c => c.into(),
        };
    }
}

/// Those that follow a `(?`, if any do.
fn flags(rest: &str, is_first: bool) -> Result<&str> {
    let end = rest.find(|c: char| !c.is_ascii_lowercase() && c != '-');
    let (flags, after) = rest.split_at(end.unwrap_or(rest.len()));
    let is_global = after.starts_with(')');
    if is_global && !is_first {
        return Err(unsupported("flags anywhere but at its start"));
    }
    if !(flags.chars()).all(|flag| "is-".contains(flag) || (flag == 'm' && is_global)) {
        return Err(unsupported(&format!("`(?{flags}`")));
    }
    Ok(flags)
}

fn literal(c: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(c))
}

fn unsupported(what: &str) -> minijinja::Error {
    invalid(format!("a pattern cannot have {what}"))
}
