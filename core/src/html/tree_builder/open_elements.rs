//! The [stack of open elements]. No search of it takes more than amortised constant time.
//!
//! The root is at position 0 and the current node is on top. An element that is removed from the
//! middle leaves a gap, so that the others keep their positions.
//!
//! [stack of open elements]: https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements

use std::ops::{Index, IndexMut};

use super::categories::Categories;
use super::positions::{Positions, SCANNED_MAX, narrow};
use crate::html::{Name, tag};
use crate::large_vec::LargeVec;

/// For an element that is not in the list of active formatting elements.
pub(super) const UNLISTED: usize = u32::MAX as usize;

#[derive(Clone, Copy)]
pub(super) struct OpenElement<Node> {
    pub(super) node: Node,
    pub(super) kind: ElementKind,
    /// Where the list of active formatting elements had it last.
    pub(super) formatting_index: u32,
}

/// What the rules ask about an element.
#[derive(Clone, Copy)]
pub(super) struct ElementKind {
    pub(super) name: Name,
    pub(super) categories: Categories,
}

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Html(Name),
    Foreign(Name),
    Any(Categories),
}

impl Target {
    fn key(self) -> usize {
        match self {
            Self::Any(category) => category.number(),
            Self::Html(name) => Categories::FINDABLE + 2 * name.index(),
            Self::Foreign(name) => Categories::FINDABLE + 2 * name.index() + 1,
        }
    }
}

impl ElementKind {
    #[inline(always)]
    pub(super) fn html(name: Name) -> Self {
        Self {
            name,
            categories: Categories::of_html(name),
        }
    }

    #[inline(always)]
    pub(super) fn is(self, categories: Categories) -> bool {
        self.categories.has(categories)
    }

    #[inline(always)]
    pub(super) fn is_html(self, name: Name) -> bool {
        self.matches(Target::Html(name))
    }

    #[inline(always)]
    fn is_gap(self) -> bool {
        self.categories == Categories::NONE
    }

    #[inline(always)]
    fn matches(self, target: Target) -> bool {
        match target {
            Target::Html(name) => self.name == name && self.is(Categories::HTML),
            Target::Foreign(name) => self.name == name && self.is(Categories::FOREIGN),
            Target::Any(category) => self.is(category),
        }
    }

    fn keys(self) -> impl Iterator<Item = usize> {
        let name = if self.is(Categories::FOREIGN) {
            Target::Foreign(self.name)
        } else {
            Target::Html(self.name)
        };
        self.categories.findable_numbers().chain([name.key()])
    }
}

pub(super) struct OpenElements<Node> {
    /// Never empty, and never with a gap on top. In a gap there are no categories, and at both of its
    /// ends the `formatting_index` is its length.
    elements: Vec<OpenElement<Node>>,
    /// That of the top element, since every token asks.
    current: ElementKind,
    root: Node,
    positions: Positions,
}

impl<Node: Copy> OpenElements<Node> {
    pub(super) fn new(root: Node) -> Self {
        let (mut elements, kind) = (Vec::with_capacity(24), ElementKind::html(tag::html));
        elements.push(OpenElement {
            node: root,
            kind,
            formatting_index: narrow(UNLISTED),
        });
        Self {
            elements,
            current: kind,
            root,
            positions: Positions::default(),
        }
    }

    /// The position of the current node.
    #[inline(always)]
    pub(super) fn top(&self) -> usize {
        self.elements.len() - 1
    }

    #[inline(always)]
    pub(super) fn current(&self) -> ElementKind {
        self.current
    }

    #[inline(always)]
    pub(super) fn current_node(&self) -> Node {
        self.elements
            .last()
            .map_or(self.root, |element| element.node)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, node: Node, mut kind: ElementKind, formatting_index: usize) {
        kind.categories = kind.categories.inside(self.current.categories);
        self.current = kind;
        self.elements.push_large(OpenElement {
            node,
            kind,
            formatting_index: narrow(formatting_index),
        });
    }

    /// Pops the current node, unless it is the root. `close` gets it, and then the removed elements
    /// that it was inside.
    #[inline(always)]
    pub(super) fn pop(&mut self, mut close: impl FnMut(Node)) {
        while let [.., below, current] = self.elements[..] {
            self.elements.pop();
            self.current = below.kind;
            close(current.node);
            if !below.kind.is_gap() {
                break;
            }
        }
        self.positions.truncate(self.elements.len());
    }

    /// The position of the nearest `target`, unless an element of the category `barrier` is nearer.
    #[inline]
    pub(super) fn find(&mut self, target: Target, barrier: Categories) -> Option<usize> {
        for (position, element) in self.elements.iter().enumerate().rev().take(SCANNED_MAX) {
            if element.kind.matches(target) {
                return Some(position);
            }
            if element.kind.is(barrier) {
                return None;
            }
        }
        let position = self.look_up(target)?;
        (Some(position) >= self.look_up(Target::Any(barrier))).then_some(position)
    }

    /// The position of the nearest element of a category that the root is in.
    pub(super) fn nearest(&mut self, category: Categories) -> usize {
        self.find(Target::Any(category), category).unwrap_or(0)
    }

    #[inline(never)]
    fn look_up(&mut self, target: Target) -> Option<usize> {
        self.update_positions();
        let elements = &self.elements;
        let is_at = |position| {
            elements
                .get(position)
                .is_some_and(|at: &OpenElement<_>| at.kind.matches(target))
        };
        self.positions.last(target.key(), 0, is_at)
    }

    fn update_positions(&mut self) {
        let elements = &self.elements;
        (self.positions).update(elements.len(), |position| elements[position].kind.keys());
    }

    /// The position of the next element toward the root.
    pub(super) fn below(&self, position: usize) -> usize {
        position - 1 - self.gap_length_at(position - 1)
    }

    /// The position of the next element toward the current node.
    pub(super) fn above(&self, position: usize) -> usize {
        position + 1 + self.gap_length_at(position + 1)
    }

    fn gap_length_at(&self, position: usize) -> usize {
        let element = &self[position];
        if element.kind.is_gap() {
            element.formatting_index as usize
        } else {
            0
        }
    }

    /// Removes an element that is neither the root nor the current node.
    pub(super) fn remove(&mut self, position: usize) {
        let (first, last) = (self.below(position) + 1, self.above(position) - 1);
        self[position].kind.categories = Categories::NONE;
        self[first].formatting_index = narrow(last + 1 - first);
        self[last].formatting_index = narrow(last + 1 - first);
    }

    /// Moves a formatting element past the HTML element above it, and returns its new position.
    #[cfg_attr(small_build, optimize(speed))]
    pub(super) fn move_up(&mut self, lower: usize) -> usize {
        let upper = self.above(lower);
        if self.positions.covers(lower) {
            self.update_positions();
            let (moved, passed) = (self[lower].kind, self[upper].kind);
            if moved.name != passed.name {
                self.positions
                    .move_up(Target::Html(moved.name).key(), upper);
                self.positions
                    .move_down(Target::Html(passed.name).key(), lower);
            }
            // The one category of a formatting element is one that both have.
            for key in passed
                .categories
                .findable_numbers()
                .filter(|&key| key != Categories::HTML.number())
            {
                self.positions.move_down(key, lower);
            }
        }
        self.elements.swap(lower, upper);
        let categories = Categories::of_html(self[upper].kind.name);
        self[upper].kind.categories = categories.inside(self[lower].kind.categories);
        self.current = self[self.top()].kind;
        upper
    }
}

impl<Node> Index<usize> for OpenElements<Node> {
    type Output = OpenElement<Node>;

    #[inline(always)]
    fn index(&self, position: usize) -> &Self::Output {
        &self.elements[position]
    }
}

impl<Node> IndexMut<usize> for OpenElements<Node> {
    fn index_mut(&mut self, position: usize) -> &mut Self::Output {
        &mut self.elements[position]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_names_share_a_key() {
        let names = (0..100).map(Name::from_index);
        let targets = names.flat_map(|name| [Target::Html(name), Target::Foreign(name)]);
        let keys = targets.map(Target::key).chain(0..Categories::FINDABLE);
        assert_eq!(
            keys.collect::<std::collections::HashSet<_>>().len(),
            200 + Categories::FINDABLE
        );
    }
}
