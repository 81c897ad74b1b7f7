//! Query parameters that only tell a site where its reader came from.

use std::borrow::Cow;

const PREFIXES: [&str; 4] = ["utm_", "mtm_", "__hs", "hsa_"];
const CLICK_IDS: &[&str] = &[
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
];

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

/// A web address without its tracking parameters, and otherwise byte for byte as it was. Stripping it
/// again changes nothing.
pub(crate) fn strip(url: Cow<'_, str>) -> Cow<'_, str> {
    let Some(path_end) = memchr::memchr2(b'?', b'#', url.as_bytes()) else {
        return url;
    };
    let (path, rest) = url.split_at(path_end);
    let (query, fragment) =
        rest.split_at(memchr::memchr(b'#', rest.as_bytes()).unwrap_or(rest.len()));
    let query = query.strip_prefix('?').unwrap_or(query);
    let has_tracked_query =
        (query.as_bytes().split(|byte| matches!(byte, b'&' | b'?'))).any(is_tracker);
    let has_tracked_fragment = fragment.strip_prefix('#').is_some_and(is_only_trackers);
    if !has_tracked_query && !has_tracked_fragment {
        return url;
    }
    let is_web = super::split_scheme(&url).is_none_or(|(scheme, _)| {
        scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
    });
    if !is_web || manages_subscription(&url) {
        return url;
    }
    let mut stripped = String::with_capacity(url.len());
    stripped.push_str(path);
    for pair in query.split('&').map(before_tracker) {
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

/// There, the same parameters say who the subscriber is, and the link does not work without them.
fn manages_subscription(url: &str) -> bool {
    url.to_ascii_lowercase()
        .split(['/', '.', '?', '&', '=', '#'])
        .any(|name| {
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
    fragment.contains('=') && fragment.split('&').map(str::as_bytes).all(is_tracker)
}

/// Some feeds append `?utm_source=rss` to a URL that already has a query.
fn before_tracker(pair: &str) -> &str {
    let parts = pair
        .split('?')
        .take_while(|part| !is_tracker(part.as_bytes()));
    let length_with_marks: usize = parts.map(|part| part.len() + 1).sum();
    &pair[..length_with_marks.saturating_sub(1)]
}

fn is_tracker(mut pair: &[u8]) -> bool {
    // Feeds that escape twice write `&amp;amp;utm_source`.
    while let Some(rest) = pair.strip_prefix(b"amp;") {
        pair = rest;
    }
    while let [rest @ .., ..=b' '] = pair {
        pair = rest;
    }
    let name = pair.split(|&byte| byte == b'=').next().unwrap_or(pair);
    if name.len() < "_ga".len() {
        return false;
    }
    let name = Cow::from(percent_encoding::percent_decode(name));
    let has_prefix = |prefix: &&str| {
        name.get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
    };
    let is_named = |id: &&str| name.eq_ignore_ascii_case(id.as_bytes());
    PREFIXES.iter().any(has_prefix) || CLICK_IDS.iter().any(is_named)
}
