//! A fixed list of words, matched without regard to ASCII case. Nearly every word that is asked for is
//! not in the list, which its length and its first and last letters tell at once.

const LENGTHS: usize = 32;

pub(crate) struct Keywords {
    words: &'static [&'static str],
    /// For each length, the [`ends_bit`] of each word of that length.
    ends: [u64; LENGTHS],
}

impl Keywords {
    pub(crate) const fn new(words: &'static [&'static str]) -> Self {
        let (mut ends, mut left) = ([0; LENGTHS], words);
        while let [word, rest @ ..] = left {
            ends[word.len() % LENGTHS] |= ends_bit(word.as_bytes());
            left = rest;
        }
        Self { words, ends }
    }

    #[inline]
    pub(crate) fn contains(&self, word: impl AsRef<[u8]>) -> bool {
        self.position(word.as_ref()).is_some()
    }

    #[inline]
    pub(crate) fn position(&self, word: &[u8]) -> Option<usize> {
        if self.ends[word.len() % LENGTHS] & ends_bit(word) == 0 {
            return None;
        }
        self.search(word)
    }

    #[inline(never)]
    fn search(&self, word: &[u8]) -> Option<usize> {
        let last = word.last().map(|last| last | 0x20);
        (self.words.iter()).position(|known| {
            let known = known.as_bytes();
            // Words with one start often differ at the end.
            known.len() == word.len()
                && known.last().map(|last| last | 0x20) == last
                && known.eq_ignore_ascii_case(word)
        })
    }
}

/// A letter and its capital are 32 apart.
#[inline]
const fn ends_bit(word: &[u8]) -> u64 {
    match (word.first(), word.last()) {
        (Some(first), Some(last)) => 1 << ((*first % 32 * 7 + *last % 32) % 64),
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_exactly_when_a_plain_search_finds_it() {
        const WORDS: &[&str] = &[
            "",
            "a",
            "_ga",
            "1px",
            "Lazy",
            "a-name-of-more-than-thirty-two-bytes",
        ];
        let keywords = Keywords::new(WORDS);
        for word in WORDS.iter().flat_map(|&word| {
            [
                word.into(),
                word.to_uppercase(),
                format!("{word}x"),
                format!("x{word}"),
                word.replace('a', "!"),
            ]
        }) {
            let expected = WORDS
                .iter()
                .position(|known| known.eq_ignore_ascii_case(&word));
            assert_eq!(keywords.position(word.as_bytes()), expected, "{word}");
        }
    }
}
