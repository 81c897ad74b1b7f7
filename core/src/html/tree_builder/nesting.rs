//! Where an element can be written so that the tree builder leaves it there, in markup that gives every
//! element its end tag. That needs only a few bits for each open element, and no search.
//!
//! This is a summary of the rules in this folder, for those who write markup or check that it is
//! already as we would write it. A test holds it to the tree builder.

use super::categories::Categories;
use crate::html::{KNOWN_NAMES, Name, NameSet, tag};

/// The elements that are shown as a `div` is, and close a paragraph.
#[rustfmt::skip]
pub(crate) static BLOCKS: NameSet = NameSet::of(&[
    tag::address, tag::article, tag::aside, tag::blockquote, tag::center, tag::details, tag::dialog,
    tag::dir, tag::div, tag::dl, tag::fieldset, tag::figcaption, tag::figure, tag::footer, tag::form,
    tag::h1, tag::h2, tag::h3, tag::h4, tag::h5, tag::h6, tag::header, tag::hgroup, tag::listing,
    tag::main, tag::menu, tag::nav, tag::ol, tag::p, tag::pre, tag::search, tag::section, tag::summary,
    tag::ul,
]);

/// What the open elements mean for the next one.
#[derive(Clone, Copy)]
pub(crate) struct Nesting(u16);

// An element hands these on to its children, unless it ends their scope.
const IN_PARAGRAPH: u16 = 1;
const IN_LINK: u16 = 1 << 1;
const IN_RUBY: u16 = 1 << 2;
const IN_LIST_ITEM: u16 = 1 << 3;
const IN_DEFINITION: u16 = 1 << 4;

// These are about the innermost element alone.
const HEADING: u16 = 1 << 5;
const IMPLIED_END: u16 = 1 << 6;
const RUBY_CONTAINER: u16 = 1 << 7;

// It has exactly one of these, for the kind of children that it takes.
const TAKES_CONTENT: u16 = 1 << 8;
const TAKES_SECTIONS: u16 = 1 << 9;
const TAKES_COLUMNS: u16 = 1 << 10;
const TAKES_ROWS: u16 = 1 << 11;
const TAKES_CELLS: u16 = 1 << 12;

impl Nesting {
    pub(crate) const ROOT: Self = Self(TAKES_CONTENT);

    /// Whether a start tag of this `name` closes the innermost element.
    #[inline(always)]
    pub(crate) fn is_closed_by(self, name: Name) -> bool {
        let closed = self.0 & EFFECTS[name.table_index()].closes;
        closed != 0 && (closed & !(IMPLIED_END | RUBY_CONTAINER) != 0 || self.0 & IN_RUBY != 0)
    }

    /// Whether an element that closes nothing is sure to become a child of the innermost one. For some
    /// rare elements the answer is always no.
    #[inline(always)]
    pub(crate) fn takes(self, name: Name) -> bool {
        self.0 & EFFECTS[name.table_index()].needs != 0
    }

    /// If not, any text but white space is moved in front of the table.
    #[inline(always)]
    pub(crate) fn takes_text(self) -> bool {
        self.0 & TAKES_CONTENT != 0
    }

    pub(crate) fn is_in_paragraph(self) -> bool {
        self.0 & IN_PARAGRAPH != 0
    }

    /// The nesting inside a new element.
    #[inline(always)]
    pub(crate) fn inside(self, name: Name) -> Self {
        let effect = &EFFECTS[name.table_index()];
        Self(self.0 & effect.keeps | effect.sets)
    }
}

/// What a start tag does with the bits of a [`Nesting`].
#[derive(Clone, Copy)]
struct Effect {
    closes: u16,
    needs: u16,
    keeps: u16,
    sets: u16,
}

static EFFECTS: [Effect; KNOWN_NAMES + 1] = {
    let (mut effects, mut index) = ([effect(tag::nameless); KNOWN_NAMES + 1], 0);
    while index < KNOWN_NAMES {
        effects[index] = effect(Name::from_index(index));
        index += 1;
    }
    effects
};

#[rustfmt::skip]
const fn effect(name: Name) -> Effect {
    const fn when(condition: bool, bits: u16) -> u16 {
        if condition { bits } else { 0 }
    }
    let is = Categories::compute(name);
    let closes = match name {
        tag::a => IN_LINK,
        tag::li => IN_PARAGRAPH | IN_LIST_ITEM,
        tag::dd | tag::dt => IN_PARAGRAPH | IN_DEFINITION,
        tag::hr | tag::table => IN_PARAGRAPH,
        tag::rb | tag::rtc => IMPLIED_END | RUBY_CONTAINER,
        tag::rp | tag::rt => IMPLIED_END,
        _ => when(BLOCKS.contains(name), IN_PARAGRAPH) | when(is.has(Categories::HEADING), HEADING),
    };
    let needs = match name {
        tag::caption | tag::colgroup | tag::tbody | tag::tfoot | tag::thead => TAKES_SECTIONS,
        tag::col => TAKES_COLUMNS,
        tag::tr => TAKES_ROWS,
        tag::td | tag::th => TAKES_CELLS,
        // These are ignored, renamed or read as text, or have rules that are not summed up here.
        tag::applet | tag::base | tag::basefont | tag::bgsound | tag::body | tag::button | tag::form
        | tag::frame | tag::frameset | tag::head | tag::html | tag::image | tag::isindex | tag::link
        | tag::listing | tag::marquee | tag::meta | tag::nobr | tag::noembed | tag::noframes
        | tag::noscript | tag::object | tag::optgroup | tag::option | tag::plaintext | tag::script
        | tag::select | tag::style | tag::svg | tag::template | tag::textarea | tag::title | tag::xmp => 0,
        _ => TAKES_CONTENT,
    };
    let keeps = when(!is.has(Categories::ENDS_BUTTON_SCOPE), IN_PARAGRAPH)
        | when(!is.has(Categories::ENDS_SCOPE), IN_LINK | IN_RUBY)
        | when(!is.has(Categories::ENDS_ITEM_SEARCH), IN_LIST_ITEM | IN_DEFINITION);
    let sets = match name {
        tag::table => TAKES_SECTIONS,
        tag::colgroup => TAKES_COLUMNS,
        tag::tbody | tag::tfoot | tag::thead => TAKES_ROWS,
        tag::tr => TAKES_CELLS,
        tag::a => TAKES_CONTENT | IN_LINK,
        tag::ruby => TAKES_CONTENT | IN_RUBY,
        tag::rtc => TAKES_CONTENT | RUBY_CONTAINER,
        _ => TAKES_CONTENT
            | when(matches!(name, tag::p), IN_PARAGRAPH)
            | when(matches!(name, tag::li), IN_LIST_ITEM)
            | when(is.has(Categories::DEFINITION), IN_DEFINITION)
            | when(is.has(Categories::HEADING), HEADING)
            | when(is.has(Categories::IMPLIED_END), IMPLIED_END),
    };
    Effect { closes, needs, keeps, sets }
}
