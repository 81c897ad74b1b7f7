//! Where the filter's bytes go. Both kinds append what they are given and nothing else; they know the
//! input only to save work.

mod buffer;
mod echo;

use std::borrow::Cow;

pub(crate) use buffer::Buffer;
pub(crate) use echo::Echo;

use crate::html::Literal;

pub(crate) trait Output<'i> {
    /// What it held at some time.
    type Mark;

    fn new(input: &'i str) -> Self;

    fn len(&self) -> usize;

    fn mark(&self) -> Self::Mark;

    /// Forgets what has been written since `mark`.
    fn take_back(&mut self, mark: Self::Mark);

    /// Appends text that is probably a slice of the input.
    fn write(&mut self, text: &str);

    /// Appends a few bytes from elsewhere.
    fn write_known(&mut self, text: &str);

    /// The same for a policy's markup, whose length the compiler does not know.
    fn write_literal(&mut self, text: &Literal);

    /// Appends a start tag with no attributes, which is its `opener` and a `>`.
    fn write_bare_tag(&mut self, tag: &Literal, opener: &Literal);

    fn finish(self) -> Cow<'i, str>;
}

/// Links gain a `rel`, so the output is often a little longer than the input.
fn likely_bytes(input: &str) -> usize {
    input.len() + input.len() / 4 + 64
}

#[cfg(test)]
mod tests {
    use super::*;

    const INPUT: &str = "één twee, and then enough for a window to end in a letter: ééééééééééé";

    /// Every order of four pieces, with the third taken back.
    fn pieces_come_out_in_order<O: Output<'static>>() {
        let slices = [0..2, 0..0, 2..5, 6..7, 6..INPUT.len(), 30..31, 31..63];
        let pieces: Vec<_> = (slices.into_iter().map(|slice| &INPUT[slice]))
            .chain(["x", "", " "])
            .collect();
        for order in 0..10_usize.pow(4) {
            let [first, second, unwanted, last] =
                [1, 10, 100, 1000].map(|place| pieces[order / place % 10]);
            let mut output = O::new(INPUT);
            output.write(first);
            output.write_literal(&Literal::new(&[second]));
            let mark = output.mark();
            output.write(unwanted);
            output.write_known(first);
            output.take_back(mark);
            output.write(last);
            output.write_bare_tag(&Literal::new(&[first, ">"]), &Literal::new(&[first]));
            let expected = [first, second, last, first, ">"].concat();
            assert_eq!(output.len(), expected.len());
            assert_eq!(output.finish(), expected);
        }
    }

    #[test]
    fn pieces_come_out_in_order_wherever_they_are_from() {
        pieces_come_out_in_order::<Buffer<'_>>();
        pieces_come_out_in_order::<Echo<'_>>();
    }
}
