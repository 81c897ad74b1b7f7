//! Decides what becomes of text.

use super::{OwnText, Region, Repairer};
use crate::article::emphasis::Emphasis;
use crate::article::inline_style::WhiteSpace;

impl Repairer<'_> {
    #[inline(never)]
    pub(super) fn text_with_care(&mut self, escaped: &str) {
        match (self.scope.region, self.scope.own_text) {
            (Region::Nowhere, _) => {}
            (Region::Layout, _) => self.with_layout(|own, spent| own.add_text(escaped, spent)),
            (Region::Hidden, _) => self.page.note_hidden_text(escaped),
            (_, OwnText::Shown) => self.show(escaped),
            (_, OwnText::Held) => self.held_text.push_str(escaped),
            (_, OwnText::Unseen) => {
                self.page.note_hidden_text(escaped);
                if escaped.bytes().any(|byte| byte.is_ascii_whitespace()) {
                    self.draft.part_words();
                }
            }
        }
    }

    pub(super) fn show(&mut self, escaped: &str) {
        self.pairs.add_text(escaped);
        if self.scope.in_noscript {
            self.page.note_noscript_text(escaped);
        }
        if self.scope.wanted == Emphasis::NONE || self.open_emphasis.is_some() {
            return self.write_text(escaped);
        }
        // The result must not depend on where the parser cuts a text into pieces.
        let (space, words) = escaped.split_at(escaped.len() - escaped.trim_ascii_start().len());
        self.write_text(space);
        if !words.is_empty() {
            self.start_emphasis();
            self.write_text(words);
        }
    }

    #[inline(never)]
    pub(super) fn write_text(&mut self, escaped: &str) {
        if self.scope.white_space == WhiteSpace::Collapses {
            self.draft.write_text(escaped);
        } else {
            self.show_with_white_space(escaped);
        }
    }

    /// Finishes the text that came before a tag.
    #[inline]
    pub(super) fn end_text(&mut self) {
        if !self.held_text.is_empty() || self.open_emphasis.is_some() {
            self.end_unusual_text();
        }
    }

    #[inline(never)]
    fn end_unusual_text(&mut self) {
        if !self.held_text.is_empty() {
            self.status = self.status.and_then(|()| self.release_held_text());
        }
        for _ in 0..self.open_emphasis.take().unwrap_or(0) {
            self.draft.close_innermost();
        }
    }
}
