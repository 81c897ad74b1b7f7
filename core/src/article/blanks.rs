//! Which elements are blank space, and a quick count of it.

use super::tag::is_heading;
use crate::html::{KNOWN_NAMES, Name, tag};

/// Counts toward a run that is too long while a draft is written, since most bodies have none and can
/// do without the pass. It may count too many.
#[derive(Clone, Copy, Default)]
pub(super) struct Blanks(u8);

impl Blanks {
    const TOO_MANY: u8 = 3;

    #[inline(always)]
    pub(super) fn after_start_tag(self, name: Name) -> Self {
        static COUNTS: [[u8; 4]; KNOWN_NAMES + 1] = {
            let (mut counts, mut index) = ([[0, 1, 2, 3]; KNOWN_NAMES + 1], 0);
            while index < KNOWN_NAMES {
                match Name::from_index(index) {
                    tag::br => counts[index] = [1, 2, 3, 3],
                    // After any blank, the next one may make this the second blank block.
                    name if may_be_blank_block(name) => counts[index] = [0, 2, 2, 3],
                    name if is_content(name) => counts[index] = [0; 4],
                    _ => {}
                }
                index += 1;
            }
            counts
        };
        Self(COUNTS[name.table_index()][usize::from(self.0 % 4)])
    }

    pub(super) fn after_blank_text(self) -> Self {
        Self(Self::TOO_MANY.min(self.0 + 1))
    }

    #[inline(always)]
    pub(super) fn may_be_too_many(self) -> bool {
        self.0 == Self::TOO_MANY
    }
}

pub(super) const fn may_be_blank_block(name: Name) -> bool {
    matches!(name, tag::div | tag::p) || is_heading(name)
}

/// Whether an element ends a run, whatever it holds.
#[rustfmt::skip]
pub(super) const fn is_content(name: Name) -> bool {
    let is_only_a_look = matches!(
        name,
        tag::b | tag::big | tag::em | tag::font | tag::i | tag::s | tag::small | tag::span | tag::strong
            | tag::sub | tag::sup | tag::u
    );
    !(is_only_a_look || matches!(name, tag::br) || may_be_blank_block(name))
}
