//! Tag and attribute names as they were written, which compare without regard to ASCII case.

use std::borrow::Cow;
use std::ops::Range;

/// A name with its first eight bytes in lower case in one word, so that most comparisons are of two
/// integers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawName<'a> {
    text: &'a str,
    key: u64,
}

impl<'a> RawName<'a> {
    #[inline(always)]
    pub(crate) const fn new(text: &'a str) -> Self {
        Self {
            text,
            key: key_of(text),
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

    /// The same where its [`key`](Self::key) is known.
    #[inline(always)]
    pub(crate) fn with_key(text: &'a str, key: u64) -> Self {
        Self { text, key }
    }

    /// For a `text` that has no capital, and is the start of `source`.
    #[inline(always)]
    pub(super) fn in_lower_case(text: &'a str, source: [u8; 8]) -> Self {
        let own_bytes = u64::MAX >> (64 - 8 * text.len().clamp(1, 8));
        Self {
            text,
            key: u64::from_le_bytes(source) & own_bytes,
        }
    }

    pub(crate) fn as_str(self) -> &'a str {
        self.text
    }

    /// The name as the standard's tokenizer gives it: in lower case, and with no NUL.
    #[cfg_attr(small_build, optimize(speed))]
    pub(crate) fn normalized(self) -> Cow<'a, str> {
        let is_changed = |byte: u8| byte == 0 || byte.is_ascii_uppercase();
        if self.text.bytes().any(is_changed) {
            let respell = |next: char| match next {
                '\0' => char::REPLACEMENT_CHARACTER,
                _ => next.to_ascii_lowercase(),
            };
            Cow::Owned(self.text.chars().map(respell).collect())
        } else {
            Cow::Borrowed(self.text)
        }
    }

    /// With the key of the [`normalized`](Self::normalized) name, which differs if it holds a NUL.
    pub(super) fn with_normal_key(self) -> Self {
        if self.text.contains('\0') {
            return Self {
                key: key_of(&self.normalized()),
                ..self
            };
        }
        self
    }

    /// Quickly, whether two names with normal keys could be equal once [normalized](Self::normalized).
    #[inline]
    pub(super) fn may_equal(self, other: Self) -> bool {
        let last_letter = |name: Self| {
            name.text
                .bytes()
                .last()
                .filter(u8::is_ascii_alphanumeric)
                .map(|byte| byte | 0x20)
        };
        self.key == other.key && last_letter(self) == last_letter(other)
    }

    /// A hash below 64, which the commonest attribute names do not share.
    #[inline(always)]
    pub(crate) const fn slot(self) -> usize {
        (self.key.wrapping_mul(0x2D66_CA22_3BE1_7F55) >> 58) as usize
    }

    /// The same as a bit, for a set that tells quickly that it lacks a name.
    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.slot()
    }

    pub(crate) const fn key(self) -> u64 {
        self.key
    }

    /// Whether this is `name`, which is best a literal.
    #[inline(always)]
    pub(crate) fn is_named(self, name: &str) -> bool {
        self.is(name, key_of(name))
    }

    /// Whether this is `name`, whose key is `key`.
    #[inline(always)]
    pub(crate) fn is(self, name: &str, key: u64) -> bool {
        self.key == key
            && self.text.len() == name.len()
            && (name.len() <= 8 || self.text.eq_ignore_ascii_case(name))
    }
}

#[cfg_attr(not(small_build), inline(always))]
pub(super) const fn key_of(text: &str) -> u64 {
    let (mut word, mut at) = ([0; 8], 0);
    while at < word.len() && at < text.len() {
        word[at] = text.as_bytes()[at];
        at += 1;
    }
    lowercase(u64::from_le_bytes(word))
}

/// Adding to the low seven bits of each byte carries into its high bit at a chosen threshold. What
/// carries at `A` but not past `Z` is a capital, and gains the bit that makes it small.
#[inline]
const fn lowercase(word: u64) -> u64 {
    const fn each(byte: u8) -> u64 {
        u64::from_le_bytes([byte; 8])
    }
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
    fn the_commonest_attributes_have_slots_of_their_own() {
        let names = "alt class dir height href id lang name rel role sizes src srcset style target title width";
        let bits = (names.split(' ')).fold(0, |bits, name| bits | RawName::new(name).bit());
        assert_eq!(bits.count_ones() as usize, names.split(' ').count());
    }

    #[test]
    fn names_are_equal_exactly_when_their_letters_are() {
        let input = "BlockQuoteblockquotblockquo";
        let ranges = || (0..=input.len()).flat_map(|end| (0..=end).map(move |start| start..end));
        for range in ranges() {
            let name = RawName::within(input, range);
            for other in ranges().map(|range| &input[range]) {
                let is_equal = name.as_str().eq_ignore_ascii_case(other);
                assert_eq!(
                    name.is(other, RawName::new(other).key()),
                    is_equal,
                    "{name:?} {other}"
                );
            }
        }
    }
}
