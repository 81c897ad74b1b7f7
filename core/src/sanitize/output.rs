//! The output, which copies nothing for as long as it repeats the input.

use std::borrow::Cow;

use crate::html::Literal;

/// A string that is `copied` followed by `input[run_start..run_end]`.
///
/// [`write`](Self::write) appends its argument and nothing else; the input only saves work.
pub(super) struct Output<'i> {
    input: &'i str,
    copied: String,
    run_start: usize,
    run_end: usize,
}

impl<'i> Output<'i> {
    pub(super) fn new(input: &'i str) -> Self {
        Self {
            input,
            copied: String::new(),
            run_start: 0,
            run_end: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.copied.len() + self.run_end - self.run_start
    }

    /// Appends text that is probably a slice of the input.
    #[inline]
    pub(super) fn write(&mut self, text: &str) {
        let start = text
            .as_ptr()
            .addr()
            .wrapping_sub(self.input.as_ptr().addr());
        if start.saturating_add(text.len()) > self.input.len() {
            return self.write_known(text);
        }
        if start != self.run_end {
            self.copy_run();
            self.run_start = start;
        }
        self.run_end = start + text.len();
    }

    /// Appends a few bytes from elsewhere that the input probably has next.
    #[inline(always)]
    pub(super) fn write_known(&mut self, text: &str) {
        self.skip_or_copy(text, self.next_input().starts_with(text.as_bytes()));
    }

    /// The same for a policy's markup, whose length the compiler does not know.
    #[inline(always)]
    pub(super) fn write_literal(&mut self, text: &Literal) {
        self.skip_or_copy(text, text.is_prefix_of(self.next_input()));
    }

    #[inline(always)]
    fn next_input(&self) -> &[u8] {
        &self.input.as_bytes()[self.run_end..]
    }

    #[inline(always)]
    fn skip_or_copy(&mut self, text: &str, is_next: bool) {
        if is_next {
            self.run_end += text.len();
        } else {
            self.copy(text);
        }
    }

    fn copy(&mut self, text: &str) {
        self.copy_run();
        self.copied.push_str(text);
    }

    fn copy_run(&mut self) {
        if self.copied.capacity() == 0 {
            // Links gain a `rel`, so the output is often a little longer than the input.
            self.copied
                .reserve(self.input.len() + self.input.len() / 4 + 64);
        }
        self.copied
            .push_str(&self.input[self.run_start..self.run_end]);
        self.run_start = self.run_end;
    }

    pub(super) fn finish(mut self) -> Cow<'i, str> {
        if self.copied.is_empty() {
            return Cow::Borrowed(&self.input[self.run_start..self.run_end]);
        }
        self.copy_run();
        Cow::Owned(self.copied)
    }
}
