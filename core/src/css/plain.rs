//! The usual declaration, whose tokens need no tokenizer.
//!
//! It is made of words, numbers, hex colours, simple strings and commas, with no escape, comment or
//! bracket. Anything else is left to `cssparser`, and a test holds the two to the same bytes.

use std::ops::Range;

use super::font_size;
use super::style_writer::loses_blur;
use crate::html::search::{NotSpace, PlainNameEnd, find};

const IMPORTANT: &str = "!important";

const LETTER: u8 = 1;
const DIGIT: u8 = 1 << 1;
const HEX_DIGIT: u8 = 1 << 2;
const HYPHEN: u8 = 1 << 3;
const SPACE: u8 = 1 << 4;
/// What a string can hold with no escape, in either kind of quotes.
const TEXT: u8 = 1 << 5;
/// What ends a token whichever kind that is.
const BOUNDARY: u8 = 1 << 6;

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
    text: &'t str,
    is_in_block: bool,
    out: &mut String,
) -> &'t str {
    let mut copier = Copier { text, out, from: 0 };
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        at = copier.leave_out_spaces(at);
        if bytes.get(at) == Some(&b';') {
            copier.replace(at..at + 1, None);
            at += 1;
            continue;
        }
        let kept = copier.place_of(at);
        match copier.declaration(at).map(|end| (end, bytes.get(end))) {
            Some((end, Some(b';'))) => at = end + 1,
            Some((end, next)) if next.is_none_or(|&next| is_in_block && next == b'}') => {
                copier.replace(end..end, Some(';'));
                return &text[end..];
            }
            _ => {
                copier.catch_up(at);
                out.truncate(kept);
                return &text[at..];
            }
        }
    }
}

/// Most of a style is spelled as the gate wants it already, so it is copied in runs between the changes.
struct Copier<'t, 'o> {
    text: &'t str,
    out: &'o mut String,
    /// What comes before this in `text` has been copied or replaced.
    from: usize,
}

impl Copier<'_, '_> {
    /// Where in `out` the byte `at` will be.
    fn place_of(&self, at: usize) -> usize {
        self.out.len() + at - self.from
    }

    #[inline(always)]
    fn catch_up(&mut self, to: usize) {
        if to > self.from {
            self.out.push_str(&self.text[self.from..to]);
            self.from = to;
        }
    }

    #[inline(always)]
    fn replace(&mut self, place: Range<usize>, with: Option<char>) {
        self.catch_up(place.start);
        if let Some(character) = with {
            self.out.push(character);
        }
        self.from = place.end;
    }

    /// Gives the end of the white space at `at`.
    #[inline(always)]
    fn leave_out_spaces(&mut self, at: usize) -> usize {
        if !(self.text.as_bytes().get(at)).is_some_and(u8::is_ascii_whitespace) {
            return at;
        }
        let end = find::<NotSpace>(self.text, at);
        self.replace(at..end, None);
        end
    }

    /// Gives the end of the value. `None` if it is not plain, and then `out` may have gained a part.
    #[inline]
    fn declaration(&mut self, at: usize) -> Option<usize> {
        let (text, colon) = (self.text, find::<PlainNameEnd>(self.text, at));
        let property = &text[at..colon];
        if text.as_bytes().get(colon) != Some(&b':') || !is_plain_name(property) {
            return None;
        }
        let first = self.leave_out_spaces(colon + 1);
        let start = self.place_of(first);
        let end = self.value(first).filter(|&end| end > first)?;
        if font_size::may_need_cap(property, &text[first..end]) {
            self.catch_up(end);
            font_size::cap(property, self.out, start);
        }
        if text[end..].starts_with(IMPORTANT) {
            return Some(self.leave_out_spaces(end + IMPORTANT.len()));
        }
        Some(end)
    }

    /// Leaves one space between two tokens, and none beside a comma. Gives the end of the value.
    #[inline]
    fn value(&mut self, mut at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        loop {
            let end = match bytes.get(at) {
                None | Some(b';' | b'!' | b'}') => return Some(at),
                Some(b',') => {
                    at = self.leave_out_spaces(at + 1);
                    continue;
                }
                Some(b'"' | b'\'') => self.string(at)?,
                Some(_) => token_end(bytes, at)?,
            };
            at = skip(bytes, end, SPACE);
            let is_last = matches!(bytes.get(at), None | Some(b',' | b';' | b'!' | b'}'));
            match &bytes[end..at] {
                [] if is_last => {}
                [b' '] if !is_last => {}
                _ => self.replace(end..at, (!is_last).then_some(' ')),
            }
        }
    }

    /// Gives the string at `at` double quotes, and returns its end.
    fn string(&mut self, at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let last = skip(bytes, at + 1, TEXT);
        if bytes.get(last) != Some(&bytes[at]) {
            return None;
        }
        self.replace(at..at + 1, Some('"'));
        self.replace(last..last + 1, Some('"'));
        Some(last + 1)
    }
}

fn is_plain_name(name: &str) -> bool {
    matches!(name.as_bytes(), [b'a'..=b'z', ..] | [b'-', b'a'..=b'z', ..]) && !loses_blur(name)
}

/// The end of the word, number or colour at `at`.
#[inline]
fn token_end(bytes: &[u8], at: usize) -> Option<usize> {
    let end = match bytes[at..] {
        [b'#', first, ..] if first.is_ascii_hexdigit() => skip(bytes, at + 1, HEX_DIGIT),
        [b'-', first, ..] | [first, ..] if first.is_ascii_alphabetic() => {
            let lower_case_end = find::<PlainNameEnd>(bytes, at + 1);
            skip(bytes, lower_case_end, LETTER | DIGIT | HYPHEN)
        }
        _ => numeric_end(bytes, at)?,
    };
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

    #[test]
    fn a_font_size_is_capped_as_by_the_tokenizer() {
        for value in [
            "2em",
            " 9px ",
            "2em 9px",
            "2em,9px",
            "bold  150% 'a b'",
            "LARGER !important",
        ] {
            assert_equals_the_tokenizer(&format!("top: 0; font:{value};font-size:{value} x(;a:b"));
            assert_equals_the_tokenizer(&format!("top:0;font-size:{value}"));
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
