//! Where to cut sanitized markup so that its text has at most so many characters.

use unicode_segmentation::UnicodeSegmentation;

use super::characters::{has_no_width, is_ideograph, needs_dictionary, opens_bracket};
use super::plain::PlainText;

/// How many bytes of `html` stay, or `None` if the whole text fits.
pub(crate) fn cut(html: &str, max_chars: usize) -> Option<usize> {
    let text = overlong_opening(html, max_chars)?;
    let limit = text.char_indices().nth(max_chars)?.0;
    Some(markup_bytes(
        html,
        text[..word_end(&text, limit)].trim_end().len(),
    ))
}

/// The text up to a visible character past the first `max_chars`, if it has one.
fn overlong_opening(html: &str, max_chars: usize) -> Option<String> {
    let mut plain = PlainText::new(html);
    let (mut counted_bytes, mut counted_chars) = (0, 0);
    while plain.advance() {
        let text = plain.as_str();
        if text.ends_with(is_lasting) {
            counted_chars += text[counted_bytes..].chars().count();
            counted_bytes = text.len();
            if counted_chars > max_chars {
                return Some(plain.into_string());
            }
        }
    }
    // A last character with no width counts only now that it is sure to stay.
    let text = plain.into_string();
    (text.chars().count() > max_chars).then_some(text)
}

/// Whether nothing that follows can take `character` back from the end of the text.
fn is_lasting(character: char) -> bool {
    !character.is_ascii_whitespace() && !has_no_width(character)
}

/// The last end of a word up to `limit`. In a first word that is too long, the last end of a grapheme.
pub(super) fn word_end(text: &str, limit: usize) -> usize {
    let (mut word_end, mut grapheme_end) = (0, 0);
    let first_word = text.len() - text.trim_start().len();
    for (at, grapheme) in text.grapheme_indices(true) {
        if at > limit {
            break;
        }
        grapheme_end = at;
        let before = &text[..at];
        let may_break_before = grapheme.starts_with(char::is_whitespace)
            || (grapheme.starts_with(is_ideograph) && !before.ends_with(opens_bracket))
            || (grapheme.starts_with(opens_bracket) && before.ends_with(is_ideograph));
        if may_break_before && at > first_word {
            word_end = at;
        }
    }
    // Such scripts have spaces only between sentences.
    let loses_too_much = word_end < limit / 2 && text[limit..].starts_with(needs_dictionary);
    if word_end == 0 || loses_too_much {
        grapheme_end
    } else {
        word_end
    }
}

/// The length of the shortest start of `html` that gives as much as it can of `text_bytes`. It does not
/// end on a list number, and inside a formula only if nothing comes before that.
fn markup_bytes(html: &str, text_bytes: usize) -> usize {
    let mut plain = PlainText::new(html);
    let (mut outside_formula, mut anywhere, mut written) = (None, 0, 0);
    while plain.advance() {
        let read = html.len() - plain.unread_bytes();
        let text = plain.as_str();
        if text.len() > text_bytes {
            if text.ends_with(is_lasting) {
                break;
            }
        } else if text.len() != written && !text.ends_with(char::is_whitespace) {
            (anywhere, written) = (read, text.len());
        }
        if anywhere > outside_formula.unwrap_or(0) && !plain.is_in_formula() {
            outside_formula = Some(read);
        }
    }
    outside_formula.unwrap_or(anywhere)
}
