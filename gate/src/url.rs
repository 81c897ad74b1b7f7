//! Which URLs may be written. That depends only on the scheme, which needs no URL parser to find.
//!
//! <https://url.spec.whatwg.org/#scheme-start-state>

use crate::Rejection::{Spelling, Url};
use crate::css::is_listed;
use crate::rejection::{Check, require};
use crate::{Gate, NameKind::Scheme, Terms};

/// Kinds of image that cannot hold script.
const RASTER_FORMATS: &str = "apng avif bmp gif jpeg jpg png webp";

/// Whether `url` plainly has a scheme of the web, however the rest is escaped.
#[inline(always)]
pub(crate) fn is_web(url: &str) -> bool {
    url.starts_with("https:") || url.starts_with("http:")
}

/// For a URL that loads only at a click.
pub(crate) fn check_link(url: &str, gate: &Gate) -> Check {
    let is_allowed = |it: String| is_listed("http https", &it) || gate.allows(Scheme, &it);
    require(is_web(url) || scheme(url).is_none_or(is_allowed), Url)
}

/// For one that loads by itself.
pub(crate) fn check_load(url: &str, gate: &Gate, terms: &Terms<'_>) -> Check {
    let is_accepted = || terms.only_loads.is_none_or(|accepts| accepts(url));
    let may_load = is_raster_image(url) || (is_accepted() && check_link(url, gate).is_ok());
    require(may_load, Url)
}

/// For the source of an `iframe`.
pub(crate) fn check_frame(url: &str, is_opaque: bool, gate: &Gate, terms: &Terms<'_>) -> Check {
    require(url.starts_with("https://"), Url)?;
    require(is_opaque || gate.lists_frame_host(url), Url)?;
    check_load(url, gate, terms)
}

/// For a `srcset`, as `url 2x, url 640w`. Whichever way a browser parts it, it loads no other URL.
///
/// <https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute>
pub(crate) fn check_source_set(set: &str, gate: &Gate, terms: &Terms<'_>) -> Check {
    let is_in_size = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    let mut follows_url = false;
    for word in set.split_ascii_whitespace() {
        let unit = word.strip_suffix(',').unwrap_or(word);
        require(!unit.starts_with(',') && !unit.ends_with(','), Spelling)?;
        if std::mem::replace(&mut follows_url, unit.len() == word.len()) {
            require(unit.bytes().all(is_in_size), Spelling)?;
        } else {
            check_load(unit, gate, terms)?;
        }
    }
    Ok(())
}

/// In lower case, or `None` for a relative URL. A browser skips control characters and spaces at the
/// start, and tabs and line breaks anywhere.
fn scheme(url: &str) -> Option<String> {
    let url = url.trim_start_matches(|c| c <= ' ');
    let end = url.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.\t\n\r".contains(c))?;
    let name = url[..end].replace(['\t', '\n', '\r'], "");
    let starts_right = name.starts_with(|c: char| c.is_ascii_alphabetic());
    (starts_right && url[end..].starts_with(':')).then(|| name.to_ascii_lowercase())
}

/// Whether `url` is a `data:` URL with a kind of image that cannot hold script.
pub fn is_raster_image(url: &str) -> bool {
    let media_type = (url.strip_prefix("data:")).and_then(|rest| rest.split_once([';', ',']));
    let kind = media_type.and_then(|(media_type, _)| media_type.split_once('/'));
    kind.is_some_and(|(kind, format)| is_listed("image", kind) && is_listed(RASTER_FORMATS, format))
}
