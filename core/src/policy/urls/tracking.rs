//! Query parameters that only tell a site where its reader came from.

use std::borrow::Cow;

use crate::html::Keywords;
use crate::html::search::{QueryMark, QueryStart, find};

static PREFIXES: Keywords = Keywords::new(&["utm_", "mtm_", "__hs", "hsa_"]);
const PREFIX_BYTES: usize = 4;
static CLICK_IDS: Keywords = Keywords::new(&[
    "_ga",
    "_gl",
    "_hsenc",
    "_hsmi",
    "_openstat",
    "cjevent",
    "ck_subscriber_id",
    "dclid",
    "epik",
    "fbclid",
    "gad_campaignid",
    "gad_source",
    "gbraid",
    "gclid",
    "gclsrc",
    "hsctatracking",
    "igsh",
    "igshid",
    "irclickid",
    "li_fat_id",
    "mc_cid",
    "mc_eid",
    "mibextid",
    "mkt_tok",
    "msclkid",
    "oly_anon_id",
    "oly_enc_id",
    "pk_campaign",
    "pk_kwd",
    "pk_medium",
    "pk_source",
    "rb_clickid",
    "rdt_cid",
    "sccid",
    "srsltid",
    "ttclid",
    "twclid",
    "vero_conv",
    "vero_id",
    "wbraid",
    "yclid",
    "ysclid",
]);

/// The words of which a page for subscribers has its name, and those that may stand beside them. None
/// has its plural `s`.
const SUBSCRIPTION_WORDS: [&str; 6] = [
    "confirm",
    "manage",
    "opt",
    "pref",
    "preference",
    "subscription",
];
#[rustfmt::skip]
const FILLER_WORDS: [&str; 15] = [
    "center", "centre", "edit", "email", "list", "mail", "management", "my", "newsletter", "notification",
    "out", "page", "setting", "update", "your",
];
/// How such a name starts when it is written as one word.
#[rustfmt::skip]
const SUBSCRIPTION_STARTS: [&str; 6] = [
    "emailpreference", "managesubscription", "optout", "preferencecent", "subscriptioncent", "unsub",
];

/// Each of those words and starts holds one of these, and most URLs hold none.
const SUBSCRIPTION_STEMS: [&str; 5] = ["confirm", "manage", "opt", "pref", "sub"];

/// About how many nanoseconds [`strip`] takes at worst (`base-trackers`).
pub(crate) fn work(url: &str) -> usize {
    let has_query = find::<QueryStart>(url, 0) < url.len();
    url.len().saturating_mul(if has_query { 16 } else { 0 })
}

/// A web address without its tracking parameters, and otherwise byte for byte as it was. Stripping it
/// again changes nothing.
pub(crate) fn strip(url: Cow<'_, str>) -> Cow<'_, str> {
    let Some((path, query, fragment)) = split_tracked(&url) else {
        return url;
    };
    let has_tracked_fragment = is_only_trackers(fragment);
    let is_web = super::split_scheme(&url).is_none_or(|(scheme, _)| {
        scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
    });
    if !is_web || manages_subscription(&url) {
        return url;
    }
    let mut stripped = String::with_capacity(url.len());
    stripped.push_str(path);
    for pair in untracked_pairs(query) {
        if !pair.is_empty() {
            stripped.push(if stripped.len() == path.len() {
                '?'
            } else {
                '&'
            });
            stripped.push_str(pair);
        }
    }
    // With nothing before it, a fragment would lead within the page, and a source to the page itself.
    if stripped.is_empty() {
        stripped.push('?');
    }
    if !has_tracked_fragment {
        stripped.push_str(fragment);
    }
    // A URL parser passes over white space, once what followed it is gone.
    stripped.truncate(stripped.trim_end_matches(|last| last <= ' ').len());
    Cow::Owned(stripped)
}

/// Whether [`strip`] may change `url`, which may be cut short at the front up to its query.
pub(crate) fn has_trackers(url: &str) -> bool {
    split_tracked(url).is_some()
}

/// The path, the query, and the fragment with its `#`, if either of the last two has a tracker.
fn split_tracked(url: &str) -> Option<(&str, &str, &str)> {
    let bytes = url.as_bytes();
    let path_end = find::<QueryStart>(bytes, 0);
    let (mut mark, mut has_tracked_query) = (path_end, false);
    while let Some(b'&' | b'?') = bytes.get(mark) {
        let start = mark + 1;
        mark = find::<QueryMark>(bytes, start);
        has_tracked_query = has_tracked_query || is_tracker(&bytes[start..mark]);
    }
    let (query, fragment) = (&url[path_end..mark], &url[mark..]);
    (has_tracked_query || is_only_trackers(fragment)).then(|| {
        (
            &url[..path_end],
            query.strip_prefix('?').unwrap_or(query),
            fragment,
        )
    })
}

/// There, the same parameters say who the subscriber is, and the link does not work without them.
fn manages_subscription(url: &str) -> bool {
    let url = url.to_ascii_lowercase();
    SUBSCRIPTION_STEMS.iter().any(|stem| url.contains(stem))
        && url.split(['/', '.', '?', '&', '=', '#']).any(|name| {
            let words = || {
                name.split(['-', '_'])
                    .map(|word| word.trim_end_matches('s'))
            };
            let is_sure = |word: &str| {
                SUBSCRIPTION_STARTS
                    .iter()
                    .any(|start| word.starts_with(start))
            };
            let is_sign = |word: &str| SUBSCRIPTION_WORDS.contains(&word);
            // A longer name is the title of an article.
            words().count() <= 3
                && (words().any(is_sure)
                    || (words().any(is_sign)
                        && words().all(|word| is_sign(word) || FILLER_WORDS.contains(&word))))
        })
}

/// Some feeds put their campaign in the fragment. `#utm_source`, with no value, is a place on a page.
fn is_only_trackers(fragment: &str) -> bool {
    let Some(pairs) = fragment.strip_prefix('#') else {
        return false;
    };
    pairs.contains('=') && pairs.split('&').all(|pair| is_tracker(pair.as_bytes()))
}

/// Each pair up to its first tracker: some feeds append `?utm_source=rss` to a URL that already has a
/// query.
fn untracked_pairs(query: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (query.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = Some(at).filter(|&start| start <= bytes.len())?;
        let (mut end, mut is_cut) = (start, false);
        loop {
            let mark = find::<QueryMark>(bytes, at);
            is_cut = is_cut || is_tracker(&bytes[at..mark]);
            end = if is_cut { end } else { mark };
            at = mark + 1;
            if bytes.get(mark) != Some(&b'?') {
                return Some(&query[start..end]);
            }
        }
    })
}

/// Whether the first pair of a `query` is one.
fn is_tracker(mut query: &[u8]) -> bool {
    // Feeds that escape twice write `&amp;amp;utm_source`.
    while let Some(rest) = query.strip_prefix(b"amp;") {
        query = rest;
    }
    let end = query
        .iter()
        .position(|byte| matches!(byte, b'=' | b'&' | b'?'));
    let mut name = &query[..end.unwrap_or(query.len())];
    if name.len() < "_ga".len() {
        return false;
    }
    if query.get(name.len()) != Some(&b'=') {
        while let [rest @ .., b'\0'..=b' '] = name {
            name = rest;
        }
    }
    let is_listed = |name: &[u8]| {
        name.get(..PREFIX_BYTES)
            .is_some_and(|start| PREFIXES.contains(start))
            || CLICK_IDS.contains(name)
    };
    is_listed(name)
        || (name.contains(&b'%') && is_listed(&Cow::from(percent_encoding::percent_decode(name))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stems_pass_over_no_page_for_subscribers() {
        for word in SUBSCRIPTION_WORDS.iter().chain(&SUBSCRIPTION_STARTS) {
            assert!(
                manages_subscription(&format!("/{word}?utm_source=a")),
                "{word}"
            );
        }
    }
}
