//! Counts the changes of writing direction in sanitized markup. Chromium takes the square of those in one block
//! to lay it out, and a `br` does not part a block. No tag that every policy has could, so such a body is refused.

use memchr::memmem;
use wide::u8x16;

use super::pieces::{Piece, Pieces, WrittenTag};
use super::plain::parts_words;
use crate::budget::{DIRECTION_CHANGES_MAX, Meter, Stop};

const WORK_PER_BYTE: usize = 12;

/// What the styles of a body may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Styling {
    /// No more than the alignment of text.
    None,
    WithoutDisplay,
    /// Any element may be made inline.
    WithDisplay,
}

pub(crate) fn changes_direction_too_often(
    html: &str,
    styling: Styling,
    meter: &Meter<'_>,
) -> Result<bool, Stop> {
    // Each change takes a character, and text runs only left to right unless something says otherwise.
    if html.len() < DIRECTION_CHANGES_MAX || !may_turn(html.as_bytes(), styling) {
        return Ok(false);
    }
    meter.work_per_byte(WORK_PER_BYTE, html.len())?;
    Ok(sum_of_squares(html, styling == Styling::WithDisplay) > DIRECTION_CHANGES_MAX.pow(2))
}

/// Of the changes in each block.
#[inline(never)]
fn sum_of_squares(html: &str, has_styles: bool) -> usize {
    let mut count = Count {
        is_any_turned: has_styles && html.contains("direction:"),
        ..Count::default()
    };
    // How many open elements are, or are inside, an inline one. A block there parts nothing.
    let (mut squares, mut inline) = (0_usize, 0_usize);
    let mut pieces = Pieces::new(html);
    loop {
        // Left to right, ASCII changes nothing.
        if !(count.is_right_to_left || count.is_any_turned) {
            pieces.skip_ascii();
        }
        let Some(piece) = pieces.next() else { break };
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
    squares.saturating_add(count.changes.saturating_pow(2))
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
        let by_attribute = || (tag.get("dir")).is_some_and(|own| own.eq_ignore_ascii_case("rtl"));
        let by_style = || (tag.get("style")).is_some_and(|own| own.contains("direction:"));
        let turns = tag.has_attributes() && (by_attribute() || by_style());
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

/// Whether `html` may have a character that is written right to left or turns text so, or such a direction for an
/// element. Every long body is searched, since the count takes far longer than this.
#[inline(never)]
fn may_turn(html: &[u8], styling: Styling) -> bool {
    let has = |text: &str| memmem::find(html, text.as_bytes()).is_some();
    // The search goes by the two rarest bytes, which in `dir="` would be those of every attribute.
    let sets_direction = || has("ir=") || (styling != Styling::None && has("direction:"));
    has_turning_character(html) || (sets_direction() && has_word_rtl(html))
}

/// Whether one of the characters that [`Count`] takes for right to left, or that turn text, starts `text`.
#[inline]
fn starts_turning(text: &[u8]) -> bool {
    matches!(
        text,
        [0xD6, 0x90..=0xBF, ..]
            | [0xD7..=0xDF, ..]
            | [0xE0, ..0xA4, ..]
            | [0xE2, 0x80, 0x8F | 0xAA..=0xAE, ..]
            | [0xE2, 0x81, 0xA6..=0xA9, ..]
            | [0xEF, 0xAC, 0x9D..=0xBF, ..]
            | [0xEF, 0xAD..=0xB7 | 0xBA, ..]
            | [0xEF, 0xB9, 0xB0..=0xBF, ..]
            | [0xEF, 0xBB, ..=0xBC, ..]
            | [0xF0, 0x90 | 0x9E, 0xA0..=0xBF, ..]
    )
}

fn has_turning_character(html: &[u8]) -> bool {
    let is_within = |bytes: u8x16, first: u8, last: u8| {
        (bytes - u8x16::splat(first)).simd_le(u8x16::splat(last - first))
    };
    let mut rest = html;
    while let Some(block) = rest.first_chunk::<66>() {
        let parts = |from: usize| {
            (block[from..from + 64].as_chunks().0.iter()).map(|&part| u8x16::from_array(part))
        };
        // It lets through no usual quotation mark or dash, and no ideograph or its punctuation.
        let may_start = |((first, second), third)| {
            is_within(first, 0xD6, 0xE0)
                | (is_within(first, 0xE2, 0xE2) & !is_within(third, 0x90, 0xA5))
                | (is_within(first, 0xEF, 0xF0) & is_within(second, 0x90, 0xBB))
        };
        if is_within(parts(0).fold(u8x16::ZERO, u8x16::max), 0xD6, 0xFF).any() {
            let starts = parts(0).zip(parts(1)).zip(parts(2)).map(may_start);
            let mut places = starts.rfold(0_u64, |later, part| {
                later << 16 | u64::from(part.to_bitmask())
            });
            while places != 0 {
                if starts_turning(&rest[places.trailing_zeros() as usize..]) {
                    return true;
                }
                places &= places - 1;
            }
        }
        rest = &rest[64..];
    }
    (0..rest.len()).any(|at| starts_turning(&rest[at..]))
}

/// In any letter case. What is left over at the end is too short to hold text that it could turn.
fn has_word_rtl(html: &[u8]) -> bool {
    let is_word = |at: usize| match html[at..] {
        [b'r' | b'R', b't' | b'T', b'l' | b'L', next, ..] => !next.is_ascii_alphabetic(),
        _ => false,
    };
    let shifted = |by: usize| html[by..].as_chunks().0.iter();
    let is = |chunk: &[u8; 16], letter| {
        (u8x16::from_array(*chunk) | u8x16::splat(0x20)).simd_eq(u8x16::splat(letter))
    };
    let places = shifted(0).zip(shifted(1)).zip(shifted(2));
    (places.enumerate()).any(|(number, ((first, second), third))| {
        (is(first, b'r') & is(second, b't') & is(third, b'l')).any()
            && (16 * number..16 * (number + 1)).any(is_word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_knows_just_the_characters_that_turn_the_count() {
        for character in '\0'..=char::MAX {
            let mut count = Count::default();
            count.add_character(character);
            let (mut block, at) = ([b' '; 68], character as usize % 64);
            character.encode_utf8(&mut block[at..]);
            let is_found = has_turning_character(&block);
            // Other digits of those scripts count only after a letter.
            let is_free = character.is_numeric() && count.changes == 0;
            assert!(is_free || is_found == (count.changes > 0), "{character:?}");
        }
    }

    #[test]
    fn a_sign_is_found_at_every_offset() {
        let turning = [
            "א",
            "\u{800}",
            "\u{200f}",
            "\u{fefc}",
            "\u{1e900}",
            "<p dir=\"RtL\">a long enough text</p>",
        ];
        let others = [
            "’",
            "漢",
            "\u{fe0f}",
            "\u{feff}",
            "rtl",
            "<p dir=\"ltr\">shortly",
        ];
        for (before, after) in (0..140).flat_map(|before| [(before, 0), (before, 70)]) {
            let is_found = |sign: &str| {
                let html = ["…", &" ".repeat(before), sign, &" ".repeat(after)].concat();
                may_turn(html.as_bytes(), Styling::None)
            };
            assert!(turning.into_iter().all(is_found) && !others.into_iter().any(is_found));
        }
    }
}
