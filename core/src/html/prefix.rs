//! Short, fixed markup such as `</p>`, which is looked for at nearly every tag.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_text_is_found_exactly_where_it_is_a_prefix() {
        let text = "abcdefghijklmnopqrst";
        for (length, changed) in
            (0..WORD_BYTES).flat_map(|length| (0..text.len()).map(move |at| (length, at)))
        {
            let mut bytes = text.as_bytes().to_vec();
            bytes[changed] = 0;
            let expected = bytes.strip_prefix(&text.as_bytes()[..length]);
            assert_eq!(Prefix::new(&[&text[..length]]).strip_from(&bytes), expected);
        }
    }
}
