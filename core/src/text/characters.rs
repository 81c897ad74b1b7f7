//! The kinds of character that plain text and excerpts tell apart.

use icu_properties::props::{ExtendedPictographic, LineBreak, RegionalIndicator};
use icu_properties::{CodePointMapData, CodePointSetData};
use unicode_segmentation::UnicodeSegmentation;

/// The longest `alt` that can be a row of emoji or the name of one.
const EMOJI_MAX_BYTES: usize = 64;

/// White space that collapses, and the blanks that newsletters use because a browser keeps them.
pub(super) fn is_space(character: char) -> bool {
    character.is_ascii_whitespace()
        || matches!(
            character,
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{2800}' | '\u{3164}'
        )
}

/// One of these after a letter is spelling, as in Persian or in an emoji. A run of them is padding.
pub(crate) fn has_no_width(character: char) -> bool {
    matches!(
        character,
        '\u{ad}' | '\u{34f}' | '\u{180e}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}'
    )
}

/// Whether the `alt` of an image is the emoji that it shows: `❤️`, `:heart:` or `:-)`.
pub(crate) fn is_emoji(alt: &str) -> bool {
    const KEYCAP: char = '\u{20e3}';
    let is_pictorial = |character| {
        character == KEYCAP
            || CodePointSetData::new::<ExtendedPictographic>().contains(character)
            || CodePointSetData::new::<RegionalIndicator>().contains(character)
    };
    match alt.as_bytes() {
        bytes if bytes.is_empty() || bytes.len() > EMOJI_MAX_BYTES => false,
        bytes @ ([b':', _, .., b':'] | [b':' | b';', _] | [b':' | b';', b'-', _]) => {
            bytes.iter().all(u8::is_ascii_graphic)
        }
        _ => (alt.graphemes(true)).all(|grapheme| grapheme.chars().any(is_pictorial)),
    }
}

/// Whether a line may break before it with no space, as in Chinese and Japanese.
pub(super) fn is_ideograph(character: char) -> bool {
    line_break(character) == LineBreak::Ideographic
}

/// Whether only a dictionary could find the words of its script, as in Thai.
pub(super) fn needs_dictionary(character: char) -> bool {
    line_break(character) == LineBreak::ComplexContext
}

pub(super) fn opens_bracket(character: char) -> bool {
    line_break(character) == LineBreak::OpenPunctuation
}

fn line_break(character: char) -> LineBreak {
    CodePointMapData::<LineBreak>::new().get(character)
}
