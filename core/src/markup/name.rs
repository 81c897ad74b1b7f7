//! Tag and attribute names, which compare without regard to ASCII case.

use std::ops::Range;

/// A name with its first eight bytes in lower case in one word, so that most comparisons are of two
/// integers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name<'a> {
    text: &'a str,
    key: u64,
}

impl<'a> Name<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut word = [0; 8];
        word.iter_mut()
            .zip(text.bytes())
            .for_each(|(slot, byte)| *slot = byte);
        Self {
            text,
            key: lowercase(u64::from_le_bytes(word)),
        }
    }

    /// The same as `new(&input[range])`, with one load in place of a loop.
    #[inline(always)]
    pub(crate) fn within(input: &'a str, range: Range<usize>) -> Self {
        let text = &input[range.clone()];
        match input.as_bytes()[range.start..].first_chunk() {
            Some(&word) if !text.is_empty() => {
                let own_bytes = u64::MAX >> (64 - 8 * text.len().min(8));
                Self {
                    text,
                    key: lowercase(u64::from_le_bytes(word) & own_bytes),
                }
            }
            _ => Self::new(text),
        }
    }

    pub(crate) fn as_str(self) -> &'a str {
        self.text
    }

    pub(crate) fn key(self) -> u64 {
        self.key
    }

    /// Whether this is `name`, whose key is `key`.
    #[inline(always)]
    pub(crate) fn is(self, name: &str, key: u64) -> bool {
        // A name holds no NUL, so a key with a zero byte in it is the whole name.
        self.key == key && (self.text.len() < 8 || self.text.eq_ignore_ascii_case(name))
    }
}

/// Adding to the low seven bits of each byte carries into its high bit at a chosen threshold. What
/// carries at `A` but not past `Z` is a capital, and gains the bit that makes it small.
#[inline]
fn lowercase(word: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let low_bits = word & each(0x7F);
    let from_a = low_bits + each(0x80 - b'A');
    let past_z = low_bits + each(0x7F - b'Z');
    word | (from_a & !past_z & !word & each(0x80)) >> 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_capitals_change_in_any_lane() {
        for (byte, lane) in (0..=u8::MAX).flat_map(|byte| (0..8).map(move |lane| (byte, lane))) {
            let mut word = *b"\xFFZ@a[\xC1\0z";
            word[lane] = byte;
            let lowered = lowercase(u64::from_le_bytes(word)).to_le_bytes();
            assert_eq!(lowered[..], word.to_ascii_lowercase());
        }
    }

    #[test]
    fn names_are_equal_exactly_when_their_letters_are() {
        let input = "BlockQuoteblockquotblockquo";
        let ranges = || (0..=input.len()).flat_map(|end| (0..=end).map(move |start| start..end));
        for range in ranges() {
            let name = Name::within(input, range);
            for other in ranges().map(|range| &input[range]) {
                let is_equal = name.as_str().eq_ignore_ascii_case(other);
                assert_eq!(
                    name.is(other, Name::new(other).key()),
                    is_equal,
                    "{name:?} {other}"
                );
            }
        }
    }
}
