//! The tree engine's sink: a whole tree in one vector, with siblings linked so that a move is O(1).
//!
//! It holds offsets into the input and copies only text that had to be respelled. Neither walking
//! nor dropping it recurses.

use std::ops::{Index, IndexMut, Range};

use super::name::Names;
use super::sink::{Location, TreeSink};
use super::{
    Attribute, Name, Namespace, RawName, RawText, Spelling, StartTag, TextKind, Visitor, decode,
};
use crate::budget::{Meter, Stop};
use crate::large_vec::LargeVec;

/// The root is nobody's child or sibling, so in a link it stands for no node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct NodeId(u32);

const ROOT: NodeId = NodeId(0);
const NO_NODE: NodeId = ROOT;

pub(super) struct Tree<'i> {
    input: &'i str,
    meter: &'i Meter<'i>,
    nodes: Vec<Node>,
    attributes: Vec<StoredAttribute>,
    /// The escaped text that is not a slice of the input.
    respelled: String,
}

pub(super) struct Node {
    content: Content,
    parent: NodeId,
    first_child: NodeId,
    last_child: NodeId,
    previous: NodeId,
    next: NodeId,
}

#[derive(Clone, Copy)]
enum Content {
    Element(StoredTag),
    PageTag(StoredTag),
    InputText(Span),
    RespelledText(Span),
    RawText(Span, TextKind),
    Comment(Span),
}

#[derive(Clone, Copy)]
struct StoredTag {
    name: Name,
    namespace: Namespace,
    attributes: Span,
    is_copy: bool,
}

struct StoredAttribute {
    name: Span,
    text: Span,
    spelling: Spelling,
}

/// A range in half the room.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    fn new(range: Range<usize>) -> Result<Self, Stop> {
        Ok(Self {
            start: narrow(range.start)?,
            end: narrow(range.end)?,
        })
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Whatever the budget says, a tree ends at 4 GiB of text, as html5ever's input does.
#[inline]
fn narrow(number: usize) -> Result<u32, Stop> {
    u32::try_from(number).map_err(|_| Stop::TreeBytes)
}

impl Node {
    fn new(content: Content) -> Self {
        Self {
            content,
            parent: NO_NODE,
            first_child: NO_NODE,
            last_child: NO_NODE,
            previous: NO_NODE,
            next: NO_NODE,
        }
    }
}

impl<'i> Tree<'i> {
    pub(super) fn new(input: &'i str, meter: &'i Meter<'i>) -> Self {
        // Articles have a node in about 50 bytes.
        let mut nodes = Vec::with_capacity(input.len() / 48 + 8);
        nodes.push(Node::new(Content::InputText(Span::default())));
        Self {
            input,
            meter,
            nodes,
            attributes: Vec::new(),
            respelled: String::new(),
        }
    }

    /// Gives `visitor` the content of the root.
    pub(super) fn visit(&self, names: &Names<'_>, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let (mut open, mut attributes) = (Vec::new(), Vec::new());
        let (mut parent, mut next) = (ROOT, self[ROOT].first_child);
        loop {
            while next == NO_NODE {
                let Some(element) = open.pop() else {
                    return Ok(());
                };
                visitor.close(element);
                (parent, next) = (self[parent].parent, self[parent].next);
            }
            let (id, node) = (next, &self[next]);
            next = node.next;
            match node.content {
                Content::Element(tag) => {
                    self.meter
                        .work_on_tokens(1 + tag.attributes.range().len())?;
                    open.push_large(visitor.open(&self.load_tag(tag, names, &mut attributes))?);
                    (parent, next) = (id, node.first_child);
                }
                Content::PageTag(tag) => {
                    visitor.page_tag(&self.load_tag(tag, names, &mut attributes));
                }
                Content::Comment(span) => {
                    visitor.comment(&decode(&self.input[span.range()], TextKind::RawText))?;
                }
                Content::InputText(span) => visitor.text(&self.input[span.range()]),
                Content::RespelledText(span) => visitor.text(&self.respelled[span.range()]),
                Content::RawText(span, kind) => visitor.raw_text(RawText {
                    source: &self.input[span.range()],
                    kind,
                }),
            }
        }
    }

    #[inline]
    fn load_tag<'a>(
        &self,
        tag: StoredTag,
        names: &'a Names<'_>,
        attributes: &'a mut Vec<Attribute<'i>>,
    ) -> StartTag<'a> {
        attributes.clear();
        for stored in &self.attributes[tag.attributes.range()] {
            attributes.push(Attribute {
                name: RawName::within(self.input, stored.name.range()),
                text: &self.input[stored.text.range()],
                spelling: stored.spelling,
            });
        }
        StartTag {
            name: tag.name,
            other_name: names.other_text(tag.name),
            namespace: tag.namespace,
            attributes,
            is_copy: tag.is_copy,
        }
    }

    #[inline]
    fn store_tag(&mut self, tag: &StartTag<'_>) -> Result<StoredTag, Stop> {
        // The tree builder has paid for its copies.
        if !tag.is_copy {
            self.meter.add_node(tag.attributes.len())?;
        }
        let mut first = self.attributes.len();
        // An attribute's place in the input tells whose it is, and copies often come in a row.
        let shares_last = tag.is_copy
            && (tag.attributes.last().zip(self.attributes.last())).is_some_and(|(own, last)| {
                self.range_of(own.name.as_str()) == Some(last.name.range())
            });
        if shares_last {
            first -= tag.attributes.len();
        }
        for attribute in tag.attributes.iter().filter(|_| !shares_last) {
            self.attributes.push_large(StoredAttribute {
                name: self.span_of(attribute.name.as_str())?,
                text: self.span_of(attribute.text)?,
                spelling: attribute.spelling,
            });
        }
        Ok(StoredTag {
            name: tag.name,
            namespace: tag.namespace,
            attributes: Span::new(first..self.attributes.len())?,
            is_copy: tag.is_copy,
        })
    }

    /// Where the input has `piece`, if it is a slice of the input.
    #[inline]
    fn range_of(&self, piece: &str) -> Option<Range<usize>> {
        let start = (piece.as_ptr().addr()).checked_sub(self.input.as_ptr().addr())?;
        Some(start..start + piece.len()).filter(|range| range.end <= self.input.len())
    }

    /// The same for what the tokenizer never respells, and so is a slice or is empty.
    #[inline]
    fn span_of(&self, source: &str) -> Result<Span, Stop> {
        Span::new(self.range_of(source).unwrap_or_default())
    }

    /// Adds `escaped` to the node `text` if that costs no more than copying each once.
    fn extend_text(&mut self, text: NodeId, escaped: &str) -> Result<bool, Stop> {
        let start = match self[text].content {
            Content::InputText(span) => {
                let start = self.respelled.len();
                self.respelled.push_str(&self.input[span.range()]);
                start
            }
            Content::RespelledText(span) if span.range().end == self.respelled.len() => {
                span.range().start
            }
            _ => return Ok(false),
        };
        self.respelled.push_str(escaped);
        self[text].content = Content::RespelledText(Span::new(start..self.respelled.len())?);
        Ok(true)
    }

    #[inline]
    fn add(&mut self, location: Location<NodeId>, content: Content) -> Result<NodeId, Stop> {
        let node = NodeId(narrow(self.nodes.len())?);
        self.nodes.push_large(Node::new(content));
        self.attach(node, location);
        Ok(node)
    }

    /// The parent, and the siblings before and after, of a node at `location`.
    #[inline]
    fn surroundings(&self, location: Location<NodeId>) -> (NodeId, NodeId, NodeId) {
        match location {
            Location::Current(parent) | Location::LastChildOf(parent) => {
                (parent, self[parent].last_child, NO_NODE)
            }
            Location::Before(next) => (self[next].parent, self[next].previous, next),
        }
    }

    #[inline]
    fn attach(&mut self, node: NodeId, location: Location<NodeId>) {
        let (parent, previous, next) = self.surroundings(location);
        self[node].parent = parent;
        self.link(parent, previous, node);
        self.link(parent, node, next);
    }

    /// Makes neighbours of two children of `parent`. [`NO_NODE`] is the edge.
    #[inline]
    fn link(&mut self, parent: NodeId, left: NodeId, right: NodeId) {
        match left {
            NO_NODE => self[parent].first_child = right,
            _ => self[left].next = right,
        }
        match right {
            NO_NODE => self[parent].last_child = left,
            _ => self[right].previous = left,
        }
    }
}

impl TreeSink for Tree<'_> {
    type Node = NodeId;
    type Error = Stop;

    fn root(&self) -> NodeId {
        ROOT
    }

    #[inline]
    fn insert_element(
        &mut self,
        location: Location<NodeId>,
        tag: &StartTag<'_>,
    ) -> Result<NodeId, Stop> {
        let tag = self.store_tag(tag)?;
        self.add(location, Content::Element(tag))
    }

    #[inline]
    fn insert_text(&mut self, location: Location<NodeId>, escaped: &str) -> Result<(), Stop> {
        let (_, previous, _) = self.surroundings(location);
        if previous != NO_NODE && self.extend_text(previous, escaped)? {
            return Ok(());
        }
        let content = if let Some(range) = self.range_of(escaped) {
            Content::InputText(Span::new(range)?)
        } else {
            let start = self.respelled.len();
            self.respelled.push_str(escaped);
            Content::RespelledText(Span::new(start..self.respelled.len())?)
        };
        self.meter.add_node(0)?;
        self.add(location, content).map(drop)
    }

    fn insert_raw_text(&mut self, current: NodeId, text: RawText<'_>) -> Result<(), Stop> {
        self.meter.add_node(0)?;
        let content = Content::RawText(self.span_of(text.source)?, text.kind);
        self.add(Location::Current(current), content).map(drop)
    }

    fn insert_comment(&mut self, current: NodeId, source: &str) -> Result<(), Stop> {
        self.meter.add_node(0)?;
        let content = Content::Comment(self.span_of(source)?);
        self.add(Location::Current(current), content).map(drop)
    }

    fn insert_page_tag(&mut self, current: NodeId, tag: &StartTag<'_>) -> Result<(), Stop> {
        let content = Content::PageTag(self.store_tag(tag)?);
        self.add(Location::Current(current), content).map(drop)
    }

    fn close(&mut self, _: NodeId) {}

    fn adopt(
        &mut self,
        block: NodeId,
        location: Location<NodeId>,
        wrapper: &StartTag<'_>,
    ) -> Result<NodeId, Stop> {
        self.link(self[block].parent, self[block].previous, self[block].next);
        self.attach(block, location);

        let first = std::mem::take(&mut self[block].first_child);
        let last = std::mem::take(&mut self[block].last_child);
        let wrapper = self.insert_element(Location::LastChildOf(block), wrapper)?;
        (self[wrapper].first_child, self[wrapper].last_child) = (first, last);
        // A wrapper is never a block, so no child is moved this way twice.
        let mut child = first;
        while child != NO_NODE {
            self[child].parent = wrapper;
            child = self[child].next;
        }
        Ok(wrapper)
    }
}

impl Index<NodeId> for Tree<'_> {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Tree<'_> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}
