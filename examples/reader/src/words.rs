//! Cuts text into words, in the same way for the search index and for what a user looks for.
//!
//! FTS5's own tokenizers take a whole Chinese sentence for one word, and know only Latin accents.

use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

/// The words of `text` with a space between them, in lower case and without accents.
pub(crate) fn words(text: &str) -> String {
    let mut plain = (DecomposingNormalizer::new_nfkd().normalize(text)).to_lowercase();
    plain.retain(|letter| !is_optional(letter));
    let mut words = String::with_capacity(text.len());
    for letter in ComposingNormalizer::new_nfc().normalize(&plain).chars() {
        match letter {
            'ß' => words.push_str("ss"),
            'æ' => words.push_str("ae"),
            'œ' => words.push_str("oe"),
            'ø' => words.push('o'),
            'ł' => words.push('l'),
            'đ' => words.push('d'),
            'ı' => words.push('i'),
            'ς' => words.push('σ'),
            _ if !letter.is_alphanumeric() => words.push(' '),
            _ if is_written_without_spaces(letter) => words.extend([' ', letter, ' ']),
            _ => words.push(letter),
        }
    }
    words
}

/// The FTS5 query for entries that have every term of `search`, or `None` if it has no words.
///
/// A term is what stands between spaces, and may be the start of a word, or else what stands between
/// quotation marks. Only its [`words`] reach the query, inside a string, so nothing that a user types
/// is FTS5's syntax.
pub(crate) fn query(search: &str) -> Option<String> {
    let mut phrases = Vec::new();
    let mut add = |term, ending| {
        let words = words(term);
        if !words.trim().is_empty() {
            phrases.push(format!("\"{words}\"{ending}"));
        }
    };
    for (index, piece) in search.split(['"', '“', '”']).enumerate() {
        if index % 2 == 1 {
            add(piece, "");
        } else {
            // `C++` is no start of `cat`.
            let ending = |term: &str| {
                if term.ends_with(['+', '#', '.']) {
                    ""
                } else {
                    "*"
                }
            };
            (piece.split_whitespace()).for_each(|term| add(term, ending(term)));
        }
    }
    (!phrases.is_empty()).then(|| phrases.join(" "))
}

/// Marks that people leave out when they type a word.
fn is_optional(letter: char) -> bool {
    matches!(letter,
        '\u{ad}' // The soft hyphen
        | '\u{300}'..='\u{36f}' // Latin, Greek and Cyrillic accents
        | '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}' // Hebrew points
        | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}' // Arabic vowels, and the stroke that stretches a word
    )
}

/// Each such letter is indexed as a word, and a term finds its letters in a row.
fn is_written_without_spaces(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{eff}' // Thai and Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3000}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' // Chinese and Japanese
        | '\u{ac00}'..='\u{d7af}' // Korean, which joins its words into long compounds
    )
}
