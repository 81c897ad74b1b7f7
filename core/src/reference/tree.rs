//! A parse tree in one vector, so that neither walking nor dropping it recurses.

use std::num::NonZeroUsize;
use std::ops::{Index, IndexMut};

use html5ever::tendril::StrTendril;
use html5ever::{QualName, ns};

use crate::markup::{Attribute, Name, Namespace, Spelling, StartTag, Visitor, escape_text};
use crate::policy::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(NonZeroUsize);

pub(super) const DOCUMENT: NodeId = NodeId(NonZeroUsize::MIN);

pub(super) enum Content {
    /// The document, or a comment.
    Nothing,
    Text(StrTendril),
    Element(QualName, Vec<html5ever::Attribute>),
}

pub(super) struct Node {
    pub(super) content: Content,
    pub(super) parent: Option<NodeId>,
    pub(super) first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    previous: Option<NodeId>,
    next: Option<NodeId>,
    /// The number of ancestors, and the value of `Tree::moves` when that was so.
    depth: Option<(usize, usize)>,
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// How often a node has left its parent.
    moves: usize,
}

impl Tree {
    pub(super) fn new() -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            moves: 0,
        };
        tree.add(Content::Nothing);
        tree
    }

    pub(super) fn add(&mut self, content: Content) -> NodeId {
        let (parent, first_child, last_child, previous, next, depth) = Default::default();
        self.nodes.push(Node {
            content,
            parent,
            first_child,
            last_child,
            previous,
            next,
            depth,
        });
        NodeId(DOCUMENT.0.saturating_add(self.nodes.len() - 1))
    }

    /// The child of `parent` that comes before `next`, or its last if there is no `next`.
    pub(super) fn child_before(&self, parent: NodeId, next: Option<NodeId>) -> Option<NodeId> {
        next.map_or(self[parent].last_child, |next| self[next].previous)
    }

    pub(super) fn insert(&mut self, node: NodeId, parent: NodeId, next: Option<NodeId>) {
        self.detach(node);
        let previous = self.child_before(parent, next);
        self[node].parent = Some(parent);
        self.link(parent, previous, Some(node));
        self.link(parent, Some(node), next);
    }

    pub(super) fn detach(&mut self, node: NodeId) {
        if let Some(parent) = self[node].parent.take() {
            self.link(parent, self[node].previous, self[node].next);
            self.moves += 1;
        }
    }

    /// Makes neighbours of two children of `parent`. `None` is the edge.
    fn link(&mut self, parent: NodeId, left: Option<NodeId>, right: Option<NodeId>) {
        match left {
            Some(left) => self[left].next = right,
            None => self[parent].first_child = right,
        }
        match right {
            Some(right) => self[right].previous = left,
            None => self[parent].last_child = left,
        }
    }

    /// How many ancestors `node` has, or `None` while it is outside the document. It takes one step
    /// unless something has moved, and then no more than the parser took to move it.
    pub(super) fn depth(&mut self, node: NodeId) -> Option<usize> {
        let (mut ancestor, mut steps) = (node, 0);
        let depth = loop {
            match self[ancestor].depth {
                Some((depth, moves)) if moves == self.moves => break depth + steps,
                _ if ancestor == DOCUMENT => break steps,
                _ => (ancestor, steps) = (self[ancestor].parent?, steps + 1),
            }
        };
        self[node].depth = Some((depth, self.moves));
        Some(depth)
    }

    /// Gives `visitor` the content of the root element.
    pub(crate) fn visit<'p, V: Visitor<'p>>(
        &self,
        rules: &'p Rules,
        mut visitor: V,
    ) -> Result<V, V::Error> {
        let mut open = Vec::new();
        let mut next = self[DOCUMENT]
            .first_child
            .and_then(|root| self[root].first_child);
        loop {
            let Some(node) = next.map(|id| &self[id]) else {
                let Some((visit, after)) = open.pop() else {
                    return Ok(visitor);
                };
                visitor.close(visit);
                next = after;
                continue;
            };
            next = node.next;
            match &node.content {
                Content::Nothing => {}
                Content::Text(text) => escape_text(text, |escaped| visitor.text(escaped)),
                Content::Element(name, attributes) => {
                    visitor.check_budget()?;
                    let attributes: Vec<_> = attributes.iter().filter_map(unprefixed).collect();
                    let element = rules.element(Name::new(&name.local));
                    let tag = StartTag {
                        element,
                        namespace: namespace(name),
                        attributes: &attributes,
                    };
                    open.push((visitor.open(&tag)?, next));
                    next = node.first_child;
                }
            }
        }
    }
}

fn unprefixed(attribute: &html5ever::Attribute) -> Option<Attribute<'_>> {
    (attribute.name.ns == ns!()).then(|| Attribute {
        name: Name::new(&attribute.name.local),
        text: &attribute.value,
        spelling: Spelling::Decoded,
    })
}

fn namespace(name: &QualName) -> Namespace {
    match name.ns {
        ns!(svg) => Namespace::Svg,
        ns!(mathml) => Namespace::MathMl,
        _ => Namespace::Html,
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0.get() - 1]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0.get() - 1]
    }
}
