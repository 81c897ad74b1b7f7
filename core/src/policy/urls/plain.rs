//! The nineteen URLs in twenty that need no parsing.

use crate::html::search::{PlainHostEnd, find};

/// A URL whose parse is sure to end as its name says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlainUrl {
    Https,
    Http,
    InlineImage,
    Relative,
}

#[inline(always)]
pub(super) fn plain_kind(url: &str) -> Option<PlainUrl> {
    if url.starts_with("https://") {
        return has_plain_host(url, "https://".len()).then_some(PlainUrl::Https);
    }
    if url.starts_with("http://") {
        return has_plain_host(url, "http://".len()).then_some(PlainUrl::Http);
    }
    other_plain_kind(url)
}

#[inline(never)]
fn other_plain_kind(url: &str) -> Option<PlainUrl> {
    if url.starts_with("data:image/") {
        return Some(PlainUrl::InlineImage);
    }
    // The parser skips white space, so a scheme may go on after any.
    match url
        .bytes()
        .find(|&byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(&byte))
    {
        Some(b':' | ..=b' ') => None,
        _ => Some(PlainUrl::Relative),
    }
}

/// Whether the authority at `start` is a host name that cannot fail to parse. After the host nothing
/// can.
#[inline]
fn has_plain_host(url: &str, start: usize) -> bool {
    let mut end = find::<PlainHostEnd>(url, start);
    // Two hyphens may be the `xn--` of Punycode, which has to decode.
    while let [b'-', b'a'..=b'z' | b'0'..=b'9', ..] = url.as_bytes()[end..] {
        end = find::<PlainHostEnd>(url, end + 1);
    }
    // A last label that starts with a digit may be part of an IPv4 address.
    let last_label = url.as_bytes()[start..end]
        .rsplit(|&byte| byte == b'.')
        .next();
    matches!(last_label, Some([b'a'..=b'z', ..]))
        && matches!(url.as_bytes()[end..], [] | [b'/' | b'?' | b'#', ..])
}
