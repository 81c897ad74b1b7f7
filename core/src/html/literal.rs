//! Short, fixed markup such as `</p>`, which is looked for at nearly every tag.

use std::ops::Deref;

use wide::u8x16;

const WORD_BYTES: usize = size_of::<u8x16>();

/// Compares a few bytes with the input in one step, with no call and no branch on their length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prefix {
    /// The bytes, and ones in the bits that they fill.
    word: u8x16,
    mask: u8x16,
    length: usize,
}

impl Prefix {
    /// For `pieces` joined. Unless they are shorter than a vector, it matches nothing.
    pub(super) const fn new(mut pieces: &[&str]) -> Self {
        let (mut word, mut mask, mut length) = ([0; WORD_BYTES], [0; WORD_BYTES], 0);
        while let [piece, rest @ ..] = pieces {
            let mut bytes = piece.as_bytes();
            while let [byte, after @ ..] = bytes {
                if length < WORD_BYTES - 1 {
                    (word[length], mask[length]) = (*byte, 0xFF);
                } else {
                    (word, mask) = ([1; WORD_BYTES], [0; WORD_BYTES]);
                }
                (bytes, length) = (after, length + 1);
            }
            pieces = rest;
        }
        Self {
            word: u8x16::from_array(word),
            mask: u8x16::from_array(mask),
            length,
        }
    }

    /// What follows it, if `source` starts with it. Near the end of `source` it may miss.
    #[inline(always)]
    pub(super) fn strip_from<'s>(&self, source: &'s [u8]) -> Option<&'s [u8]> {
        let is_prefix = u8x16::from_array(*source.first_chunk()?) & self.mask == self.word;
        // The remainder changes nothing, but spares a bounds check.
        is_prefix.then(|| &source[self.length % WORD_BYTES..])
    }
}

/// A string that is quick to compare with the input, and to copy.
#[derive(Debug)]
pub(crate) struct Literal {
    padded: Box<str>,
    prefix: Prefix,
}

impl Literal {
    pub(crate) const PADDED_BYTES: usize = 32;

    /// `pieces` joined.
    pub(crate) fn new(pieces: &[&str]) -> Self {
        const SPACES: &str = "                                ";
        let prefix = Prefix::new(pieces);
        let mut padded = String::with_capacity(prefix.length.max(Self::PADDED_BYTES));
        padded.extend(pieces.iter().copied());
        padded.push_str(&SPACES[..Self::PADDED_BYTES.saturating_sub(prefix.length)]);
        Self {
            padded: padded.into(),
            prefix,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.prefix.length
    }

    /// With spaces after it, if it is shorter than [`PADDED_BYTES`](Self::PADDED_BYTES).
    #[inline(always)]
    pub(crate) fn padded(&self) -> &str {
        &self.padded
    }

    /// What follows it, if `bytes` starts with it.
    #[inline(always)]
    pub(crate) fn strip_from<'b>(&self, bytes: &'b [u8]) -> Option<&'b [u8]> {
        match self.prefix.strip_from(bytes) {
            None if self.len() >= WORD_BYTES || bytes.len() < WORD_BYTES => {
                self.strip_bytewise(bytes)
            }
            rest => rest,
        }
    }

    #[inline(never)]
    fn strip_bytewise<'b>(&self, bytes: &'b [u8]) -> Option<&'b [u8]> {
        bytes.strip_prefix(self.as_bytes())
    }
}

impl Deref for Literal {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.padded[..self.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_a_prefix_exactly_when_its_text_is() {
        let text = "abcdefghijklmnopqrst";
        for length in 0..text.len() {
            let literal = Literal::new(&[&text[..length]]);
            for (end, changed) in (0..text.len()).flat_map(|end| (0..=end).map(move |at| (end, at)))
            {
                let mut bytes = text.as_bytes().to_vec();
                bytes[changed] = 0;
                let expected = bytes[..end].strip_prefix(literal.as_bytes());
                assert_eq!(literal.strip_from(&bytes[..end]), expected);
            }
        }
    }
}
