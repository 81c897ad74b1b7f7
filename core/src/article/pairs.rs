//! Shows once what a page holds twice: lazily for browsers with script, and in `noscript` for the rest.

use std::collections::HashMap;
use std::ops::Range;

use super::placeholder::{is_placeholder, stem, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Plain,
    /// Its source came from a lazy loader's attribute.
    Promoted,
    Noscript,
}

/// The images and embeds of the draft. They are only read if one came from a `noscript`.
#[derive(Default)]
pub(super) struct Pairs {
    shown: Vec<Shown>,
    /// Whether the last of them could still have a twin for its neighbour.
    is_adjoining: bool,
    /// Whether nothing has been shown since a `noscript` that has no child. In `<p><noscript><div><img>`
    /// the `div` closes both, so the copy ends up outside.
    pub(super) follows_empty_noscript: bool,
}

struct Shown {
    origin: Origin,
    markup: Range<usize>,
    adjoins_previous: bool,
}

impl Pairs {
    pub(super) fn add(&mut self, origin: Origin, markup: Range<usize>) {
        let has_spilled = std::mem::take(&mut self.follows_empty_noscript);
        let origin = match origin {
            Origin::Plain if has_spilled => Origin::Noscript,
            origin => origin,
        };
        let adjoins_previous = std::mem::replace(&mut self.is_adjoining, true);
        self.shown.push(Shown {
            origin,
            markup,
            adjoins_previous,
        });
    }

    pub(super) fn add_text(&mut self, text: &str) {
        if (self.is_adjoining || self.follows_empty_noscript) && !text.trim_ascii_start().is_empty()
        {
            (self.is_adjoining, self.follows_empty_noscript) = (false, false);
        }
    }

    /// What comes next is no neighbour of what came last.
    pub(super) fn separate(&mut self) {
        self.is_adjoining = false;
    }

    /// Where `draft` holds the lesser one of each pair.
    pub(super) fn duplicates(&self, draft: &str) -> Vec<Range<usize>> {
        if (self.shown.iter()).all(|shown| shown.origin != Origin::Noscript) {
            return Vec::new();
        }
        let mut pictures: Vec<_> = (self.shown.iter())
            .map(|shown| Picture::new(shown, draft))
            .collect();
        // The surest signs first. An image may well appear twice in an article, so one that was never
        // lazy is the last resort.
        pair_by_url(&mut pictures, Origin::Promoted);
        pair_neighbours(&mut pictures);
        pair_by_url(&mut pictures, Origin::Plain);
        (pictures
            .iter()
            .filter(|picture| picture.fate == Fate::Removed))
        .map(|picture| picture.shown.markup.clone())
        .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Single,
    Kept,
    Removed,
}

struct Picture<'a> {
    shown: &'a Shown,
    url: &'a str,
    alt: &'a str,
    fate: Fate,
}

impl<'a> Picture<'a> {
    fn new(shown: &'a Shown, draft: &'a str) -> Self {
        // In the draft, every quotation mark of a start tag opens or closes a value.
        let tag = draft[shown.markup.clone()].split('>').next();
        let value = |names: &[&str]| {
            let mut parts = tag?.split('"');
            std::iter::from_fn(|| parts.next().zip(parts.next()))
                .find(|(before, _)| names.iter().any(|name| before.ends_with(name)))
                .map(|(_, value)| value)
        };
        Self {
            shown,
            url: without_web_scheme(value(&[" src=", " href="]).unwrap_or_default()),
            alt: value(&[" alt="]).unwrap_or_default().trim_ascii(),
            fate: Fate::Single,
        }
    }

    fn is_single(&self, origin: Origin) -> bool {
        self.fate == Fate::Single && self.shown.origin == origin
    }

    /// What becomes of this picture if the `copy` beside it is its twin. Twins often differ in their
    /// URL, as two sizes of one picture.
    fn fate_beside(&self, copy: &Self) -> Option<Fate> {
        let has_alts = !self.alt.is_empty() && !copy.alt.is_empty();
        let stems = (stem(self.url), stem(copy.url));
        if self.fate != Fate::Single || self.shown.origin == Origin::Noscript {
            None
        } else if self.url == copy.url {
            Some(Fate::Kept)
        } else if has_alts && self.alt != copy.alt {
            None
        } else if self.shown.origin == Origin::Promoted {
            (has_alts || words(stems.0).next() == words(stems.1).next()).then_some(Fate::Kept)
        } else {
            (has_alts || stems.0 == stems.1 || is_placeholder(self.url)).then_some(Fate::Removed)
        }
    }
}

fn without_web_scheme(url: &str) -> &str {
    let rest = url.strip_prefix("https:").or(url.strip_prefix("http:"));
    rest.unwrap_or(url)
}

/// Removes each copy whose URL a picture of `origin` has too.
fn pair_by_url(pictures: &mut [Picture<'_>], origin: Origin) {
    let mut originals = HashMap::<_, Vec<_>>::new();
    for (index, picture) in pictures.iter().enumerate().rev() {
        if picture.is_single(origin) && !picture.url.is_empty() {
            originals.entry(picture.url).or_default().push(index);
        }
    }
    for copy in 0..pictures.len() {
        if pictures[copy].is_single(Origin::Noscript)
            && let Some(original) = originals.get_mut(pictures[copy].url).and_then(Vec::pop)
        {
            (pictures[original].fate, pictures[copy].fate) = (Fate::Kept, Fate::Removed);
        }
    }
}

fn pair_neighbours(pictures: &mut [Picture<'_>]) {
    for right in 1..pictures.len() {
        let left = right - 1;
        for (other, copy) in [(left, right), (right, left)] {
            if pictures[right].shown.adjoins_previous
                && pictures[copy].is_single(Origin::Noscript)
                && !pictures[copy].url.is_empty()
                && let Some(fate) = pictures[other].fate_beside(&pictures[copy])
            {
                pictures[other].fate = fate;
                pictures[copy].fate = if fate == Fate::Kept {
                    Fate::Removed
                } else {
                    Fate::Kept
                };
            }
        }
    }
}
