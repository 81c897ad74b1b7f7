//! Looks back at what has been written since some point, or takes it back.

use super::{Draft, Event, Tally};
use crate::article::store::Span;

/// A point in the draft, to look back to or return to.
#[derive(Clone, Copy)]
pub(in crate::article) struct Mark {
    pub(in crate::article) events: usize,
    /// How long the last event was, if it was text.
    last_text_bytes: usize,
    store_end: usize,
    early_closes: usize,
    tally: Tally,
}

impl Draft<'_> {
    pub(in crate::article) fn mark(&self) -> Mark {
        Mark {
            events: self.events.len(),
            last_text_bytes: match self.events.last() {
                Some(Event::Text(span)) => span.range().len(),
                _ => 0,
            },
            store_end: self.text.end(),
            early_closes: self.early_closes,
            tally: self.tally,
        }
    }

    /// The pieces of text among `events`.
    fn texts(
        &self,
        events: impl std::slice::SliceIndex<[Event], Output = [Event]>,
    ) -> impl Iterator<Item = &str> {
        self.events[events].iter().filter_map(|event| match *event {
            Event::Text(span) => Some(self.text.get(span)),
            _ => None,
        })
    }

    pub(in crate::article) fn all_text(&self) -> impl Iterator<Item = &str> {
        self.texts(..)
    }

    pub(in crate::article) fn text_since(&self, mark: Mark) -> String {
        let extended = self.texts(mark.events.saturating_sub(1)..mark.events);
        let extension = extended.filter_map(|text| text.get(mark.last_text_bytes..));
        extension.chain(self.texts(mark.events..)).collect()
    }

    /// About how many nanoseconds it takes to read what was written since `mark`.
    pub(in crate::article) fn work_since(&self, mark: Mark) -> usize {
        let events = self.events.len().saturating_sub(mark.events);
        let bytes = self.tally.text_bytes.saturating_sub(mark.tally.text_bytes);
        events.saturating_mul(2).saturating_add(bytes / 2)
    }

    pub(in crate::article) fn has_text_since(&self, mark: Mark) -> bool {
        self.tally.text_bytes > mark.tally.text_bytes
    }

    pub(in crate::article) fn has_picture_since(&self, mark: Mark) -> bool {
        self.tally.pictures > mark.tally.pictures
    }

    /// Takes back the whole elements and the text written since `mark`. It cannot, and returns false,
    /// if an element from before that may have closed.
    pub(in crate::article) fn take_back(&mut self, mark: Mark) -> bool {
        if self.early_closes != mark.early_closes {
            return false;
        }
        self.events.truncate(mark.events);
        while (self.landmarks.last()).is_some_and(|&index| index as usize >= mark.events) {
            self.landmarks.pop();
        }
        let mut store_end = mark.store_end;
        if let Some(Event::Text(span)) = self.events.last_mut() {
            // If extending it made a copy, that stays, or it could be made again and again.
            let start = span.range().start;
            *span = Span::new(start..start + mark.last_text_bytes);
            store_end = store_end.max(span.range().end);
        }
        self.text.truncate(store_end);
        self.tally = mark.tally;
        true
    }
}
