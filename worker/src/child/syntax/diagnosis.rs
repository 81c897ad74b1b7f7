//! Says a syntax error in its author's terms. The parser reports where it stopped, which is often
//! far from the mistake.

use minijinja::{
    Error, ErrorKind,
    machinery::{Span, Token, tokenize},
    syntax::SyntaxConfig,
};

use super::Site;

const BLOCKS: [&str; 9] = [
    "autoescape",
    "block",
    "call",
    "filter",
    "for",
    "if",
    "macro",
    "set",
    "with",
];

pub(super) fn explain(
    error: &Error,
    template: &'static str,
    text: &str,
    syntax: &SyntaxConfig,
) -> Error {
    let stopped_at = error.range().map_or(usize::MAX, |range| range.start);
    let (mut open, mut tag) = (Vec::new(), Vec::<(Token<'_>, Span)>::new());
    let (mut is_whole, mut line) = (true, error.line().and_then(|line| line.try_into().ok()));
    let (mut detail, mut read) = (None, 0);
    for token in tokenize(text, false, syntax.clone()) {
        let Ok((token, span)) = token else {
            is_whole = false;
            break;
        };
        read = span.end_offset as usize;
        match token {
            Token::TemplateData(_) => {}
            Token::VariableEnd | Token::BlockEnd => {
                detail = nest(&mut open, &tag).err();
                if detail.is_some() || span.start_offset as usize > stopped_at {
                    is_whole = false;
                    break;
                }
                if span.start_offset as usize == stopped_at && !is_at_end(error) {
                    break;
                }
                tag.clear();
            }
            token => tag.push((token, span)),
        }
    }

    match (tag.first(), open.last()) {
        (Some(&(_, start)), _) if detail.is_none() => {
            let rest = &text[start.start_offset as usize..];
            let close = if rest.starts_with("{{") { "}}" } else { "%}" };
            if let Some(fault) = curly_quote(rest.split(close).next().unwrap_or(rest)) {
                (detail, line) = (Some(fault), Some(start.start_line));
            } else if is_at_end(error) || !rest.contains(close) {
                let fault = format!("this `{}` is never closed: add `{close}`", &rest[..2]);
                (detail, line) = (Some(fault), Some(start.start_line));
            } else {
                detail = habit(&tag, error, stopped_at).map(str::to_owned);
            }
        }
        (None, Some(&(block, opened))) if is_whole && is_at_end(error) => {
            (detail, line) = (Some(still_open(block, opened)), Some(opened));
        }
        _ => {}
    }
    let never_closed = match error.detail() {
        Some("unexpected end of comment") => Some("this `{#` is never closed: add `#}`"),
        Some("unexpected end of raw block") => {
            Some("this `raw` is never closed: add `{% endraw %}`")
        }
        _ => None,
    };
    if let Some(fault) = never_closed {
        (detail, line) = (Some(fault.to_owned()), line_of_opening(text, read));
    }
    let stray = text.get(stopped_at..).and_then(|rest| rest.chars().next());
    let detail = detail.unwrap_or_else(|| match (error.detail(), stray) {
        (Some("unexpected character"), Some(stray)) => stray_character(stray),
        (Some(detail), _) => detail.to_owned(),
        (None, _) => "a string has a wrong escape; for a backslash, write `\\\\`".to_owned(),
    });
    let line = line.or(tag.last().map(|(_, span)| span.end_line));
    let line = line.unwrap_or(u16::MAX);
    Site { template, line }.error(ErrorKind::SyntaxError, detail)
}

/// The line of the comment or raw block that is still open after the last token, which ends at `read`.
fn line_of_opening(text: &str, read: usize) -> Option<u16> {
    let mut rest = text.get(read..)?.trim_start();
    while let Some((_, after)) = rest
        .strip_prefix("{#")
        .and_then(|comment| comment.split_once("#}"))
    {
        rest = after.trim_start();
    }
    text[..text.len() - rest.len()]
        .split('\n')
        .count()
        .try_into()
        .ok()
}

/// What to write for a habit from another language, if `tag` shows one.
fn habit(tag: &[(Token<'_>, Span)], error: &Error, stopped_at: usize) -> Option<&'static str> {
    let stop = tag
        .iter()
        .find(|(_, span)| span.start_offset as usize == stopped_at);
    let is_nested = |pair: &[_]| matches!(pair, [(Token::BraceOpen, _), (Token::BraceOpen, _)]);
    Some(match (tag, stop) {
        _ if tag.windows(2).any(is_nested) => {
            "inside a tag, a value needs no `{{ }}`: write `n` for `{{ n }}`"
        }
        _ if matches!(
            error.detail(),
            Some("unknown statement elif" | "unknown statement else")
        ) =>
        {
            "`else` must be the last branch: move this one before it"
        }
        ([_, (Token::Ident("set"), _), ..], Some((Token::BracketOpen, _))) => {
            "`set` cannot change an item: write `{% do map.update({'a': 1}) %}`"
        }
        ([_, (Token::Ident("if" | "elif"), _), ..], Some((Token::Assign, _))) => {
            "to compare, write `==`"
        }
        _ => return None,
    })
}

fn is_at_end(error: &Error) -> bool {
    (error.detail()).is_some_and(|detail| detail.starts_with("unexpected end of input"))
}

/// Follows `tag` into or out of a block, or says why it does not belong where it is.
fn nest<'a>(open: &mut Vec<(&'a str, u16)>, tag: &[(Token<'a>, Span)]) -> Result<(), String> {
    let [
        (Token::BlockStart, _),
        (Token::Ident(word), span),
        rest @ ..,
    ] = tag
    else {
        return Ok(());
    };
    let belongs_to: &[&str] = match (*word, word.strip_prefix("end")) {
        ("elseif" | "elsif", _) => return Err(format!("for `{word}`, write `elif`")),
        ("else", _) if matches!(rest, [(Token::Ident("if"), _), ..]) => {
            return Err("for `else if`, write `elif`".into());
        }
        ("elif", _) => &["if"],
        ("end", _) if !open.is_empty() => &[],
        ("else", _) => &["if", "for"],
        (_, Some(block)) if BLOCKS.contains(&block) => &[block],
        _ => {
            let assigns = (rest.iter().map(|(token, _)| token))
                .take_while(|token| !matches!(token, Token::Pipe))
                .any(|token| matches!(token, Token::Assign));
            if BLOCKS.contains(word) && !(*word == "set" && assigns) {
                open.push((word, span.start_line));
            }
            return Ok(());
        }
    };
    match open.last() {
        Some((block, _)) if belongs_to.contains(block) => {
            open.pop_if(|_| word.starts_with("end"));
            Ok(())
        }
        Some(&(block, line)) if open.iter().any(|(block, _)| belongs_to.contains(block)) => {
            Err(format!("{} before this `{word}`", still_open(block, line)))
        }
        Some(&(block, line)) if *word == "end" => Err(still_open(block, line)),
        Some((block, line)) => Err(format!(
            "`{word}` has no `{}` to go with: the open block is the `{block}` on line {line}, which \
             ends with `{{% end{block} %}}`",
            belongs_to[0]
        )),
        None => Err(format!("`{word}` has no `{}` to go with", belongs_to[0])),
    }
}

fn still_open(block: &str, line: u16) -> String {
    format!("the `{block}` on line {line} is still open: add `{{% end{block} %}}`")
}

/// The first curly quote of `tag` that is not inside a string.
fn curly_quote(tag: &str) -> Option<String> {
    let is_curly = |c: char| "‘’‚‛“”„‟«»".contains(c);
    let mut rest = tag;
    let quote = loop {
        let at = rest.find(|c| is_curly(c) || c == '"' || c == '\'')?;
        let quote = rest[at..].chars().next()?;
        if is_curly(quote) {
            break quote;
        }
        match rest[at + 1..].split_once(quote) {
            Some((_, after)) => rest = after,
            None => break rest[at..].chars().find(|&c| is_curly(c))?,
        }
    };
    Some(format!(
        "{quote} is a curly quote: write a straight one, ' or \""
    ))
}

fn stray_character(stray: char) -> String {
    match stray {
        '&' => "unexpected `&`: write `and`, or undo an editor's `&quot;` or `&gt;`".into(),
        '!' => "unexpected `!`: write `not`".into(),
        _ if stray.is_ascii_graphic() => format!("unexpected character `{stray}`"),
        _ => format!(
            "unexpected character `{stray}` (U+{:04X}): type this tag again as plain text",
            u32::from(stray)
        ),
    }
}
