//! Lazy loading: the real URL waits in another attribute for a script that will never run.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::RangeInclusive;

use super::placeholder::is_placeholder;
use super::words::{has_class, is_in};
use crate::html::search::{Class, SlotSign, find};
use crate::html::{Attribute, Keywords, StartTag};

/// Of the attributes that could hold a value, only this many are looked at.
const STORES_MAX: usize = 16;
/// From `x-src` on. The end bounds the search of a name, which the meter does not hear of.
const STORE_NAME_BYTES: RangeInclusive<usize> = 5..=64;

/// The classes by which loaders find their images.
static LOADER_CLASSES: Keywords = Keywords::new(&[
    "b-lazy",
    "js-lazy",
    "lazy",
    "lazy-load",
    "lazyload",
    "lazyloading",
    "lozad",
    "owl-lazy",
    "swiper-lazy",
]);

/// An attribute whose value a loader keeps elsewhere.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Source,
    SourceSet,
    Sizes,
    Poster,
}

impl Slot {
    #[inline(always)]
    pub(super) fn attribute(self) -> &'static str {
        match self {
            Self::Source => "src",
            Self::SourceSet => "srcset",
            Self::Sizes => "sizes",
            Self::Poster => "poster",
        }
    }

    /// Likeliest first. After them comes any name that holds the attribute's own: `data-cfsrc`.
    fn usual_stores(self) -> &'static Keywords {
        match self {
            Self::Source => {
                &const {
                    Keywords::new(&[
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
                    ])
                }
            }
            Self::SourceSet => {
                &const { Keywords::new(&["data-srcset", "data-lazy-srcset", "data-original-set"]) }
            }
            Self::Sizes | Self::Poster => &const { Keywords::new(&[]) },
        }
    }

    /// How likely the attribute `name` is to hold the value; less is likelier.
    #[cfg_attr(not(small_build), inline(always))]
    fn rank(self, name: &str) -> Option<usize> {
        let has_hyphen = || name.starts_with("data-") || name.bytes().any(|byte| byte == b'-');
        if !STORE_NAME_BYTES.contains(&name.len()) || !has_hyphen() {
            return None;
        }
        if let Some(rank) = self.usual_stores().position(name.as_bytes()) {
            return Some(rank);
        }
        let is_for_another = || matches!(self, Self::Source) && holds(name, "srcset");
        (holds(name, self.attribute()) && !is_for_another()).then_some(usize::MAX)
    }

    /// Loaders also use these names for flags, JSON and templates like `owl-{width}.jpg`.
    fn can_be(self, name: &str, value: &str) -> bool {
        let value = value.trim_ascii();
        let is_flag = is_in(&["", "0", "1", "false", "null", "true", "undefined"], value);
        let needs_path = matches!(self, Self::Source) && !holds(name, "src");
        !is_flag && !value.contains('{') && (!needs_path || value.contains(['.', '/']))
    }
}

/// The set, or else the source, if a loader could keep that in the attribute `name`.
#[inline(always)]
pub(super) fn slot_stored_in(name: &str) -> Option<Slot> {
    if Slot::SourceSet.rank(name).is_some() {
        return Some(Slot::SourceSet);
    }
    Slot::Source.rank(name).map(|_| Slot::Source)
}

/// What a loader would have put in `slot`.
#[cfg_attr(not(small_build), inline(always))]
pub(super) fn stored<'a>(tag: &StartTag<'a>, slot: Slot) -> Option<Cow<'a, str>> {
    let (mut best, mut count) = (None, 0);
    for attribute in tag.attributes {
        if let Some(rank) = slot.rank(attribute.name.as_str()) {
            keep_likelier(&mut best, slot, attribute, rank);
            count += 1;
            if count == STORES_MAX {
                break;
            }
        }
    }
    best.map(|best| best.value)
}

struct Stored<'a> {
    value: Cow<'a, str>,
    rank: usize,
    /// Found out once, and only if there is a rival.
    is_placeholder: OnceCell<bool>,
}

impl Stored<'_> {
    /// Less is likelier. An image that went through two loaders has the first one's placeholder in store.
    fn order(&self) -> (bool, usize) {
        let is_placeholder = (self.is_placeholder).get_or_init(|| is_placeholder(&self.value));
        (*is_placeholder, self.rank)
    }
}

#[inline(never)]
fn keep_likelier<'a>(
    best: &mut Option<Stored<'a>>,
    slot: Slot,
    attribute: &Attribute<'a>,
    rank: usize,
) {
    let next = Stored {
        value: attribute.value(),
        rank,
        is_placeholder: OnceCell::new(),
    };
    let is_likelier = |other: &Stored<'_>| {
        if other.value == next.value {
            return rank < other.rank;
        }
        next.order() < other.order()
    };
    if slot.can_be(attribute.name.as_str(), &next.value) && best.as_ref().is_none_or(is_likelier) {
        *best = Some(next);
    }
}

/// Whether the element's class says that a loader would replace its sources, whatever they are called.
pub(super) fn awaits_loader(tag: &StartTag<'_>) -> bool {
    has_class(tag, &LOADER_CLASSES)
}

/// `part` is the attribute of a slot.
#[cfg_attr(not(small_build), inline(always))]
fn holds(name: &str, part: &str) -> bool {
    let (name, part) = (name.as_bytes(), part.as_bytes());
    let Some(before) = part.iter().position(|&letter| SlotSign::contains(letter)) else {
        return false;
    };
    let mut at = find::<SlotSign>(name, 0);
    while at < name.len() {
        let found = at
            .checked_sub(before)
            .and_then(|start| name[start..].get(..part.len()));
        if found.is_some_and(|found| found.eq_ignore_ascii_case(part)) {
            return true;
        }
        at = find::<SlotSign>(name, at + 1);
    }
    false
}
