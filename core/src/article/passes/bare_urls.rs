//! Finds addresses in text. `linkify` says where a web address ends.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use super::bare_hosts::{self, Host};
use crate::budget::{Meter, Stop};
use crate::policy::{AttributeFilter, PolicyOption};
use crate::text::is_searchable;

/// What finding the addresses in a word costs (the `in_place` benchmark).
const WORK_PER_WORD: usize = 320;
const WORK_PER_BYTE: usize = 24;
/// Looking up the ending of each `a.b` (the shape `bare-domains`).
const HOST_WORK_PER_BYTE: usize = 32;

/// An address in escaped text.
pub(super) struct BareUrl {
    pub(super) place: Range<usize>,
    /// Decoded, and with a scheme.
    pub(super) href: String,
}

/// The addresses of `escaped` that the policy makes links of. What lies between them holds no more.
pub(super) fn find(
    escaped: &str,
    filter: &AttributeFilter<'_>,
    meter: &Meter<'_>,
) -> Result<Vec<BareUrl>, Stop> {
    let (mut found, mut at) = (Vec::new(), 0);
    for url in find_plain(escaped, meter)? {
        find_hosts(&escaped[..url.place.start], at, filter, &mut found, meter)?;
        at = url.place.end;
        found.extend(filter.has(PolicyOption::LinkBareUrls).then_some(url));
    }
    find_hosts(escaped, at, filter, &mut found, meter).map(|()| found)
}

/// Bare domains and mail addresses, from `at` on.
fn find_hosts(
    escaped: &str,
    mut at: usize,
    filter: &AttributeFilter<'_>,
    found: &mut Vec<BareUrl>,
    meter: &Meter<'_>,
) -> Result<(), Stop> {
    if !filter.lists.options.links_bare_hosts() {
        return Ok(());
    }
    meter.work_per_byte(HOST_WORK_PER_BYTE, escaped.len() - at)?;
    while let Some(host) = bare_hosts::next(&escaped[at..]) {
        meter.work(WORK_PER_WORD)?;
        let (scheme, option, place) = match host {
            Host::Domain(host) => {
                let end = host.end + path_bytes(&escaped[at + host.end..]);
                (
                    "https://",
                    PolicyOption::LinkBareDomains,
                    at + host.start..at + end,
                )
            }
            Host::Mailbox(own) => (
                "mailto:",
                PolicyOption::LinkMailAddresses,
                at + own.start..at + own.end,
            ),
        };
        at = place.end;
        let mut address = escaped[place.clone()].replace("&amp;", "&");
        if option == PolicyOption::LinkMailAddresses {
            address = address.replace('%', "%25");
        }
        let href = [scheme, &address].concat();
        found.extend(filter.has(option).then_some(BareUrl { place, href }));
    }
    Ok(())
}

/// The length of the port, path and query that start `escaped`, without the punctuation of a sentence.
fn path_bytes(escaped: &str) -> usize {
    let digits = |port: &str| port.bytes().take_while(u8::is_ascii_digit).count();
    let port = escaped
        .strip_prefix(':')
        .map(digits)
        .filter(|&digits| digits > 0);
    let (port, rest) = escaped.split_at(port.map_or(0, |digits| digits + 1));
    if !rest.starts_with(['/', '?']) {
        return port.len();
    }
    let mut depth = 0_usize;
    let end = rest.char_indices().find(|&(at, next)| {
        let closes_more = depth == 0 && matches!(next, ')' | ']');
        depth = (depth + usize::from(matches!(next, '(' | '[')))
            .saturating_sub(usize::from(matches!(next, ')' | ']')));
        closes_more || next == '"' || ends_word(next, &rest[at..])
    });
    let path = &rest[..end.map_or(rest.len(), |(at, _)| at)];
    port.len()
        + path
            .trim_end_matches(['!', '\'', '*', ',', '.', ':', '?'])
            .len()
}

/// The `http`, `https` and `www.` addresses.
fn find_plain(escaped: &str, meter: &Meter<'_>) -> Result<Vec<BareUrl>, Stop> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = next_start(&escaped[at..]).map(|start| at + start) {
        let end = start + word_bytes(&escaped[start..]);
        meter.work(WORK_PER_WORD)?;
        // An address that was shortened for display leads nowhere.
        let is_whole = !escaped[end..].starts_with('…') && !escaped[start..end].ends_with("...");
        if is_whole && is_searchable(&escaped[start..end]) {
            find_in_word(&escaped[start..end], start, &mut found, meter)?;
        }
        at = end;
    }
    Ok(found)
}

fn find_in_word(
    escaped: &str,
    mut offset: usize,
    found: &mut Vec<BareUrl>,
    meter: &Meter<'_>,
) -> Result<(), Stop> {
    let escaped_bytes = |text: &str| text.len() + text.matches('&').count() * "amp;".len();
    let word = escaped.replace("&amp;", "&");
    let mut rest = word.as_str();
    while let Some(start) = next_start(rest) {
        // `linkify` may read all that is left, for each address.
        meter.work_per_byte(WORK_PER_BYTE, rest.len())?;
        let has_scheme = !rest[start..].starts_with("www.");
        let mut finder = LinkFinder::new();
        finder
            .kinds(&[LinkKind::Url])
            .url_must_have_scheme(has_scheme);
        let Some(link) = finder
            .links(&rest[start..])
            .next()
            .filter(|link| link.start() == 0)
        else {
            break;
        };
        let url = link.as_str();
        // `www.zip` alone is no site.
        if !has_scheme && !url["www".len()..].trim_start_matches('.').contains('.') {
            break;
        }
        let first = offset + escaped_bytes(&rest[..start]);
        offset = first + escaped_bytes(url);
        found.push(BareUrl {
            place: first..offset,
            href: [if has_scheme { "" } else { "https://" }, url].concat(),
        });
        rest = &rest[start + url.len()..];
    }
    Ok(())
}

/// The first place where an address starts a word.
fn next_start(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr3_iter(b'h', b'H', b'w', bytes).find(|&at| {
        let rest = &bytes[at..];
        let has = |scheme: &[u8]| {
            (rest.get(..scheme.len())).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
        };
        let continues_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"/@=_".contains(byte);
        let before = bytes[..at].last();
        (has(b"https://")
            || has(b"http://")
            || (rest.starts_with(b"www.") && before != Some(&b'.')))
            && !before.is_some_and(continues_word)
    })
}

/// How far an address could reach. `linkify` would take in any punctuation that is not ASCII.
fn word_bytes(escaped: &str) -> usize {
    let end = escaped
        .char_indices()
        .find(|&(at, next)| ends_word(next, &escaped[at..]));
    end.map_or(escaped.len(), |(at, _)| at)
}

/// `escaped` starts with `character`.
fn ends_word(character: char, escaped: &str) -> bool {
    match character {
        '&' => !escaped.starts_with("&amp;"),
        '«'
        | '»'
        | '،'
        | '।'
        | '\u{2014}'..='\u{206f}'
        | '\u{200b}'
        | '\u{3000}'..='\u{3011}'
        | '\u{ff01}'..='\u{ff0f}'
        | '\u{ff1a}'..='\u{ff20}' => true,
        _ => character.is_whitespace(),
    }
}
