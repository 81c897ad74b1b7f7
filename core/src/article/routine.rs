//! The short way for the nine elements in ten that no repair has anything to say about.

use super::inline_style::InlineStyle;
use super::repairer::{Ending, OwnText, Region, Repairer};
use super::tag::Tag;
use crate::budget::Stop;
use crate::html::{Namespace, StartTag, tag};

impl<'p> Repairer<'p> {
    /// Whether the element is written as it is, if the policy allows it.
    #[inline(always)]
    pub(super) fn is_routine(&self, element: &StartTag<'_>) -> bool {
        #[rustfmt::skip]
        let is_common = matches!(
            element.name,
            tag::a | tag::b | tag::blockquote | tag::br | tag::code | tag::div | tag::em | tag::h1 | tag::h2
            | tag::h3 | tag::h4 | tag::i | tag::li | tag::ol | tag::p | tag::span | tag::strong | tag::td
            | tag::tr | tag::ul
        );
        let scope = &self.scope;
        is_common
            && element.namespace == Namespace::Html
            && scope.region == Region::Html
            && !(scope.is_invisible | scope.in_noscript | scope.lacks_table | element.is_copy)
            && self.has_room(1)
            && (element.attributes.is_empty() || self.has_routine_attributes(element))
    }

    fn has_routine_attributes(&self, element: &StartTag<'_>) -> bool {
        (element.attributes.iter()).all(|attribute| match attribute.name.as_str() {
            "href" | "id" | "rel" | "target" | "title" | "dir" | "lang" | "name" | "align" => true,
            "class" => !self.has_formula && self.suspect(element, &InlineStyle::NONE).is_none(),
            _ => false,
        })
    }

    /// What the long way comes down to for such an element.
    #[inline(always)]
    pub(super) fn start_routine(&mut self, element: &Tag<'p, '_>) -> Result<Ending, Stop> {
        self.meter.work_on_tokens(1)?;
        self.page.note(element);
        (self.scope.own_text, self.scope.in_flex_or_grid) = (OwnText::Shown, false);
        self.scope.in_code |= element.name == tag::code;
        self.note_own_emphasis(element.name);
        if matches!(element.name, tag::li | tag::td) {
            self.pairs.separate();
        }
        self.write(element, &[])
    }
}
