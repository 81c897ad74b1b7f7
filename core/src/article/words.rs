//! Reads the words of attribute values, and tells blank text from the rest.

use crate::html::StartTag;

pub(super) fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn starts_with(text: &str, prefix: &str) -> bool {
    (text.get(..prefix.len())).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The runs of letters and digits in a URL or a class.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| next.is_ascii() && !next.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

pub(super) fn has_value(tag: &StartTag<'_>, attribute: &str, keyword: &str) -> bool {
    (tag.get(attribute)).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
}

pub(super) fn has_class(tag: &StartTag<'_>, classes: &[&str]) -> bool {
    (tag.get("class")).is_some_and(|own| {
        own.split_ascii_whitespace()
            .any(|class| is_in(classes, class))
    })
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
    !matches!(escaped.as_bytes(), [b'!'..=b'%' | b'\''..=b'~', ..])
        && skip_blanks(escaped).is_empty()
}
