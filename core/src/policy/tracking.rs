//! Query parameters that only tell a site where its reader came from.

use std::borrow::Cow;

const PREFIXES: [&str; 3] = ["utm_", "mtm_", "__hs"];
const CLICK_IDS: [&str; 26] = [
    "_hsenc",
    "_hsmi",
    "_openstat",
    "dclid",
    "epik",
    "fbclid",
    "gad_source",
    "gbraid",
    "gclid",
    "gclsrc",
    "igshid",
    "irclickid",
    "li_fat_id",
    "mc_cid",
    "mc_eid",
    "mkt_tok",
    "msclkid",
    "oly_anon_id",
    "oly_enc_id",
    "rb_clickid",
    "srsltid",
    "ttclid",
    "twclid",
    "vero_id",
    "wbraid",
    "yclid",
];

/// `url` without its tracking parameters, and otherwise byte for byte as it was.
pub(super) fn strip(url: Cow<'_, str>) -> Cow<'_, str> {
    let (address, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let Some((path, query)) = address.split_once('?') else {
        return url;
    };
    if !query.split('&').any(is_tracker) {
        return url;
    }
    let kept: Vec<_> = query
        .split('&')
        .filter(|pair| !pair.is_empty() && !is_tracker(pair))
        .collect();
    let mark = if kept.is_empty() { "" } else { "?" };
    Cow::Owned([path, mark, &kept.join("&"), fragment].concat())
}

fn is_tracker(pair: &str) -> bool {
    // Feeds that escape twice write `&amp;amp;utm_source`.
    let pair = pair.trim_start_matches("amp;");
    let Some((name, _)) =
        url::form_urlencoded::parse(pair.split('=').next().unwrap_or(pair).as_bytes()).next()
    else {
        return false;
    };
    PREFIXES.iter().any(|prefix| {
        name.get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    }) || CLICK_IDS.iter().any(|id| id.eq_ignore_ascii_case(&name))
}
