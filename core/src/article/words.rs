//! Reads the words of attribute values, and tells blank text from the rest.

use crate::html::search::{Blank, WordEnd, byte_set, find};
use crate::html::{Keywords, StartTag};

pub(super) fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn starts_with(text: &str, prefix: &str) -> bool {
    (text.get(..prefix.len())).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The runs of letters and digits in a URL or a class.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    std::iter::from_fn(move || {
        while start < text.len() {
            let word = start..find::<WordEnd>(text, start);
            start = word.end + 1;
            if !word.is_empty() {
                return Some(&text[word]);
            }
        }
        None
    })
}

#[inline(always)]
pub(super) fn has_value(tag: &StartTag<'_>, attribute: &str, keyword: &str) -> bool {
    (tag.get(attribute)).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
}

pub(super) fn has_class(tag: &StartTag<'_>, classes: &Keywords) -> bool {
    (tag.get("class")).is_some_and(|own| is_any_class(&own, classes))
}

/// Whether a word of the attribute `own` is one of the `classes`.
pub(super) fn is_any_class(own: &str, classes: &Keywords) -> bool {
    let mut start = 0;
    while start < own.len() {
        let end = find::<Blank>(own, start);
        if classes.contains(&own.as_bytes()[start..end]) {
            return true;
        }
        start = end + 1;
    }
    false
}

/// Escaped text from its first visible character on.
pub(super) fn skip_blanks(mut escaped: &str) -> &str {
    loop {
        escaped = escaped.trim_start_matches(|next: char| {
            next.is_whitespace() || matches!(next, '\u{200b}' | '\u{feff}')
        });
        match escaped.strip_prefix("&nbsp;") {
            Some(rest) => escaped = rest,
            None => return escaped,
        }
    }
}

/// Whether a blank character, or `&nbsp;`, can start with a byte.
static MAY_START_BLANK: [bool; 256] = byte_set(b"\t\n\x0B\x0C\r &\xC2\xE1\xE2\xE3\xEF");

#[inline]
pub(super) fn is_blank(escaped: &str) -> bool {
    // Escapes, dashes and quotation marks start as some blanks do.
    let is_punctuation = || {
        matches!(
            escaped.as_bytes(),
            [b'&', b'a' | b'g' | b'l', ..] | [0xE2, 0x80, 0x90..=0xA7, ..]
        )
    };
    !starts_with_word(escaped) && !is_punctuation() && skip_blanks(escaped).is_empty()
}

/// Whether it is sure that a visible character comes first, or after one space.
#[inline(always)]
pub(super) fn starts_with_word(escaped: &str) -> bool {
    let bytes = escaped.as_bytes();
    let first = (bytes.first()).and_then(|&first| bytes.get(usize::from(first <= b' ')));
    first.is_some_and(|&first| !MAY_START_BLANK[usize::from(first)])
}

/// [`u8::is_ascii_whitespace`], with no branch to mispredict.
#[inline(always)]
pub(super) fn is_space(byte: u8) -> bool {
    static SPACES: [bool; 256] = byte_set(b"\t\n\x0C\r ");
    SPACES[usize::from(byte)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_bytes_rule_out_no_blank() {
        for character in '\0'..='\u{ffff}' {
            for before in ["", " ", "\u{1}", "&nbsp;", "&gt;"] {
                let text = format!("{before}{character}");
                assert_eq!(is_blank(&text), skip_blanks(&text).is_empty(), "{text:?}");
            }
        }
    }
}
