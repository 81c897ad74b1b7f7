//! The short way for the nine elements in ten that no repair has anything to say about.

use super::{OwnText, Region, Repairer};
use crate::article::clutter::suspect;
use crate::article::draft::Ending;
use crate::article::inline_style::InlineStyle;
use crate::article::tag::{CELLS, Tag};
use crate::budget::Stop;
use crate::html::{Keywords, NameSet, Namespace, RawName, StartTag, tag};

impl<'p> Repairer<'p> {
    /// Whether the element is written as it is, if the policy allows it.
    #[inline(always)]
    pub(super) fn is_routine(&self, element: &StartTag<'_>) -> bool {
        #[rustfmt::skip]
        static COMMON: NameSet = NameSet::of(&[
            tag::a, tag::b, tag::blockquote, tag::br, tag::code, tag::div, tag::em, tag::figcaption, tag::figure,
            tag::h1, tag::h2, tag::h3, tag::h4, tag::h5, tag::hr, tag::i, tag::li, tag::ol, tag::p, tag::span,
            tag::strong, tag::sub, tag::sup, tag::td, tag::th, tag::tr, tag::ul,
        ]);
        let scope = &self.scope;
        COMMON.contains(element.name)
            && element.namespace == Namespace::Html
            && scope.region == Region::Html
            && !(scope.is_invisible | scope.in_noscript | scope.lacks_table | element.is_copy)
            && self.has_room(1)
            && (element.attributes.is_empty() || self.has_routine_attributes(element))
    }

    fn has_routine_attributes(&self, element: &StartTag<'_>) -> bool {
        /// Beside `class`, all that the long way reads on these elements.
        static READ: Keywords = Keywords::new(&[
            "data-background-image",
            "data-bg",
            "data-bg-image",
            "hidden",
            "role",
            "style",
        ]);
        for attribute in element.attributes {
            let is_routine = if attribute.name.is("class", RawName::new("class").key()) {
                !self.has_formula
                    && suspect(element, &InlineStyle::NONE, self.scope.in_code, &self.draft)
                        .is_none()
            } else {
                !READ.contains(attribute.name.as_str())
            };
            if !is_routine {
                return false;
            }
        }
        true
    }

    /// What the long way comes down to for such an element.
    #[inline(always)]
    pub(super) fn start_routine(&mut self, element: &Tag<'p, '_>) -> Result<Ending, Stop> {
        self.page.count_element();
        (self.scope.own_text, self.scope.in_flex_or_grid) = (OwnText::Shown, false);
        self.scope.in_code |= element.name == tag::code;
        self.note_own_emphasis(element.name);
        self.pairs.separate_if(CELLS.contains(element.name));
        self.write(element, &[])
    }
}
