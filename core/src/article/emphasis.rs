//! The kinds of emphasis, and which elements have them by their name.

use super::tag::is_heading;
use crate::html::{KNOWN_NAMES, Name, tag};

/// A set of the kinds of emphasis.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Emphasis(u8);

impl Emphasis {
    pub(super) const NONE: Self = Self(0);
    pub(super) const BOLD: Self = Self(1);
    pub(super) const ITALIC: Self = Self(1 << 1);
    pub(super) const UNDERLINED: Self = Self(1 << 2);
    pub(super) const STRUCK: Self = Self(1 << 3);
    pub(super) const RAISED: Self = Self(1 << 4);
    pub(super) const LOWERED: Self = Self(1 << 5);

    /// A child can undo these. A line through or under a parent is drawn across all its children.
    pub(super) const INHERITED: Self = Self(Self::BOLD.0 | Self::ITALIC.0);
    /// These move only inline text.
    pub(super) const SHIFTED: Self = Self(Self::RAISED.0 | Self::LOWERED.0);

    /// What a browser gives an element of this name.
    #[inline(always)]
    pub(super) fn of(name: Name) -> Self {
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

    pub(super) fn has(self, these: Self) -> bool {
        self.0 & these.0 != 0
    }

    pub(super) fn among(self, these: Self) -> Self {
        Self(self.0 & these.0)
    }
}
