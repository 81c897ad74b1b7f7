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

/// `url` without its tracking parameters, and otherwise byte for byte as it was.
pub(crate) fn strip(url: Cow<'_, str>) -> Cow<'_, str> {
    if memchr::memchr2(b'?', b'#', url.as_bytes()).is_none() {
        return url;
    }
    let (address, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let has_tracked_query = query.split(['&', '?']).any(is_tracker);
    let has_tracked_fragment = fragment.strip_prefix('#').is_some_and(is_only_trackers);
    if !has_tracked_query && !has_tracked_fragment {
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
    if !has_tracked_fragment {
        stripped.push_str(fragment);
    }
    Cow::Owned(stripped)
}

/// Some feeds put their campaign in the fragment. `#utm_source`, with no value, is a place on a page.
fn is_only_trackers(fragment: &str) -> bool {
    fragment.contains('=') && fragment.split('&').all(is_tracker)
}

/// Some feeds append `?utm_source=rss` to a URL that already has a query.
fn before_tracker(pair: &str) -> &str {
    let parts = pair.split('?').take_while(|part| !is_tracker(part));
    let length_with_marks: usize = parts.map(|part| part.len() + 1).sum();
    &pair[..length_with_marks.saturating_sub(1)]
}

fn is_tracker(pair: &str) -> bool {
    // Feeds that escape twice write `&amp;amp;utm_source`.
    let pair = pair.trim_start_matches("amp;").as_bytes();
    let name = pair.split(|&byte| byte == b'=').next().unwrap_or(pair);
    let name = Cow::from(percent_encoding::percent_decode(name));
    let has_prefix = |prefix: &&str| {
        name.get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
    };
    let is_named = |id: &&str| name.eq_ignore_ascii_case(id.as_bytes());
    PREFIXES.iter().any(has_prefix) || CLICK_IDS.iter().any(is_named)
}
