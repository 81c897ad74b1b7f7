//! The "list of active formatting elements": in `<p><b>one<p>two`, both words are bold.

use std::ptr;

use super::{Decline, Halt, Nesting, Tag};
use crate::linear::scan::Scanner;
use crate::markup::{Kind, StartTag, Visitor};
use crate::policy::Element;

/// The parser keeps at most this many equal entries, and forgets the oldest.
const EQUAL_ENTRIES_MAX: usize = 3;
/// What reopening an element costs beside scanning its tag again.
const REOPEN_STEPS: usize = 32;

/// Formatting elements whose end tag has not come. Those from `floor` on are within reach: first the
/// ones on the stack, in its order, and from `closed_from` the ones that wait to be reopened.
#[derive(Default)]
pub(super) struct ActiveFormatting<'i, 'p> {
    entries: Vec<Entry<'i, 'p>>,
    floor: usize,
    closed_from: usize,
    /// `floor` and `closed_from` outside each open cell, caption or object.
    outside: Vec<(usize, usize)>,
    /// Whether the parser may have forgotten an entry that is still listed here. That makes no
    /// difference as long as each is closed by its own end tag, innermost first.
    is_crowded: bool,
}

#[derive(Clone, Copy)]
struct Entry<'i, 'p> {
    element: &'p Element,
    source: &'i str,
    /// False only if no entry up to this one is a link, which saves a new link a search of them all.
    may_be_in_link: bool,
}

impl ActiveFormatting<'_, '_> {
    pub(super) fn fence(&mut self) {
        self.outside.push((self.floor, self.closed_from));
        self.floor = self.entries.len();
        self.closed_from = self.floor;
    }

    #[inline]
    pub(super) fn on_pop(&mut self, kind: Kind) {
        if kind.is_formatting() {
            self.closed_from -= 1;
        } else if kind.fences_formatting() {
            self.entries.truncate(self.floor);
            (self.floor, self.closed_from) = self.outside.pop().unwrap_or_default();
        }
    }

    #[inline]
    fn may_hold_link(&self) -> bool {
        self.entries[self.floor..]
            .last()
            .is_some_and(|entry| entry.may_be_in_link)
    }

    fn expect_certain(&self) -> Result<(), Decline> {
        if self.is_crowded {
            Err(Decline::CrowdedFormatting)
        } else {
            Ok(())
        }
    }

    /// Whether the innermost open entry is the last one, so that an end tag cannot mean a later one.
    #[inline]
    pub(super) fn all_are_open(&self) -> bool {
        self.closed_from == self.entries.len()
    }

    #[inline]
    pub(super) fn forget_last(&mut self) {
        self.entries.pop();
        self.is_crowded &= !self.entries.is_empty();
    }
}

impl<'i, 'p, V: Visitor<'p>> Nesting<'i, 'p, V>
where
    Halt: From<V::Error>,
{
    #[inline]
    pub(super) fn reopen_formatting(&mut self) -> Result<(), Halt> {
        if self.formatting.all_are_open() {
            Ok(())
        } else {
            self.reopen_closed_entries()
        }
    }

    #[cold]
    fn reopen_closed_entries(&mut self) -> Result<(), Halt> {
        self.formatting.expect_certain()?;
        while let Some(&Entry {
            element, source, ..
        }) = self.formatting.entries.get(self.formatting.closed_from)
        {
            self.spend(source.len() + REOPEN_STEPS)?;
            self.visitor.check_budget()?;
            let mut scanner = Scanner::new(source);
            let name = scanner.tag_name("<");
            scanner.rest_of_tag()?;
            self.push(
                &StartTag::html(element, scanner.attributes()),
                name.as_str(),
            )?;
            self.formatting.closed_from += 1;
        }
        Ok(())
    }

    /// Lists `element`, which the caller pushes next.
    #[inline]
    pub(super) fn start_formatting(
        &mut self,
        element: &'p Element,
        tag: &Tag<'i>,
    ) -> Result<(), Halt> {
        if self.formatting.entries.len() > self.formatting.floor {
            self.make_way_for(element)?;
        }
        self.formatting.entries.push(Entry {
            element,
            source: &self.input[tag.source.clone()],
            may_be_in_link: element.kind == Kind::Link || self.formatting.may_hold_link(),
        });
        self.formatting.closed_from += 1;
        Ok(())
    }

    fn make_way_for(&mut self, element: &'p Element) -> Result<(), Halt> {
        // Links do not nest: a new one ends the one before. That one is in scope, since only a table
        // ends a scope without a fence, and a link directly in a table has been declined.
        if element.kind == Kind::Link && self.formatting.may_hold_link() {
            self.end_formatting(element)?;
        }
        self.reopen_formatting()?;
        if element.kind == Kind::NoBreak && self.last_entry(element)?.is_some() {
            return Err(Decline::RareElement.into());
        }
        // Until it is crowded, the list holds only a few entries of each name.
        let list = &mut self.formatting;
        let namesakes = list.entries[list.floor..]
            .iter()
            .filter(|entry| ptr::eq(entry.element, element));
        list.is_crowded = list.is_crowded || namesakes.count() >= EQUAL_ENTRIES_MAX;
        Ok(())
    }

    /// The "adoption agency algorithm", for the cases in which it adopts nothing.
    pub(super) fn end_formatting(&mut self, element: &'p Element) -> Result<(), Decline> {
        let Some(index) = self.last_entry(element)? else {
            return Ok(());
        };
        self.formatting.expect_certain()?;
        if index < self.formatting.closed_from {
            let Some(depth) = self.find_in_scope(|open| ptr::eq(open.element, element))? else {
                return Ok(());
            };
            if self.stack[depth..]
                .iter()
                .any(|open| open.kind.is_special())
            {
                return Err(Decline::Misnested);
            }
            self.pop_through(depth);
        }
        self.formatting.entries.remove(index);
        Ok(())
    }

    fn last_entry(&mut self, element: &Element) -> Result<Option<usize>, Decline> {
        let floor = self.formatting.floor;
        let within_reach = &self.formatting.entries[floor..];
        let found = within_reach
            .iter()
            .rposition(|entry| ptr::eq(entry.element, element));
        self.spend(within_reach.len() - found.unwrap_or(0))?;
        Ok(found.map(|index| floor + index))
    }
}
