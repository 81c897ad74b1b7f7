//! Shows once what a page holds twice: lazily for browsers with script, and in `noscript` for the rest.

use std::collections::HashSet;
use std::ops::Range;

use super::draft::Draft;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Plain,
    /// Its source came from a lazy loader's attribute.
    Promoted,
    /// It has no real source.
    Placeholder,
    Noscript,
}

pub(super) struct Picture {
    pub(super) origin: Origin,
    pub(super) source: String,
    pub(super) alt: String,
    pub(super) markup: Range<usize>,
}

#[derive(Default)]
pub(super) struct Pairs {
    /// The URLs that have been shown and have not met their twin: outside `noscript`, and inside.
    single: [HashSet<String>; 2],
    /// The last picture, if it has no twin yet and no word has come since.
    neighbour: Option<Picture>,
}

impl Pairs {
    pub(super) fn add_text(&mut self, text: &str) {
        self.neighbour
            .take_if(|_| !text.trim_ascii_start().is_empty());
    }

    /// Whether `url` has been shown on the other side of `noscript`. If not, it counts as shown now.
    pub(super) fn is_twin(&mut self, url: &str, in_noscript: bool) -> bool {
        let is_twin = self.single[usize::from(!in_noscript)].remove(url);
        if !is_twin && !url.is_empty() {
            self.single[usize::from(in_noscript)].insert(url.to_owned());
        }
        is_twin
    }

    /// `picture` has just been written. If it makes a pair, one of the two is taken back.
    pub(super) fn add_picture(&mut self, picture: Picture, draft: &mut Draft) {
        let neighbour = self.neighbour.take();
        if self.is_twin(&picture.source, picture.origin == Origin::Noscript) {
            return draft.remove(picture.markup);
        }
        // Twins often differ in their URL, as two sizes of one picture.
        let is_alike = |other: &Picture| {
            other.alt == picture.alt || other.alt.is_empty() || picture.alt.is_empty()
        };
        match neighbour
            .filter(is_alike)
            .map(|other| (other.origin, picture.origin, other))
        {
            Some((Origin::Placeholder, Origin::Noscript, other)) => {
                self.pair(&other, &picture, draft)
            }
            Some(
                (Origin::Promoted, Origin::Noscript, other)
                | (Origin::Noscript, Origin::Promoted | Origin::Placeholder, other),
            ) => self.pair(&picture, &other, draft),
            _ => self.neighbour = Some(picture),
        }
    }

    fn pair(&mut self, removed: &Picture, kept: &Picture, draft: &mut Draft) {
        draft.remove(removed.markup.clone());
        for picture in [removed, kept] {
            self.single[usize::from(picture.origin == Origin::Noscript)].remove(&picture.source);
        }
    }
}
