//! Where an element can be written so that a browser leaves it there.
//!
//! In markup that closes every element, only a start tag can make the [parser] close or move anything.
//! Whether it does depends on a few facts about the open elements, which are the flags here. Where
//! browsers differ, the stricter rule counts.
//!
//! [parser]: https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody

use Role::{Cell, Column, Frame, Image, Item, Plain, Player, Quotation, Row, Table};

use crate::css::is_listed;
use crate::limits;

// An element hands these on to its children, unless it ends their scope.
const IN_PARAGRAPH: u64 = 1;
const IN_LINK: u64 = 1 << 1;
const IN_NOBR: u64 = 1 << 2;
const IN_BUTTON: u64 = 1 << 3;
const IN_RUBY: u64 = 1 << 4;
const IN_ITEM: u64 = 1 << 5;
const IN_DEFINITION: u64 = 1 << 6;
/// No list or its like stands between here and the page, whose wrapper may be an `li` or a `dd`.
const IN_PAGES_ITEM: u64 = 1 << 7;
/// It has one of these two, for how the parser reads a tag. Those of HTML would end a formula.
const IN_HTML: u64 = 1 << 8;
const IN_FORMULA: u64 = 1 << 9;
const INHERITED: u64 = (1 << 10) - 1;
/// These two have no scope that ends.
const IN_REVERSED_LIST: u64 = 1 << 10;
const IN_MARK: u64 = END;

// These say what the innermost element is.
const HEADING: u64 = 1 << 11;
/// One whose end tag is optional. In a `ruby`, the start of a reading closes it.
const IMPLIED_END: u64 = 1 << 12;
const READINGS: u64 = 1 << 13;

// It also has exactly one of these, for the children that it takes.
const CONTENT: u64 = 1 << 14;
const SECTIONS: u64 = 1 << 15;
const COLUMNS: u64 = 1 << 16;
const ROWS: u64 = 1 << 17;
const CELLS: u64 = 1 << 18;
const MATRIX_ROWS: u64 = 1 << 19;
const MATRIX_CELLS: u64 = 1 << 20;
const CHOICES: u64 = 1 << 21;
const OPTIONS: u64 = 1 << 22;
const ONLY_TEXT: u64 = 1 << 23;
const NOTHING: u64 = 1 << 24;
const CHILDREN: u64 = (1 << 25) - CONTENT;
/// Where text that is more than white space cannot stand.
pub(crate) const BARS_TEXT: u64 = SECTIONS | COLUMNS | ROWS | CELLS | NOTHING;

// Above the flags are counts of open elements, each named here by its lowest bit. A count starts so
// high that passing its limit sets its top bit. So one addition and one test serve them all.
const DEPTH: u64 = 1 << 25;
const INLINE_DEPTH: u64 = 1 << 35;
const ENLARGING_DEPTH: u64 = 1 << 41;
const RELAYOUT_DEPTH: u64 = 1 << 44;
const FORMULA_DEPTH: u64 = 1 << 48;
const TABLE_DEPTH: u64 = 1 << 55;
const END: u64 = 1 << 63;
const COUNTS: u64 = END - DEPTH;
const TOO_DEEP: u64 =
    (INLINE_DEPTH + ENLARGING_DEPTH + RELAYOUT_DEPTH + FORMULA_DEPTH + TABLE_DEPTH + END) / 2;

/// The first value of the count whose bits are from `count` up to `next`.
const fn start(count: u64, next: u64, limit: usize) -> u64 {
    next / 2 - count * (limit as u64 + 1)
}

/// What the open elements mean for the next one.
#[derive(Clone, Copy, Debug)]
pub struct Nesting(u64);

/// Why an element cannot be written in some place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// A browser would first close the innermost element.
    Closes,
    /// It needs a `ul` around it.
    NeedsList,
    /// It needs a `dl` around it.
    NeedsDefinitions,
    /// It needs a `colgroup` around it.
    NeedsColumns,
    /// It needs a `tbody` around it.
    NeedsSection,
    /// It needs a `tr` around it.
    NeedsRow,
    /// It needs a `td` around it.
    NeedsCell,
    /// A browser would ignore its tags or close something of the page, or it repeats one around it.
    Stray,
}

impl Nesting {
    /// In the page's wrapper, which is a `div`, an `article`, a `section`, an `li`, a `dd` or a `td`.
    pub const ROOT: Self = Self(Self::IN_SECTION.0 | IN_PAGES_ITEM);

    /// In a `section`, which shields the page's list items.
    pub const IN_SECTION: Self = Self(
        CONTENT
            | IN_HTML
            | start(DEPTH, INLINE_DEPTH, limits::DEPTH_MAX)
            | start(INLINE_DEPTH, ENLARGING_DEPTH, limits::INLINE_DEPTH_MAX)
            | start(ENLARGING_DEPTH, RELAYOUT_DEPTH, limits::ENLARGING_DEPTH_MAX)
            | start(RELAYOUT_DEPTH, FORMULA_DEPTH, limits::RELAYOUT_DEPTH_MAX)
            | start(FORMULA_DEPTH, TABLE_DEPTH, limits::FORMULA_DEPTH_MAX)
            | start(TABLE_DEPTH, END, limits::TABLE_DEPTH_MAX),
    );

    /// Why an element of this `shape` would not stay here, if it would not.
    #[inline(always)]
    pub fn misfit(self, shape: &Shape) -> Option<Misfit> {
        (self.0 & shape.barred != 0).then(|| self.explain(shape.barred, shape.sets))?
    }

    #[inline(never)]
    pub(crate) fn explain(self, bars: u64, sets: u64) -> Option<Misfit> {
        let (barred, belongs_in) = (self.0 & bars, CHILDREN & !bars);
        let is_any = |flags| barred & flags != 0;
        Some(match barred & CHILDREN {
            _ if is_any(IN_HTML | IN_FORMULA | IN_MARK) => Misfit::Stray,
            SECTIONS if belongs_in == COLUMNS => Misfit::NeedsColumns,
            SECTIONS => Misfit::NeedsSection,
            ROWS if belongs_in & (CELLS | CONTENT) != 0 => Misfit::NeedsRow,
            CELLS if belongs_in & CONTENT != 0 => Misfit::NeedsCell,
            COLUMNS | ROWS | CELLS => Misfit::Closes,
            _ if is_any(CHILDREN) => Misfit::Stray,
            _ if is_any(IMPLIED_END | READINGS) && self.0 & IN_RUBY == 0 => return None,
            _ if barred != IN_PAGES_ITEM => Misfit::Closes,
            _ if sets & IN_ITEM != 0 => Misfit::NeedsList,
            _ => Misfit::NeedsDefinitions,
        })
    }

    /// The nesting inside a new element.
    pub fn inside(self, shape: &Shape) -> Self {
        Self((self.0 & shape.keeps | shape.sets).wrapping_add(shape.adds))
    }

    /// Whether it is past a limit on depth.
    pub fn is_too_deep(self) -> bool {
        self.0 & TOO_DEEP != 0
    }

    /// If not, only white space may stand between the tags here.
    pub fn takes_text(self) -> bool {
        self.0 & BARS_TEXT == 0
    }

    pub(crate) fn is_in_formula(self) -> bool {
        self.0 & IN_FORMULA != 0
    }

    pub(crate) fn counts(self, shape: &Shape) -> bool {
        self.0 & shape.counted != 0
    }

    /// The same once the innermost element has turned out to be a `reversed` list.
    pub(crate) fn reversed(self) -> Self {
        Self(self.0 | IN_REVERSED_LIST)
    }

    /// The same once it has turned out to be laid out twice.
    pub(crate) fn with_relayout(self) -> Self {
        Self(self.0 + RELAYOUT_DEPTH)
    }

    /// How many tables are open.
    pub(crate) fn tables(self) -> usize {
        ((self.0 & COUNTS) / TABLE_DEPTH - Self::ROOT.0 / TABLE_DEPTH) as usize
    }
}

/// What an element means for nesting, and for the counts of a page.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The flags under which it would not stay.
    barred: u64,
    keeps: u64,
    sets: u64,
    adds: u64,
    /// The flags under which it has to be counted for its role.
    counted: u64,
    pub(crate) role: Role,
    /// Whether a parser opens it again in each block, for as long as it has no end tag.
    pub(crate) is_formatting: bool,
}

/// What an element counts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(crate) enum Role {
    Plain,
    Image,
    /// It counts in a reversed list, and those that follow count anywhere.
    Item,
    Quotation,
    Player,
    Table,
    Column,
    Row,
    Cell,
    Frame,
    /// A frame whose sandbox gives it no origin.
    OpaqueFrame,
}

/// These close a paragraph, and end the search for an open list item.
const BLOCKS: &str = "article aside blockquote center details dir dl fieldset figcaption figure \
    footer h1 h2 h3 h4 h5 h6 header hgroup hr li dd dt listing main menu nav ol pre section summary \
    table ul";
/// These close a paragraph too, but in some browser or in all, the search goes through them.
const THIN_BLOCKS: &str = "address dialog div form p search";
const FORMATTING: &str = "a b big code em font i nobr s small strike strong tt u";
const VOID: &str = "br img hr area base basefont bgsound col embed frame input keygen link meta param \
    source track wbr";
/// The other names that mean something to the parser in HTML, and so not in a formula.
const HTML: &str = "applet button caption colgroup iframe marquee object optgroup option rb rp rt rtc \
    ruby select span sub sup tbody td tfoot th thead tr var";
/// Presentation MathML inside a `math`, which elsewhere would be inline elements.
const FORMULA: &str = "menclose merror mfenced mfrac mi mlabeledtr mmultiscripts mn mo mover mpadded \
    mphantom mroot mrow ms msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";

impl Shape {
    /// The shape of the element `name`. One that the parser has no rule for is an inline element.
    #[rustfmt::skip]
    pub fn of(name: &str) -> Self {
        let is_in = |names| is_listed(names, name);
        let when = |holds: bool, flags: u64| if holds { flags } else { 0 };
        let is_block = is_in(BLOCKS) || is_in(THIN_BLOCKS);
        let is_void = Self::is_void_name(name);
        let is_html = is_block || is_void || is_in(FORMATTING) || is_in(HTML);
        // Where it may stand, what else bars it, what it is, and what it counts as.
        let (parents, barred, sets, role) = match name {
            "table" => (CONTENT, 0, SECTIONS | IN_HTML, Table),
            "caption" => (SECTIONS, 0, CONTENT, Plain),
            "colgroup" => (SECTIONS, 0, COLUMNS, Column),
            "tbody" | "tfoot" | "thead" => (SECTIONS, 0, ROWS, Plain),
            "col" => (COLUMNS, 0, NOTHING, Column),
            "tr" => (ROWS, 0, CELLS, Row),
            "td" | "th" => (CELLS, 0, CONTENT, Cell),
            "select" => (CONTENT, 0, CHOICES, Plain),
            "optgroup" => (CONTENT | CHOICES, 0, OPTIONS, Plain),
            "option" => (CONTENT | CHOICES | OPTIONS, 0, ONLY_TEXT, Plain),
            "p" => (CONTENT, 0, CONTENT | IN_PARAGRAPH | IMPLIED_END, Plain),
            "li" => (CONTENT, IN_ITEM | IN_PAGES_ITEM, CONTENT | IN_ITEM | IMPLIED_END, Item),
            "dd" | "dt" => (CONTENT, IN_DEFINITION | IN_PAGES_ITEM, CONTENT | IN_DEFINITION | IMPLIED_END, Plain),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => (CONTENT, HEADING, CONTENT | HEADING, Plain),
            "a" => (CONTENT, IN_LINK, CONTENT | IN_LINK, Plain),
            "nobr" => (CONTENT, IN_NOBR, CONTENT | IN_NOBR, Plain),
            // The parser does not mind, but one background in another costs the square of its lines.
            "mark" => (CONTENT, IN_MARK, CONTENT | IN_MARK, Plain),
            "button" => (CONTENT, IN_BUTTON, CONTENT | IN_BUTTON, Plain),
            "ruby" => (CONTENT, 0, CONTENT | IN_RUBY, Plain),
            "rb" => (CONTENT, IMPLIED_END | READINGS, CONTENT | IMPLIED_END, Plain),
            "rtc" => (CONTENT, IMPLIED_END | READINGS, CONTENT | READINGS, Plain),
            "rp" | "rt" => (CONTENT, IMPLIED_END, CONTENT | IMPLIED_END, Plain),
            "math" => (CONTENT, 0, CONTENT | IN_FORMULA, Plain),
            "applet" | "marquee" | "mi" | "mn" | "mo" | "ms" | "mtext" | "object" => (CONTENT, 0, CONTENT | IN_HTML, Plain),
            // The parser does not mind where these stand, but their slots could not be counted elsewhere.
            "mtable" => (CONTENT, 0, MATRIX_ROWS, Table),
            "mlabeledtr" | "mtr" => (MATRIX_ROWS, 0, MATRIX_CELLS, Row),
            "mtd" => (MATRIX_CELLS, 0, CONTENT, Cell),
            "q" => (CONTENT, 0, CONTENT, Quotation),
            "audio" | "video" => (CONTENT, 0, CONTENT, Player),
            "iframe" => (CONTENT, 0, NOTHING, Frame),
            "img" => (CONTENT, 0, NOTHING, Image),
            _ if is_void => (CONTENT, 0, NOTHING, Plain),
            _ => (CONTENT, 0, CONTENT, Plain),
        };
        let items = IN_ITEM | IN_DEFINITION | IN_PAGES_ITEM;
        let ends = match name {
            "applet" | "marquee" | "object" | "table" => INHERITED,
            "button" => IN_PARAGRAPH | items,
            // It has just said which of these two holds inside it.
            "math" | "mi" | "mn" | "mo" | "ms" | "mtext" => IN_HTML | IN_FORMULA,
            _ => when(is_in(BLOCKS), items),
        };
        let adds = match name {
            // A table pays for its section, row and cell, so that those always fit.
            "table" => 4 * DEPTH + TABLE_DEPTH,
            "mtable" => 4 * DEPTH + TABLE_DEPTH + FORMULA_DEPTH,
            _ if is_void || parents & CONTENT == 0 => 0,
            "h1" => DEPTH + 2 * ENLARGING_DEPTH,
            "big" | "h2" | "h3" | "menclose" => DEPTH + ENLARGING_DEPTH,
            _ if is_in(FORMULA) => DEPTH + FORMULA_DEPTH,
            // A link cannot hold a link, so it need not be lost for the fonts around it.
            _ if is_block || name == "a" => DEPTH,
            _ => DEPTH + INLINE_DEPTH,
        };
        Self {
            barred: CHILDREN & !parents | barred | when(is_block, IN_PARAGRAPH)
                | when(is_html, IN_FORMULA) | when(is_in(FORMULA), IN_HTML),
            keeps: COUNTS | IN_REVERSED_LIST | IN_MARK | INHERITED & !ends,
            sets,
            adds,
            counted: if role == Item { IN_REVERSED_LIST } else { when(role > Item, CHILDREN) },
            role,
            is_formatting: is_in(FORMATTING),
        }
    }

    /// Whether it has no content and no end tag.
    pub fn is_void(&self) -> bool {
        self.adds == 0 && self.sets & NOTHING != 0
    }

    /// The same for the element `name`.
    pub fn is_void_name(name: &str) -> bool {
        is_listed(VOID, name)
    }

    /// Whether it is one of the parts that only a table takes.
    pub fn is_table_part(&self) -> bool {
        self.barred & CONTENT != 0
    }

    /// Whether it closes a paragraph.
    pub fn is_block(&self) -> bool {
        self.barred & IN_PARAGRAPH != 0
    }
}
