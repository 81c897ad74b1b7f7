//! `iframe`, `embed` and `object`: a link to what they would have loaded, or a frame from a listed host.

use std::borrow::Cow;

use super::{Region, Repairer};
use crate::article::draft::Ending;
use crate::article::inline_style::InlineStyle;
use crate::article::lazy::{self, Slot};
use crate::article::pairs::Source;
use crate::article::placeholder::is_placeholder;
use crate::article::size::{Size, is_pixel};
use crate::article::tag::Tag;
use crate::article::words::is_in;
use crate::budget::Stop;
use crate::html::{StartTag, escape_text, tag};
use crate::policy::{Check, PolicyOption, UrlUse, urls};

/// The text of the link if the embed has no title.
const UNTITLED: &str = "Embedded content";

impl<'p> Repairer<'p> {
    pub(super) fn embed(
        &mut self,
        embed: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending, Stop> {
        let url = self
            .source(embed)
            .filter(|_| embed.name != tag::param || self.scope.in_object);
        // An `object` names one thing up to three times: itself, in a `param`, and in an `embed`.
        self.is_object_linked &= self.scope.in_object;
        self.scope.in_object |= embed.name == tag::object;
        let is_unseen = self.scope.is_invisible
            || (self.has(PolicyOption::RemoveTrackingPixels) && is_pixel(embed, style));
        let replaces_text = embed.element.is_allowed() || self.has(PolicyOption::LinkEmbeds);
        if (embed.name == tag::iframe && replaces_text) || is_unseen {
            self.scope.region = Region::Nowhere;
        }
        if let Some(url) = url.filter(|_| !self.is_object_linked && !is_unseen)
            && let Some(url) = self.filtered(embed, Check::Url(UrlUse::Citation), url)?
        {
            self.is_object_linked = true;
            if self.has(PolicyOption::LinkEmbeds) || self.keeps_frame(embed, &url)? {
                self.frame_or_link(embed, style, &url)?;
            }
        }
        Ok(Ending::Nothing)
    }

    pub(super) fn keeps_frame(&self, embed: &Tag<'p, '_>, url: &str) -> Result<bool, Stop> {
        Ok(embed.element.is_allowed()
            && self
                .filtered(embed, Check::Url(UrlUse::Frame), url.into())?
                .is_some())
    }

    pub(super) fn frame_or_link(
        &mut self,
        embed: &Tag<'p, '_>,
        style: &InlineStyle,
        url: &str,
    ) -> Result<(), Stop> {
        let link = Tag {
            start: StartTag::new(tag::a, &[]),
            element: self.rule(tag::a),
        };
        let stays = self.keeps_frame(embed, url)?;
        if !(stays || link.element.is_allowed()) {
            return Ok(());
        }
        let start = self.draft.events.len();
        self.draft.part_words_now();
        let ending = if stays {
            let size = Size::of(embed, style, self.has(PolicyOption::TranslateStyles));
            let changes: Vec<_> = size.changes().chain([("src", Some(url))]).collect();
            self.write(embed, &changes)?
        } else {
            let ending = self.write(&link, &[("href", Some(url))])?;
            let mut titles = ["title", "videotitle", "playlabel"]
                .into_iter()
                .filter_map(|name| embed.get(name));
            let title = titles.find(|title| !title.trim().is_empty());
            escape_text(title.as_deref().map_or(UNTITLED, str::trim), |escaped| {
                self.draft.write_text(escaped);
            });
            ending
        };
        self.end(ending);
        self.draft.part_words();
        let source = if self.scope.in_noscript {
            Source::Noscript
        } else {
            Source::Plain
        };
        // Two embeds are twins only by their URL.
        self.pairs.separate();
        self.pairs
            .add(source, ending, start..self.draft.events.len());
        self.pairs.separate();
        Ok(())
    }

    /// What the element would have loaded, wherever that is kept.
    fn source<'a>(&self, embed: &StartTag<'a>) -> Option<Cow<'a, str>> {
        let url = match embed.name {
            tag::object => embed.get("data"),
            tag::param => (embed.get("name"))
                .filter(|name| is_in(&["filename", "movie", "src", "url"], name))
                .and_then(|_| embed.get("value")),
            _ => {
                let own = embed.get("src");
                let gives_way =
                    own.as_deref().is_none_or(is_placeholder) || lazy::awaits_loader(embed);
                lazy::stored(embed, Slot::Source)
                    .filter(|_| gives_way && self.has(PolicyOption::LoadLazyImages))
                    .or(own)
            }
        };
        url.filter(|url| !matches!(urls::trim(url).as_bytes(), [] | [b'#', ..]))
    }
}
