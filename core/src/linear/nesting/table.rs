//! The table insertion modes: parts close their forerunners and imply their missing parents.

use std::ptr;

use super::{Decline, Halt, Nesting, Tag};
use crate::markup::{Kind, Name, StartTag, Visitor};
use crate::policy::Element;

/// The parts between a table and a part of kind `kind`, outermost first, with the name that each
/// has when it is implied.
fn ancestors(kind: Kind) -> &'static [(Kind, &'static str)] {
    match kind {
        Kind::Column => &[(Kind::ColumnGroup, "colgroup")],
        Kind::Row => &[(Kind::RowGroup, "tbody")],
        Kind::Cell => &[(Kind::RowGroup, "tbody"), (Kind::Row, "tr")],
        _ => &[],
    }
}

impl<'i, 'p, V: Visitor<'p>> Nesting<'i, 'p, V>
where
    Halt: From<V::Error>,
{
    pub(super) fn start_table_part(
        &mut self,
        start: &StartTag<'p, '_>,
        tag: &Tag<'i>,
    ) -> Result<(), Halt> {
        let Some(table) = self.find(|open| open.kind == Kind::Table, |_| false)? else {
            return Ok(());
        };
        let wanted = ancestors(start.element.kind);
        let present = (wanted.iter().zip(&self.stack[table + 1..]))
            .take_while(|((kind, _), open)| open.kind == *kind)
            .count();
        self.close_table_parts(table + 1 + present)?;
        for (_, name) in &wanted[present..] {
            self.push(
                &StartTag::html(self.rules.element(Name::new(name)), &[]),
                name,
            )?;
        }
        if start.element.kind.is_void() {
            self.insert_empty(start)
        } else {
            self.push(start, tag.name)
        }
    }

    pub(super) fn end_table_part(&mut self, element: &Element) -> Result<(), Decline> {
        match self.find(
            |open| ptr::eq(open.element, element),
            |open| open.kind == Kind::Table,
        )? {
            Some(depth) => self.close_table_parts(depth),
            None if element.kind == Kind::Column => Ok(()),
            None => self.expect_allowed_in_table(true),
        }
    }

    /// For a token that is no part of a table. Even one that is `harmless` ends a column group.
    pub(super) fn expect_allowed_in_table(&self, harmless: bool) -> Result<(), Decline> {
        let is_allowed = harmless && self.current.kind != Kind::ColumnGroup;
        is_allowed.then_some(()).ok_or(Decline::MisplacedInTable)
    }

    fn close_table_parts(&mut self, depth: usize) -> Result<(), Decline> {
        // `<td><object><td>` leaves the object's fence in the parser's formatting list.
        if self.stack[depth..]
            .iter()
            .any(|open| open.kind == Kind::Object)
        {
            return Err(Decline::Misnested);
        }
        self.pop_through(depth);
        Ok(())
    }
}
