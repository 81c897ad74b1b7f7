//! `iframe`, `embed` and `object`: a link to what they would have loaded, or a frame from a listed host.

use std::borrow::Cow;

use super::{Place, Repairer, hidden, lazy};
use crate::markup::{StartTag, escape_text};
use crate::meter::Stop;
use crate::policy::style::Style;
use crate::policy::{Check, Use, urls};

/// The text of the link if the embed has no `title`.
const UNTITLED: &str = "Embedded content";

impl<'p> Repairer<'p, '_> {
    pub(super) fn embed(
        &mut self,
        tag: &StartTag<'p, '_>,
        style: &Style<'_>,
    ) -> Result<&'p str, Stop> {
        let name = &*tag.element.name;
        let url = match name {
            "object" => tag.get("data"),
            "param" => tag
                .get("value")
                .filter(|_| self.scope.in_object && names_a_source(tag)),
            _ => lazy::frame_source(tag),
        };
        // An `object` names one thing up to three times: itself, in a `param`, and in an `embed`.
        self.is_object_linked &= self.scope.in_object;
        self.scope.in_object |= name == "object";
        if name == "iframe" {
            self.scope.place = Place::Nowhere;
        }
        let is_fetched =
            |url: &Cow<'_, str>| !matches!(urls::trim(url).as_bytes(), [] | [b'#', ..]);
        let Some(url) = url
            .filter(is_fetched)
            .filter(|_| !self.is_object_linked && !hidden::is_pixel(tag, style))
        else {
            return Ok("");
        };
        let Some(url) = self.vet(Check::Url(Use::Citation), url)? else {
            return Ok("");
        };
        self.is_object_linked = true;
        if self.pairs.is_twin(&url, self.scope.in_noscript) {
            return Ok("");
        }
        if tag.element.is_allowed && self.vet(Check::Url(Use::Frame), url.clone())?.is_some() {
            return self.write(tag, vec![("src", Some(url))]);
        }
        self.link(url, tag.get("title"))?;
        Ok("")
    }

    fn link(&mut self, url: Cow<'_, str>, title: Option<Cow<'_, str>>) -> Result<(), Stop> {
        let element = self.element("a");
        if element.is_allowed {
            let end_tag = self.write(&StartTag::html(element, &[]), vec![("href", Some(url))])?;
            let title = title
                .as_deref()
                .map(str::trim)
                .filter(|title| !title.is_empty());
            escape_text(title.unwrap_or(UNTITLED), |escaped| {
                self.draft.text(escaped)
            });
            self.draft.end(end_tag);
        }
        Ok(())
    }
}

fn names_a_source(param: &StartTag<'_, '_>) -> bool {
    let name = param.get("name").unwrap_or_default();
    ["filename", "movie", "src", "url"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(&name))
}
