//! Which words `linkify` may search for addresses. It cannot be interrupted, and is not linear.

const WORD_MAX_BYTES: usize = 2048;
/// In `a.b:a.b:…`, it reads on to the next slash after each colon. An IPv6 address with a port has eight.
const COLONS_MAX: usize = 12;

pub(crate) fn is_searchable(word: &str) -> bool {
    word.len() <= WORD_MAX_BYTES
        && (word.split('/')).all(|segment| segment.matches(':').nth(COLONS_MAX).is_none())
}
