//! From characters to markup, in html5ever's spelling.

use super::search::{NBSP_LEAD, TextEnd, find, find_far};

/// Where the longest start of `source` ends that [`escape_text`] could have written, and that a parser
/// would read back unchanged.
#[inline(always)]
pub(crate) fn escaped_text_end(source: &[u8]) -> usize {
    let mut end = 0;
    loop {
        end = find_far::<TextEnd>(source, end);
        end += match source[end..] {
            // The usual end, asked first.
            [b'<', ..] => return end,
            ref rest => match escape_length(rest) {
                Some(length) => length,
                None => return end,
            },
        };
    }
}

/// The length of what `source` starts with, if that stops a search and is written as it stands.
#[inline(always)]
fn escape_length(source: &[u8]) -> Option<usize> {
    match *source {
        [b'&', b'l' | b'g', b't', b';', ..] => Some(4),
        [b'&', b'a', b'm', b'p', b';', ..] => Some(5),
        [b'&', b'n', b'b', b's', b'p', b';', ..] => Some(6),
        [NBSP_LEAD, second, ..] if second != 0xA0 => Some(2),
        _ => None,
    }
}

/// Hands `write` the pieces of `text`, escaped for the content of an element.
pub(crate) fn escape_text(text: &str, mut write: impl FnMut(&str)) {
    let (mut written, mut at) = (0, 0);
    loop {
        at = find::<TextEnd>(text, at);
        let (escaped, length) = match text.as_bytes()[at..] {
            [] => return write(&text[written..]),
            [b'&', ..] => ("&amp;", 1),
            [b'<', ..] => ("&lt;", 1),
            [b'>', ..] => ("&gt;", 1),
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
