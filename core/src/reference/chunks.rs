//! Cuts the input into chunks that html5ever parses just as it would the whole.
//!
//! It drops a U+FEFF that starts a chunk, as it does one at the start of the input or after
//! `</script>`. So no cut falls in front of a run of them, and a chunk that has to start inside a
//! run gets an extra one to lose.

use std::borrow::Cow;

const MARK: &str = "\u{FEFF}";

pub(super) struct Chunks<'a> {
    input: &'a str,
    at: usize,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(input: &'a str) -> Self {
        Self { input, at: 0 }
    }

    /// The next chunk, of at most `max_bytes`, which must leave room for a few characters.
    pub(super) fn next(&mut self, max_bytes: usize) -> Option<Cow<'a, str>> {
        let rest = Some(&self.input[self.at..]).filter(|rest| !rest.is_empty())?;
        let mut end = (0..=rest.len().min(max_bytes - 2 * MARK.len()))
            .rfind(|&at| rest.is_char_boundary(at))?;
        if rest[end..].starts_with(MARK) {
            end += MARK.len();
        }
        let starts_inside_run = self.at > 0 && rest.starts_with(MARK);
        self.at += end;
        Some(if starts_inside_run {
            [MARK, &rest[..end]].concat().into()
        } else {
            rest[..end].into()
        })
    }
}
