//! The one declaration that [`TextAlign`](super::PolicyOption::TextAlign) keeps. None of the style's
//! own text is written.

use crate::css::{Value, winners};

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
    Some(match &*value.and_then(Value::keyword)? {
        "left" => "text-align:left",
        "right" => "text-align:right",
        // The last two are what editors copy out of a `center` element.
        "center" | "-moz-center" | "-webkit-center" => "text-align:center",
        "justify" => "text-align:justify",
        "start" => "text-align:start",
        "end" => "text-align:end",
        _ => return None,
    })
}
