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
    /// Appends the first `length` bytes of `window`, if that has the fixed length.
    #[inline(always)]
    fn write_start_of(&mut self, window: &str, length: usize) -> bool {
        let is_fixed = window.len() == Literal::PADDED_BYTES;
        if is_fixed {
            let end = self.written.len() + length;
            self.written.push_str(window);
            self.written.truncate(end);
        }
        is_fixed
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
        let is_written = text.len() <= Literal::PADDED_BYTES
            && (self
                .input
                .get(start..start.wrapping_add(Literal::PADDED_BYTES)))
            .is_some_and(|window| self.write_start_of(window, text.len()));
        if !is_written {
            self.written.push_str(text);
        }
    }

    #[inline(always)]
    fn write_known(&mut self, text: &str) {
        self.written.push_str(text);
    }

    #[inline(always)]
    fn write_literal(&mut self, text: &Literal) {
        if !self.write_start_of(text.padded(), text.len()) {
            self.written.push_str(text.padded());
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
