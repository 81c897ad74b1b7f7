//! Writes text, and keeps words apart where what parted them is gone.

use std::hint::select_unpredictable;
use std::ops::Range;

use fumehood_gate::Misfit;

use super::{After, Draft, Event};
use crate::article::blanks::Blanks;
use crate::article::store::{Span, Store};
use crate::article::url_signs::{OVERHANG, has_sign};
use crate::article::words::{is_blank, is_space, starts_with_word};
use crate::html::search::{NotSpace, find};
use crate::html::tag;
use crate::large_vec::LargeVec;

/// Whether the sign of a web address ends in the last `added` bytes of `span`.
#[cfg_attr(not(small_build), inline(always))]
#[cfg_attr(small_build, optimize(speed))]
pub(super) fn gains_url_sign(text: &Store<'_>, span: Span, added: usize) -> bool {
    let Range { start, end } = span.range();
    let start = start.max(end.saturating_sub(added + OVERHANG));
    has_sign(text.bytes_from(start), end - start)
}

impl Draft<'_> {
    #[cfg_attr(not(small_build), inline(always))]
    pub(in crate::article) fn write_text(&mut self, escaped: &str) {
        let Some(last) = escaped.as_bytes().last() else {
            return;
        };
        if self.tally.after == After::LostGap {
            self.fill_gap_before(escaped);
        }
        let span = self.append(escaped);
        if starts_with_word(escaped) {
            self.note_words(*last, Blanks::default());
        } else if (escaped.len() == 1) & is_space(*last) {
            self.note_space();
            return;
        } else {
            self.note_other_text(escaped, *last);
        }
        if !(self.has_bare_url | self.open.bars_links()) {
            self.has_bare_url = gains_url_sign(&self.text, span, escaped.len());
        }
    }

    #[inline(always)]
    fn note_words(&mut self, last: u8, blanks: Blanks) {
        self.tally.after = select_unpredictable(is_space(last), After::Space, After::Word);
        self.needs_parser |= self.open.is_in_table_frame();
        self.note_blanks(blanks);
    }

    #[inline(always)]
    fn note_space(&mut self) {
        self.tally.after =
            select_unpredictable(self.is_at_line_start(), After::LineStart, After::Space);
    }

    #[inline(never)]
    fn note_other_text(&mut self, escaped: &str, last: u8) {
        match &escaped[find::<NotSpace>(escaped, 0)..] {
            "" => self.note_space(),
            words if is_blank(words) => self.note_words(last, self.tally.blanks.after_blank_text()),
            _ => self.note_words(last, Blanks::default()),
        }
    }

    #[cold]
    fn fill_gap_before(&mut self, escaped: &str) {
        if !escaped.starts_with(|first: char| first.is_ascii_whitespace()) {
            self.append("\n");
        }
    }

    #[inline(always)]
    fn append(&mut self, escaped: &str) -> Span {
        self.tally.text_bytes += escaped.len();
        if let Some(Event::Text(span)) = self.events.last_mut() {
            *span = self.text.extend(*span, escaped);
            return *span;
        }
        let span = self.text.put(escaped);
        self.events.push_large(Event::Text(span));
        span
    }

    pub(in crate::article) fn is_at_line_start(&self) -> bool {
        self.tally.after == After::LineStart
    }

    pub(in crate::article) fn is_in_sentence(&self) -> bool {
        // In a paragraph, a block would close something.
        let misfit = self.open.nesting().misfit(tag::div.shape());
        misfit == Some(Misfit::Closes) && !self.is_at_line_start()
    }

    /// Writes blanks after which the line has still not begun.
    pub(in crate::article) fn indent(&mut self, escaped: &str) {
        self.write_text(escaped);
        self.tally.after = After::LineStart;
    }

    /// Keeps the next word apart from the last, if nothing else does.
    pub(in crate::article) fn part_words(&mut self) {
        if self.tally.after == After::Word {
            self.tally.after = After::LostGap;
        }
    }

    /// The same, for a word that is sure to come.
    pub(in crate::article) fn part_words_now(&mut self) {
        if matches!(self.tally.after, After::Word | After::LostGap) {
            self.write_text("\n");
        }
    }
}
