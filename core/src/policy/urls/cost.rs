//! What a URL costs the `url` crate, beyond its length. Two parts of a parse are not linear: Punycode,
//! and one way of removing `..` from a path.

use url::Url;

use super::plain::{PlainUrl, plain_kind};
use super::{is_scheme_relative, is_special, split_authority, split_scheme};

/// The `idna` crate rejects a longer label before the quadratic part of its work.
const LABEL_MAX_BYTES: usize = 4000;
/// What parts the labels of an international host.
pub(super) const DOTS: [char; 4] = ['.', '。', '．', '｡'];
/// A search for a slash is a vector loop, but percent-encoding can make a segment three times as long.
const PATH_BYTES_PER_STEP: usize = 4;

/// About how many nanoseconds the linear part of a parse takes. A host of many labels takes the most.
pub(super) fn parse_work(url: &str, base: Option<&Url>) -> usize {
    let bytes = url.len() + base.map_or(0, |base| base.as_str().len() / 8);
    (bytes.saturating_mul(8))
        .saturating_add(authority(url).len().saturating_mul(24))
        .saturating_add(300)
}

/// What mapping and normalizing an international host adds to that (`short-hosts`). One character can become
/// six (`distinct-squares`).
pub(super) fn international_work(url: &str) -> usize {
    authority(url).len().saturating_mul(96).saturating_add(1200)
}

fn authority(url: &str) -> &str {
    let after_scheme = split_scheme(url).map_or(url, |(_, rest)| rest);
    split_authority(super::trim(after_scheme), true)[1]
}

/// An upper bound on the Punycode work in parsing `url`, with or without a base: the sum of the
/// squared lengths of the labels that may be international.
pub(crate) fn host_steps(url: &str) -> usize {
    if plain_kind(url).is_some_and(|kind| kind != PlainUrl::Relative) {
        return 0;
    }
    let after_scheme = match split_scheme(url) {
        Some((scheme, rest)) if is_special(&scheme) => rest,
        None if is_scheme_relative(url) => super::trim(url),
        _ => return 0,
    };
    let [_, authority, _] = split_authority(after_scheme, true);
    (authority.split(DOTS))
        .filter(|label| {
            label.contains("--") || label.bytes().any(|b| b == b'%' || !b.is_ascii_graphic())
        })
        .map(|label| {
            let longest = label.len().min(LABEL_MAX_BYTES);
            // Escapes can hide the dots of many labels.
            longest.saturating_mul(if label.contains('%') {
                label.len()
            } else {
                longest
            })
        })
        .fold(0, usize::saturating_add)
}

/// An upper bound on the work of removing `..` from the path of `url`.
///
/// A segment that starts like `C:\` is never removed, and is searched again for every `..` after it.
/// With a special scheme, a backslash ends the segment, and so that search is short.
pub(crate) fn path_steps(url: &str, base: Option<&Url>) -> usize {
    let base_path = match (split_scheme(url), base) {
        (Some((scheme, _)), _) if !is_special(&scheme) => "",
        (None, Some(base)) if !base.is_special() => base.path(),
        _ => return 0,
    };
    let segments = || url.split('/');
    let kept = segments()
        .chain(base_path.split('/'))
        .filter(|segment| segment.contains('\\'));
    let longest = kept.map(str::len).max().unwrap_or(0);
    // A dot can be written `%2e`, and have tabs and newlines around it.
    let may_be_dots = |segment: &&str| segment.trim_ascii_start().starts_with(['.', '%']);
    segments()
        .filter(may_be_dots)
        .count()
        .saturating_mul(longest / PATH_BYTES_PER_STEP)
}
