//! The ["in template" insertion mode], and the rules of "in head" for a template's own tags.
//!
//! ["in template" insertion mode]: https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intemplate

use super::categories::Categories;
use super::{InsertionMode, Step, TreeBuilder};
use crate::html::sink::TreeSink;
use crate::html::{Name, tag};

impl<S: TreeSink> TreeBuilder<'_, S> {
    /// The first element in a template decides how the rest is parsed.
    #[rustfmt::skip]
    pub(super) fn start_tag_in_template(&mut self, name: Name) -> Step {
        self.mode = match name {
            tag::base | tag::basefont | tag::bgsound | tag::link | tag::meta | tag::noframes
            | tag::script | tag::style | tag::template | tag::title => return Step::UseBodyRules,
            tag::caption | tag::colgroup | tag::tbody | tag::tfoot | tag::thead => InsertionMode::InTable,
            tag::col => InsertionMode::InColumnGroup,
            tag::tr => InsertionMode::InTableBody,
            tag::td | tag::th => InsertionMode::InRow,
            _ => InsertionMode::InBody,
        };
        self.template_modes.pop();
        self.template_modes.push(self.mode);
        Step::Reprocess
    }

    /// The caller inserts the element.
    pub(super) fn start_template(&mut self) {
        self.formatting.push_marker();
        self.mode = InsertionMode::InTemplate;
        self.template_modes.push(self.mode);
    }

    pub(super) fn end_template(&mut self) {
        if self.template_modes.pop().is_none() {
            return;
        }
        while !self.open.current().is_html(tag::template) && self.open.top() > 0 {
            self.pop();
        }
        self.pop();
        self.formatting.clear_to_last_marker();
        self.reset_insertion_mode();
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#reset-the-insertion-mode-appropriately>
    pub(super) fn reset_insertion_mode(&mut self) {
        let position = self.open.nearest(Categories::SETS_MODE);
        self.mode = match (self.open[position].kind.name, self.template_modes.last()) {
            (tag::td | tag::th, _) => InsertionMode::InCell,
            (tag::tr, _) => InsertionMode::InRow,
            (tag::tbody | tag::thead | tag::tfoot, _) => InsertionMode::InTableBody,
            (tag::caption, _) => InsertionMode::InCaption,
            (tag::colgroup, _) => InsertionMode::InColumnGroup,
            (tag::table, _) => InsertionMode::InTable,
            (tag::template, Some(&mode)) => mode,
            _ => InsertionMode::InBody,
        };
    }
}

pub(super) fn end_tag(name: Name) -> Step {
    match name {
        tag::template => Step::UseBodyRules,
        _ => Step::Done,
    }
}
