//! Reads the words of attribute values, and tells blank text from the rest.

use crate::html::search::{Blank, WordEnd, find};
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
    /// Whether a blank character, or `&nbsp;`, can start with a byte.
    static MAY_START_BLANK: [bool; 256] = {
        let (mut table, mut starts): (_, &[u8]) =
            ([false; 256], b"\t\n\x0B\x0C\r &\xC2\xE1\xE2\xE3\xEF");
        while let [start, rest @ ..] = starts {
            (table[*start as usize], starts) = (true, rest);
        }
        table
    };
    (escaped.bytes().next()).is_none_or(|first| MAY_START_BLANK[usize::from(first)])
        && skip_blanks(escaped).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_byte_rules_out_no_blank() {
        for character in '\0'..='\u{ffff}' {
            let text = character.to_string();
            assert_eq!(is_blank(&text), skip_blanks(&text).is_empty(), "{text:?}");
        }
    }
}
