//! Reading URLs, by the [URL standard]. The `url` crate is the authority; the shortcuts here answer as
//! it would, or not at all. It is asked no more than is needed, and [`cost`] is paid before it is.
//!
//! [URL standard]: https://url.spec.whatwg.org/#concept-basic-url-parser

pub(crate) mod cost;
pub(crate) mod inline_image;
mod plain;
mod schemes;
pub(crate) mod srcset;
#[cfg(test)]
mod tests;
pub(crate) mod tracking;

use std::borrow::Cow;

pub(crate) use schemes::Schemes;
use url::Url;

use crate::budget::{Meter, Stop};
use crate::html::search::{Blank, PathEnd, find};
use plain::{PlainUrl, plain_join, plain_kind};

/// As in DNS.
pub(super) const HOST_MAX_BYTES: usize = 255;

/// What a parser skips wherever it stands.
fn is_skipped(next: char) -> bool {
    matches!(next, '\t' | '\n' | '\r')
}

/// Without what a parser ignores at either end.
#[inline]
pub(crate) fn trim(url: &str) -> &str {
    match url.as_bytes() {
        [b'!'..=u8::MAX, .., b'!'..=u8::MAX] => url,
        _ => url.trim_matches(|next| next <= ' '),
    }
}

/// The scheme in lower case, and what follows its colon. `None` for a relative URL.
#[cfg_attr(small_build, optimize(speed))]
pub(crate) fn split_scheme(url: &str) -> Option<(Cow<'_, str>, &str)> {
    if let Some(rest) = url.strip_prefix("https:") {
        return Some(("https".into(), rest));
    }
    let url = url.trim_start_matches(|next| next <= ' ');
    let is_in_scheme = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.\t\n\r".contains(&byte);
    let (scheme, rest) = url.split_at(url.bytes().position(|byte| !is_in_scheme(byte))?);
    let rest = rest
        .strip_prefix(':')
        .filter(|_| scheme.starts_with(|first: char| first.is_ascii_alphabetic()))?;
    if scheme.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Some((scheme.into(), rest));
    }
    Some((
        scheme.replace(is_skipped, "").to_ascii_lowercase().into(),
        rest,
    ))
}

/// In these, a backslash is a slash and a host name goes through Punycode.
fn is_special(scheme: &str) -> bool {
    matches!(scheme, "http" | "https" | "ftp" | "ws" | "wss" | "file")
}

/// What follows a scheme, cut into the slashes, the authority if there is one, and the rest.
fn split_authority(after_scheme: &str, is_special: bool) -> [&str; 3] {
    let is_slash = |next: char| next == '/' || (next == '\\' && is_special);
    let rest = after_scheme.trim_start_matches(|next| is_slash(next) || is_skipped(next));
    let end = rest.find(|next| is_slash(next) || next == '?' || next == '#');
    let (authority, path) = rest.split_at(end.unwrap_or(rest.len()));
    [
        &after_scheme[..after_scheme.len() - rest.len()],
        authority,
        path,
    ]
}

fn starts_with_two_slashes(text: &str) -> bool {
    let mut characters = text.chars().filter(|&next| !is_skipped(next));
    [characters.next(), characters.next()]
        .iter()
        .all(|next| matches!(next, Some('/' | '\\')))
}

/// Whether a URL with no scheme names a host all the same: `//host`, or `\\host`.
pub(crate) fn is_scheme_relative(url: &str) -> bool {
    starts_with_two_slashes(trim(url))
}

/// The host of a scheme-relative URL as it is written, with any user name and port.
pub(super) fn written_authority(url: &str) -> &str {
    split_authority(trim(url), true)[1]
}

/// What follows the scheme of the likes of `https:pic.png`, which alone parses as a host, and on a
/// page with that scheme as a path.
pub(super) fn relative_reading(url: &str) -> Option<&str> {
    let (scheme, rest) = split_scheme(url)?;
    (is_special(&scheme) && !starts_with_two_slashes(rest)).then_some(rest)
}

/// Whether `url` may lead to the site of the page that shows it, whichever that is.
pub(super) fn is_unresolved(url: &str) -> bool {
    match split_scheme(url) {
        Some(_) => relative_reading(url).is_some(),
        None => !is_scheme_relative(url),
    }
}

/// `url` up to its [fragment directive], if it has one. A directive makes a browser search a page for
/// a text, and scroll to it.
///
/// [fragment directive]: https://wicg.github.io/scroll-to-text-fragment/#the-fragment-directive
pub(super) fn before_directive(url: &str) -> Option<&str> {
    let start = memchr::memchr(b'#', url.as_bytes())?;
    memchr::memchr_iter(b'~', &url.as_bytes()[start..]).find_map(|offset| {
        let (before, after) = (&url[..start + offset], &url[start + offset + 1..]);
        after.trim_start_matches(is_skipped).strip_prefix(':')?;
        before
            .trim_end_matches(is_skipped)
            .strip_suffix(':')
            .map(trim)
    })
}

/// The same for a link that may lead into the page that shows it.
#[inline(always)]
pub(crate) fn before_own_directive(url: &str) -> Option<&str> {
    if url.starts_with("https://") || url.starts_with("http://") {
        return None;
    }
    before_directive(url).filter(|_| is_unresolved(url))
}

/// Whether `url` is absolute and means the same on every page just as it is written.
pub(super) fn is_plainly_absolute(url: &str) -> bool {
    plain_kind(url).is_some_and(|kind| kind != PlainUrl::Relative)
        && find::<Blank>(url, 0) == url.len()
}

/// Whether a web address has no white space, tracking parameter or directive.
#[inline]
pub(super) fn has_final_ending(url: &str) -> bool {
    let rest = &url[find::<PathEnd>(url, 0)..];
    rest.is_empty()
        || (find::<Blank>(rest, 0) == rest.len()
            && !tracking::has_trackers(rest)
            && before_directive(rest).is_none())
}

/// Parses all of `url`, and pays for that. One with an international host is parsed once in a clean.
pub(crate) fn parse(url: &str, base: Option<&Url>, meter: &Meter<'_>) -> Result<Option<Url>, Stop> {
    meter.work(cost::parse_work(url, base))?;
    let host_steps = cost::host_steps(url);
    let key = (host_steps > 0).then(|| memo_key(url, base)).flatten();
    if let Some(known) = key.as_ref().and_then(|key| meter.urls.get(key)) {
        return Ok(known);
    }
    if host_steps > 0 {
        meter.work(cost::international_work(url))?;
    }
    meter.add_url_steps(host_steps.saturating_add(cost::path_steps(url, base)))?;
    let parsed = Url::options().base_url(base).parse(url).ok();
    if let Some(key) = key {
        meter.urls.insert(key, parsed.as_ref());
        // The next stage is given the normal form. With a very long host, that may not parse.
        if let Some(normal) = &parsed
            && (normal.host_str()).is_some_and(|host| host.len() <= HOST_MAX_BYTES)
        {
            meter.urls.insert(format!(" {normal}"), Some(normal));
        }
    }
    Ok(parsed)
}

/// All that the parse of a URL with a host depends on, unless that is the whole of `base`.
fn memo_key(url: &str, base: Option<&Url>) -> Option<String> {
    let scheme = match base {
        Some(base) if is_scheme_relative(url) && base.scheme().starts_with("http") => base.scheme(),
        Some(_) if is_scheme_relative(url) || relative_reading(url).is_some() => return None,
        _ => "",
    };
    Some([scheme, " ", trim(url)].concat())
}

/// A scheme-relative URL as if it stood on an `https` page, and any other with no base.
pub(super) fn parse_alone(url: &str, meter: &Meter<'_>) -> Result<Option<Url>, Stop> {
    if is_scheme_relative(url) {
        return parse(&format!("https:{}", trim(url)), None, meter);
    }
    parse(url, None, meter)
}

/// A relative URL against `base`.
pub(crate) fn join(base: &Url, relative: &str, meter: &Meter<'_>) -> Result<Option<Url>, Stop> {
    parse(relative, Some(base), meter)
}

/// The same as text.
pub(crate) fn resolve(
    base: &Url,
    relative: &str,
    meter: &Meter<'_>,
) -> Result<Option<String>, Stop> {
    let Some(url) = plain_join(base, relative) else {
        return Ok(join(base, relative, meter)?.map(String::from));
    };
    meter.work_per_byte(4, url.len())?;
    Ok(Some(url))
}

/// ammonia's `RewriteWithRoot`: a path from the top starts at `root`, and any other at `path` in it.
pub(crate) fn join_in_root(
    root: &Url,
    path: &str,
    relative: &str,
    meter: &Meter<'_>,
) -> Result<Option<Url>, Stop> {
    match relative.strip_prefix('/') {
        Some("") => join(root, ".", meter),
        Some(from_top) if !from_top.starts_with('/') => join(root, from_top, meter),
        Some(_) => join(root, relative, meter),
        None => join(root, path, meter)?.map_or(Ok(None), |base| join(&base, relative, meter)),
    }
}

/// `url` in its normal form. With no base, a scheme-relative URL gets `https`, and one that leads to
/// the page's own host stays as it is.
pub(super) fn normalize<'u>(
    url: &'u str,
    base: Option<&Url>,
    meter: &Meter<'_>,
) -> Result<Option<Cow<'u, str>>, Stop> {
    let parsed = match base {
        Some(base) => join(base, url, meter)?,
        None if split_scheme(url).is_some() || is_scheme_relative(url) => parse_alone(url, meter)?,
        None => return Ok(Some(Cow::Borrowed(trim(url)))),
    };
    Ok(parsed.map(|url| Cow::Owned(url.into())))
}

/// For a resolved `https` URL, its host with any user name and port.
pub(super) fn https_authority(url: &str) -> Option<&str> {
    url.strip_prefix("https://")?.split(['/', '?', '#']).next()
}
