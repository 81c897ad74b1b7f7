//! Tells a stand-in from a real picture by its URL. The answer only ever chooses between two sources,
//! so a real picture that is taken for a stand-in gives way to another copy of itself.

use super::words::{is_in, starts_with, words};
use crate::html::Keywords;
use crate::policy::{srcset, urls};

/// These mark one anywhere in its URL.
static SURE_WORDS: Keywords = Keywords::new(&[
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
]);
/// These mark one in the name of a drawing: `loading-circle.gif`, but not `loading-dock.jpg`.
static LIKELY_WORDS: Keywords = Keywords::new(&[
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
]);
/// These mark one if its name says nothing else: `grey.gif`, but not `grey-heron.gif`.
static BARE_WORDS: Keywords = Keywords::new(&[
    "black", "clear", "default", "dot", "empty", "gray", "grey", "holder", "load", "none", "pix",
    "preload", "px", "space", "trans", "white",
]);
static FILLER_WORDS: Keywords =
    Keywords::new(&["bg", "icon", "image", "img", "photo", "pic", "thumb"]);

/// Whether `url` would give way to a real source, if there is one.
pub(super) fn is_placeholder(url: &str) -> bool {
    let url = urls::trim(url);
    let schemes = ["data:", "about:", "blob:", "javascript:"];
    if schemes.iter().any(|scheme| starts_with(url, scheme)) {
        return true;
    }
    let path = path(url);
    if matches!(path, "" | "//:0") || words(path).any(|word| SURE_WORDS.contains(word)) {
        return true;
    }
    let (stem, extension) = file_name(path);
    let is_drawing = is_in(&["gif", "png", "svg"], extension);
    let is_bare = |word: &str| LIKELY_WORDS.contains(word) || BARE_WORDS.contains(word);
    let says_nothing = |word: &str| {
        FILLER_WORDS.contains(word) || word.starts_with(|first: char| first.is_ascii_digit())
    };
    (is_drawing && words(stem).any(|word| LIKELY_WORDS.contains(word)))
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
