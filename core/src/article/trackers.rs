//! Tells a counter from a picture by its URL, for an image in `noscript` that has no other sign of
//! being either. A browser that runs scripts never loads it, so the article should not start to.

use super::placeholder::{file_name, path};
use super::words::{is_in, words};

const PHOTO_EXTENSIONS: &[&str] = &["avif", "jpeg", "jpg", "webp"];
const DRAWING_EXTENSIONS: &[&str] = &["png", "svg"];

/// The names of hosts, folders, files and parameters that counters use.
#[rustfmt::skip]
const COUNTER_NAMES: &[&str] = &[
    "analytics", "beacon", "collect", "count", "counter", "hit", "impression", "matomo", "nojs", "noscript",
    "ping", "piwik", "pixel", "stat", "statcounter", "stats", "tr", "track", "tracker", "tracking", "watch",
];

/// The words with which an image service is told what to send.
#[rustfmt::skip]
const PICTURE_WORDS: &[&str] = &[
    "avif", "fit", "fm", "format", "h", "height", "image", "images", "jpeg", "jpg", "photo", "png", "resize",
    "size", "w", "webp", "width",
];

pub(super) fn is_tracker(url: &str) -> bool {
    let extension = file_name(path(url)).1;
    if url.starts_with("data:") || is_in(PHOTO_EXTENSIONS, extension) {
        return false;
    }
    let reports_something = url
        .split_once('?')
        .is_some_and(|(_, query)| query.contains('='));
    url.split(['/', '.', '?', '&', '='])
        .any(|name| is_in(COUNTER_NAMES, name))
        || (reports_something
            && !is_in(DRAWING_EXTENSIONS, extension)
            && !words(url).any(|word| is_in(PICTURE_WORDS, word)))
}
