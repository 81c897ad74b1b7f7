//! A start tag with the policy's rule for it, and what kind of box a browser makes of an element.

use std::ops::Deref;

use crate::html::{Name, NameSet, StartTag, tag};
use crate::policy::ElementRule;

/// The elements that are shown as a `div` is.
#[rustfmt::skip]
static BLOCKS: NameSet = NameSet::of(&[
    tag::address, tag::article, tag::aside, tag::blockquote, tag::center, tag::details, tag::dialog,
    tag::dir, tag::div, tag::dl, tag::fieldset, tag::figcaption, tag::figure, tag::footer, tag::form,
    tag::h1, tag::h2, tag::h3, tag::h4, tag::h5, tag::h6, tag::header, tag::hgroup, tag::listing,
    tag::main, tag::menu, tag::nav, tag::ol, tag::p, tag::pre, tag::search, tag::section, tag::summary,
    tag::ul,
]);

#[derive(Clone, Copy)]
pub(super) struct Tag<'p, 'a> {
    pub(super) start: StartTag<'a>,
    /// The rule for what is written, which may stand in for the element that was read.
    pub(super) element: &'p ElementRule,
}

impl<'a> Deref for Tag<'_, 'a> {
    type Target = StartTag<'a>;

    fn deref(&self) -> &StartTag<'a> {
        &self.start
    }
}

/// An attribute and a value that takes the place of the element's own. `None` leaves the attribute out.
pub(super) type Change<'a> = (&'static str, Option<&'a str>);

/// Pictures in two of these are no neighbours.
pub(super) static CELLS: NameSet = NameSet::of(&[tag::figure, tag::li, tag::td, tag::th]);

/// Whether a browser shows it on lines of its own, as it does a `div`.
pub(super) fn is_block(name: Name) -> bool {
    BLOCKS.contains(name)
}

#[inline]
pub(super) const fn is_heading(name: Name) -> bool {
    matches!(
        name,
        tag::h1 | tag::h2 | tag::h3 | tag::h4 | tag::h5 | tag::h6
    )
}

/// Whether a browser keeps the words before, inside and after it apart.
#[inline(always)]
pub(super) fn starts_a_line(name: Name) -> bool {
    #[rustfmt::skip]
    static LINES: NameSet = BLOCKS.and(&[tag::br, tag::caption, tag::dd, tag::dt, tag::hr, tag::li, tag::td, tag::th]);
    LINES.contains(name)
}

/// Whether a parser ignores it outside a table.
#[rustfmt::skip]
pub(super) fn is_table_part(name: Name) -> bool {
    matches!(
        name,
        tag::caption | tag::col | tag::colgroup | tag::tbody | tag::td | tag::tfoot | tag::th | tag::thead | tag::tr
    )
}
