//! Reads a `style` attribute's declarations as a browser does.
//!
//! <https://drafts.csswg.org/css-syntax-3/#consume-list-of-declarations>

use std::borrow::Cow;

use cssparser::{CowRcStr, Parser, Token};

use super::Value;
use crate::html::search::{PlainNameEnd, byte_set, find};

/// One `name: value`. Its syntax is sound, but the value may be none that the property takes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration<'a> {
    /// Without escapes, and in lower case unless it names a custom property.
    pub(crate) name: Cow<'a, str>,
    /// Without `!important`. Only a custom property's can be empty.
    pub(crate) value: Value<'a>,
    pub(crate) is_important: bool,
}

pub(crate) fn with_lowercase_names(style: &str) -> String {
    let written = |own: Declaration<'_>| {
        let priority = if own.is_important { " !important" } else { "" };
        [&own.name, ":", own.value.text(), priority, ";"].concat()
    };
    declarations(style).map(written).collect()
}

/// The declarations in their order, without those that a browser skips for their syntax.
pub(crate) fn declarations(style: &str) -> impl Iterator<Item = Declaration<'_>> {
    let mut rest = style;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|next: char| next == ';' || next.is_ascii_whitespace());
            if rest.is_empty() {
                return None;
            }
            let found;
            (found, rest) = read_plain(rest).unwrap_or_else(|| read_tokens(rest));
            if found.is_some() {
                return found;
            }
        }
    })
}

/// The value that wins each of `N` slots: the last important one, or else the last.
///
/// `slot_of` names the slot that a declaration competes for. It answers `None` for a property of no
/// interest, and for a value that a browser would reject, as in `display:none;display:nonsense`.
pub(crate) fn winners<'a, const N: usize>(
    style: &'a str,
    mut slot_of: impl FnMut(&Declaration<'a>) -> Option<usize>,
) -> [Option<Value<'a>>; N] {
    let (mut values, mut are_important) = ([None; N], [false; N]);
    for declaration in declarations(style) {
        if let Some(slot) = slot_of(&declaration)
            && (declaration.is_important || !are_important[slot])
        {
            values[slot] = Some(declaration.value);
            are_important[slot] = declaration.is_important;
        }
    }
    values
}

/// A declaration, if one was there, and the text after it.
type Read<'a> = (Option<Declaration<'a>>, &'a str);

/// The usual declaration needs no tokenizer: a lower-case name, and a value in which it is plain to see
/// what could hide a semicolon. `None` for any other.
fn read_plain(text: &str) -> Option<Read<'_>> {
    let (name, after) = text.split_at(find::<PlainNameEnd>(text, 0));
    let after = after.strip_prefix(':')?;
    if !matches!(
        name.as_bytes(),
        [b'a'..=b'z', ..] | [b'-', b'a'..=b'z', ..] | [b'-', b'-', _, ..]
    ) {
        return None;
    }
    let (value, rest) = after.split_at(plain_value_end(after.as_bytes())?);
    let value = value.trim_ascii();
    let declaration = (!value.is_empty() || name.starts_with("--")).then(|| Declaration {
        name: Cow::Borrowed(name),
        value: Value::new(value),
        is_important: false,
    });
    Some((declaration, rest.strip_prefix(';').unwrap_or(rest)))
}

/// Passes over strings and functions, unless they hold anything that needs care.
fn plain_value_end(bytes: &[u8]) -> Option<usize> {
    static NEEDS_CARE: [bool; 256] = byte_set(b";\"'\\/!()[]{}\n\r\x0C");
    let next = |from: usize| {
        let length = (bytes[from..].iter()).position(|&byte| NEEDS_CARE[usize::from(byte)]);
        length.map(|length| from + length)
    };
    let mut from = 0;
    while let Some(at) = next(from) {
        let closer = match bytes[..=at] {
            [.., b';'] => return Some(at),
            [.., b'\n' | b'\r' | b'\x0C'] => {
                from = at + 1;
                continue;
            }
            // It may be `url(`, which has rules of its own.
            [.., b'l' | b'L', b'('] => return None,
            [.., b'('] => b')',
            [.., quote @ (b'"' | b'\'')] => quote,
            _ => return None,
        };
        from = next(at + 1).filter(|&end| bytes[end] == closer)? + 1;
    }
    Some(bytes.len())
}

fn read_tokens(text: &str) -> Read<'_> {
    let mut parser = Parser::new(text);
    let mut found = None;
    match parser.next().cloned() {
        Err(_) | Ok(Token::Semicolon) => {}
        Ok(Token::AtKeyword(_)) => {
            while !matches!(
                parser.next(),
                Err(_) | Ok(Token::Semicolon | Token::CurlyBracketBlock)
            ) {}
        }
        Ok(Token::Ident(name)) => match parser.next() {
            Ok(Token::Colon) => found = read_value(&name, &mut parser),
            Err(_) | Ok(Token::Semicolon) => {}
            Ok(_) => skip_declaration(&mut parser),
        },
        Ok(_) => skip_declaration(&mut parser),
    }
    // This also passes the block that an at-rule may have left open.
    parser.skip_whitespace();
    (found, &text[parser.position().byte_index()..])
}

/// Reads up to and including the next semicolon outside blocks.
fn skip_declaration(parser: &mut Parser<'_>) {
    while !matches!(parser.next(), Err(_) | Ok(Token::Semicolon)) {}
}

/// Reads what follows the colon, with the semicolon.
fn read_value<'a>(name: &CowRcStr<'_>, parser: &mut Parser<'a>) -> Option<Declaration<'a>> {
    let is_custom = name.starts_with("--");
    parser.skip_whitespace();
    let start = parser.position();
    let (end, is_important) = loop {
        parser.skip_whitespace();
        let before = parser.position();
        let is_sound = match parser.next() {
            Err(_) | Ok(Token::Semicolon) => break (before, false),
            Ok(Token::Delim('!')) => {
                if !read_priority(parser) {
                    return None;
                }
                break (before, true);
            }
            Ok(Token::CurlyBracketBlock) => is_custom,
            Ok(token) => !token.is_parse_error(),
        };
        if !is_sound {
            skip_declaration(parser);
            return None;
        }
    };
    let value = parser.slice(start..end).trim_ascii_end();
    (is_custom || !value.is_empty()).then(|| Declaration {
        name: Cow::Owned(if is_custom {
            String::from(&**name)
        } else {
            name.to_ascii_lowercase()
        }),
        value: Value::new(value),
        is_important,
    })
}

/// Reads the rest of a declaration after its `!`, and tells whether that was `important` alone.
fn read_priority(parser: &mut Parser<'_>) -> bool {
    let (mut tokens, mut is_important) = (0_usize, false);
    loop {
        match parser.next() {
            Err(_) | Ok(Token::Semicolon) => return is_important && tokens == 1,
            Ok(Token::Ident(word)) => is_important = word.eq_ignore_ascii_case("important"),
            Ok(_) => {}
        }
        tokens += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::generated::{config, soup};
    use super::*;

    fn display(style: &str) -> Option<String> {
        let [value] = winners(style, |found| (found.name == "display").then_some(0));
        value?.keyword().map(Cow::into_owned)
    }

    #[test]
    fn finds_what_a_browser_applies() {
        for style in [
            "display:none",
            " DISPLAY : None ; ",
            r"displ\61y:n\6f ne",
            "/*;*/display/**/:/**/none/**/",
            "display:none ! IMPORTANT;display:block",
            "display:block!important;display:none!important",
            "display:none;display:",
            "display:none;display:block!",
            "display:none;display:block !important x",
            "display:none;display:block}",
            "display:none;display:block!x",
            "display:none;display:block!x important",
            "display:none;display:url(x y)",
            "display:none;a:}display:block",
            "display:none;display:{block}",
            "@media x{a;b}display:none",
            "a:'x\n;display:none",
            "a:url(x y;z);display:none",
            "a;display:none",
        ] {
            assert_eq!(display(style).as_deref(), Some("none"), "{style}");
        }
    }

    #[test]
    fn skips_what_a_browser_skips() {
        for style in [
            "--a:{;display:none;}",
            "a:[;display:none;]",
            "a:(];display:none",
            "a:';display:none'",
            r"a:b\;display:none",
            "/*display:none",
            "*display:none",
            "dis/**/play:none",
            "display=none",
            "a{}display:none",
            "\u{a0}display:none",
        ] {
            assert_eq!(display(style), None, "{style}");
        }
    }

    #[test]
    fn any_depth_is_read_without_recursion() {
        let depth = 200_000;
        let style = format!("a:{}{};display:none", "f(".repeat(depth), ")".repeat(depth));
        assert_eq!(display(&style).as_deref(), Some("none"));
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn plain_reading_equals_the_tokenizer(style in soup()) {
            let mut rest = style.as_str();
            let mut expected = Vec::new();
            while !rest.is_empty() {
                let found;
                (found, rest) = read_tokens(rest);
                expected.extend(found);
            }
            prop_assert_eq!(declarations(&style).collect::<Vec<_>>(), expected);
        }
    }
}
