//! Shows once what a page holds twice: lazily for browsers with script, and in `noscript` for the rest.

use std::ops::Range;

use smallvec::SmallVec;

use super::draft::{Draft, Ending, Event};
use super::placeholder::{is_placeholder, stem};
use super::trackers::is_tracker;
use super::words::words;
use crate::budget::{Meter, Stop};
use crate::hashing::HashMap;
use crate::html::tag;

const WORK_PER_PICTURE: usize = 200;
const WORK_PER_BYTE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Plain,
    /// Its source came from a lazy loader's attribute.
    Promoted,
    Noscript,
}

/// The images and embeds of the draft. They are only read if one came from a `noscript`.
#[derive(Default)]
pub(super) struct Pairs {
    shown: SmallVec<[Shown; 16]>,
    /// Whether the last of them could still have a twin for its neighbour.
    is_adjoining: bool,
    /// Whether nothing has been shown since a `noscript` that has no child. In `<p><noscript><div><img>`
    /// the `div` closes both, so the copy ends up outside.
    pub(super) follows_empty_noscript: bool,
}

struct Shown {
    source: Source,
    /// Where among the draft's events it opens.
    element: usize,
    /// Those of its own, and any gap that was put before it.
    events: Range<usize>,
    adjoins_previous: bool,
}

impl Pairs {
    pub(super) fn add(&mut self, source: Source, written: Ending, events: Range<usize>) {
        let Ending::Tag(element) = written else {
            return;
        };
        let element = element as usize;
        let has_spilled = std::mem::take(&mut self.follows_empty_noscript);
        let source = match source {
            Source::Plain if has_spilled => Source::Noscript,
            source => source,
        };
        let adjoins_previous = std::mem::replace(&mut self.is_adjoining, true);
        self.shown.push(Shown {
            source,
            element,
            events: events.start.max(element.saturating_sub(1))..events.end,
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

    #[inline(always)]
    pub(super) fn separate_if(&mut self, is_apart: bool) {
        self.is_adjoining &= !is_apart;
    }

    pub(super) fn has_picture_outside_noscript(&self) -> bool {
        self.shown
            .iter()
            .any(|shown| shown.source != Source::Noscript)
    }

    /// Forgets what the draft has taken back.
    pub(super) fn forget_from(&mut self, event: usize) {
        let kept = self.shown.partition_point(|shown| shown.element < event);
        self.shown.truncate(kept);
    }

    /// Removes the lesser one of each pair, and perhaps the counters in `noscript`.
    pub(super) fn remove_extras(
        &self,
        draft: &mut Draft<'_>,
        removes_trackers: bool,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        if (self.shown.iter()).all(|shown| shown.source != Source::Noscript) {
            return Ok(());
        }
        meter.work(WORK_PER_PICTURE.saturating_mul(self.shown.len()))?;
        meter.work_per_byte(WORK_PER_BYTE, draft.attributes.bytes)?;
        let mut pictures: Vec<_> = (self.shown.iter())
            .filter_map(|shown| Picture::new(shown, draft))
            .collect();
        // The surest signs first. An image may well appear twice in an article, so one that was never
        // lazy is the last resort.
        pair_by_url(&mut pictures, Source::Promoted);
        pair_neighbours(&mut pictures);
        pair_by_url(&mut pictures, Source::Plain);
        let is_extra = |picture: &&Picture<'_>| {
            picture.fate == Fate::Removed
                || (removes_trackers
                    && picture.is_single(Source::Noscript)
                    && picture.is_bare
                    && is_tracker(&picture.url))
        };
        let extras: Vec<_> = pictures
            .iter()
            .filter(is_extra)
            .map(|picture| picture.shown.events.clone())
            .collect();
        for events in extras {
            // A link may have closed another on its way.
            let is_closing = matches!(draft.events[events.start], Event::Close);
            draft.remove(events.start + usize::from(is_closing)..events.end);
        }
        Ok(())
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
    url: String,
    alt: String,
    /// Whether it is an image with no size and no description.
    is_bare: bool,
    fate: Fate,
}

impl<'a> Picture<'a> {
    fn new(shown: &'a Shown, draft: &Draft<'_>) -> Option<Self> {
        let Event::Open(element) = draft.events[shown.element] else {
            return None;
        };
        let get = |name| {
            draft
                .get(element, name)
                .filter(|value| !value.trim_ascii().is_empty())
        };
        Some(Self {
            shown,
            url: without_web_scheme(&get("src").or_else(|| get("href")).unwrap_or_default())
                .to_owned(),
            alt: get("alt").unwrap_or_default().trim_ascii().to_owned(),
            is_bare: element.name() == tag::img
                && ["alt", "height", "srcset", "width"]
                    .into_iter()
                    .all(|name| get(name).is_none()),
            fate: Fate::Single,
        })
    }

    fn is_single(&self, source: Source) -> bool {
        self.fate == Fate::Single && self.shown.source == source
    }

    /// Whether both have lost their URL, as with no base, and have one description.
    fn is_same_alt_as(&self, other: &Self) -> bool {
        other.url.is_empty() && self.alt == other.alt
    }

    /// What becomes of this picture if the `copy` beside it is its twin. Twins often differ in their
    /// URL, as two sizes of one picture.
    fn fate_beside(&self, copy: &Self) -> Option<Fate> {
        let has_alts = !self.alt.is_empty() && !copy.alt.is_empty();
        let stems = (stem(&self.url), stem(&copy.url));
        if self.fate != Fate::Single || self.shown.source == Source::Noscript {
            None
        } else if self.url == copy.url {
            Some(Fate::Kept)
        } else if has_alts && self.alt != copy.alt {
            None
        } else if self.shown.source == Source::Promoted {
            (has_alts || words(stems.0).next() == words(stems.1).next()).then_some(Fate::Kept)
        } else {
            (has_alts || stems.0 == stems.1 || is_placeholder(&self.url)).then_some(Fate::Removed)
        }
    }
}

fn without_web_scheme(url: &str) -> &str {
    let rest = url.strip_prefix("https:").or(url.strip_prefix("http:"));
    rest.unwrap_or(url)
}

/// Removes each copy whose URL a picture of `source` has too.
fn pair_by_url(pictures: &mut [Picture<'_>], source: Source) {
    let mut originals = HashMap::<_, Vec<_>>::default();
    for (index, picture) in pictures.iter().enumerate().rev() {
        if picture.is_single(source) && !picture.url.is_empty() {
            originals
                .entry(picture.url.clone())
                .or_default()
                .push(index);
        }
    }
    for copy in 0..pictures.len() {
        if pictures[copy].is_single(Source::Noscript)
            && let Some(original) = originals.get_mut(&pictures[copy].url).and_then(Vec::pop)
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
                && pictures[copy].is_single(Source::Noscript)
                && (!pictures[copy].url.is_empty()
                    || pictures[copy].is_same_alt_as(&pictures[other]))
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
