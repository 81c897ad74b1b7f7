//! Bold, italic, underlined, struck, raised and lowered text that only a style marks.
//!
//! The tags go around each run of text and not around the styled element. So they fit inside any
//! element, and a child that cancels the style simply gets none.

use super::inline_style::InlineStyle;
use super::repairer::{Region, Repairer};
use super::tag::{Tag, is_heading, starts_a_line};
use crate::html::{KNOWN_NAMES, Name, tag};

/// A set of the kinds of emphasis.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Emphasis(u8);

const TAGS: [(Emphasis, Name); 6] = [
    (Emphasis::BOLD, tag::b),
    (Emphasis::ITALIC, tag::i),
    (Emphasis::UNDERLINED, tag::u),
    (Emphasis::STRUCK, tag::s),
    (Emphasis::RAISED, tag::sup),
    (Emphasis::LOWERED, tag::sub),
];

impl Emphasis {
    pub(super) const NONE: Self = Self(0);
    pub(super) const BOLD: Self = Self(1);
    pub(super) const ITALIC: Self = Self(1 << 1);
    pub(super) const UNDERLINED: Self = Self(1 << 2);
    pub(super) const STRUCK: Self = Self(1 << 3);
    pub(super) const RAISED: Self = Self(1 << 4);
    pub(super) const LOWERED: Self = Self(1 << 5);

    /// A child can undo these. A line through or under a parent is drawn across all its children.
    const INHERITED: Self = Self(Self::BOLD.0 | Self::ITALIC.0);
    /// These move only inline text.
    const SHIFTED: Self = Self(Self::RAISED.0 | Self::LOWERED.0);

    /// What a browser gives an element of this name.
    #[inline(always)]
    fn of(name: Name) -> Self {
        static BY_NAME: [Emphasis; KNOWN_NAMES + 1] = {
            let (mut table, mut index) = ([Emphasis::NONE; KNOWN_NAMES + 1], 0);
            while index < KNOWN_NAMES {
                table[index] = Emphasis::compute(Name::from_index(index));
                index += 1;
            }
            table
        };
        BY_NAME[name.table_index()]
    }

    const fn compute(name: Name) -> Self {
        match name {
            tag::b | tag::strong | tag::th => Self::BOLD,
            tag::address | tag::cite | tag::em | tag::i | tag::var => Self::ITALIC,
            tag::a | tag::ins | tag::u => Self::UNDERLINED,
            tag::del | tag::s | tag::strike => Self::STRUCK,
            tag::sup => Self::RAISED,
            tag::sub => Self::LOWERED,
            _ if is_heading(name) => Self::BOLD,
            _ => Self::NONE,
        }
    }

    pub(super) fn set(&mut self, these: Self, is_on: bool) {
        self.0 = if is_on {
            self.0 | these.0
        } else {
            self.0 & !these.0
        };
    }

    fn has(self, these: Self) -> bool {
        self.0 & these.0 != 0
    }
}

impl<'p> Repairer<'p> {
    /// Notes the emphasis of an element. One that is there only for an emphasis which its style cancels
    /// becomes a `span`.
    #[inline]
    pub(super) fn follow_emphasis(&mut self, element: &mut Tag<'p, '_>, style: &InlineStyle) {
        let own = Emphasis::of(element.name);
        let is_only_emphasis = || {
            matches!(
                element.name,
                tag::b | tag::em | tag::i | tag::s | tag::strike | tag::strong | tag::u
            )
        };
        if style.cancels.has(own) && is_only_emphasis() {
            element.element = self.rule(tag::span);
            element.start.name = tag::span;
        } else if element.element.is_allowed() {
            self.note_own_emphasis(element.name);
        }
        if (style.adds, style.cancels) != (Emphasis::NONE, Emphasis::NONE) {
            let mut added = style.adds;
            if starts_a_line(element.name) || style.floats {
                added.set(Emphasis::SHIFTED, false);
            }
            self.scope
                .wanted
                .set(Emphasis(style.cancels.0 & Emphasis::INHERITED.0), false);
            self.scope.wanted.set(added, true);
        }
    }

    #[inline(always)]
    pub(super) fn note_own_emphasis(&mut self, name: Name) {
        self.scope.given.set(Emphasis::of(name), true);
    }

    /// Opens the tags that the next text needs. They close at the next tag of the input.
    pub(super) fn start_emphasis(&mut self) {
        if self.scope.region != Region::Html {
            return;
        }
        let mut count = 0;
        for (emphasis, name) in TAGS {
            if self.scope.wanted.has(emphasis)
                && !self.scope.given.has(emphasis)
                && self.has_room(1)
            {
                let rule = self.rule(name);
                if rule.is_allowed() {
                    self.draft.open_bare(rule);
                    count += 1;
                }
            }
        }
        self.open_emphasis = Some(count);
    }
}
