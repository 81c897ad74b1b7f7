//! Reads the words of attribute values, and tells blank text from the rest.

use crate::html::search::{Blank, find};
use crate::html::{Keywords, StartTag};

pub(super) fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn starts_with(text: &str, prefix: &str) -> bool {
    (text.get(..prefix.len())).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The runs of letters and digits in a URL or a class.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    static IS_IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    let is_in_word = |byte: u8| IS_IN_WORD[usize::from(byte)];
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(is_in_word)?..];
        let word;
        (word, rest) = rest.split_at(
            rest.bytes()
                .position(|byte| !is_in_word(byte))
                .unwrap_or(rest.len()),
        );
        Some(word)
    })
}

#[inline(always)]
pub(super) fn has_value(tag: &StartTag<'_>, attribute: &str, keyword: &str) -> bool {
    (tag.get(attribute)).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
}

pub(super) fn has_class(tag: &StartTag<'_>, classes: &Keywords) -> bool {
    let Some(own) = tag.get("class") else {
        return false;
    };
    let mut start = 0;
    while start < own.len() {
        let end = find::<Blank>(&*own, start);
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

#[inline]
pub(super) fn is_blank(escaped: &str) -> bool {
    !matches!(escaped.as_bytes(), [first @ b'!'..=b'~', ..] if *first != b'&')
        && skip_blanks(escaped).is_empty()
}
