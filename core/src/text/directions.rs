//! Counts the changes of writing direction in sanitized markup. Chromium takes the square of those in one block
//! to lay it out, and a `br` does not part a block. No tag that every policy has could, so such a body is refused.

use wide::u8x16;

use super::pieces::{Piece, Pieces, WrittenTag};
use super::plain::parts_words;
use crate::budget::{DIRECTION_CHANGES_MAX, Meter, Stop};

const WORK_PER_BYTE: usize = 4;

/// `has_styles` if a style may make any element inline.
pub(crate) fn changes_direction_too_often(
    html: &str,
    has_styles: bool,
    meter: &Meter<'_>,
) -> Result<bool, Stop> {
    // Each change takes a character, and text runs only left to right unless something says otherwise.
    if html.len() < DIRECTION_CHANGES_MAX || !may_turn(html.as_bytes()) {
        return Ok(false);
    }
    meter.work_per_byte(WORK_PER_BYTE, html.len())?;
    let mut count = Count {
        is_any_turned: has_styles && html.contains("direction:"),
        ..Count::default()
    };
    // How many open elements are, or are inside, an inline one. A block there parts nothing.
    let (mut squares, mut inline) = (0_usize, 0_usize);
    for piece in Pieces::new(html) {
        let (name, opens) = match piece {
            Piece::Character(character) => {
                count.add_character(character);
                continue;
            }
            Piece::Start(tag) => {
                count.add_tag(tag);
                if tag.is_void() {
                    continue;
                }
                (tag.name, true)
            }
            Piece::End(name) => (name, false),
        };
        if inline > 0 || has_styles || !parts_words(name) {
            inline = if opens {
                inline + 1
            } else {
                inline.saturating_sub(1)
            };
        } else {
            squares = squares.saturating_add(std::mem::take(&mut count.changes).saturating_pow(2));
            count.add_character('\n');
        }
    }
    Ok(squares.saturating_add(count.changes.saturating_pow(2)) > DIRECTION_CHANGES_MAX.pow(2))
}

#[derive(Default)]
struct Count {
    changes: usize,
    /// Whether an element has been given the direction right to left. Each of its lines then starts that way.
    is_any_turned: bool,
    is_right_to_left: bool,
    is_in_number: bool,
}

impl Count {
    fn add_tag(&mut self, tag: WrittenTag<'_>) {
        let turns = tag
            .get("dir")
            .is_some_and(|own| own.eq_ignore_ascii_case("rtl"))
            || tag
                .get("style")
                .is_some_and(|own| own.contains("direction:"));
        self.is_any_turned |= turns;
        self.changes +=
            2 * usize::from(turns || (self.is_any_turned && tag.name.starts_with("bd")));
        if turns || tag.name == "br" {
            self.add_character('\n');
        }
    }

    fn add_character(&mut self, character: char) {
        let was_in_number = std::mem::replace(&mut self.is_in_number, character.is_numeric());
        let is_right_to_left = match character {
            // Digits run left to right, and the spaces between them need not.
            '\u{660}'..='\u{669}' if !was_in_number => return self.changes += 2,
            _ if self.is_in_number => {
                return self.changes += 2 * usize::from(self.is_right_to_left && !was_in_number);
            }
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                (self.changes, self.is_any_turned) = (self.changes + 1, true);
                true
            }
            '\n' | '\u{2029}' if self.is_any_turned => true,
            '\u{590}'..='\u{8ff}'
            | '\u{200f}'
            | '\u{fb1d}'..='\u{fdff}'
            | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}'
            | '\u{1e800}'..='\u{1efff}' => true,
            '\0'..='@' | '['..='`' | '{'..='\u{a9}' | '\u{2010}'..='\u{2027}' => return,
            // Any other character may be written left to right, as Braille and some signs are.
            _ => false,
        };
        self.changes += usize::from(is_right_to_left != self.is_right_to_left);
        self.is_right_to_left = is_right_to_left;
    }
}

/// Whether `html` may have a character that is written right to left or turns text so, or a direction for an
/// element. Every long body is searched, so this takes 16 bytes at a time and looks closer only at a likely place.
fn may_turn(html: &[u8]) -> bool {
    let is_sign = |at: usize| match html[at..] {
        [0xD6..=0xDF, ..]
        | [0xE0, ..0xA4, ..]
        | [0xEF, 0xAC..=0xBB, ..]
        | [0xF0, 0x90 | 0x9E, ..]
        | [0xE2, 0x80, 0x8F | 0xAA..=0xAE, ..]
        | [0xE2, 0x81, 0xA6..=0xA9, ..] => true,
        [b'r' | b'R', b't' | b'T', b'l' | b'L', next, ..] => !next.is_ascii_alphabetic(),
        _ => false,
    };
    let shifted = |by: usize| {
        html[by..]
            .as_chunks()
            .0
            .iter()
            .map(|chunk| u8x16::from_array(*chunk))
    };
    let is = |bytes: u8x16, letter| (bytes | u8x16::splat(0x20)).simd_eq(u8x16::splat(letter));
    let places = shifted(0)
        .zip(shifted(1))
        .zip(shifted(2))
        .zip((0..).step_by(16));
    { places }.any(|(((first, second), third), at)| {
        let is_lead = first.max(u8x16::splat(0xD6)).simd_eq(first);
        let hits = (is_lead | (is(first, b'r') & is(second, b't') & is(third, b'l'))).to_bitmask();
        hits != 0
            && (hits.trailing_zeros()..u32::BITS - hits.leading_zeros())
                .any(|lane| is_sign(at + lane as usize))
    })
}
