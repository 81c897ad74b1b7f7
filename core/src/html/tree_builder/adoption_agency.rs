//! The [adoption agency algorithm], which makes `<b>1</b><p><b>2</b>3</p>` of `<b>1<p>2</b>3</p>`.
//!
//! [adoption agency algorithm]: https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm

use super::TreeBuilder;
use super::categories::Categories;
use super::positions::narrow;
use crate::html::Name;
use crate::html::sink::{Location, TreeSink};

const OUTER_LOOPS: usize = 8;
/// Of the elements between the formatting element and the block, only this many can stay open.
const INNER_LOOPS: usize = 3;

/// What became of the last entry with the subject's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastEntry {
    Untouched,
    /// It was removed or replaced by a copy, or there was none.
    Gone,
}

impl<S: TreeSink> TreeBuilder<'_, S> {
    pub(super) fn adoption_agency(&mut self, subject: Name) -> Result<LastEntry, S::Error> {
        if self.open.current().is_html(subject) && self.formatting_index(self.open.top()).is_none()
        {
            self.pop();
            return Ok(LastEntry::Untouched);
        }
        for round in 0..OUTER_LOOPS {
            let Some(index) = self.formatting.last_named(subject) else {
                self.any_other_end_tag(subject);
                break;
            };
            let Some(position) = self.formatting.position(index) else {
                self.formatting.remove(index);
                break;
            };
            if !self.is_in_scope(position) {
                return Ok(if round == 0 {
                    LastEntry::Untouched
                } else {
                    LastEntry::Gone
                });
            }
            let Some(block) = self.furthest_block(position) else {
                self.pop_through(position);
                self.formatting.remove(index);
                break;
            };
            if !self.formatting.may_copy() {
                // The element then ends with its parent.
                self.formatting.remove(index);
                break;
            }
            self.remove_all_but_formatting_between(position, block);
            self.move_into_block(index, position, block)?;
        }
        Ok(LastEntry::Gone)
    }

    /// The first special element inside the one at `position`. All that this passes is then closed or
    /// removed, but for three elements, which keeps it linear.
    fn furthest_block(&self, mut position: usize) -> Option<usize> {
        while position < self.open.top() {
            position = self.open.above(position);
            if self.open[position].kind.is(Categories::SPECIAL) {
                return Some(position);
            }
        }
        None
    }

    /// The steps of the standard's inner loop that remove elements.
    fn remove_all_but_formatting_between(&mut self, formatting_element: usize, block: usize) {
        let (mut position, mut loops) = (self.open.below(block), 1);
        while position != formatting_element {
            let (index, below) = (self.formatting_index(position), self.open.below(position));
            if index.is_none() || loops > INNER_LOOPS {
                if let Some(index) = index {
                    self.formatting.remove(index);
                }
                self.open.remove(position);
            }
            (position, loops) = (below, loops + 1);
        }
    }

    /// The rest of a round. The standard works outward from the block and sets a bookmark. This works
    /// inward to the same result: the formatting element changes places with each element on its way.
    fn move_into_block(
        &mut self,
        mut index: usize,
        mut position: usize,
        block: usize,
    ) -> Result<(), S::Error> {
        let mut location = self.location_in(self.open.below(position));
        while let Some(passed) = self.formatting_index(self.open.above(position)) {
            let copy = self.formatting.copy(passed)?;
            let node = self.sink.insert_rare_element(location, &copy)?;
            location = Location::LastChildOf(node);

            let upper = self.open.move_up(position);
            self.formatting.swap(index, passed);
            self.open[position].node = node;
            self.link(position, index);
            (position, index) = (upper, passed);
        }
        let copy = self.formatting.copy(index)?;
        self.open[position].node = self.sink.adopt(self.open[block].node, location, &copy)?;
        self.open.move_up(position);
        self.link(block, index);
        if self.form == Some(block) {
            self.form = Some(position);
        }
        Ok(())
    }

    /// Makes an element on the stack and an entry of the list point to each other.
    fn link(&mut self, position: usize, index: usize) {
        self.open[position].formatting_index = narrow(index);
        self.formatting.set_position(index, position);
    }
}
