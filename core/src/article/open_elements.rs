//! The draft's open elements.
//!
//! Removing a wrapper can leave nesting that no markup has: in `<p><button><ul>`, only the button lets
//! the list be inside the paragraph. So the draft follows the [`Nesting`] that a parser would.

use fumehood_gate::Nesting;

use super::store::narrow;
use crate::html::{Name, NameSet, tag};
use crate::large_vec::LargeVec;

/// In code an address is an example, and a link cannot hold another.
#[rustfmt::skip]
pub(super) static BARS_LINKS: NameSet = NameSet::of(&[
    tag::a, tag::code, tag::kbd, tag::listing, tag::math, tag::pre, tag::samp, tag::tt, tag::var,
]);

#[derive(Clone, Copy)]
struct OpenElement {
    name: Name,
    event: u32,
    nesting: Nesting,
    bars_links: bool,
}

pub(super) struct OpenElements {
    current: OpenElement,
    outer: Vec<OpenElement>,
}

impl Default for OpenElements {
    fn default() -> Self {
        Self {
            current: OpenElement {
                name: tag::html,
                event: u32::MAX,
                nesting: Nesting::IN_SECTION,
                bars_links: false,
            },
            outer: Vec::with_capacity(16),
        }
    }
}

impl OpenElements {
    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.outer.len()
    }

    #[inline(always)]
    pub(super) fn nesting(&self) -> Nesting {
        self.current.nesting
    }

    /// Whether any of them is in [`BARS_LINKS`].
    #[inline(always)]
    pub(super) fn bars_links(&self) -> bool {
        self.current.bars_links
    }

    /// Whether the innermost one opened at this place among the events.
    #[inline(always)]
    pub(super) fn is_innermost(&self, event: usize) -> bool {
        self.current.event as usize == event
    }

    /// Whether the innermost one holds rows, cells or list items, and no lines of its own.
    pub(super) fn is_between_items(&self) -> bool {
        self.is_in_table_frame() || matches!(self.current.name, tag::dl | tag::ol | tag::ul)
    }

    /// Whether only parts of a table can come next.
    #[inline(always)]
    pub(super) fn is_in_table_frame(&self) -> bool {
        !self.nesting().takes_text()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, name: Name, event: usize) {
        self.outer.push_large(self.current);
        self.current = OpenElement {
            name,
            event: narrow(event),
            nesting: self.nesting().inside(name.shape()),
            bars_links: self.current.bars_links | BARS_LINKS.contains(name),
        };
    }

    /// Returns its name, and where among the events it opened.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(Name, usize)> {
        let closed = std::mem::replace(&mut self.current, self.outer.pop()?);
        Some((closed.name, closed.event as usize))
    }
}
