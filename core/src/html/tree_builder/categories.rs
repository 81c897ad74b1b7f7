//! The sets of elements that tree construction asks about, as html5ever has them.

use std::ops::BitOr;

use crate::html::{KNOWN_NAMES, Name, Namespace, StartTag, tag};

/// A set of the categories below.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Categories(u32);

impl Categories {
    pub(super) const NONE: Self = Self(0);

    // The stack of open elements can find the nearest element of each of these.

    pub(super) const HTML: Self = Self(1 << 0);
    /// <https://html.spec.whatwg.org/multipage/parsing.html#special>
    pub(super) const SPECIAL: Self = Self(1 << 1);
    /// Special, but not `address`, `div` or `p`: a new list item closes no item outside it.
    pub(super) const ENDS_ITEM_SEARCH: Self = Self(1 << 2);
    /// <https://html.spec.whatwg.org/multipage/parsing.html#has-an-element-in-scope>
    pub(super) const ENDS_SCOPE: Self = Self(1 << 3);
    pub(super) const ENDS_LIST_ITEM_SCOPE: Self = Self(1 << 4);
    pub(super) const ENDS_TABLE_SCOPE: Self = Self(1 << 5);
    /// It decides the insertion mode when that is reset.
    pub(super) const SETS_MODE: Self = Self(1 << 6);
    pub(super) const HEADING: Self = Self(1 << 7);
    /// `dd` or `dt`.
    pub(super) const DEFINITION: Self = Self(1 << 8);
    /// `td` or `th`.
    pub(super) const CELL: Self = Self(1 << 9);
    pub(super) const FINDABLE: usize = 10;

    // These are only asked of one element.

    pub(super) const ENDS_BUTTON_SCOPE: Self = Self(1 << 10);
    /// It is a `p`, or has one in button scope. Every block asks, so each element inherits the answer.
    pub(super) const IN_PARAGRAPH: Self = Self(1 << 11);
    /// <https://html.spec.whatwg.org/multipage/parsing.html#generate-implied-end-tags>
    pub(super) const IMPLIED_END: Self = Self(1 << 12);
    /// `table`, `tbody`, `tfoot`, `thead` or `tr`: content here is moved in front of the table.
    pub(super) const FOSTERS: Self = Self(1 << 13);
    /// While it is the current node, its end tag does nothing but pop it.
    pub(super) const CLOSES_SIMPLY: Self = Self(1 << 14);
    pub(super) const SVG: Self = Self(1 << 15);
    pub(super) const MATHML: Self = Self(1 << 16);
    /// <https://html.spec.whatwg.org/multipage/parsing.html#mathml-text-integration-point>
    pub(super) const TEXT_INTEGRATION_POINT: Self = Self(1 << 17);
    /// SVG or MathML, and no integration point of either kind.
    pub(super) const FOREIGN_CONTENT: Self = Self(1 << 18);

    pub(super) const FOREIGN: Self = Self::SVG.union(Self::MATHML);

    /// Whether any of `these` is in the set.
    #[inline(always)]
    pub(super) const fn has(self, these: Self) -> bool {
        self.0 & these.0 != 0
    }

    /// The number of a single findable category.
    pub(super) fn number(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// The numbers of the findable categories in the set.
    pub(super) fn findable_numbers(self) -> impl Iterator<Item = usize> {
        let mut left = self.0 & ((1 << Self::FINDABLE) - 1);
        std::iter::from_fn(move || {
            let number = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(number)
        })
    }

    /// With what an element inherits from the one below it on the stack.
    #[inline(always)]
    pub(super) fn inside(self, outer: Self) -> Self {
        if self.has(Self::ENDS_BUTTON_SCOPE) {
            self
        } else {
            Self(self.0 | (outer.0 & Self::IN_PARAGRAPH.0))
        }
    }

    #[inline(always)]
    pub(super) fn of_html(name: Name) -> Self {
        HTML_CATEGORIES
            .get(name.index())
            .copied()
            .unwrap_or(ORDINARY)
    }

    pub(super) fn of_foreign(element: &StartTag<'_>) -> Self {
        let holds_html = || {
            element.get("encoding").is_some_and(|encoding| {
                encoding.eq_ignore_ascii_case("text/html")
                    || encoding.eq_ignore_ascii_case("application/xhtml+xml")
            })
        };
        Self::CLOSES_SIMPLY
            | match (element.namespace, element.name) {
                (Namespace::Svg, tag::foreignobject | tag::desc | tag::title) => {
                    Self::SVG | EVERY_SCOPE
                }
                (Namespace::Svg, _) => Self::SVG | Self::FOREIGN_CONTENT,
                (_, tag::mi | tag::mo | tag::mn | tag::ms | tag::mtext) => {
                    Self::MATHML | Self::TEXT_INTEGRATION_POINT | EVERY_SCOPE
                }
                (_, tag::annotation_xml) if holds_html() => Self::MATHML,
                _ => Self::MATHML | Self::FOREIGN_CONTENT,
            }
    }

    const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOr for Categories {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

const ORDINARY: Categories = Categories::HTML.union(Categories::CLOSES_SIMPLY);
/// Every scope but the table scope.
const EVERY_SCOPE: Categories = Categories::ENDS_SCOPE
    .union(Categories::ENDS_LIST_ITEM_SCOPE)
    .union(Categories::ENDS_BUTTON_SCOPE);

static HTML_CATEGORIES: [Categories; KNOWN_NAMES] = {
    let (mut all, mut index) = ([ORDINARY; KNOWN_NAMES], 0);
    while index < KNOWN_NAMES {
        all[index] = categories(Name::from_index(index));
        index += 1;
    }
    all
};

/// Void and raw-text elements are special too, but no tag is read while one of them is open.
#[rustfmt::skip]
const fn categories(name: Name) -> Categories {
    use Categories as Is;
    const SPECIAL: Categories = Is::HTML.union(Is::SPECIAL).union(Is::ENDS_ITEM_SEARCH);
    const BLOCK: Categories = SPECIAL.union(Is::CLOSES_SIMPLY);
    const TABLE_PART: Categories = SPECIAL.union(Is::SETS_MODE);
    match name {
        tag::a | tag::b | tag::big | tag::code | tag::em | tag::font | tag::i | tag::nobr | tag::s
        | tag::small | tag::strike | tag::strong | tag::tt | tag::u => Is::HTML,
        tag::address | tag::div => ORDINARY.union(Is::SPECIAL),
        tag::p => ORDINARY.union(Is::SPECIAL).union(Is::IMPLIED_END).union(Is::IN_PARAGRAPH),
        tag::article | tag::aside | tag::blockquote | tag::center | tag::details | tag::dir | tag::dl
        | tag::fieldset | tag::figcaption | tag::figure | tag::footer | tag::header | tag::hgroup
        | tag::isindex | tag::listing | tag::main | tag::menu | tag::nav | tag::noscript
        | tag::plaintext | tag::pre | tag::section | tag::summary => BLOCK,
        tag::h1 | tag::h2 | tag::h3 | tag::h4 | tag::h5 | tag::h6 => BLOCK.union(Is::HEADING),
        tag::ol | tag::ul => BLOCK.union(Is::ENDS_LIST_ITEM_SCOPE),
        tag::li => BLOCK.union(Is::IMPLIED_END),
        tag::dd | tag::dt => BLOCK.union(Is::IMPLIED_END).union(Is::DEFINITION),
        tag::optgroup | tag::option | tag::rb | tag::rp | tag::rt | tag::rtc => ORDINARY.union(Is::IMPLIED_END),
        tag::button => BLOCK.union(Is::ENDS_BUTTON_SCOPE),
        tag::select => BLOCK.union(EVERY_SCOPE),
        tag::form => SPECIAL,
        tag::applet | tag::marquee | tag::object => SPECIAL.union(EVERY_SCOPE),
        tag::html | tag::template => TABLE_PART.union(EVERY_SCOPE).union(Is::ENDS_TABLE_SCOPE),
        tag::table => TABLE_PART.union(EVERY_SCOPE).union(Is::ENDS_TABLE_SCOPE).union(Is::FOSTERS),
        tag::tbody | tag::tfoot | tag::thead | tag::tr => TABLE_PART.union(Is::FOSTERS),
        tag::td | tag::th => TABLE_PART.union(EVERY_SCOPE).union(Is::CELL),
        tag::caption => TABLE_PART.union(EVERY_SCOPE),
        tag::colgroup => TABLE_PART,
        _ => ORDINARY,
    }
}
