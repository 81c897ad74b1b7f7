//! What the tree builder asks of whatever keeps its nodes.

use super::{RawText, StartTag};
use crate::budget::Stop;

/// Where a node goes.
#[derive(Clone, Copy)]
pub(super) enum Location<Node> {
    /// At the end of the innermost open element, and so after every node so far.
    Current(Node),
    /// At the end of some other element.
    LastChildOf(Node),
    /// In front of a table.
    Before(Node),
}

pub(super) trait TreeSink {
    type Node: Copy;
    type Error: From<Stop>;

    /// The element whose content is being parsed.
    fn root(&self) -> Self::Node;

    fn insert_element(
        &mut self,
        location: Location<Self::Node>,
        tag: &StartTag<'_>,
    ) -> Result<Self::Node, Self::Error>;

    /// The same for the rarer rules, which share one copy of the code.
    #[inline(never)]
    fn insert_rare_element(
        &mut self,
        location: Location<Self::Node>,
        tag: &StartTag<'_>,
    ) -> Result<Self::Node, Self::Error> {
        self.insert_element(location, tag)
    }

    fn insert_text(
        &mut self,
        location: Location<Self::Node>,
        escaped: &str,
    ) -> Result<(), Self::Error>;

    fn insert_raw_text(&mut self, current: Self::Node, text: RawText<'_>) -> Result<(), Stop>;

    fn insert_comment(&mut self, current: Self::Node, source: &str) -> Result<(), Stop>;

    /// See [`Visitor::page_tag`](super::Visitor::page_tag).
    fn insert_page_tag(&mut self, current: Self::Node, tag: &StartTag<'_>) -> Result<(), Stop>;

    /// Nothing more will go into `element` as the current one. Inner elements close first.
    fn close(&mut self, element: Self::Node);

    /// The end of a round of the adoption agency: moves `block` to `location`, and moves its children
    /// into a new element inside it, which it returns.
    fn adopt(
        &mut self,
        block: Self::Node,
        location: Location<Self::Node>,
        wrapper: &StartTag<'_>,
    ) -> Result<Self::Node, Self::Error>;
}
