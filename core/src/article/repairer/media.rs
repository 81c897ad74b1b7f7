//! Images and players, with their real sources in the place of missing or placeholder ones.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::{Region, Repairer};
use crate::article::draft::Ending;
use crate::article::inline_style::{InlineStyle, Length};
use crate::article::lazy::{self, Slot};
use crate::article::pairs::Source;
use crate::article::placeholder::{is_inline_drawing, is_placeholder, is_placeholder_set, stem};
use crate::article::size::{ICON_MAX, Size, is_pixel};
use crate::article::tag::{Change, Tag};
use crate::article::watch::Background;
use crate::article::words::{has_class, has_value};
use crate::budget::Stop;
use crate::html::{Keywords, StartTag, escape_text, tag as name};
use crate::policy::{PolicyOption, srcset};
use crate::text::is_emoji;

pub(super) static EMOJI_CLASSES: Keywords = Keywords::new(&[
    "emoji",
    "emojione",
    "emoticon",
    "smiley",
    "smilie",
    "twemoji",
    "wp-smiley",
]);
/// The side of an emoji that has no character and states no size.
const EMOJI_PIXELS: f32 = 20.0;

/// Where lazy loaders keep the URL of a background.
const BACKGROUND_STORES: [&str; 3] = ["data-bg", "data-background-image", "data-bg-image"];

/// The filtered value of an attribute.
#[derive(Default)]
struct Chosen<'a> {
    value: Option<Cow<'a, str>>,
    /// Whether it came from a lazy loader's attribute.
    is_promoted: bool,
}

impl Chosen<'_> {
    fn get(&self) -> Option<&str> {
        self.value.as_deref()
    }
}

impl<'p> Repairer<'p> {
    pub(super) fn image(&mut self, tag: &Tag<'p, '_>, style: &InlineStyle) -> Result<Ending, Stop> {
        let is_tracker = self.has(PolicyOption::RemoveTrackingPixels) && is_pixel(tag, style);
        if !tag.element.is_allowed() || self.scope.is_invisible || is_tracker {
            return Ok(Ending::Nothing);
        }
        let mut source = self.choose(tag, Slot::Source)?;
        let mut set = self.choose(tag, Slot::SourceSet)?;
        let lacks_source = |source: &Chosen<'_>| source.get().is_none_or(is_placeholder);
        // A browser takes a lone `2x` candidate only on a dense screen, and otherwise the `src`.
        if set.is_promoted
            && !source.is_promoted
            && lacks_source(&source)
            && let Some(first) = set.get().and_then(|set| srcset::parse(set).next())
        {
            source.value =
                self.filtered_as(tag, Slot::Source, Some(first.url.to_owned().into()))?;
            source.is_promoted = true;
        }
        // It prefers any `srcset` to the `src`.
        let loads_lazy = self.has(PolicyOption::LoadLazyImages);
        if loads_lazy && set.get().is_some_and(is_placeholder_set) && !lacks_source(&source) {
            set = Chosen::default();
        }
        // The blurred preview that Gatsby and Next.js lay under a picture.
        if loads_lazy
            && has_value(tag, "aria-hidden", "true")
            && set.value.is_none()
            && source.get().is_none_or(|url| url.starts_with("data:"))
        {
            return Ok(Ending::Nothing);
        }
        let translates = self.has(PolicyOption::TranslateStyles);
        let mut size = Size::of(tag, style, translates);
        if translates {
            if let Some(emoji) = emoji(tag, &size, source.get()) {
                escape_text(emoji.trim(), |escaped| self.show(escaped));
                return Ok(Ending::Nothing);
            }
            if size.pixels.is_none() && has_class(tag, &EMOJI_CLASSES) {
                size = Size::square(EMOJI_PIXELS);
            }
        }
        let sizes = self.sizes(tag, &set)?;
        let mut changes: SmallVec<[_; 5]> = smallvec![
            ("src", source.get()),
            ("srcset", set.get()),
            ("sizes", sizes.as_deref()),
        ];
        changes.extend(size.changes());
        let source_kind = match source.is_promoted {
            _ if self.scope.in_noscript => Source::Noscript,
            true => Source::Promoted,
            false => Source::Plain,
        };
        self.write_image(tag, &changes, source_kind)?;
        Ok(Ending::Nothing)
    }

    pub(super) fn write_image(
        &mut self,
        tag: &Tag<'p, '_>,
        changes: &[Change<'_>],
        source: Source,
    ) -> Result<(), Stop> {
        let start = self.draft.events.len();
        let ending = self.write(tag, changes)?;
        self.end(ending);
        self.pairs
            .add(source, ending, start..self.draft.events.len());
        Ok(())
    }

    /// The background of an element, unless it is a texture or an icon.
    #[inline]
    pub(super) fn background(
        &self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Option<Background>, Stop> {
        let can_hold_image = matches!(
            tag.name,
            name::a
                | name::div
                | name::figure
                | name::header
                | name::li
                | name::p
                | name::section
                | name::span
                | name::td
        );
        if !can_hold_image || style.tiles_background || !self.has(PolicyOption::TranslateStyles) {
            return Ok(None);
        }
        let [first, second, third] = BACKGROUND_STORES;
        let stored = (tag.get(first).or_else(|| tag.get(second))).or_else(|| tag.get(third));
        let stored = stored.filter(|url| url.contains('.') && !url.contains(['(', '{']));
        // In a box, the style goes on showing its own.
        let styled =
            (style.background_url.as_deref()).filter(|_| !self.has(PolicyOption::StyledBox));
        let Some(url) = stored.or(styled.map(Cow::Borrowed)) else {
            return Ok(None);
        };
        // A box with no height may be held open by its padding.
        let is_icon =
            (style.axes.iter()).any(|axis| matches!(axis.size, Length::Pixels(1.0..=ICON_MAX)));
        if is_icon || is_placeholder(&url) {
            return Ok(None);
        }
        let url = self.filtered_as(&self.bare_image(), Slot::Source, Some(url))?;
        Ok(url.map(|url| Background {
            url: url.into_owned(),
            description: tag
                .get("aria-label")
                .filter(|label| !is_emoji(label.trim()))
                .map(Cow::into_owned),
        }))
    }

    pub(super) fn show_background(
        &mut self,
        Background { url, description }: &Background,
    ) -> Result<(), Stop> {
        let changes = [("src", Some(&**url)), ("alt", description.as_deref())];
        self.write_image(&self.bare_image(), &changes, Source::Promoted)
    }

    fn bare_image(&self) -> Tag<'p, 'static> {
        Tag {
            start: StartTag::new(name::img, &[]),
            element: self.rule(name::img),
        }
    }

    /// `video`, `audio`, `source` or `track`.
    pub(super) fn player(&mut self, tag: &Tag<'p, '_>) -> Result<Ending, Stop> {
        if self.scope.is_invisible {
            self.scope.region = Region::Nowhere;
        }
        if self.scope.is_invisible {
            return Ok(Ending::Nothing);
        }
        let source = self.choose(tag, Slot::Source)?;
        let set = self.choose(tag, Slot::SourceSet)?;
        let sizes = self.sizes(tag, &set)?;
        let poster = self.choose(tag, Slot::Poster)?;
        let changes = [
            ("src", source.get()),
            ("srcset", set.get()),
            ("sizes", sizes.as_deref()),
            ("poster", poster.get()),
        ];
        self.write(tag, &changes)
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn choose<'a>(&self, tag: &Tag<'p, 'a>, slot: Slot) -> Result<Chosen<'a>, Stop> {
        let is_set = matches!(slot, Slot::SourceSet);
        let own = (tag.get(slot.attribute())).filter(|own| !(is_set && is_inline_drawing(own)));
        let is_stand_in = if is_set {
            is_placeholder_set
        } else {
            is_placeholder
        };
        let stored = lazy::stored(tag, slot).filter(|stored| {
            self.has(PolicyOption::LoadLazyImages)
                && (own.as_deref().is_none_or(is_stand_in)
                    || (lazy::awaits_loader(tag) && !is_stand_in(stored)))
        });
        let promoted = self.filtered_as(tag, slot, stored)?;
        let is_promoted = promoted.is_some();
        let value = if is_promoted {
            promoted
        } else {
            self.filtered_as(tag, slot, own)?
        };
        Ok(Chosen { value, is_promoted })
    }

    fn sizes<'a>(&self, tag: &Tag<'p, 'a>, set: &Chosen<'_>) -> Result<Option<Cow<'a, str>>, Stop> {
        let stored = set.is_promoted.then(|| lazy::stored(tag, Slot::Sizes));
        // `auto` asks the loader to measure the image.
        let stored = stored.flatten().filter(|sizes| sizes != "auto");
        self.filtered_as(tag, Slot::Sizes, stored.or_else(|| tag.get("sizes")))
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn filtered_as<'a>(
        &self,
        tag: &Tag<'p, '_>,
        slot: Slot,
        value: Option<Cow<'a, str>>,
    ) -> Result<Option<Cow<'a, str>>, Stop> {
        let Some(value) = value else { return Ok(None) };
        let rule = tag.element.attribute(slot.attribute());
        rule.map_or(Ok(None), |rule| self.filtered(tag, rule.check, value))
    }
}

pub(super) fn describes_emoji(alt: &str) -> bool {
    !alt.is_ascii() && is_emoji(alt.trim())
}

/// The emoji that an image shows. A photo can have one for its `alt` too, so it takes a second sign.
fn emoji<'a>(image: &StartTag<'a>, size: &Size, url: Option<&str>) -> Option<Cow<'a, str>> {
    let alt = image.get("alt").filter(|alt| describes_emoji(alt))?;
    let code_point = format!("{:x}", u32::from(alt.trim().chars().next()?));
    let is_named_for_it = url.is_some_and(|url| {
        let stem = stem(url).to_ascii_lowercase();
        stem.trim_start_matches("emoji_u").split(['-', '_']).next() == Some(&code_point)
    });
    let is_small = size.pixels.is_some_and(|pixels| pixels <= ICON_MAX);
    (is_named_for_it || is_small || has_class(image, &EMOJI_CLASSES)).then_some(alt)
}
