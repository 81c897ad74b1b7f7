//! Lazy loading: the real URL waits in another attribute for a script that will never run.

use std::borrow::Cow;

use super::placeholder::is_placeholder;
use super::words::{has_class, is_in};
use crate::html::StartTag;

/// Of the attributes that could hold a value, only this many are looked at.
const STORES_MAX: usize = 16;

/// The classes by which loaders find their images.
const LOADER_CLASSES: &[&str] = &[
    "b-lazy",
    "js-lazy",
    "lazy",
    "lazy-load",
    "lazyload",
    "lazyloading",
    "lozad",
    "owl-lazy",
    "swiper-lazy",
];

/// An attribute whose value a loader keeps elsewhere.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Source,
    SourceSet,
    Sizes,
    Poster,
}

impl Slot {
    pub(super) fn attribute(self) -> &'static str {
        match self {
            Self::Source => "src",
            Self::SourceSet => "srcset",
            Self::Sizes => "sizes",
            Self::Poster => "poster",
        }
    }

    /// Likeliest first. After them comes any name that holds the attribute's own: `data-cfsrc`.
    fn usual_stores(self) -> &'static [&'static str] {
        match self {
            Self::Source => &[
                "data-src",
                "data-lazy-src",
                "data-original",
                "data-original-src",
                "data-orig-src",
                "data-lazy",
                "data-lazyload",
                "data-lazy-load",
                "data-delayed-url",
                "data-echo",
                "data-url",
                "data-image",
                "data-img",
                "data-img-url",
                "data-image-url",
                "data-lazy-url",
                "data-original-url",
                "data-large-file",
                "data-orig-file",
                "data-full-url",
            ],
            Self::SourceSet => &["data-srcset", "data-lazy-srcset", "data-original-set"],
            Self::Sizes | Self::Poster => &[],
        }
    }

    /// How likely the attribute `name` is to hold the value; less is likelier.
    fn rank(self, name: &str) -> Option<usize> {
        let usual = self.usual_stores();
        if name.len() < "x-src".len() || !name.bytes().any(|byte| byte == b'-') {
            return None;
        }
        let holds = |part| holds(name, part);
        let is_for_another = || matches!(self, Self::Source) && holds("srcset");
        let position = usual
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name));
        position.or_else(|| (holds(self.attribute()) && !is_for_another()).then_some(usual.len()))
    }

    /// Loaders also use these names for flags, JSON and templates like `owl-{width}.jpg`.
    fn can_be(self, name: &str, value: &str) -> bool {
        let value = value.trim_ascii();
        let is_flag = is_in(&["", "0", "1", "false", "null", "true", "undefined"], value);
        let needs_path = matches!(self, Self::Source) && !holds(name, "src");
        !is_flag && !value.contains('{') && (!needs_path || value.contains(['.', '/']))
    }
}

/// What a loader would have put in `slot`.
pub(super) fn stored<'a>(tag: &StartTag<'a>, slot: Slot) -> Option<Cow<'a, str>> {
    let (mut seen, mut count) = ([""; STORES_MAX], 0);
    let ranked = tag.attributes.iter().filter_map(|attribute| {
        let name = attribute.name.as_str();
        let rank = slot.rank(name)?;
        // Of two attributes with one name, the first counts.
        if count == STORES_MAX || is_in(&seen[..count], name) {
            return None;
        }
        (seen[count], count) = (name, count + 1);
        let value = attribute.value();
        slot.can_be(name, &value).then_some((rank, value))
    });
    // An image that went through two loaders has the first one's placeholder in store.
    let best = ranked.min_by_key(|(rank, value)| (is_placeholder(value), *rank));
    best.map(|(_, value)| value)
}

/// Whether the element's class says that a loader would replace its sources, whatever they are called.
pub(super) fn awaits_loader(tag: &StartTag<'_>) -> bool {
    has_class(tag, LOADER_CLASSES)
}

fn holds(name: &str, part: &str) -> bool {
    let (part, mut windows) = (part.as_bytes(), name.as_bytes().windows(part.len()));
    windows
        .any(|window| window[0].eq_ignore_ascii_case(&part[0]) && window.eq_ignore_ascii_case(part))
}
