//! Respells the few things that Jinja2 reads and minijinja's parser does not, or reads otherwise.
//! Every token stays on its line.

use std::{borrow::Cow, fmt::Write, ops::Range};

use minijinja::{
    Error, ErrorKind,
    machinery::{Span, Token, tokenize},
    syntax::SyntaxConfig,
};

use super::Site;

type Edit = (Range<usize>, Cow<'static, str>);

/// A source that the lexer refuses comes back respelt up to there, for the parser to refuse.
pub(super) fn respell<'a>(
    name: &'static str,
    text: &'a str,
    syntax: &SyntaxConfig,
) -> Result<Cow<'a, str>, Error> {
    let (mut tag, mut edits) = (Vec::new(), Vec::new());
    for (token, span) in tokenize(text, false, syntax.clone()).map_while(Result::ok) {
        match token {
            Token::TemplateData(_) => continue,
            Token::Int(_) if text[range(span)].starts_with("0_") => {
                let fault = "a whole number cannot start with `0_`";
                return Err(Site::new(name, span).error(ErrorKind::SyntaxError, fault));
            }
            Token::String(_) => {
                let literal = string(&text[range(span)])
                    .map_err(|fault| Site::new(name, span).error(ErrorKind::SyntaxError, fault))?;
                edits.push((range(span), literal.into()));
            }
            _ => {}
        }
        let ends_tag = matches!(token, Token::VariableEnd | Token::BlockEnd);
        tag.push((token, span));
        if ends_tag {
            respell_tag(&tag, &mut edits);
            tag.clear();
        }
    }
    if edits.is_empty() {
        return Ok(text.into());
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut copy, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        copy += &text[copied..range.start];
        copy += &replacement;
        copied = range.end;
    }
    Ok((copy + &text[copied..]).into())
}

fn range(span: Span) -> Range<usize> {
    span.start_offset as usize..span.end_offset as usize
}

/// `tag` has its opening and closing tokens.
fn respell_tag(tag: &[(Token<'_>, Span)], edits: &mut Vec<Edit>) {
    let mut end = tag.len() - 1;
    let statement = match tag {
        [(Token::BlockStart, _), (Token::Ident(word), _), ..] => *word,
        _ => "",
    };
    // `{% if x: %}`
    if !statement.is_empty() && matches!(tag[end - 1].0, Token::Colon) {
        end -= 1;
        edits.push((range(tag[end].1), " ".into()));
    }
    let outermost = |from: usize, wanted: fn(&Token<'_>) -> bool| {
        let mut depth = 0_isize;
        (from..end).find(|&index| {
            match tag[index].0 {
                Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => depth += 1,
                Token::ParenClose | Token::BracketClose | Token::BraceClose => depth -= 1,
                _ => {}
            }
            depth == 0 && wanted(&tag[index].0)
        })
    };
    let first_comma = |from| outermost(from, |token| matches!(token, Token::Comma));
    let mut wrap = |tokens: Range<usize>, before: &'static str, after: &'static str| {
        if !tokens.is_empty() {
            let start = range(tag[tokens.start].1).start;
            let end = range(tag[tokens.end - 1].1).end;
            edits.extend([(start..start, before.into()), (end..end, after.into())]);
        }
    };
    match statement {
        // `{{ a, b }}` and `{% for a in 1, 2 %}` have tuples with no brackets.
        "" if matches!(tag[0].0, Token::VariableStart) && first_comma(1).is_some() => {
            wrap(1..end, "(", ")");
        }
        "for" => {
            let ends_items = |token: &Token<'_>| matches!(token, Token::Ident("if" | "recursive"));
            if let Some(keyword) = outermost(2, |token| matches!(token, Token::Ident("in"))) {
                let last = outermost(keyword, ends_items).unwrap_or(end);
                if first_comma(keyword).is_some_and(|comma| comma < last) {
                    wrap(keyword + 1..last, "(", ")");
                }
            }
        }
        // The parser takes only a call, and Jinja2 any expression.
        "do" => wrap(2..end, "(", ").__do__()"),
        "print" => {
            wrap(2..end, "[", "].__print__()");
            edits.push((range(tag[1].1), "do".into()));
        }
        _ => {}
    }
    // There is no unary `+`. Two minus signs do the same to a number, and refuse anything else.
    for index in 1..end {
        let starts_operand = match tag[index - 1].0 {
            Token::Ident("and" | "or" | "not" | "in" | "if" | "else") => {
                !matches!(tag[index - 2].0, Token::Dot)
            }
            Token::Ident(_) => index == 2 && !statement.is_empty(),
            Token::Str(_)
            | Token::String(_)
            | Token::Int(_)
            | Token::Int128(_)
            | Token::Float(_)
            | Token::ParenClose
            | Token::BracketClose
            | Token::BraceClose => false,
            _ => true,
        };
        if starts_operand && matches!(tag[index].0, Token::Plus) {
            edits.push((range(tag[index].1), " - - ".into()));
        }
    }
}

/// A string literal with Python's escapes, as one with minijinja's.
fn string(literal: &str) -> Result<String, &'static str> {
    let (mut copy, mut rest, mut joined_lines) = (String::new(), literal, 0);
    while let Some((before, escape)) = rest.split_once('\\') {
        copy += before;
        let (letter, after) = escape.split_at(escape.chars().next().map_or(0, char::len_utf8));
        rest = after;
        match letter {
            "a" => copy += "\\x07",
            "v" => copy += "\\x0b",
            "/" => copy += "\\\\/",
            "\n" => joined_lines += 1,
            "\r" => {
                rest = rest.strip_prefix('\n').unwrap_or(rest);
                joined_lines += 1;
            }
            "N" => return Err("write the character itself in place of `\\N{…}`"),
            "U" => {
                let code = (rest.get(..8).filter(|digits| !digits.starts_with('+')))
                    .and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?))
                    .ok_or("`\\U` needs eight hexadecimal digits; for a backslash, write `\\\\`")?;
                for unit in code.encode_utf16(&mut [0; 2]) {
                    write!(copy, "\\u{unit:04x}").expect("a string takes any text");
                }
                rest = &rest[8..];
            }
            // Jinja2 reads `\é` as `\\xe9`.
            _ if !letter.is_ascii() => return Err("for a backslash, write `\\\\`"),
            _ => copy.extend(["\\", letter]),
        }
    }
    Ok(copy + rest + &"\n".repeat(joined_lines))
}
