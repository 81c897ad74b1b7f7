//! The output for a body that mostly stays as it is.

use std::borrow::Cow;

use super::Output;
use crate::html::Literal;

/// Copies nothing for as long as it repeats the input. It is `copied`, followed by the run of `input`
/// from `run_start` up to `next`.
pub(crate) struct Echo<'i> {
    input: &'i str,
    copied: String,
    run_start: usize,
    /// An end of `input`.
    next: &'i [u8],
}

pub(crate) struct Mark<'i> {
    copied_bytes: usize,
    run_start: usize,
    next: &'i [u8],
}

impl<'i> Output<'i> for Echo<'i> {
    type Mark = Mark<'i>;

    fn new(input: &'i str) -> Self {
        Self {
            input,
            copied: String::new(),
            run_start: 0,
            next: input.as_bytes(),
        }
    }

    #[inline]
    fn len(&self) -> usize {
        self.copied.len() + self.run_end() - self.run_start
    }

    #[inline(always)]
    fn mark(&self) -> Mark<'i> {
        Mark {
            copied_bytes: self.copied.len(),
            run_start: self.run_start,
            next: self.next,
        }
    }

    fn take_back(&mut self, mark: Mark<'i>) {
        self.copied.truncate(mark.copied_bytes);
        (self.run_start, self.next) = (mark.run_start, mark.next);
    }

    #[inline(always)]
    fn write(&mut self, text: &str) {
        match self.next.split_at_checked(text.len()) {
            Some((next, after)) if next.as_ptr() == text.as_ptr() => self.next = after,
            _ => self.write_from_elsewhere(text),
        }
    }

    #[inline(always)]
    fn write_known(&mut self, text: &str) {
        if let Some(after) = self.next.strip_prefix(text.as_bytes()) {
            self.next = after;
        } else {
            self.copy_run();
            self.copied.push_str(text);
        }
    }

    #[inline(always)]
    fn write_literal(&mut self, text: &Literal) {
        if !self.write_if_next(text) {
            self.copy(text);
        }
    }

    #[inline(always)]
    fn write_bare_tag(&mut self, tag: &Literal, opener: &Literal) {
        if !self.write_if_next(tag) {
            self.write_in_two_pieces(opener);
        }
    }

    fn finish(mut self) -> Cow<'i, str> {
        if self.copied.is_empty() {
            return Cow::Borrowed(&self.input[self.run_start..self.run_end()]);
        }
        self.copy_run();
        Cow::Owned(self.copied)
    }
}

impl Echo<'_> {
    #[inline]
    fn run_end(&self) -> usize {
        self.input.len() - self.next.len()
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

    /// The input probably has the name, and then attributes that went.
    #[inline(never)]
    fn write_in_two_pieces(&mut self, opener: &Literal) {
        self.write_literal(opener);
        self.write_known(">");
    }

    /// Steps over `text` if the input has it next, and returns whether it did.
    #[inline(always)]
    fn write_if_next(&mut self, text: &Literal) -> bool {
        text.strip_from(self.next)
            .map(|after| self.next = after)
            .is_some()
    }

    #[inline(never)]
    fn copy(&mut self, text: &Literal) {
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
            self.copied.reserve(super::likely_bytes(self.input));
        }
        self.copied
            .push_str(&self.input[self.run_start..self.run_end()]);
        self.run_start = self.run_end();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_repeats_the_input_is_not_copied() {
        let input = "<!----><p>a &amp; b, and enough more for a vector</p>";
        let mut output = Echo::new(input);
        output.write(&input[7..9]);
        output.write_known(">");
        output.write(&String::from("a &amp; b, "));
        output.write_literal(&Literal::new(&["and"]));
        assert!(matches!(
            output.finish(),
            Cow::Borrowed("<p>a &amp; b, and")
        ));
    }
}
