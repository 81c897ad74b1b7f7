//! Images and players, with their real sources in the place of missing or placeholder ones.

use std::borrow::Cow;

use super::draft::Ending;
use super::inline_style::InlineStyle;
use super::lazy::{self, Slot};
use super::pairs::Origin;
use super::placeholder::{is_inline_drawing, is_placeholder, is_placeholder_set};
use super::tag::Tag;
use super::{Repairer, has_value, hidden};
use crate::budget::Stop;
use crate::policy::srcset;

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
    pub(super) fn image(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending<'p>, Stop> {
        if !tag.element.is_allowed() || hidden::is_pixel(tag, style) {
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
        if set.get().is_some_and(is_placeholder_set) && !lacks_source(&source) {
            set = Chosen::default();
        }
        // The blurred preview that Gatsby and Next.js lay under a picture.
        if has_value(tag, "aria-hidden", "true")
            && set.value.is_none()
            && source.get().is_none_or(|url| url.starts_with("data:"))
        {
            return Ok(Ending::Nothing);
        }
        let sizes = self.sizes(tag, &set)?;
        let changes = [
            ("src", source.get()),
            ("srcset", set.get()),
            ("sizes", sizes.as_deref()),
            ("width", None),
            ("height", None),
        ];
        // Some frameworks write `width="0"` and give the real size in a `style`, which does not stay.
        let has_false_size = hidden::is_pixel(tag, &InlineStyle::default());
        let start = self.draft.len();
        let ending = self.write(tag, &changes[..if has_false_size { 5 } else { 3 }])?;
        let origin = match source.is_promoted {
            _ if self.scope.in_noscript => Origin::Noscript,
            true => Origin::Promoted,
            false => Origin::Plain,
        };
        self.pairs.add(origin, start..self.draft.len());
        Ok(ending)
    }

    /// `video`, `audio`, `source` or `track`.
    pub(super) fn player(&mut self, tag: &Tag<'p, '_>) -> Result<Ending<'p>, Stop> {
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

    fn choose<'a>(&mut self, tag: &Tag<'p, 'a>, slot: Slot) -> Result<Chosen<'a>, Stop> {
        let is_set = matches!(slot, Slot::SourceSet);
        let own = (tag.get(slot.attribute())).filter(|own| !(is_set && is_inline_drawing(own)));
        let is_stand_in = if is_set {
            is_placeholder_set
        } else {
            is_placeholder
        };
        let stored = lazy::stored(tag, slot).filter(|stored| {
            own.as_deref().is_none_or(is_stand_in)
                || (lazy::awaits_loader(tag) && !is_stand_in(stored))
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

    fn sizes<'a>(
        &mut self,
        tag: &Tag<'p, 'a>,
        set: &Chosen<'_>,
    ) -> Result<Option<Cow<'a, str>>, Stop> {
        let stored = set.is_promoted.then(|| lazy::stored(tag, Slot::Sizes));
        // `auto` asks the loader to measure the image.
        let stored = stored.flatten().filter(|sizes| sizes != "auto");
        self.filtered_as(tag, Slot::Sizes, stored.or_else(|| tag.get("sizes")))
    }

    fn filtered_as<'a>(
        &mut self,
        tag: &Tag<'p, '_>,
        slot: Slot,
        value: Option<Cow<'a, str>>,
    ) -> Result<Option<Cow<'a, str>>, Stop> {
        let Some(value) = value else { return Ok(None) };
        let rule = tag.element.attribute(slot.attribute());
        rule.map_or(Ok(None), |rule| self.filtered(tag, rule.check, value))
    }
}
