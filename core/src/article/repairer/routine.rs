//! The short way for the nine elements in ten that no repair has anything to say about.

use super::media::{EMOJI_CLASSES, describes_emoji};
use super::{Opened, OwnText, Region, Repairer, Scope};
use crate::article::clutter::{is_token, suspect};
use crate::article::emphasis::Emphasis;
use crate::article::inline_style::{InlineStyle, WhiteSpace};
use crate::article::lazy::{Slot, awaits_loader, slot_stored_in};
use crate::article::pairs::Source;
use crate::article::placeholder::is_placeholder;
use crate::article::tag::{CELLS, Tag};
use crate::article::words::has_class;
use crate::budget::Stop;
use crate::html::{Attribute, Keywords, Name, NameSet, Namespace, RawName, StartTag, tag};
use crate::policy::ElementRule;

/// Beside `class`, all that the long way reads on an element that is not an image.
const READ: &[&str] = &[
    "data-background-image",
    "data-bg",
    "data-bg-image",
    "hidden",
    "role",
    "style",
];

impl<'p> Repairer<'p> {
    /// The rule for an element that is written as it is.
    #[inline(always)]
    pub(super) fn routine_rule(
        &self,
        name: Name,
        element: &StartTag<'_>,
    ) -> Option<&'p ElementRule> {
        #[rustfmt::skip]
        static COMMON: NameSet = NameSet::of(&[
            tag::a, tag::b, tag::blockquote, tag::br, tag::code, tag::dd, tag::div, tag::dl, tag::dt, tag::em,
            tag::figcaption, tag::figure, tag::h1, tag::h2, tag::h3, tag::h4, tag::h5, tag::h6, tag::hr, tag::i,
            tag::li, tag::ol, tag::p, tag::s, tag::small, tag::span, tag::strong, tag::sub, tag::sup, tag::tbody,
            tag::td, tag::th, tag::thead, tag::tr, tag::u, tag::ul,
        ]);
        if !(COMMON.contains(name) && self.is_in_routine_place(element)) {
            return None;
        }
        for attribute in element.attributes {
            if !self.is_routine_attribute(element, attribute) {
                return None;
            }
        }
        Some(self.filter.element(element)).filter(|rule| rule.is_allowed())
    }

    #[inline(always)]
    #[expect(
        clippy::needless_bitwise_bool,
        reason = "one branch for all the fields"
    )]
    fn is_in_routine_place(&self, element: &StartTag<'_>) -> bool {
        let scope = &self.scope;
        let is_unusual = (element.namespace != Namespace::Html)
            | element.is_copy
            | (scope.region != Region::Html)
            | (scope.own_text != OwnText::Shown)
            | scope.is_invisible
            | scope.in_flex_or_grid
            | scope.in_noscript
            | scope.lacks_table;
        !is_unusual
    }

    #[inline(always)]
    fn is_routine_attribute(&self, element: &StartTag<'_>, attribute: &Attribute<'_>) -> bool {
        if attribute.name.is_named("class") {
            !self.has_formula && (is_token(element) || self.has_routine_class(element, attribute))
        } else {
            !is_read(attribute.name)
        }
    }

    #[inline(never)]
    fn has_routine_class(&self, element: &StartTag<'_>, class: &Attribute<'_>) -> bool {
        !class.text.starts_with("katex")
            && suspect(element, &InlineStyle::NONE, self.scope.in_code, &self.draft).is_none()
    }

    /// What the long way comes down to for such an element.
    #[inline(always)]
    pub(super) fn open_routine(
        &mut self,
        name: Name,
        element: &StartTag<'_>,
        rule: &'p ElementRule,
    ) -> Result<Opened, Stop> {
        self.end_text();
        self.has_markup = true;
        self.page.count_element();
        let Scope { given, in_code, .. } = self.scope;
        self.scope.in_code |= name == tag::code;
        self.note_own_emphasis(name);
        self.pairs.separate_if(CELLS.contains(name));
        Ok(Opened::Routine {
            index: self.write_as_it_is(name, element, rule)?,
            given,
            in_code,
        })
    }

    /// Whether the next text is written as it is.
    #[inline(always)]
    #[expect(
        clippy::needless_bitwise_bool,
        reason = "one branch for all the fields"
    )]
    pub(super) fn is_text_routine(&self) -> bool {
        let scope = &self.scope;
        (scope.region == Region::Html)
            & (scope.own_text == OwnText::Shown)
            & (scope.white_space == WhiteSpace::Collapses)
            & (scope.wanted == Emphasis::NONE)
            & !scope.in_noscript
    }

    /// Whether it is a picture that has its real source, and is neither a counter nor an emoji.
    #[inline]
    pub(super) fn is_routine_image(&self, image: &Tag<'p, '_>) -> bool {
        if !(image.name == tag::img
            && image.element.is_allowed()
            && self.is_in_routine_place(image))
        {
            return false;
        }
        let mut has_store = false;
        for attribute in image.attributes {
            let is_routine = match attribute.name {
                name if name.is_named("src") => true,
                name if name.is_named("alt") => !describes_emoji(&attribute.value()),
                name if name.is_named("width") || name.is_named("height") => {
                    matches!(attribute.text.as_bytes(), [b'1'..=b'9', b'0'..=b'9', ..])
                }
                name if name.is_named("class") => {
                    !self.has_formula && !has_class(image, &EMOJI_CLASSES)
                }
                name if name.is_named("srcset") || name.is_named("aria-hidden") => false,
                name => match slot_stored_in(name.as_str()) {
                    Some(Slot::Source) => {
                        has_store = true;
                        true
                    }
                    slot => slot.is_none() && !is_read(name),
                },
            };
            if !is_routine {
                return false;
            }
        }
        // Galleries name a larger copy in such attributes too.
        !has_store
            || (image.get("src").is_some_and(|own| !is_placeholder(&own)) && !awaits_loader(image))
    }

    pub(super) fn show_routine_image(&mut self, image: &Tag<'p, '_>) -> Result<(), Stop> {
        self.meter.work_on_tokens(2)?;
        self.page.count_element();
        self.write_image(image, &[], Source::Plain)
    }
}

#[inline(always)]
fn is_read(name: RawName<'_>) -> bool {
    static NAMES: Keywords = Keywords::new(READ);
    const BITS: u64 = {
        let (mut bits, mut left) = (0, READ);
        while let [name, rest @ ..] = left {
            (bits, left) = (bits | RawName::new(name).bit(), rest);
        }
        bits
    };
    name.bit() & BITS != 0 && NAMES.contains(name.as_str())
}
