//! The one spelling of text, values and tags, and quick ways to recognise it.
//!
//! Text and values escape `&`, `<`, `>` and the no-break space, and values also `"`. Searches and
//! comparisons take sixteen bytes at a time.

use std::borrow::Cow;

use wide::u8x16;

use crate::Rejection;

const ESCAPES: [(&str, char); 5] = [
    ("&amp;", '&'),
    ("&quot;", '"'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&nbsp;", '\u{a0}'),
];

/// The first byte of the no-break space, and of its 63 neighbours, which need no escape.
const NBSP_LEAD: u8 = 0xC2;
const WINDOW_BYTES: usize = 16;
pub(crate) const NAME_SLOTS: usize = 512;

/// Appends `value` to `out`, escaped for a place between double quotes.
pub fn escape_value(mut value: &str, out: &mut String) {
    loop {
        let (plain, rest) = value.split_at(plain_bytes::<true>(value.as_bytes()));
        out.push_str(plain);
        let mut characters = rest.chars();
        let Some(next) = characters.next() else {
            return;
        };
        match ESCAPES.iter().find(|&&(_, character)| character == next) {
            Some((escape, _)) => out.push_str(escape),
            None => out.push(next),
        }
        value = characters.as_str();
    }
}

/// The value that a browser reads from `escaped`. Any other character reference could hide a scheme
/// or a number from the checks, so it is rejected.
///
/// # Errors
///
/// [`Rejection::Spelling`] for such a reference.
pub fn unescape(escaped: &str) -> Result<Cow<'_, str>, Rejection> {
    if !escaped.contains('&') {
        return Ok(escaped.into());
    }
    let (mut value, mut rest) = (String::with_capacity(escaped.len()), escaped);
    while let Some(at) = rest.find('&') {
        value.push_str(&rest[..at]);
        let strip =
            |&(escape, character)| Some((rest[at..].strip_prefix::<&str>(escape)?, character));
        let (after, character) = ESCAPES.iter().find_map(strip).ok_or(Rejection::Spelling)?;
        value.push(character);
        rest = after;
    }
    Ok((value + rest).into())
}

/// The length of the escaped text, or the escaped value, that starts `source`.
#[inline(always)]
pub(crate) fn escaped_bytes<const IS_VALUE: bool>(source: &[u8]) -> usize {
    let mut end = 0;
    loop {
        end += plain_bytes::<IS_VALUE>(&source[end..]);
        end += match source[end..] {
            // The usual ends, asked first.
            [b'<' | b'"', ..] => return end,
            [b'&', b'l' | b'g', b't', b';', ..] => 4,
            [b'&', b'a', b'm', b'p', b';', ..] => 5,
            [b'&', b'n', b'b', b's', b'p', b';', ..] => 6,
            [b'&', b'q', b'u', b'o', b't', b';', ..] if IS_VALUE => 6,
            [NBSP_LEAD, second, ..] if second != 0xA0 => 2,
            _ => return end,
        };
    }
}

/// How many bytes come before the first that may need an escape, or that a parser would change.
#[inline(always)]
fn plain_bytes<const IS_VALUE: bool>(source: &[u8]) -> usize {
    let stops = |bytes: u8x16| {
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        // `<` and `>` differ in one bit, as do `"` and `&`.
        let is_either = |a: u8, b: u8| (bytes | u8x16::splat(a ^ b)).simd_eq(u8x16::splat(a | b));
        let escaped = if IS_VALUE {
            is_either(b'"', b'&')
        } else {
            is(b'&')
        };
        (escaped | is_either(b'<', b'>') | is(NBSP_LEAD) | is(b'\r') | is(0)).to_bitmask()
    };
    let mut rest = source;
    loop {
        let hits = match rest.as_chunks().0 {
            [near, far, ..] => stops(u8x16::from(*near)) | stops(u8x16::from(*far)) << WINDOW_BYTES,
            _ => {
                stops(window(rest))
                    | stops(window(rest.get(WINDOW_BYTES..).unwrap_or(&[]))) << WINDOW_BYTES
            }
        };
        if hits != 0 {
            return source.len() - rest.len() + hits.trailing_zeros() as usize;
        }
        rest = &rest[2 * WINDOW_BYTES..];
    }
}

/// The start of `source`, with zeros after its end.
#[inline(always)]
fn window(source: &[u8]) -> u8x16 {
    #[inline(never)]
    fn padded(short: &[u8]) -> u8x16 {
        let mut bytes = [0; WINDOW_BYTES];
        bytes[..short.len()].copy_from_slice(short);
        bytes.into()
    }
    (source.first_chunk()).map_or_else(|| padded(source), |&bytes| u8x16::from_array(bytes))
}

/// A hash of the first letters of the tag name that starts `source`.
#[inline(always)]
pub(crate) fn name_slot(source: &[u8]) -> usize {
    let bytes = window(source);
    let ends = bytes.simd_eq(u8x16::splat(b' ')) | bytes.simd_eq(u8x16::splat(b'>'));
    let length = (ends.to_bitmask() | 1 << 7).trailing_zeros();
    let start = bytes
        .to_array()
        .first_chunk()
        .map_or(0, |&start| u64::from_le_bytes(start));
    let letters = start & !(u64::MAX << (8 * length));
    (letters.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 55) as usize
}

/// Fixed markup such as `</p>`, which is quick to compare and to copy.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    /// With spaces after it, up to the length of a window.
    padded: Box<str>,
    length: usize,
    start: u8x16,
    /// Ones in the lanes of `start` that it fills.
    mask: u8x16,
}

impl Literal {
    /// `pieces` joined. They hold no NUL.
    pub(crate) fn new(pieces: &[&str]) -> Self {
        let text = pieces.concat();
        let start = window(text.as_bytes());
        Self {
            padded: format!("{text}{:1$}", "", WINDOW_BYTES.saturating_sub(text.len())).into(),
            length: text.len(),
            start,
            mask: !start.simd_eq(u8x16::ZERO),
        }
    }

    #[inline(always)]
    pub(crate) fn as_str(&self) -> &str {
        &self.padded[..self.length]
    }

    /// What follows it, if `source` starts with it.
    #[inline(always)]
    pub(crate) fn strip_from<'s>(&self, source: &'s [u8]) -> Option<&'s [u8]> {
        if window(source) & self.mask != self.start {
            None
        } else if self.length <= WINDOW_BYTES {
            source.get(self.length..)
        } else {
            source.strip_prefix(self.padded.as_bytes())
        }
    }

    /// A copy of a fixed length that is then cut needs no call, and no branch on the length.
    #[inline(always)]
    pub(crate) fn push_to(&self, out: &mut String) {
        if self.padded.len() == WINDOW_BYTES {
            let end = out.len() + self.length;
            out.push_str(&self.padded[..WINDOW_BYTES]);
            out.truncate(end);
        } else {
            out.push_str(&self.padded);
        }
    }
}
