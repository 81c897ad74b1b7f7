//! Which element a browser would leave where the writer puts it.
//!
//! A tree need not survive being written and parsed again. Once `object` is unwrapped from
//! `<li><div><object><li>`, the second `li` closes the first and the `div`, and the `</div>` that is
//! left over closes the box. So the box writes no start tag at which the parser would close or move
//! anything. These are the rules of the [in body] and table insertion modes for balanced markup.
//!
//! [in body]: https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody

use crate::html::{Name, tag};

/// Browsers flatten what is deeper than 512. This leaves room for the box, and for the page around it.
const DEPTH_MAX: u16 = 480;
/// A section, a row and a cell.
const TABLE_LEVELS: u16 = 3;

// The open elements that a start tag could close.
const P: u8 = 1;
const LI: u8 = 1 << 1;
const DD_OR_DT: u8 = 1 << 2;
const A: u8 = 1 << 3;
const NOBR: u8 = 1 << 4;
const BUTTON: u8 = 1 << 5;

#[rustfmt::skip]
pub(super) const TABLE_PARTS: [Name; 9] = [
    tag::caption, tag::col, tag::colgroup, tag::tbody, tag::td, tag::tfoot, tag::th, tag::thead, tag::tr,
];

/// What can be written for an element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Itself,
    /// An element that the parser has no rule for.
    StandIn,
    Nothing,
}

/// The written elements that are open.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    pub(super) parent: Name,
    pub(super) depth: u16,
    closable: u8,
    pub(super) region: Region,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    Html,
    /// In MathML, which any HTML element would close.
    Formula,
    /// In `mi` and its kin, where the parser would take any child for HTML.
    FormulaToken,
}

impl Default for Nesting {
    fn default() -> Self {
        Self {
            parent: tag::nameless,
            depth: 0,
            closable: 0,
            region: Region::Html,
        }
    }
}

impl Nesting {
    /// For an HTML element.
    pub(super) fn fit(self, name: Name) -> Fit {
        if self.region != Region::Html {
            return Fit::Nothing;
        }
        if self.is_table_structure() {
            let is_child = matches!(
                (self.parent, name),
                (
                    tag::table,
                    tag::caption | tag::colgroup | tag::tbody | tag::tfoot | tag::thead
                ) | (tag::colgroup, tag::col)
                    | (tag::tbody | tag::tfoot | tag::thead, tag::tr)
                    | (tag::tr, tag::td | tag::th)
            );
            return if is_child { Fit::Itself } else { Fit::Nothing };
        }
        if self.depth >= DEPTH_MAX && !name.is_void() {
            return Fit::Nothing;
        }
        let is_open = |element| self.closable & element != 0;
        let is_moved = match name {
            _ if is_open(P) && closes_paragraph(name) => true,
            tag::table => self.depth + TABLE_LEVELS >= DEPTH_MAX,
            tag::li => is_open(LI),
            tag::dd | tag::dt => is_open(DD_OR_DT),
            tag::a => is_open(A),
            tag::nobr => is_open(NOBR),
            tag::button => is_open(BUTTON),
            tag::rb | tag::rp | tag::rt | tag::rtc => self.parent != tag::ruby,
            // These have rules of their own, which we do not follow.
            tag::image | tag::math | tag::optgroup | tag::option | tag::select => true,
            _ => is_table_part(name) || (is_heading(name) && is_heading(self.parent)),
        };
        if is_moved { Fit::StandIn } else { Fit::Itself }
    }

    /// The nesting inside a MathML element, if it can be written here.
    pub(super) fn enter_formula(self, name: Name) -> Option<Self> {
        let fits = match self.region {
            Region::Html => name == tag::math && !self.is_table_structure(),
            Region::Formula => true,
            Region::FormulaToken => false,
        };
        let region = match name {
            tag::mi | tag::mn | tag::mo | tag::ms | tag::mtext => Region::FormulaToken,
            _ => Region::Formula,
        };
        (fits && self.depth < DEPTH_MAX).then(|| Self {
            region,
            ..self.enter(tag::nameless)
        })
    }

    /// The nesting inside `name`, which is nameless for a stand-in.
    pub(super) fn enter(self, name: Name) -> Self {
        let outside_lists = self.closable & !(LI | DD_OR_DT);
        let closable = match name {
            tag::caption | tag::marquee | tag::td | tag::th => 0,
            tag::p => self.closable | P,
            tag::a => self.closable | A,
            tag::nobr => self.closable | NOBR,
            tag::li => outside_lists | LI,
            tag::dd | tag::dt => outside_lists | DD_OR_DT,
            tag::button => outside_lists & !P | BUTTON,
            // The search for an open list item goes through these, in some browser or in all.
            tag::address | tag::dialog | tag::div | tag::search => self.closable,
            _ if closes_paragraph(name) => outside_lists,
            _ => self.closable,
        };
        Self {
            parent: name,
            depth: self.depth + 1,
            closable,
            region: Region::Html,
        }
    }

    /// Here the parser moves anything but white space and the table's own parts in front of the table.
    pub(super) fn is_table_structure(self) -> bool {
        matches!(
            self.parent,
            tag::colgroup | tag::table | tag::tbody | tag::tfoot | tag::thead | tag::tr
        )
    }
}

pub(super) fn is_block(name: Name) -> bool {
    closes_paragraph(name) || is_table_part(name)
}

fn is_heading(name: Name) -> bool {
    matches!(
        name,
        tag::h1 | tag::h2 | tag::h3 | tag::h4 | tag::h5 | tag::h6
    )
}

fn is_table_part(name: Name) -> bool {
    TABLE_PARTS.contains(&name)
}

#[rustfmt::skip]
fn closes_paragraph(name: Name) -> bool {
    is_heading(name) || matches!(
        name,
        tag::address | tag::article | tag::aside | tag::blockquote | tag::center | tag::dd
            | tag::details | tag::dialog | tag::dir | tag::div | tag::dl | tag::dt | tag::fieldset
            | tag::figcaption | tag::figure | tag::footer | tag::header | tag::hgroup | tag::hr
            | tag::li | tag::listing | tag::main | tag::menu | tag::nav | tag::ol | tag::p | tag::pre
            | tag::search | tag::section | tag::summary | tag::table | tag::ul
    )
}
