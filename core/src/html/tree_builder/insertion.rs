//! The steps that the rules are made of: [creating and inserting nodes], and closing elements.
//!
//! [creating and inserting nodes]: https://html.spec.whatwg.org/multipage/parsing.html#creating-and-inserting-nodes

use super::TreeBuilder;
use super::categories::Categories;
use super::open_elements::{ElementKind, Target, UNLISTED};
use crate::html::sink::{Location, TreeSink};
use crate::html::{Name, StartTag, tag};

impl<S: TreeSink> TreeBuilder<'_, S> {
    /// The "appropriate place for inserting a node".
    #[inline(always)]
    pub(super) fn location(&mut self) -> Location<S::Node> {
        if self.is_foster_parenting {
            self.location_in(self.open.top())
        } else {
            Location::Current(self.open.current_node())
        }
    }

    /// The same, with the element at `position` as the "override target".
    pub(super) fn location_in(&mut self, mut position: usize) -> Location<S::Node> {
        if self.is_foster_parenting && self.open[position].kind.is(Categories::FOSTERS) {
            position = self.open.nearest(Categories::ENDS_TABLE_SCOPE);
            if self.open[position].kind.name == tag::table {
                return Location::Before(self.open[position].node);
            }
        }
        if position == self.open.top() {
            Location::Current(self.open[position].node)
        } else {
            Location::LastChildOf(self.open[position].node)
        }
    }

    pub(super) fn insert_text(&mut self, escaped: &str) -> Result<(), S::Error> {
        let location = self.location();
        self.sink.insert_text(location, escaped)
    }

    /// Inserts an element, and leaves the stack as it is.
    pub(super) fn insert_node(&mut self, tag: &StartTag<'_>) -> Result<S::Node, S::Error> {
        let location = self.location();
        self.sink.insert_rare_element(location, tag)
    }

    /// Inserts an element and makes it the current node.
    pub(super) fn insert(
        &mut self,
        tag: &StartTag<'_>,
        categories: Categories,
    ) -> Result<(), S::Error> {
        let node = self.insert_node(tag)?;
        self.open.push(
            node,
            ElementKind {
                name: tag.name,
                categories,
            },
            UNLISTED,
        );
        Ok(())
    }

    pub(super) fn insert_html(&mut self, tag: &StartTag<'_>) -> Result<(), S::Error> {
        self.insert(tag, Categories::of_html(tag.name))
    }

    /// Inserts an element that has no tag in the input.
    pub(super) fn insert_implied(&mut self, name: Name) -> Result<(), S::Error> {
        self.meter.work_on_parsing(1)?;
        self.insert_html(&StartTag::new(name, &[]))
    }

    pub(super) fn insert_and_pop(&mut self, tag: &StartTag<'_>) -> Result<(), S::Error> {
        self.insert_html(tag).map(|()| self.pop())
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#reconstruct-the-active-formatting-elements>
    #[inline(always)]
    pub(super) fn reconstruct_formatting(&mut self) -> Result<(), S::Error> {
        if self.formatting.has_closed() {
            self.reopen_closed_entries()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn reopen_closed_entries(&mut self) -> Result<(), S::Error> {
        for index in self.formatting.closed() {
            if !self.formatting.may_copy() {
                self.formatting.truncate(index);
                break;
            }
            let location = self.location();
            let tag = self.formatting.copy(index)?;
            let node = self.sink.insert_rare_element(location, &tag)?;
            self.open.push(node, ElementKind::html(tag.name), index);
            self.formatting.set_position(index, self.open.top());
        }
        Ok(())
    }

    /// Where the list of active formatting elements has the open element at `position`.
    #[inline(always)]
    pub(super) fn formatting_index(&self, position: usize) -> Option<usize> {
        let index = self.open[position].formatting_index as usize;
        (self.formatting.position(index) == Some(position)).then_some(index)
    }

    #[inline(never)]
    pub(super) fn pop(&mut self) {
        if let Some(index) = self.formatting_index(self.open.top()) {
            self.formatting.set_position(index, 0);
        }
        self.open.pop(|node| self.sink.close(node));
    }

    /// Pops the element at `position` and everything inside it. The root stays.
    pub(super) fn pop_through(&mut self, position: usize) {
        while self.open.top() >= position.max(1) {
            self.pop();
        }
    }

    /// Takes the element at `position` off the stack, and leaves open what is inside it.
    pub(super) fn remove_from_stack(&mut self, position: usize) {
        if position == self.open.top() {
            self.pop();
        } else {
            self.open.remove(position);
        }
    }

    /// Pops through the nearest `target`, unless a `barrier` is nearer. Returns whether it did.
    pub(super) fn close(&mut self, target: Target, barrier: Categories) -> bool {
        let position = self.open.find(target, barrier);
        position
            .map(|position| self.pop_through(position))
            .is_some()
    }

    /// Pops through the nearest element named `name`, if it is in scope. Returns whether it was.
    pub(super) fn close_in_scope(&mut self, name: Name) -> bool {
        self.close(Target::Html(name), Categories::ENDS_SCOPE)
    }

    pub(super) fn has_in_scope(&mut self, name: Name) -> bool {
        (self.open.find(Target::Html(name), Categories::ENDS_SCOPE)).is_some()
    }

    pub(super) fn is_in_scope(&mut self, position: usize) -> bool {
        position == self.open.top() || self.open.nearest(Categories::ENDS_SCOPE) < position
    }

    /// Closes the `p` in button scope, if there is one. It has no other in button scope outside it.
    #[inline(always)]
    pub(super) fn close_paragraph(&mut self) {
        while self.open.current().is(Categories::IN_PARAGRAPH) {
            self.pop();
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#generate-implied-end-tags>
    pub(super) fn generate_implied_end_tags(&mut self, except: Option<Name>) {
        while self.open.current().is(Categories::IMPLIED_END) && Some(self.current_name()) != except
        {
            self.pop();
        }
    }
}
