//! `wordwrap`, which fills each line in turn and breaks where Python's `textwrap` does.
//! minijinja-contrib's balances the lines instead, and so breaks elsewhere.

use std::ops::Range;

use minijinja::{State, Value};

use super::{
    text::lines,
    unicode::{self, is_decimal, is_word},
};
use crate::child::{
    escape,
    render::Result,
    value::{Args, like},
};

struct Rules {
    width: usize,
    break_long_words: bool,
    break_on_hyphens: bool,
}

pub(super) fn wordwrap(state: &mut State, args: &Args) -> Result<Value> {
    let names = [
        "s",
        "width",
        "break_long_words",
        "wrapstring",
        "break_on_hyphens",
    ];
    let [value, width, long_words, separator, hyphens] = args.bind(names)?;
    let rules = Rules {
        width: width.size(79)?,
        break_long_words: long_words.flag(state, true)?,
        break_on_hyphens: hyphens.flag(state, true)?,
    };
    if rules.width == 0 {
        return Err(width.must_be("at least 1"));
    }
    let (original, mut wrapped) = (value.required()?, Vec::new());
    for (paragraph, _) in lines(value.input(state)?) {
        let paragraph: Vec<_> = paragraph.chars().collect();
        let filled = rules.fill(&paragraph);
        wrapped.extend(filled.is_empty().then(|| Value::from("")));
        wrapped.extend(
            filled
                .into_iter()
                .map(|line| String::from_iter(&paragraph[line]).into()),
        );
    }
    separator.optional().string()?;
    let separator = separator
        .optional()
        .passed
        .cloned()
        .unwrap_or_else(|| "\n".into());
    let joined = escape::join(state, &wrapped, &separator, separator.is_safe())?;
    // As for `title`, the result is plain text where Jinja2 has a say.
    let keeps_safety = !escape::safe_means_html(state) && separator.as_str() == Some("\n");
    Ok(if keeps_safety {
        like(original, joined.to_string())
    } else {
        joined
    })
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t')
}

impl Rules {
    fn fill(&self, text: &[char]) -> Vec<Range<usize>> {
        let is_blank =
            |chunk: &Range<usize>| text[chunk.clone()].iter().all(|c| unicode::is_space(*c));
        // The next chunk is last.
        let mut chunks = self.chunks(text);
        chunks.reverse();
        let mut filled = Vec::new();
        while !chunks.is_empty() {
            chunks.pop_if(|chunk| !filled.is_empty() && is_blank(chunk));
            let Some(start) = chunks.last().map(|chunk| chunk.start) else {
                break;
            };
            let mut last = start..start;
            while let Some(chunk) = chunks.pop_if(|chunk| chunk.end - start <= self.width) {
                last = chunk;
            }
            if let Some(long) = chunks.last_mut().filter(|chunk| chunk.len() > self.width) {
                if self.break_long_words {
                    last = long.start..long.start + self.cut(&text[long.start..start + self.width]);
                    long.start = last.end;
                } else if last.is_empty() {
                    last = long.clone();
                    chunks.pop();
                }
            }
            let end = if is_blank(&last) {
                last.start
            } else {
                last.end
            };
            if start < end {
                filled.push(start..end);
            }
        }
        filled
    }

    /// How much to take of the part of a long word that `fits`.
    fn cut(&self, fits: &[char]) -> usize {
        (fits.iter().rposition(|&c| c == '-'))
            .filter(|&at| self.break_on_hyphens && fits[..at].iter().any(|&c| c != '-'))
            .map_or(fits.len(), |at| at + 1)
    }

    /// Runs of spaces, and the parts of words that stay together.
    fn chunks(&self, text: &[char]) -> Vec<Range<usize>> {
        let (mut chunks, mut start) = (Vec::new(), 0);
        for end in 1..=text.len() {
            if end == text.len()
                || is_space(text[end - 1]) != is_space(text[end])
                || (self.break_on_hyphens && breaks_at_hyphen(&text[..end], &text[end..]))
            {
                chunks.push(start..end);
                start = end;
            }
        }
        chunks
    }
}

/// After the hyphen of `well-known`, and on both sides of the dash of `this--that`.
fn breaks_at_hyphen(before: &[char], after: &[char]) -> bool {
    let letters = |chars: [&char; 2]| chars.iter().all(|&&c| is_word(c) && !is_decimal(c));
    let ends_word = |c: &char| is_word(*c) || "!\"'&.,?".contains(*c);
    let starts_word = |c: &char| is_word(*c);
    match (before, after) {
        ([.., '-', '-'], [next, ..]) => {
            starts_word(next) && before.iter().rfind(|&&c| c != '-').is_some_and(ends_word)
        }
        ([.., a, '-', b, '-'] | [.., a, b, '-'], [c, '-', d, ..] | [c, d, ..]) => {
            letters([a, b]) && letters([c, d])
        }
        ([.., last], ['-', '-', ..]) => {
            ends_word(last) && after.iter().find(|&&c| c != '-').is_some_and(starts_word)
        }
        _ => false,
    }
}
