//! Holds a draft's strings. Most are slices of the input, and are not copied.

use std::borrow::Cow;
use std::ops::Range;

const ROOM_MAX_BYTES: usize = 32 << 10;

/// A range in half the room, since a body can have a million events.
#[derive(Clone, Copy, Default)]
pub(super) struct Span(u32, u32);

impl Span {
    #[inline]
    pub(super) fn new(range: Range<usize>) -> Self {
        Self(narrow(range.start), narrow(range.end))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0 == self.1
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// Right for as long as [`Store::fits`].
#[inline]
#[expect(
    clippy::cast_possible_truncation,
    reason = "a draft that has outgrown it is refused"
)]
pub(super) fn narrow(offset: usize) -> u32 {
    offset as u32
}

/// A [`Span`] counts through the input, a gap of one, and then the strings that were added.
pub(super) struct Store<'p> {
    input: &'p str,
    added: String,
}

impl<'p> Store<'p> {
    pub(super) fn new(input: &'p str) -> Self {
        Self {
            input,
            added: String::new(),
        }
    }

    #[inline]
    fn added_start(&self) -> usize {
        self.input.len() + 1
    }

    /// Where the next added string will start.
    #[inline]
    pub(super) fn end(&self) -> usize {
        self.added_start() + self.added.len()
    }

    /// Whether every span so far is right.
    pub(super) fn fits(&self) -> bool {
        u32::try_from(self.end()).is_ok()
    }

    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn get(&self, span: Span) -> &str {
        (self.input.get(span.range())).unwrap_or_else(|| self.get_added(span))
    }

    #[inline(never)]
    fn get_added(&self, span: Span) -> &str {
        let [start, end] =
            [span.0, span.1].map(|at| (at as usize).wrapping_sub(self.added_start()));
        self.added.get(start..end).unwrap_or_default()
    }

    /// The bytes of a span that starts at `start`, and whatever comes after them.
    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn bytes_from(&self, start: usize) -> &[u8] {
        let added = || self.added.as_bytes().get(start - self.added_start()..);
        (self.input.as_bytes().get(start..).or_else(added)).unwrap_or_default()
    }

    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn put(&mut self, text: &str) -> Span {
        let start = (text.as_ptr().addr()).wrapping_sub(self.input.as_ptr().addr());
        if start < self.input.len() {
            return Span::new(start..start + text.len());
        }
        self.add(|added| added.push_str(text))
    }

    /// Adds what `write` appends.
    #[inline(never)]
    pub(super) fn add(&mut self, write: impl FnOnce(&mut String)) -> Span {
        let start = self.end();
        self.make_room();
        write(&mut self.added);
        Span::new(start..self.end())
    }

    /// The string of `span` followed by `text`. Extending the result again copies only the new text.
    #[inline]
    pub(super) fn extend(&mut self, span: Span, text: &str) -> Span {
        let Range { mut start, end } = span.range();
        if (text.as_ptr().addr()).wrapping_sub(self.input.as_ptr().addr()) == end
            && end < self.input.len()
        {
            return Span::new(start..end + text.len());
        }
        if end != self.end() {
            self.make_room();
            let earlier = match self.input.get(start..end) {
                Some(slice) => Cow::Borrowed(slice),
                None => Cow::Owned(self.get(span).to_owned()),
            };
            start = self.end();
            self.added.push_str(&earlier);
        }
        self.added.push_str(text);
        Span::new(start..self.end())
    }

    /// A body that needs one copy usually needs many.
    fn make_room(&mut self) {
        if self.added.capacity() == 0 {
            self.added
                .reserve((self.input.len() / 2).min(ROOM_MAX_BYTES));
        }
    }

    /// Forgets the added strings from `end` on.
    pub(super) fn truncate(&mut self, end: usize) {
        self.added.truncate(end.saturating_sub(self.added_start()));
    }

    /// A carriage return, which only `&#13;` can give, would be read back as a line feed.
    pub(super) fn replace_returns(&mut self) {
        if memchr::memchr(b'\r', self.added.as_bytes()).is_some() {
            self.added = self.added.replace('\r', "\n");
        }
    }
}
