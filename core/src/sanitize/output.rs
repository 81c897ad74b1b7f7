//! The output, which copies nothing for as long as it repeats the input.

use std::borrow::Cow;

use crate::html::Literal;

/// A string that is `copied`, followed by the run of `input` from `run_start` up to `next`.
///
/// [`write`](Self::write) appends its argument and nothing else; the input only saves work.
pub(super) struct Output<'i> {
    input: &'i str,
    copied: String,
    run_start: usize,
    /// An end of `input`.
    next: &'i [u8],
}

/// What an [`Output`] held at some time.
#[derive(Clone, Copy)]
pub(super) struct Mark<'i> {
    copied_bytes: usize,
    run_start: usize,
    next: &'i [u8],
}

impl<'i> Output<'i> {
    pub(super) fn new(input: &'i str) -> Self {
        Self {
            input,
            copied: String::new(),
            run_start: 0,
            next: input.as_bytes(),
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.copied.len() + self.run_end() - self.run_start
    }

    #[inline]
    fn run_end(&self) -> usize {
        self.input.len() - self.next.len()
    }

    #[inline(always)]
    pub(super) fn mark(&self) -> Mark<'i> {
        Mark {
            copied_bytes: self.copied.len(),
            run_start: self.run_start,
            next: self.next,
        }
    }

    /// Forgets what has been written since `mark`.
    pub(super) fn take_back(&mut self, mark: Mark<'i>) {
        self.copied.truncate(mark.copied_bytes);
        (self.run_start, self.next) = (mark.run_start, mark.next);
    }

    /// Appends text that is probably the next slice of the input.
    #[inline(always)]
    pub(super) fn write(&mut self, text: &str) {
        match self.next.split_at_checked(text.len()) {
            Some((next, after)) if next.as_ptr() == text.as_ptr() => self.next = after,
            _ => self.write_from_elsewhere(text),
        }
    }

    #[inline(never)]
    fn write_from_elsewhere(&mut self, text: &str) {
        let start = (text.as_ptr().addr()).wrapping_sub(self.input.as_ptr().addr());
        match self
            .input
            .as_bytes()
            .get(start.saturating_add(text.len())..)
        {
            Some(after) => {
                self.copy_run();
                (self.run_start, self.next) = (start, after);
            }
            None => self.write_known(text),
        }
    }

    /// Appends a few bytes from elsewhere that the input probably has next.
    #[inline(always)]
    pub(super) fn write_known(&mut self, text: &str) {
        if let Some(after) = self.next.strip_prefix(text.as_bytes()) {
            self.next = after;
        } else {
            self.copy_run();
            self.copied.push_str(text);
        }
    }

    /// The same for a policy's markup, whose length the compiler does not know.
    #[inline(always)]
    pub(super) fn write_literal(&mut self, text: &Literal) {
        if !self.write_if_next(text) {
            self.copy(text);
        }
    }

    /// Steps over `text` if the input has it next, and returns whether it did.
    #[inline(always)]
    pub(super) fn write_if_next(&mut self, text: &Literal) -> bool {
        text.strip_from(self.next)
            .map(|after| self.next = after)
            .is_some()
    }

    #[inline(never)]
    fn copy(&mut self, text: &str) {
        self.copy_run();
        self.copied.push_str(text);
    }

    #[inline(always)]
    fn copy_run(&mut self) {
        if self.run_start != self.run_end() {
            self.copy_nonempty_run();
        }
    }

    #[inline(never)]
    fn copy_nonempty_run(&mut self) {
        if self.copied.capacity() < self.input.len() {
            // Links gain a `rel`, so the output is often a little longer than the input.
            self.copied
                .reserve(self.input.len() + self.input.len() / 4 + 64);
        }
        self.copied
            .push_str(&self.input[self.run_start..self.run_end()]);
        self.run_start = self.run_end();
    }

    pub(super) fn finish(mut self) -> Cow<'i, str> {
        if self.copied.is_empty() {
            return Cow::Borrowed(&self.input[self.run_start..self.run_end()]);
        }
        self.copy_run();
        Cow::Owned(self.copied)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_repeats_the_input_is_not_copied() {
        let input = "<!----><p>a &amp; b, and enough more for a vector</p>";
        let mut output = Output::new(input);
        output.write(&input[7..9]);
        output.write_known(">");
        output.write(&String::from("a &amp; b, "));
        output.write_literal(&Literal::new(&["and"]));
        assert!(matches!(
            output.finish(),
            Cow::Borrowed("<p>a &amp; b, and")
        ));
    }

    #[test]
    fn pieces_come_out_in_order_wherever_they_are_from() {
        let input = "één twee";
        let pieces = [
            &input[..2],
            "x",
            &input[6..],
            &input[..0],
            "",
            &input[2..5],
            " ",
            &input[6..7],
        ];
        for order in 0..8_usize.pow(4) {
            let chosen = [0, 1, 2, 3].map(|place| pieces[order >> (3 * place) & 7]);
            let mut output = Output::new(input);
            for piece in chosen {
                output.write(piece);
            }
            assert_eq!(output.len(), chosen.concat().len());
            assert_eq!(output.finish(), chosen.concat());
        }
    }
}
