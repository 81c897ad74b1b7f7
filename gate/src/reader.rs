//! The door for finished markup, such as a body that was cleaned when it was stored.

use crate::Rejection::{Limit, Name, Spelling, Url};
use crate::rejection::{Check, require};
use crate::spelling::{Literal, skip_escaped, unescape};
use crate::values::{Body, Kind};
use crate::{Element, Gate, Nesting, Terms, Verified, long_runs};

impl Gate {
    /// Checks `markup`, which has to be just as a browser would write it out again. `keeps_url` is
    /// shown each URL, still escaped, and can only turn down more.
    ///
    /// # Errors
    ///
    /// At the first thing that is not allowed.
    pub fn verify(
        &self,
        markup: &str,
        terms: Terms<'_>,
        mut keeps_url: impl FnMut(&str) -> bool,
    ) -> Check<Verified> {
        let mut body = Body::new(self, terms, markup.len());
        read(markup, &mut body, &mut keeps_url)?;
        // A parser respells these two, and drops a byte order mark at the start.
        let is_respelled = memchr::memchr2(b'\r', 0, markup.as_bytes()).is_some();
        require(!is_respelled && !markup.starts_with('\u{FEFF}'), Spelling)?;
        require(long_runs::places_for_spaces(markup).next().is_none(), Limit)?;
        Ok(Verified::new(markup.into()))
    }
}

#[inline(never)]
fn read(markup: &str, body: &mut Body<'_>, keeps: &mut impl FnMut(&str) -> bool) -> Check {
    let gate = body.gate;
    // The end tag of each open element, and the nesting outside it.
    let mut open = Vec::<(&Literal, Nesting)>::with_capacity(32);
    let mut rest = markup.as_bytes();
    loop {
        rest = if body.outline.nesting().takes_text() {
            skip_escaped::<false>(rest)
        } else {
            rest.trim_ascii_start()
        };
        match rest {
            [b'<', b'/', ..] => {
                let (end_tag, outside) = open.pop().ok_or(Spelling)?;
                rest = end_tag.strip_from(rest).ok_or(Spelling)?;
                body.outline.close(outside);
            }
            [b'<', ..] => {
                let (element, after_name) = gate.strip_opener(rest).ok_or(Name)?;
                let outside = body.outline.open(&element.shape)?;
                if let ([b'>', after_tag @ ..], true) = (after_name, element.is_usual) {
                    rest = after_tag;
                } else {
                    rest = attributes(markup, after_name, element, body, keeps)?;
                    if element.shape.is_void() {
                        body.outline.close(outside);
                        continue;
                    }
                }
                open.push((&element.end_tag, outside));
            }
            [] => return require(open.is_empty(), Spelling),
            _ => return Err(Spelling),
        }
    }
}

/// Reads from the end of a tag's name, and returns what follows the tag.
#[inline(never)]
fn attributes<'a>(
    markup: &str,
    mut rest: &'a [u8],
    element: &Element,
    body: &mut Body<'_>,
    keeps_url: &mut impl FnMut(&str) -> bool,
) -> Check<&'a [u8]> {
    let mut seen = 0_u64;
    loop {
        if let Some(after_tag) = element.closer.strip_from(rest) {
            let loses_newline = element.skips_newline && after_tag.starts_with(b"\n");
            return require(!loses_newline, Spelling).map(|()| after_tag);
        }
        let (place, attribute, source) = (element.attributes.iter().enumerate())
            .find_map(|(place, known)| Some((place, known, known.opener.strip_from(rest)?)))
            .ok_or(Name)?;
        // A parser drops a repeat.
        let bit = 1 << (place % u64::BITS as usize);
        require(seen & bit == 0, Spelling)?;
        seen |= bit;
        let after_value = skip_escaped::<true>(source);
        rest = after_value.strip_prefix(b"\"").ok_or(Spelling)?;
        if attribute.kind != Kind::Text {
            let (end, role) = (markup.len(), element.shape.role);
            let escaped = &markup[end - source.len()..end - after_value.len()];
            if !body.is_harmless(role, attribute.kind, escaped) {
                body.check(role, attribute.kind, &unescape(escaped))?;
            }
            let is_url = matches!(attribute.kind, Kind::Link | Kind::Load);
            require(!is_url || keeps_url(escaped), Url)?;
        }
    }
}
