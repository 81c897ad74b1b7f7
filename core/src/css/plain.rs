//! The usual declaration, whose tokens need no tokenizer.
//!
//! It is made of words, numbers, hex colours, simple strings and commas, with no escape, comment or
//! bracket. Anything else is left to `cssparser`, and a test holds the two to the same bytes.

use super::font_size;
use super::style_writer::loses_blur;

const LETTER: u8 = 1;
const DIGIT: u8 = 1 << 1;
const HEX_DIGIT: u8 = 1 << 2;
const HYPHEN: u8 = 1 << 3;
const SPACE: u8 = 1 << 4;
/// What a property's name is made of, if it is in lower case.
const NAME: u8 = 1 << 5;
/// What a string can hold with no escape, in either kind of quotes.
const TEXT: u8 = 1 << 6;
/// What ends a token whichever kind that is.
const BOUNDARY: u8 = 1 << 7;

const KINDS: [u8; 256] = {
    const fn kind(holds: bool, kind: u8) -> u8 {
        if holds { kind } else { 0 }
    }
    let (mut kinds, mut byte) = ([0; 256], 0_u8);
    while byte.is_ascii() {
        let is_special = byte.is_ascii_control() || matches!(byte, b'"' | b'\'' | b'<' | b'\\');
        kinds[byte as usize] = kind(byte.is_ascii_alphabetic(), LETTER)
            | kind(byte.is_ascii_digit(), DIGIT)
            | kind(byte.is_ascii_hexdigit(), HEX_DIGIT)
            | kind(byte == b'-', HYPHEN)
            | kind(byte.is_ascii_whitespace(), SPACE | BOUNDARY)
            | kind(byte.is_ascii_lowercase() || byte == b'-', NAME)
            | kind(!is_special, TEXT)
            | kind(matches!(byte, b',' | b';' | b'!' | b'}'), BOUNDARY);
        byte += 1;
    }
    kinds
};

/// The offset of the first byte from `at` on that is of none of the `kinds`.
#[inline]
fn skip(bytes: &[u8], mut at: usize, kinds: u8) -> usize {
    while at < bytes.len() && KINDS[usize::from(bytes[at])] & kinds != 0 {
        at += 1;
    }
    at
}

/// Appends the plain declarations that start `text`, each with a semicolon, and gives
/// the text after them. In a block, a `}` ends a declaration too.
pub(super) fn write_declarations<'t>(
    mut text: &'t str,
    is_in_block: bool,
    out: &mut String,
) -> &'t str {
    loop {
        text = text.trim_ascii_start();
        if let Some(rest) = text.strip_prefix(';') {
            text = rest;
            continue;
        }
        let kept = out.len();
        let end = write_declaration(text, out);
        text = match end.map(|end| (end, end.as_bytes().first())) {
            Some((end, Some(b';'))) => &end[1..],
            Some((end, Some(b'}'))) if is_in_block => return end,
            Some((end, None)) => return end,
            _ => {
                out.truncate(kept);
                return text;
            }
        };
    }
}

/// Gives what follows the value. `None` if it is not plain, and then `out` may have gained a part.
#[inline]
fn write_declaration<'t>(text: &'t str, out: &mut String) -> Option<&'t str> {
    let bytes = text.as_bytes();
    let colon = skip(bytes, 0, NAME);
    if bytes.get(colon) != Some(&b':') || !is_plain_name(&text[..colon]) {
        return None;
    }
    out.push_str(&text[..=colon]);
    write_value(&text[..colon], &text[colon + 1..], out)
}

fn is_plain_name(name: &str) -> bool {
    matches!(name.as_bytes(), [b'a'..=b'z', ..] | [b'-', b'a'..=b'z', ..]) && !loses_blur(name)
}

fn write_value<'t>(property: &str, text: &'t str, out: &mut String) -> Option<&'t str> {
    let (bytes, start) = (text.as_bytes(), out.len());
    let (mut at, mut needs_space) = (0, false);
    loop {
        at = skip(bytes, at, SPACE);
        match bytes.get(at) {
            None | Some(b';' | b'!' | b'}') => break,
            Some(b',') => {
                out.push(',');
                (at, needs_space) = (at + 1, false);
            }
            Some(_) => {
                if needs_space {
                    out.push(' ');
                }
                (at, needs_space) = (write_token(text, at, out)?, true);
            }
        }
    }
    if out.len() == start {
        return None;
    }
    font_size::cap(property, out, start);
    let mut rest = &text[at..];
    if let Some(after) = rest.strip_prefix("!important") {
        out.push_str("!important");
        rest = after.trim_ascii_start();
    }
    out.push(';');
    Some(rest)
}

/// Appends the token at `at`, and gives its end.
#[inline]
fn write_token(text: &str, at: usize, out: &mut String) -> Option<usize> {
    let bytes = text.as_bytes();
    let end = match bytes[at..] {
        [quote @ (b'"' | b'\''), ..] => {
            let end = skip(bytes, at + 1, TEXT);
            if bytes.get(end) != Some(&quote) {
                return None;
            }
            out.extend(["\"", &text[at + 1..end], "\""]);
            return Some(end + 1);
        }
        [b'#', first, ..] if first.is_ascii_hexdigit() => skip(bytes, at + 1, HEX_DIGIT),
        [b'-', first, ..] | [first, ..] if first.is_ascii_alphabetic() => {
            skip(bytes, at, LETTER | DIGIT | HYPHEN)
        }
        _ => numeric_end(bytes, at)?,
    };
    out.push_str(&text[at..end]);
    let is_boundary = |&next: &u8| KINDS[usize::from(next)] & BOUNDARY != 0;
    bytes.get(end).is_none_or(is_boundary).then_some(end)
}

/// The end of the number at `at`, with its unit.
#[inline]
fn numeric_end(bytes: &[u8], at: usize) -> Option<usize> {
    let mut digits = at + usize::from(bytes[at] == b'-');
    let mut end = skip(bytes, digits, DIGIT);
    if bytes.get(end) == Some(&b'.') {
        digits = end + 1;
        end = skip(bytes, digits, DIGIT);
    }
    (end > digits).then(|| match bytes.get(end) {
        Some(b'%') => end + 1,
        _ => skip(bytes, end, LETTER),
    })
}

#[cfg(test)]
mod tests {
    use cssparser::Parser;
    use proptest::prelude::*;

    use super::super::generated::{config, soup};
    use super::super::style_writer::inside;
    use super::super::{StyleWriter, UrlAnswer};
    use super::*;

    fn assert_equals_the_tokenizer(style: &str) {
        let mut writer = StyleWriter {
            check_url: &mut |_| UrlAnswer::Drop,
        };
        let (mut plain, mut expected) = (String::new(), String::new());
        writer.attribute(style, &mut plain);
        writer.declarations(&mut Parser::new(style), &mut expected);
        assert_eq!(plain, expected, "{style:?}");

        let block = format!("{{{style}");
        let mut parser = Parser::new(&block);
        parser.expect_curly_bracket_block().unwrap();
        let (mut plain, mut expected) = (String::new(), String::new());
        let rest = writer.block(style, &mut plain);
        _ = inside(&mut parser, |inner| {
            writer.declarations(inner, &mut expected);
            Ok(())
        });
        let expected_rest = &block[parser.position().byte_index()..];
        assert_eq!((plain, rest), (expected, expected_rest), "{style:?}");
    }

    #[test]
    fn the_usual_declaration_is_plain() {
        let (style, mut out) = (
            "color: -a1 , 'B c' -.5em 10% #fff !important ;x",
            String::new(),
        );
        assert_eq!(write_declarations(style, false, &mut out), "x");
        assert_eq!(out, r#"color:-a1,"B c" -.5em 10% #fff!important;"#);
    }

    #[test]
    fn every_short_value_equals_the_tokenizers() {
        let alphabet = b"1e.-%#g ,';!}";
        for number in 0..alphabet.len().pow(4) {
            let place = |place| alphabet[number / alphabet.len().pow(place) % alphabet.len()];
            let value = String::from_iter([0, 1, 2, 3].map(place).map(char::from));
            assert_equals_the_tokenizer(&format!("width:{value};top:{value};color:a"));
        }
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn any_style_equals_the_tokenizers(style in soup()) {
            assert_equals_the_tokenizer(&style);
        }
    }
}
