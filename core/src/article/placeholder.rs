//! Tells a stand-in from a real picture by its URL. The answer only ever chooses between two sources,
//! so a real picture that is taken for a stand-in gives way to another copy of itself.

use super::words::{is_in, starts_with, words};
use crate::policy::{srcset, urls};

/// These mark one anywhere in its URL.
const SURE_WORDS: &[&str] = &[
    "blur",
    "blurred",
    "lazyload",
    "lowres",
    "lqip",
    "placehold",
    "placeholder",
    "placeholders",
    "preloader",
    "spacer",
];
/// These mark one in the name of a drawing: `loading-circle.gif`, but not `loading-dock.jpg`.
const LIKELY_WORDS: &[&str] = &[
    "1px",
    "1x1",
    "blank",
    "dummy",
    "lazy",
    "loader",
    "loading",
    "pixel",
    "spinner",
    "transparent",
];
/// These mark one if its name says nothing else: `grey.gif`, but not `grey-heron.gif`.
const BARE_WORDS: &[&str] = &[
    "black", "clear", "default", "dot", "empty", "gray", "grey", "holder", "load", "none", "pix",
    "preload", "px", "space", "trans", "white",
];
const FILLER_WORDS: &[&str] = &["bg", "icon", "image", "img", "photo", "pic", "thumb"];

/// Whether `url` would give way to a real source, if there is one.
pub(super) fn is_placeholder(url: &str) -> bool {
    let url = urls::trim(url);
    let schemes = ["data:", "about:", "blob:", "javascript:"];
    if schemes.iter().any(|scheme| starts_with(url, scheme)) {
        return true;
    }
    let path = path(url);
    if matches!(path, "" | "//:0") || words(path).any(|word| is_in(SURE_WORDS, word)) {
        return true;
    }
    let (stem, extension) = file_name(path);
    let is_drawing = is_in(&["gif", "png", "svg"], extension);
    let is_bare = |word: &str| is_in(LIKELY_WORDS, word) || is_in(BARE_WORDS, word);
    let says_nothing = |word: &str| {
        is_in(FILLER_WORDS, word) || word.starts_with(|first: char| first.is_ascii_digit())
    };
    (is_drawing && words(stem).any(|word| is_in(LIKELY_WORDS, word)))
        || (words(stem).all(|word| is_bare(word) || says_nothing(word)) && words(stem).any(is_bare))
        || (is_in(&["s", "t", "x"], stem) && extension.eq_ignore_ascii_case("gif"))
}

pub(super) fn is_placeholder_set(set: &str) -> bool {
    (srcset::parse(set).filter(srcset::Candidate::is_useful))
        .all(|candidate| is_placeholder(candidate.url))
}

/// Whether `set` opens with an inline SVG. Sites leave its spaces and commas unescaped, so its pieces
/// would pass for relative URLs.
pub(super) fn is_inline_drawing(set: &str) -> bool {
    starts_with(urls::trim(set), "data:image/svg")
}

/// The name of the file at `url`, without its extension.
pub(super) fn stem(url: &str) -> &str {
    file_name(path(url)).0
}

pub(super) fn path(url: &str) -> &str {
    &url[..memchr::memchr2(b'?', b'#', url.as_bytes()).unwrap_or(url.len())]
}

pub(super) fn file_name(path: &str) -> (&str, &str) {
    let file = path.rsplit_once('/').map_or(path, |(_, file)| file);
    file.rsplit_once('.').unwrap_or((file, ""))
}
