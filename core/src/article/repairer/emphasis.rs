//! Bold, italic, underlined, struck, raised and lowered text that only a style marks.
//!
//! The tags go around each run of text and not around the styled element. So they fit inside any
//! element, and a child that cancels the style simply gets none.

use super::{Region, Repairer};
use crate::article::emphasis::Emphasis;
use crate::article::inline_style::InlineStyle;
use crate::article::tag::{Tag, starts_a_line};
use crate::html::{Name, tag};
use crate::policy::PolicyOption;

const TAGS: [(Emphasis, Name); 6] = [
    (Emphasis::BOLD, tag::b),
    (Emphasis::ITALIC, tag::i),
    (Emphasis::UNDERLINED, tag::u),
    (Emphasis::STRUCK, tag::s),
    (Emphasis::RAISED, tag::sup),
    (Emphasis::LOWERED, tag::sub),
];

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
            // In a box the style stays, and would shift the text a second time.
            if starts_a_line(element.name) || style.floats || self.has(PolicyOption::StyledBox) {
                added.set(Emphasis::SHIFTED, false);
            }
            self.scope
                .wanted
                .set(style.cancels.among(Emphasis::INHERITED), false);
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
            if self.scope.wanted.has(emphasis) && !self.scope.given.has(emphasis) {
                let rule = self.rule(name);
                if rule.is_allowed() && self.pays_for_element() {
                    self.draft.open_bare(rule);
                    count += 1;
                }
            }
        }
        self.open_emphasis = Some(count);
    }
}
