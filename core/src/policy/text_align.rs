//! The one declaration that [`TextAlign`](super::PolicyOption::TextAlign) keeps. None of the style's
//! own text is written.

use crate::css::{Value, winners};
use crate::html::search::{AlignSign, find};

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
    if !may_name_alignment(style.as_bytes()) {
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

/// Few styles have it, and without an escape it has to be spelled out.
fn may_name_alignment(style: &[u8]) -> bool {
    let mut at = find::<AlignSign>(style, 0);
    while let Some((before, [sign, ..])) = style.split_at_checked(at) {
        let follows_start =
            || (before.last_chunk::<5>()).is_some_and(|start| start.eq_ignore_ascii_case(b"t-ali"));
        if *sign == b'\\' || follows_start() {
            return true;
        }
        at = find::<AlignSign>(style, at + 1);
    }
    false
}
