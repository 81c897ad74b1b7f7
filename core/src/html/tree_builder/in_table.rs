//! The insertion modes of a table, from "[in table]" to "in cell", in the standard's order.
//!
//! The rules that ignore a stray end tag are left out, since the "in body" rules ignore it too.
//!
//! [in table]: https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intable

use super::InsertionMode::{
    InCaption, InCell, InColumnGroup, InRow, InTable, InTableBody, InTableText,
};
use super::categories::Categories;
use super::open_elements::Target;
use super::{InsertionMode, Step, TreeBuilder};
use crate::html::search::{NotSpace, find};
use crate::html::sink::TreeSink;
use crate::html::{Name, StartTag, tag};

#[rustfmt::skip]
fn is_table_part(name: Name) -> bool {
    matches!(
        name,
        tag::caption | tag::col | tag::colgroup | tag::tbody | tag::td | tag::tfoot | tag::th | tag::thead | tag::tr
    )
}

impl<S: TreeSink> TreeBuilder<'_, S> {
    pub(super) fn text_in_table(&mut self, escaped: &str) -> Result<(), S::Error> {
        if self.mode == InColumnGroup {
            return self.text_in_column_group(escaped);
        }
        if !self.open.current().is(Categories::FOSTERS) {
            return self.foster_parent_text(escaped);
        }
        if self.mode != InTableText {
            (self.original_mode, self.mode) = (self.mode, InTableText);
        }
        self.pending_table_text.push_str(escaped);
        Ok(())
    }

    /// Inserts the text that "in table text" has gathered, if that is the mode. White space stays in
    /// the table, unless anything else came with it.
    pub(super) fn end_table_text(&mut self) -> Result<(), S::Error> {
        if self.mode != InTableText {
            return Ok(());
        }
        self.mode = self.original_mode;
        let mut text = std::mem::take(&mut self.pending_table_text);
        if find::<NotSpace>(&text, 0) == text.len() {
            self.insert_text(&text)?;
        } else {
            self.foster_parent_text(&text)?;
        }
        text.clear();
        self.pending_table_text = text;
        Ok(())
    }

    fn foster_parent_text(&mut self, escaped: &str) -> Result<(), S::Error> {
        self.is_foster_parenting = true;
        self.reconstruct_formatting()?;
        self.insert_text(escaped)?;
        self.is_foster_parenting = false;
        Ok(())
    }

    pub(super) fn start_tag_in_table(&mut self, element: &StartTag<'_>) -> Result<Step, S::Error> {
        let is_hidden = || {
            element
                .get("type")
                .is_some_and(|kind| kind.eq_ignore_ascii_case("hidden"))
        };
        let (part, mode) = match element.name {
            tag::caption => (tag::caption, InCaption),
            tag::colgroup | tag::col => (tag::colgroup, InColumnGroup),
            tag::tbody | tag::tfoot | tag::thead => (element.name, InTableBody),
            tag::td | tag::th | tag::tr => (tag::tbody, InTableBody),
            tag::table if self.close_table() => return Ok(Step::Reprocess),
            tag::table => return Ok(Step::Done),
            tag::style | tag::script | tag::template => return Ok(Step::UseBodyRules),
            tag::input if is_hidden() => return self.insert_and_pop(element).map(|()| Step::Done),
            tag::form => {
                if self.template_modes.is_empty() && self.form.is_none() {
                    // It is never open, so the pointer leads past the end of the stack.
                    self.form = Some(usize::MAX);
                    self.insert_and_pop(element)?;
                }
                return Ok(Step::Done);
            }
            _ => return Ok(Step::FosterParent),
        };
        self.clear_stack_back_to(&[tag::table]);
        self.open_part(part, element, mode)
    }

    pub(super) fn end_tag_in_table(&mut self, name: Name) -> Step {
        match name {
            tag::table => {
                self.close_table();
                Step::Done
            }
            _ => Step::FosterParent,
        }
    }

    fn close_table(&mut self) -> bool {
        let was_open = self.close(Target::Html(tag::table), Categories::ENDS_TABLE_SCOPE);
        if was_open {
            self.reset_insertion_mode();
        }
        was_open
    }

    pub(super) fn start_tag_in_caption(&mut self, name: Name) -> Step {
        if is_table_part(name) {
            self.close_part(Target::Html(tag::caption), InTable, Step::Reprocess)
        } else {
            Step::UseBodyRules
        }
    }

    pub(super) fn end_tag_in_caption(&mut self, name: Name) -> Step {
        match name {
            tag::caption => self.close_part(Target::Html(tag::caption), InTable, Step::Done),
            tag::table => self.close_part(Target::Html(tag::caption), InTable, Step::Reprocess),
            _ => Step::UseBodyRules,
        }
    }

    fn text_in_column_group(&mut self, escaped: &str) -> Result<(), S::Error> {
        let is_blank = |next: char| next.is_ascii_whitespace();
        // In a template, there is no group for other text to close, and so that text is ignored.
        let (blank, rest) = if self.open.current().is_html(tag::colgroup) {
            let rest = escaped.trim_ascii_start();
            (escaped[..escaped.len() - rest.len()].to_owned(), rest)
        } else {
            (escaped.matches(is_blank).collect(), "")
        };
        if !blank.is_empty() {
            self.insert_text(&blank)?;
        }
        if rest.is_empty() {
            return Ok(());
        }
        self.leave_column_group();
        self.text_in_table(rest)
    }

    pub(super) fn start_tag_in_column_group(
        &mut self,
        element: &StartTag<'_>,
    ) -> Result<Step, S::Error> {
        Ok(match element.name {
            tag::col => self.insert_and_pop(element).map(|()| Step::Done)?,
            tag::html | tag::template => Step::UseBodyRules,
            _ => self.leave_column_group(),
        })
    }

    pub(super) fn end_tag_in_column_group(&mut self, name: Name) -> Step {
        match name {
            tag::col => Step::Done,
            tag::template => Step::UseBodyRules,
            _ => self.leave_column_group(),
        }
    }

    pub(super) fn leave_column_group(&mut self) -> Step {
        if !self.open.current().is_html(tag::colgroup) {
            return Step::Done;
        }
        self.pop();
        self.mode = InTable;
        Step::Reprocess
    }

    pub(super) fn start_tag_in_table_body(
        &mut self,
        element: &StartTag<'_>,
    ) -> Result<Step, S::Error> {
        match element.name {
            tag::tr | tag::td | tag::th => {
                self.clear_stack_back_to(SECTIONS);
                self.open_part(tag::tr, element, InRow)
            }
            name if is_table_part(name) => Ok(self.leave_section()),
            _ => self.start_tag_in_table(element),
        }
    }

    pub(super) fn end_tag_in_table_body(&mut self, name: Name) -> Step {
        match name {
            tag::tbody | tag::tfoot | tag::thead => {
                self.close_part(Target::Html(name), InTable, Step::Done)
            }
            tag::table => self.leave_section(),
            _ => self.end_tag_in_table(name),
        }
    }

    fn leave_section(&mut self) -> Step {
        // The standard lists `thead` where html5ever has `table`. They differ only in a template.
        let outer = [tag::table, tag::tbody, tag::tfoot];
        if !outer.into_iter().any(|name| self.has_in_table_scope(name)) {
            return Step::Done;
        }
        self.clear_stack_back_to(SECTIONS);
        self.pop();
        self.mode = InTable;
        Step::Reprocess
    }

    pub(super) fn start_tag_in_row(&mut self, element: &StartTag<'_>) -> Result<Step, S::Error> {
        match element.name {
            tag::td | tag::th => {
                self.clear_stack_back_to(&[tag::tr]);
                self.open_part(element.name, element, InCell)
            }
            name if is_table_part(name) => Ok(self.close_row(Step::Reprocess)),
            _ => self.start_tag_in_table(element),
        }
    }

    pub(super) fn end_tag_in_row(&mut self, name: Name) -> Step {
        match name {
            tag::tr => self.close_row(Step::Done),
            tag::table => self.close_row(Step::Reprocess),
            tag::tbody | tag::tfoot | tag::thead if self.has_in_table_scope(name) => {
                self.close_row(Step::Reprocess)
            }
            _ => self.end_tag_in_table(name),
        }
    }

    fn close_row(&mut self, then: Step) -> Step {
        self.close_part(Target::Html(tag::tr), InTableBody, then)
    }

    pub(super) fn start_tag_in_cell(&mut self, name: Name) -> Step {
        if is_table_part(name) {
            self.close_part(Target::Any(Categories::CELL), InRow, Step::Reprocess)
        } else {
            Step::UseBodyRules
        }
    }

    pub(super) fn end_tag_in_cell(&mut self, name: Name) -> Step {
        match name {
            tag::td | tag::th => self.close_part(Target::Html(name), InRow, Step::Done),
            tag::table | tag::tbody | tag::tfoot | tag::thead | tag::tr
                if self.has_in_table_scope(name) =>
            {
                self.close_part(Target::Any(Categories::CELL), InRow, Step::Reprocess)
            }
            _ => Step::UseBodyRules,
        }
    }

    /// Opens `part` and switches to `mode`. If the token is for something inside that part, the part
    /// is implied and the token is left to that mode.
    fn open_part(
        &mut self,
        part: Name,
        token: &StartTag<'_>,
        mode: InsertionMode,
    ) -> Result<Step, S::Error> {
        self.mode = mode;
        if matches!(mode, InCaption | InCell) {
            self.formatting.push_marker();
        }
        if token.name == part {
            self.insert_html(token).map(|()| Step::Done)
        } else {
            self.insert_implied(part).map(|()| Step::Reprocess)
        }
    }

    /// Closes `part`, switches to `mode` and returns `then`. If no such part is in table scope, the
    /// token is ignored.
    fn close_part(&mut self, part: Target, mode: InsertionMode, then: Step) -> Step {
        if !self.close(part, Categories::ENDS_TABLE_SCOPE) {
            return Step::Done;
        }
        if matches!(self.mode, InCaption | InCell) {
            self.formatting.clear_to_last_marker();
        }
        self.mode = mode;
        then
    }

    fn has_in_table_scope(&mut self, name: Name) -> bool {
        (self
            .open
            .find(Target::Html(name), Categories::ENDS_TABLE_SCOPE))
        .is_some()
    }

    /// "Clear the stack back to a table context", or a table body or row context.
    fn clear_stack_back_to(&mut self, names: &[Name]) {
        let contexts = || names.iter().chain(&[tag::template, tag::html]);
        while !contexts().any(|&name| self.open.current().is_html(name)) {
            self.pop();
        }
    }
}

const SECTIONS: &[Name] = &[tag::tbody, tag::tfoot, tag::thead];
