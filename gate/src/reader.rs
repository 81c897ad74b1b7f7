//! The door for finished markup, such as a body that was cleaned when it was stored.

use crate::Rejection::{Limit, Name, Spelling, Url};
use crate::rejection::{Check, require};
use crate::spelling::{Literal, NBSP_LEAD, count, places, unescape};
use crate::values::{Body, Kind};
use crate::{Element, Gate, Nesting, Terms, Verified, long_runs};

impl Gate {
    /// Checks `markup`, which has to be just as a browser would write it out again. `keeps_url` is
    /// shown each URL as it is written, and can only turn down more.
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
        let tags = read(markup, &mut body, &mut keeps_url)?;
        // A parser respells these two, and drops a byte order mark at the start.
        let is_respelled = memchr::memchr2(b'\r', 0, markup.as_bytes()).is_some();
        require(!is_respelled && !markup.starts_with('\u{FEFF}'), Spelling)?;
        // Any other `>` would be escaped.
        require(count(markup, b'>') == tags, Spelling)?;
        require(long_runs::places_for_spaces(markup).next().is_none(), Limit)?;
        Ok(Verified::new(markup.into()))
    }
}

/// Checks all that starts with `<`, `&` or a no-break space, and returns the number of tags.
#[inline(never)]
#[cfg_attr(small_build, optimize(speed))]
fn read(markup: &str, body: &mut Body<'_>, keeps: &mut impl FnMut(&str) -> bool) -> Check<usize> {
    let (gate, bytes, mut tags, mut tag_end) = (body.gate, markup.as_bytes(), 0, 0);
    // The end tag of each open element, and the nesting outside it.
    let mut open = Vec::<(&Literal, Nesting)>::with_capacity(32);
    for at in places(bytes, [b'<', b'&', NBSP_LEAD]) {
        let (sign, is_in_value) = (&bytes[at..], at < tag_end);
        match sign {
            [b'<', ..] if !is_in_value => body.outline.check_text(&bytes[tag_end..at])?,
            [b'&', b'l' | b'g', b't', b';', ..]
            | [b'&', b'a', b'm', b'p', b';', ..]
            | [b'&', b'n', b'b', b's', b'p', b';', ..] => continue,
            [b'&', b'q', b'u', b'o', b't', b';', ..] if is_in_value => continue,
            [NBSP_LEAD, second, ..] if *second != 0xA0 => continue,
            _ => return Err(Spelling),
        }
        let rest = if let [_, b'/', ..] = sign {
            let (end_tag, outside) = open.pop().ok_or(Spelling)?;
            body.outline.close(outside);
            end_tag.strip_from(sign).ok_or(Spelling)?
        } else {
            let (element, length) = gate.opener_at(sign).ok_or(Name)?;
            let outside = body.outline.open(&element.shape)?;
            open.push((&element.end_tag, outside));
            match &sign[length..] {
                [b'>', after_tag @ ..] if element.is_usual => after_tag,
                after_name => {
                    let after_tag = attributes(markup, after_name, element, body, keeps)?;
                    if open.pop_if(|_| element.shape.is_void()).is_some() {
                        body.outline.close(outside);
                    }
                    after_tag
                }
            }
        };
        (tags, tag_end) = (tags + 1, bytes.len() - rest.len());
    }
    require(open.is_empty(), Spelling).map(|()| tags)
}

/// Reads from the end of a tag's name, and returns what follows the tag. The caller goes on to check the
/// spelling of its values.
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
        let length = places(source, [b'"']).next().ok_or(Spelling)?;
        rest = &source[length + 1..];
        if attribute.kind != Kind::Text {
            let (start, role) = (markup.len() - source.len(), element.shape.role);
            let escaped = &markup[start..start + length];
            if !body.is_harmless(role, attribute.kind, escaped) {
                body.check(role, attribute.kind, &unescape(escaped))?;
            }
            let is_url = matches!(attribute.kind, Kind::Link | Kind::Load);
            require(!is_url || keeps_url(escaped), Url)?;
        }
    }
}
