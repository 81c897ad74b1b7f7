//! The one spelling of text, values and tags, and quick ways to recognise it.
//!
//! Text and values escape `&`, `<`, `>` and the no-break space, and values also `"`. Searches and
//! comparisons take sixteen bytes at a time.

use std::borrow::Cow;

use wide::u8x16;

/// `&amp;` is last, so that resolving it makes no other.
#[rustfmt::skip]
const ESCAPES: [(&str, &str); 5] =
    [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&nbsp;", "\u{a0}"), ("&amp;", "&")];

/// The first byte of the no-break space, and of its 63 neighbours, which need no escape.
pub(crate) const NBSP_LEAD: u8 = 0xC2;
/// What a value may need an escape for.
const VALUE_SIGNS: [u8; 5] = [b'"', b'&', b'<', b'>', NBSP_LEAD];
const PADDING: u8 = 0xFF;
const WINDOW_BYTES: usize = 16;
pub(crate) const NAME_SLOTS: usize = 8192;

/// Appends `value` to `out`, escaped for a place between double quotes.
#[inline]
pub fn escape_value(value: &str, out: &mut String) {
    let (bytes, is_plain) = (value.as_bytes(), |it: &_| hits(*it, VALUE_SIGNS) == 0);
    match bytes.last_chunk() {
        Some(last) if bytes.as_chunks().0.iter().all(is_plain) && is_plain(last) => {}
        None if !bytes.iter().any(|byte| VALUE_SIGNS.contains(byte)) => {}
        _ => return escape_each(value, out),
    }
    out.push_str(value);
}

fn escape_each(value: &str, out: &mut String) {
    let mut from = 0;
    for at in places(value.as_bytes(), VALUE_SIGNS) {
        if let Some((escape, own)) = ESCAPES.iter().find(|(_, own)| value[at..].starts_with(own)) {
            out.extend([&value[from..at], escape]);
            from = at + own.len();
        }
    }
    out.push_str(&value[from..]);
}

/// The value that a browser reads from `escaped`, which has no other escapes than the five.
pub fn unescape(escaped: &str) -> Cow<'_, str> {
    let has_any = memchr::memchr(b'&', escaped.as_bytes()).is_some();
    let needed = (ESCAPES.iter()).filter(|(it, _)| has_any && escaped.contains(it));
    needed.fold(escaped.into(), |value, (escape, character)| {
        value.replace(escape, character).into()
    })
}

/// Where `source` has one of the `signs`, in order. It finds those of 64 bytes at once, so that the search for
/// one place need not wait for what is done at the last.
#[inline(always)]
pub(crate) fn places<const N: usize>(source: &[u8], signs: [u8; N]) -> impl Iterator<Item = usize> {
    let (mut read, mut found) = (0, 0_u64);
    std::iter::from_fn(move || {
        while found == 0 {
            let rest = source.get(read..)?;
            let block: [u8; 64] = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
            let parts = block.as_chunks().0.iter();
            found = parts.rfold(0, |later, part| later << 16 | u64::from(hits(*part, signs)));
            read += 64;
        }
        let at = read - 64 + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(at)
    })
}

/// A bit for each of the `bytes` that is one of the `signs`.
#[inline(always)]
fn hits<const N: usize>(bytes: [u8; WINDOW_BYTES], signs: [u8; N]) -> u32 {
    let is = |&sign| u8x16::from_array(bytes).simd_eq(u8x16::splat(sign));
    (signs.iter().map(is).fold(u8x16::ZERO, |any, one| any | one)).to_bitmask()
}

/// How often `markup` has `sign`.
pub(crate) fn count(markup: &str, sign: u8) -> usize {
    memchr::memchr_iter(sign, markup.as_bytes()).count()
}

/// The start of `source`, and after its end a byte that no text has.
#[cold]
pub(crate) fn padded<const N: usize>(source: &[u8]) -> [u8; N] {
    let (mut padded, length) = ([PADDING; N], source.len().min(N));
    padded[..length].copy_from_slice(&source[..length]);
    padded
}

/// For a `tag` that starts with these bytes, the length of its `<` and its name, and a hash of that
/// with two letters. Few common names share one.
#[inline(always)]
pub(crate) fn name_slot(tag: &[u8; WINDOW_BYTES]) -> (usize, usize) {
    let length = hits(*tag, *b" >").trailing_zeros() as usize;
    let letters = usize::from(tag[1]) * 256 + usize::from(tag[2]) * 8;
    (length, (letters + length) % NAME_SLOTS)
}

/// Fixed markup such as `</p>`, which is quick to compare.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    text: Box<str>,
    start: u8x16,
    /// Ones in the lanes of `start` that it fills.
    mask: u8x16,
}

impl Literal {
    /// `pieces` joined.
    pub(crate) fn new(pieces: &[&str]) -> Self {
        let text = pieces.concat().into_boxed_str();
        let start = u8x16::from_array(padded(text.as_bytes()));
        let mask = !start.simd_eq(u8x16::splat(PADDING));
        let start = start & mask;
        Self { text, start, mask }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// What follows it, if `source` starts with it.
    #[inline(always)]
    pub(crate) fn strip_from<'s>(&self, source: &'s [u8]) -> Option<&'s [u8]> {
        match source.first_chunk() {
            Some(&start) if u8x16::from_array(start) & self.mask != self.start => None,
            Some(_) if self.text.len() <= WINDOW_BYTES => Some(&source[self.text.len()..]),
            _ => self.strip_bytewise(source),
        }
    }

    #[cold]
    fn strip_bytewise<'s>(&self, source: &'s [u8]) -> Option<&'s [u8]> {
        source.strip_prefix(self.text.as_bytes())
    }

    /// Whether it is the first `length` bytes of `window`, given that it does not hold the next one.
    #[inline(always)]
    pub(crate) fn starts(&self, window: [u8; WINDOW_BYTES], length: usize) -> bool {
        length < WINDOW_BYTES
            && length <= self.text.len()
            && u8x16::from_array(window) & self.mask == self.start
    }
}
