//! The nineteen URLs in twenty that need no parsing.

use url::{Position, Url};

use crate::html::search::{NotUrlText, PlainHostEnd, find};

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
    let (host, rest) = url.as_bytes()[start..].split_at(end - start);
    // A last label that is a number, as `0xff` is, makes it an IPv4 address.
    let ends_in_name = matches!(host, [.., b'g'..=b'w'])
        || matches!(
            host.rsplit(|&byte| byte == b'.').next(),
            Some([b'a'..=b'z', ..])
        );
    ends_in_name && matches!(rest, [] | [b'/' | b'?' | b'#', ..])
}

/// `relative` against `base`, if that comes down to putting a start of `base` before it.
pub(super) fn plain_join(base: &Url, relative: &str) -> Option<String> {
    let bytes = relative.as_bytes();
    // A segment that starts so may be `..`.
    let has_dots = || {
        let follows_slash = |at: usize| at == 0 || bytes[at - 1] == b'/';
        memchr::memchr2_iter(b'.', b'%', bytes).any(follows_slash)
    };
    if !matches!(base.scheme(), "https" | "http")
        || plain_kind(relative) != Some(PlainUrl::Relative)
        || find::<NotUrlText>(relative, 0) < relative.len()
        || has_dots()
    {
        return None;
    }
    let start = match bytes {
        [] | [b'?' | b'#', ..] => return None,
        [b'/', b'/', rest @ ..] => {
            let has_path = rest.iter().find(|byte| b"/?#".contains(byte)) == Some(&b'/');
            (has_path && has_plain_host(relative, "//".len()))
                .then(|| &base.as_str()[..=base.scheme().len()])?
        }
        [b'/', ..] => &base[..Position::BeforePath],
        _ => {
            let page = &base[..Position::AfterPath];
            &page[..=page.rfind('/')?]
        }
    };
    Some([start, relative].concat())
}
