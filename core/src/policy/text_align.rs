//! The one declaration that [`TextAlign`](super::PolicyOption::TextAlign) keeps. None of the style's
//! own text is written.

use crate::css::{Value, winners};

const ALIGNMENTS: [&str; 6] = [
    "text-align:center",
    "text-align:end",
    "text-align:justify",
    "text-align:left",
    "text-align:right",
    "text-align:start",
];

/// Whether `style` is one that [`text_align`] writes.
pub(super) fn is_alignment(style: &str) -> bool {
    ALIGNMENTS.contains(&style)
}

pub(super) fn text_align(style: &str) -> Option<&'static str> {
    // Few styles have it, and without an escape it has to be spelled out.
    let bytes = style.as_bytes();
    let is_sign = |at: usize| {
        bytes[at] == b'\\'
            || bytes[at..]
                .get(..6)
                .is_some_and(|word| word.eq_ignore_ascii_case(b"-align"))
    };
    if !memchr::memchr2_iter(b'-', b'\\', bytes).any(is_sign) {
        return None;
    }
    let [value] = winners(style, |found| (found.name == "text-align").then_some(0));
    let keyword = value.and_then(Value::keyword)?;
    let side = match &*keyword {
        // What editors copy out of a `center` element.
        "-moz-center" | "-webkit-center" => "center",
        other => other,
    };
    (ALIGNMENTS.into_iter()).find(|alignment| alignment["text-align:".len()..] == *side)
}
