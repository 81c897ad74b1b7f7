//! Tells a whole KaTeX formula from one that was cut short. A parser puts what follows a cut into the spans that are
//! left open, where it would be hidden or dropped with them.

use super::Keywords;

/// What KaTeX writes beside spans, and beside MathML's names that start with `m`.
static OTHER_TAGS: Keywords = Keywords::new(&[
    "",
    "a",
    "annotation",
    "img",
    "line",
    "path",
    "rp",
    "semantics",
    "svg",
]);

/// `source` starts inside a formula's first tag. Gives the offset of the last tag that has to be read, and
/// whether that is its end tag.
pub(crate) fn find_katex_end(source: &[u8]) -> (usize, bool) {
    let mut depth = 1_usize;
    for at in memchr::memchr_iter(b'<', source) {
        let (tag, closes) = match &source[at + 1..] {
            [b'/', tag @ ..] => (tag, true),
            tag => (tag, false),
        };
        let mut words = tag.split(|byte| !byte.is_ascii_alphanumeric());
        let name = words.next().unwrap_or_default();
        if name.eq_ignore_ascii_case(b"span") {
            depth = if closes { depth - 1 } else { depth + 1 };
        } else if !(matches!(name, [b'm' | b'M', ..]) || OTHER_TAGS.contains(name)) {
            return (at, false);
        }
        if depth == 0 {
            return (at, true);
        }
    }
    (source.len(), false)
}
