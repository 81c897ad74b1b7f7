//! Short, fixed markup such as `</p>`, which the linear pass looks for at nearly every tag.

use std::ops::Deref;

use wide::u8x16;

const WORD_BYTES: usize = size_of::<u8x16>();

/// A string that compares with the input in one step, with no call and no branch on its length.
#[derive(Debug, Default)]
pub(crate) struct Literal {
    text: Box<str>,
    /// The first bytes of `text`, and ones in the bits that they fill.
    word: u8x16,
    mask: u8x16,
}

impl Literal {
    pub(crate) fn new(text: String) -> Self {
        let (mut word, mut mask) = ([0; WORD_BYTES], [0; WORD_BYTES]);
        for (index, byte) in text.bytes().take(WORD_BYTES).enumerate() {
            (word[index], mask[index]) = (byte, 0xFF);
        }
        Self {
            text: text.into(),
            word: word.into(),
            mask: mask.into(),
        }
    }

    #[inline(always)]
    pub(crate) fn is_prefix_of(&self, bytes: &[u8]) -> bool {
        match bytes.first_chunk() {
            Some(&word) if self.text.len() <= WORD_BYTES => {
                u8x16::from_array(word) & self.mask == self.word
            }
            _ => self.is_prefix_bytewise(bytes),
        }
    }

    #[cold]
    fn is_prefix_bytewise(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.text.as_bytes())
    }
}

impl Deref for Literal {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_a_prefix_exactly_when_its_text_is() {
        let text = "abcdefghijklmnopqrst";
        for length in 0..text.len() {
            let literal = Literal::new(text[..length].to_owned());
            for (end, changed) in (0..text.len()).flat_map(|end| (0..=end).map(move |at| (end, at)))
            {
                let mut bytes = text.as_bytes().to_vec();
                bytes[changed] = 0;
                let expected = bytes[..end].starts_with(literal.as_bytes());
                assert_eq!(literal.is_prefix_of(&bytes[..end]), expected);
            }
        }
    }
}
