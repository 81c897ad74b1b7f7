//! Finds web addresses in text. `linkify` says where each one ends.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use crate::budget::{Meter, Stop};
use crate::text::is_searchable;

/// What finding the addresses in a word costs (the `in_place` benchmark).
const WORK_PER_WORD: usize = 320;
const WORK_PER_BYTE: usize = 24;

/// An address in escaped text.
pub(super) struct BareUrl {
    pub(super) place: Range<usize>,
    /// Decoded, and with a scheme.
    pub(super) href: String,
}

/// The `http`, `https` and `www.` addresses of `escaped`. What lies between them holds no more.
pub(super) fn find(escaped: &str, meter: &Meter<'_>) -> Result<Vec<BareUrl>, Stop> {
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
    let ends_word = |&(at, character): &(usize, char)| match character {
        '&' => !escaped[at..].starts_with("&amp;"),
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
    };
    (escaped.char_indices().find(ends_word)).map_or(escaped.len(), |(at, _)| at)
}
