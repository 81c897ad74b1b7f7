//! From characters to markup, in html5ever's spelling.

use super::search::{Class, NBSP_LEAD, TextEnd, ValueEnd, find};

/// Hands `write` the pieces of `text`, escaped for the content of an element.
pub(crate) fn escape_text(text: &str, write: impl FnMut(&str)) {
    escape::<TextEnd>(text, write);
}

/// Hands `write` the pieces of `value`, escaped for a place between double quotes.
pub(crate) fn escape_attribute(value: &str, write: impl FnMut(&str)) {
    escape::<ValueEnd>(value, write);
}

fn escape<Candidates: Class>(text: &str, mut write: impl FnMut(&str)) {
    let (mut written, mut at) = (0, 0);
    loop {
        at = find::<Candidates>(text, at);
        let (escaped, length) = match text.as_bytes()[at..] {
            [] => return write(&text[written..]),
            [b'&', ..] => ("&amp;", 1),
            [b'<', ..] => ("&lt;", 1),
            [b'>', ..] => ("&gt;", 1),
            [b'"', ..] => ("&quot;", 1),
            [NBSP_LEAD, 0xA0, ..] => ("&nbsp;", 2),
            _ => {
                at += 1;
                continue;
            }
        };
        write(&text[written..at]);
        write(escaped);
        at += length;
        written = at;
    }
}
