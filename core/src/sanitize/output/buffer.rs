//! The output for a body that changes at many of its tags.

use std::borrow::Cow;

use super::Output;
use crate::html::Literal;

/// Copies everything. A short piece is copied at a fixed length and then cut to its own, which takes
/// no call, and no branch on that length.
pub(crate) struct Buffer<'i> {
    input: &'i str,
    written: String,
}

impl Buffer<'_> {
    /// `window` starts with `text`.
    #[inline(always)]
    fn write_start_of(&mut self, window: Option<&str>, text: &str) {
        match window {
            Some(window) if window.len() == Literal::PADDED_BYTES && text.len() <= window.len() => {
                let length = self.written.len() + text.len();
                self.written.push_str(window);
                self.written.truncate(length);
            }
            _ => self.written.push_str(text),
        }
    }
}

impl<'i> Output<'i> for Buffer<'i> {
    type Mark = usize;

    fn new(input: &'i str) -> Self {
        Self {
            input,
            written: String::with_capacity(super::likely_bytes(input)),
        }
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.written.len()
    }

    #[inline(always)]
    fn mark(&self) -> usize {
        self.len()
    }

    fn take_back(&mut self, mark: usize) {
        self.written.truncate(mark);
    }

    #[inline(always)]
    fn write(&mut self, text: &str) {
        let start = (text.as_ptr().addr()).wrapping_sub(self.input.as_ptr().addr());
        let window = (self.input).get(start..start.wrapping_add(Literal::PADDED_BYTES));
        self.write_start_of(window, text);
    }

    #[inline(always)]
    fn write_known(&mut self, text: &str) {
        self.written.push_str(text);
    }

    #[inline(always)]
    fn write_literal(&mut self, text: &Literal) {
        let (padded, length) = (text.padded(), self.written.len() + text.len());
        if padded.len() == Literal::PADDED_BYTES {
            self.written.push_str(padded);
            self.written.truncate(length);
        } else {
            self.written.push_str(padded);
        }
    }

    #[inline(always)]
    fn write_bare_tag(&mut self, tag: &Literal, _: &Literal) {
        self.write_literal(tag);
    }

    fn finish(self) -> Cow<'i, str> {
        Cow::Owned(self.written)
    }
}
