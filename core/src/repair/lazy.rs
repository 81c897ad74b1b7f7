//! Lazy loading: the real URL waits in another attribute for a script that will never run.

use std::borrow::Cow;

use super::Changes;
use crate::markup::StartTag;
use crate::meter::Stop;
use crate::policy::{Check, srcset, urls};

// Where lazy loaders keep each attribute, likeliest first.
const SOURCES: &[&str] = &[
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-original-src",
    "data-orig-src",
    "data-lazy",
    "data-lazyload",
    "data-lazy-load",
    "data-lazyload-src",
    "data-actualsrc",
    "data-cfsrc",
    "data-delayed-url",
    "data-echo",
    "data-ezsrc",
    "data-full-src",
    "data-hi-res-src",
    "data-image-src",
    "data-img-src",
    "data-litespeed-src",
    "data-real-src",
    "data-src-retina",
    "data-url",
    "data-image",
    "ci-src",
    "lazy-src",
    "nitro-lazy-src",
];
const SOURCE_SETS: &[&str] = &[
    "data-srcset",
    "data-lazy-srcset",
    "data-original-srcset",
    "data-original-set",
    "data-ezsrcset",
    "lazy-srcset",
    "nitro-lazy-srcset",
];
const SIZES: &[&str] = &["data-sizes", "data-lazy-sizes"];
const POSTERS: &[&str] = &["data-poster", "data-lazy-poster"];

/// Words in a file's name that mark it as a stand-in: `lazy_placeholder.gif`.
const PLACEHOLDER_WORDS: &[&str] = &[
    "1px",
    "1x1",
    "blank",
    "dummy",
    "lazy",
    "lazyload",
    "loader",
    "loading",
    "lqip",
    "pixel",
    "placeholder",
    "preloader",
    "spacer",
    "spinner",
    "transparent",
];
/// These mark one only as its whole name: `grey.gif`, but not `grey-heron.jpg`.
const PLACEHOLDER_NAMES: &[&str] = &[
    "clear", "dot", "empty", "gray", "grey", "none", "px", "trans", "white",
];

/// The changes that put an element's real sources in the place of missing or placeholder ones.
/// `vet` is the attribute function.
pub(super) fn real_sources<'a>(
    tag: &StartTag<'_, 'a>,
    mut vet: impl FnMut(Check, Cow<'a, str>) -> Result<Option<Cow<'a, str>>, Stop>,
) -> Result<Changes<'a>, Stop> {
    let mut changes = Changes::new();
    let mut first_usable = |attribute: &str, stores: &[&str]| {
        let Some(rule) = tag.element.attribute(attribute) else {
            return Ok(None);
        };
        let mut values = stored(tag, stores);
        values
            .find_map(|value| vet(rule.check, value).transpose())
            .transpose()
    };

    let has_source_set = tag
        .get("srcset")
        .is_some_and(|set| !is_placeholder_set(&set));
    let source_set = if has_source_set {
        None
    } else {
        first_usable("srcset", SOURCE_SETS)?
    };
    let mut has_remote_source = tag.get("src").is_some_and(|source| !is_inline(&source));
    if lacks_source(tag) {
        // A browser takes a lone `2x` candidate only on a dense screen, and otherwise the `src`.
        let first_candidate = || {
            let candidate = srcset::parse(source_set.as_ref()?).flatten().next()?;
            (&*tag.element.name == "img").then(|| Cow::Owned(candidate.url.to_owned()))
        };
        if let Some(source) = first_usable("src", SOURCES)?.or_else(first_candidate) {
            has_remote_source = !is_inline(&source);
            changes.push(("src", Some(source)));
        }
    }
    if source_set.is_some() {
        changes.push(("srcset", source_set));
        if tag.get("sizes").is_none() {
            changes.push(("sizes", first_usable("sizes", SIZES)?));
        }
    } else if has_remote_source && tag.get("srcset").is_some_and(|set| is_blank_set(&set)) {
        // A browser prefers any `srcset` to the `src`.
        changes.push(("srcset", None));
    }
    if tag
        .get("poster")
        .is_none_or(|poster| is_placeholder(&poster))
        && let Some(poster) = first_usable("poster", POSTERS)?
    {
        changes.push(("poster", Some(poster)));
    }
    Ok(changes)
}

/// The source of a frame, wherever it is kept.
pub(super) fn frame_source<'a>(tag: &StartTag<'_, 'a>) -> Option<Cow<'a, str>> {
    lacks_source(tag)
        .then(|| stored(tag, SOURCES).next())
        .flatten()
        .or_else(|| tag.get("src"))
}

pub(super) fn lacks_source(tag: &StartTag<'_, '_>) -> bool {
    tag.get("src").is_none_or(|source| is_placeholder(&source))
}

fn stored<'a>(tag: &StartTag<'_, 'a>, stores: &[&str]) -> impl Iterator<Item = Cow<'a, str>> {
    // Some loaders use one of these names as a flag: `data-lazy="true"`.
    let is_flag = |value: &str| ["", "0", "1", "false", "true"].contains(&value.trim_ascii());
    stores
        .iter()
        .filter_map(|name| tag.get(name))
        .filter(move |value| !is_flag(value))
}

fn is_placeholder_set(set: &str) -> bool {
    srcset::parse(set)
        .flatten()
        .all(|candidate| is_placeholder(candidate.url))
}

/// A placeholder beyond doubt. A real picture may be called `pixel-8.jpg`, and then has several sizes.
fn is_blank_set(set: &str) -> bool {
    is_placeholder_set(set) && srcset::parse(set).flatten().nth(1).is_none()
}

fn has_scheme(url: &str, scheme: &str) -> bool {
    urls::trim(url)
        .get(..scheme.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(scheme))
}

fn is_inline(url: &str) -> bool {
    has_scheme(url, "data:")
}

/// Whether `url` would give way to a real source, if there is one.
fn is_placeholder(url: &str) -> bool {
    if ["data:", "about:", "blob:", "javascript:"]
        .iter()
        .any(|scheme| has_scheme(url, scheme))
    {
        return true;
    }
    let path = urls::trim(url).split(['?', '#']).next().unwrap_or_default();
    let file = path.rsplit('/').next().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let is_in =
        |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    matches!(path, "" | "//:0")
        || is_in(PLACEHOLDER_NAMES, stem)
        || stem
            .split(|next: char| !next.is_ascii_alphanumeric())
            .any(|word| is_in(PLACEHOLDER_WORDS, word))
}
