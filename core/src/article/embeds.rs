//! `iframe`, `embed` and `object`: a link to what they would have loaded, or a frame from a listed host.

use std::borrow::Cow;

use super::draft::Ending;
use super::inline_style::InlineStyle;
use super::lazy::{self, Slot};
use super::pairs::Origin;
use super::placeholder::is_placeholder;
use super::tag::Tag;
use super::{Region, Repairer, hidden, is_in};
use crate::budget::Stop;
use crate::html::{StartTag, escape_text, tag};
use crate::policy::{Check, UrlUse, urls};

/// The text of the link if the embed has no `title`.
const UNTITLED: &str = "Embedded content";

impl<'p> Repairer<'p> {
    pub(super) fn embed(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending<'p>, Stop> {
        let name = &*tag.element.name;
        let url = source(tag).filter(|_| name != "param" || self.scope.in_object);
        // An `object` names one thing up to three times: itself, in a `param`, and in an `embed`.
        self.is_object_linked &= self.scope.in_object;
        self.scope.in_object |= name == "object";
        let is_pixel = hidden::is_pixel(tag, style);
        if name == "iframe" || is_pixel {
            self.scope.region = Region::Nowhere;
        }
        if let Some(url) = url.filter(|_| !self.is_object_linked && !is_pixel)
            && let Some(url) = self.filtered(tag, Check::Url(UrlUse::Citation), url)?
        {
            self.is_object_linked = true;
            self.frame_or_link(tag, &url)?;
        }
        Ok(Ending::Nothing)
    }

    fn frame_or_link(&mut self, tag: &Tag<'p, '_>, url: &str) -> Result<(), Stop> {
        let link = self.tag(StartTag::new(tag::a, &[]));
        let stays = tag.element.is_allowed()
            && self
                .filtered(tag, Check::Url(UrlUse::Frame), url.into())?
                .is_some();
        if !stays && !link.element.is_allowed() {
            return Ok(());
        }
        let start = self.draft.len();
        self.draft.part_words_now();
        let ending = if stays {
            self.write(tag, &[("src", Some(url))])?
        } else {
            let ending = self.write(&link, &[("href", Some(url))])?;
            let title = tag.get("title").unwrap_or_default();
            let title = Some(title.trim()).filter(|title| !title.is_empty());
            escape_text(title.unwrap_or(UNTITLED), |escaped| {
                self.draft.text(escaped);
            });
            ending
        };
        self.draft.end(ending);
        self.draft.part_words();
        let origin = if self.scope.in_noscript {
            Origin::Noscript
        } else {
            Origin::Plain
        };
        // Two embeds are twins only by their URL.
        self.pairs.separate();
        self.pairs.add(origin, start..self.draft.len());
        self.pairs.separate();
        Ok(())
    }
}

/// What the element would have loaded, wherever that is kept.
fn source<'a>(tag: &Tag<'_, 'a>) -> Option<Cow<'a, str>> {
    let url = match &*tag.element.name {
        "object" => tag.get("data"),
        "param" => (tag.get("name"))
            .filter(|name| is_in(&["filename", "movie", "src", "url"], name))
            .and_then(|_| tag.get("value")),
        _ => {
            let own = tag.get("src");
            let gives_way = own.as_deref().is_none_or(is_placeholder) || lazy::awaits_loader(tag);
            lazy::stored(tag, Slot::Source)
                .filter(|_| gives_way)
                .or(own)
        }
    };
    url.filter(|url| !matches!(urls::trim(url).as_bytes(), [] | [b'#', ..]))
}
