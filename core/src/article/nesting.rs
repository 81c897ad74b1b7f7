//! The draft's open elements, and which of them a parser would close for a new one.
//!
//! Removing a wrapper can leave nesting that no markup has: in `<p><button><ul>`, only the button lets
//! the list be inside the paragraph. These are the rules of
//! [the "in body" mode](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody) that matter
//! when every element has its end tag.

use super::tag::{is_block, is_heading, is_table_part};
use crate::html::{Name, tag};

#[derive(Clone, Copy)]
struct OpenElement {
    name: Name,
    event: usize,
    /// The nearest element, this one included, past which a new list item closes no other.
    item_boundary: Name,
    in_paragraph: bool,
    in_link: bool,
    in_ruby: bool,
}

const ROOT: OpenElement = OpenElement {
    name: tag::html,
    event: usize::MAX,
    item_boundary: tag::html,
    in_paragraph: false,
    in_link: false,
    in_ruby: false,
};

pub(super) struct OpenElements {
    current: OpenElement,
    outer: Vec<OpenElement>,
}

impl Default for OpenElements {
    fn default() -> Self {
        Self {
            current: ROOT,
            outer: Vec::with_capacity(16),
        }
    }
}

impl OpenElements {
    pub(super) fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Where among the events the innermost one opened.
    pub(super) fn innermost(&self) -> Option<usize> {
        (self.depth() > 0).then_some(self.current.event)
    }

    pub(super) fn is_in_paragraph(&self) -> bool {
        self.current.in_paragraph
    }

    /// Whether the innermost one holds rows, cells or list items, and no lines of its own.
    pub(super) fn is_between_items(&self) -> bool {
        self.is_in_table_frame() || matches!(self.current.name, tag::dl | tag::ol | tag::ul)
    }

    /// Whether only parts of a table can come next.
    #[inline]
    pub(super) fn is_in_table_frame(&self) -> bool {
        matches!(
            self.current.name,
            tag::colgroup | tag::table | tag::tbody | tag::tfoot | tag::thead | tag::tr
        )
    }

    /// Whether the innermost one has to close before an element of this `name` opens.
    #[inline]
    pub(super) fn must_close_for(&self, name: Name) -> bool {
        let current = &self.current;
        match name {
            tag::a => current.in_link,
            tag::li => current.in_paragraph || current.item_boundary == name,
            tag::dd | tag::dt => {
                current.in_paragraph || matches!(current.item_boundary, tag::dd | tag::dt)
            }
            tag::hr | tag::table => current.in_paragraph,
            tag::rb | tag::rp | tag::rt | tag::rtc if current.in_ruby => match current.name {
                tag::dd | tag::dt | tag::li | tag::p | tag::rb | tag::rp | tag::rt => true,
                tag::rtc => matches!(name, tag::rb | tag::rtc),
                _ => false,
            },
            _ if is_heading(name) => current.in_paragraph || is_heading(current.name),
            _ => current.in_paragraph && is_block(name),
        }
    }

    /// Returns whether a parser is sure to leave the element where it is. Only a policy that keeps part
    /// of a table, or form controls, gives one that it may not.
    #[inline]
    pub(super) fn push(&mut self, name: Name, event: usize) -> bool {
        let stays = match name {
            tag::caption | tag::colgroup | tag::tbody | tag::tfoot | tag::thead => {
                self.current.name == tag::table
            }
            tag::col => self.current.name == tag::colgroup,
            tag::tr => matches!(self.current.name, tag::tbody | tag::tfoot | tag::thead),
            tag::td | tag::th => self.current.name == tag::tr,
            tag::applet
            | tag::button
            | tag::form
            | tag::isindex
            | tag::listing
            | tag::marquee
            | tag::nobr
            | tag::optgroup
            | tag::option
            | tag::select => false,
            _ => !self.is_in_table_frame(),
        };
        self.outer.push(self.current);
        let current = &mut self.current;
        (current.name, current.event) = (name, event);
        match name {
            tag::a => current.in_link = true,
            tag::p => current.in_paragraph = true,
            tag::ruby => current.in_ruby = true,
            tag::address | tag::dialog | tag::div | tag::search => {}
            tag::dd | tag::dt | tag::li => current.item_boundary = name,
            _ if is_block(name) => current.item_boundary = name,
            _ if name == tag::table || is_table_part(name) => {
                *current = OpenElement {
                    name,
                    event,
                    ..ROOT
                }
            }
            _ => {}
        }
        stays
    }

    /// Returns where among the events it opened.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        Some(std::mem::replace(&mut self.current, self.outer.pop()?).event)
    }
}
