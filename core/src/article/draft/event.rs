//! What a draft is a list of.

use crate::article::store::Span;
use crate::html::{Name, Namespace};

#[derive(Clone, Copy)]
pub(in crate::article) enum Event {
    Open(Element),
    Close,
    /// Escaped, and not empty until the draft is finished.
    Text(Span),
    /// What a pass has removed.
    Gone,
}

#[derive(Clone, Copy)]
pub(in crate::article) struct Element {
    /// The index of a known name. The [other names](super::Draft::other_names) count on from there.
    pub(super) name: u16,
    pub(in crate::article) namespace: Namespace,
    pub(in crate::article) attributes: Span,
    /// How many events further on it closes, until the draft is [compacted](super::Draft::compact).
    pub(super) extent: u32,
}

// A body of 2 MiB can have over two million.
const _: () = assert!(size_of::<Event>() == 16);

impl Element {
    #[inline]
    pub(in crate::article) fn name(self) -> Name {
        Name::from_index(self.name.into())
    }

    /// Takes the name and the attributes of `other`, which a parser has to treat alike.
    pub(in crate::article) fn turn_into(&mut self, other: Self) {
        (self.name, self.attributes) = (other.name, other.attributes);
    }

    /// Where it closes, if it opens at `index`.
    pub(in crate::article) fn end(self, index: usize) -> usize {
        index + self.extent as usize
    }
}

/// What stands for the end of an element.
#[derive(Clone, Copy, Default)]
pub(in crate::article) enum Ending {
    #[default]
    Nothing,
    WordBreak,
    /// That of the element that opened at this place in the draft.
    Tag(u32),
    /// That of the span around a formula from KaTeX, or of an element in that formula's layout.
    Katex,
    InLayout,
}
