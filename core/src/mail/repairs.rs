//! Keeps the look of elements that no policy allows, takes out Outlook's settings, and repairs
//! [images] and [smileys](super::wingdings).

use super::images::{self, Image};
use super::wingdings;
use crate::budget::Stop;
use crate::html::{Attribute, Name, Namespace, RawName, RawText, Spelling, StartTag, Visitor, tag};
use crate::policy::{AttributeFilter, PolicyOption, Treatment};

pub(crate) struct MailRepairer<'a, V> {
    pub(crate) next: V,
    settings: &'a AttributeFilter<'a>,
    is_on: bool,
    /// Whether text here is a setting of Outlook's, like the 96 in `<xml><o:PixelsPerInch>96`.
    is_in_settings: bool,
    is_in_wingdings: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OpenRepair<Next> {
    next: Next,
    was_in_settings: bool,
    was_in_wingdings: bool,
}

impl<'a, V: Visitor> MailRepairer<'a, V> {
    /// Unless it `is_on`, it passes everything on as it is.
    pub(crate) fn new(settings: &'a AttributeFilter<'a>, is_on: bool, next: V) -> Self {
        Self {
            next,
            settings,
            is_on,
            is_in_settings: false,
            is_in_wingdings: false,
        }
    }

    /// The name to go on with, if it is another.
    fn repair(&mut self, tag: &StartTag<'_>) -> Option<Name> {
        let rule = self.settings.element(tag);
        // An `xml` that is never closed must not take the mail with it.
        self.is_in_settings =
            !rule.is_allowed() && (self.is_in_settings || tag.name_text() == "xml");
        if rule.treatment != Treatment::Unwrap
            || tag.namespace != Namespace::Html
            || self.is_in_settings
        {
            return None;
        }
        let has_look = || {
            ["class", "hidden", "id", "style"]
                .iter()
                .any(|name| tag.get(name).is_some())
        };
        let awaits_restoring = || {
            self.settings.has(PolicyOption::RestoreScriptedContent)
                && ["amp-", "lite-"]
                    .iter()
                    .any(|start| tag.name_text().starts_with(start))
        };
        match tag.name {
            tag::form | tag::marquee => Some(tag::div),
            tag::listing | tag::plaintext | tag::xmp => Some(tag::pre),
            tag::button => Some(tag::span),
            name if name.known_text().is_none() && has_look() && !awaits_restoring() => {
                Some(tag::span)
            }
            _ => None,
        }
    }

    /// Such a picture is often white.
    fn is_for_dark_page(&self, tag: &StartTag<'_>) -> bool {
        tag.name == tag::source
            && self.settings.has(PolicyOption::StyledBox)
            && !self.settings.context.follows_dark_scheme()
            && tag.get("media").is_some_and(|own| own.contains("dark"))
    }

    /// The attributes to go on with, if they are others. One of them may borrow from `style`.
    fn repair_image<'t>(
        &self,
        image: &StartTag<'t>,
        style: &'t mut String,
    ) -> Option<Vec<Attribute<'t>>> {
        let others = image.attributes.iter().copied();
        match images::kind(image) {
            // Until then it is blocked, and counted, like any other.
            Image::Tracker if self.settings.context.loads_remote_content() => {
                let others = others.filter(|own| !own.name.is_named("src"));
                Some(others.filter(|own| !own.name.is_named("srcset")).collect())
            }
            Image::Wide { width, height } if self.settings.has(PolicyOption::StyledBox) => {
                *style = images::keeping_shape(image, width, height);
                let style = Attribute {
                    name: RawName::new("style"),
                    text: style,
                    spelling: Spelling::Source,
                };
                let others = others.filter(|own| !own.name.is_named("style"));
                Some(others.chain([style]).collect())
            }
            _ => None,
        }
    }
}

impl<V: Visitor> Visitor for MailRepairer<'_, V> {
    type Open = OpenRepair<V::Open>;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<Self::Open, Stop> {
        let (was_in_settings, was_in_wingdings) = (self.is_in_settings, self.is_in_wingdings);
        if self.is_on && !tag.is_copy {
            self.is_in_wingdings = wingdings::is_font_of(tag);
        }
        let mut style = String::new();
        let attributes;
        let repaired = match self.is_on.then(|| self.repair(tag)).flatten() {
            Some(name) => Some(StartTag::new(name, tag.attributes)),
            None if self.is_on && tag.name == tag::img => {
                attributes = self.repair_image(tag, &mut style);
                attributes.as_deref().map(|own| tag.with_attributes(own))
            }
            None if self.is_on && self.is_for_dark_page(tag) => Some(tag.with_attributes(&[])),
            None => None,
        };
        let next = self.next.open(repaired.as_ref().unwrap_or(tag))?;
        Ok(OpenRepair {
            next,
            was_in_settings,
            was_in_wingdings,
        })
    }

    fn close(&mut self, open: Self::Open) {
        self.is_in_settings = open.was_in_settings;
        self.is_in_wingdings = open.was_in_wingdings;
        self.next.close(open.next);
    }

    fn text(&mut self, escaped: &str) {
        if self.is_in_wingdings {
            self.next.text(&wingdings::to_unicode(escaped));
        } else if !self.is_in_settings {
            self.next.text(escaped);
        }
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        self.next.raw_text(text);
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        self.next.page_tag(tag);
    }
}
