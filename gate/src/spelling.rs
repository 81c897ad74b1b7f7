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
const NBSP_LEAD: u8 = 0xC2;
const WINDOW_BYTES: usize = 16;
pub(crate) const NAME_SLOTS: usize = 8192;

/// Appends `value` to `out`, escaped for a place between double quotes.
#[inline]
pub fn escape_value(value: &str, out: &mut String) {
    let (bytes, is_plain) = (value.as_bytes(), |chunk: &_| stops::<true>(*chunk) == 0);
    match bytes.last_chunk() {
        Some(last) if bytes.as_chunks().0.iter().all(is_plain) && is_plain(last) => {}
        None if skip_plain_in_tail::<true>(bytes).is_empty() => {}
        _ => return escape_each(value, out),
    }
    out.push_str(value);
}

fn escape_each(mut value: &str, out: &mut String) {
    while !value.is_empty() {
        let at = value.len() - skip_plain::<true>(value.as_bytes()).len();
        let end = at + value[at..].chars().next().map_or(0, char::len_utf8);
        let escape = ESCAPES.iter().find(|(_, own)| *own == &value[at..end]);
        out.extend([&value[..at], escape.map_or(&value[at..end], |it| it.0)]);
        value = &value[end..];
    }
}

/// The value that a browser reads from `escaped`, which has no other escapes than the five.
pub fn unescape(escaped: &str) -> Cow<'_, str> {
    let has_any = memchr::memchr(b'&', escaped.as_bytes()).is_some();
    let needed = (ESCAPES.iter()).filter(|(it, _)| has_any && escaped.contains(it));
    needed.fold(escaped.into(), |value, (escape, character)| {
        value.replace(escape, character).into()
    })
}

/// What follows the escaped text, or the escaped value, that starts `source`.
#[inline(always)]
pub(crate) fn skip_escaped<const IS_VALUE: bool>(mut source: &[u8]) -> &[u8] {
    loop {
        source = skip_plain::<IS_VALUE>(source);
        source = match source {
            // The usual end, asked first.
            [end, ..] if *end == if IS_VALUE { b'"' } else { b'<' } => return source,
            [b'&', b'l' | b'g', b't', b';', rest @ ..]
            | [b'&', b'a', b'm', b'p', b';', rest @ ..]
            | [b'&', b'n', b'b', b's', b'p', b';', rest @ ..] => rest,
            [b'&', b'q', b'u', b'o', b't', b';', rest @ ..] if IS_VALUE => rest,
            [NBSP_LEAD, second, rest @ ..] if *second != 0xA0 => rest,
            _ => return source,
        };
    }
}

/// Skips to the first byte that may need an escape.
#[inline(always)]
fn skip_plain<const IS_VALUE: bool>(mut source: &[u8]) -> &[u8] {
    while let Some((near, rest)) = source.split_first_chunk()
        && let Some((far, rest)) = rest.split_first_chunk()
    {
        let hits = stops::<IS_VALUE>(*near) | stops::<IS_VALUE>(*far) << WINDOW_BYTES;
        if hits != 0 {
            return &source[hits.trailing_zeros() as usize..];
        }
        source = rest;
    }
    skip_plain_in_tail::<IS_VALUE>(source)
}

#[inline]
fn skip_plain_in_tail<const IS_VALUE: bool>(short: &[u8]) -> &[u8] {
    let stops = |&it| matches!(it, b'&' | b'<' | b'>' | NBSP_LEAD) || (IS_VALUE && it == b'"');
    &short[short.iter().position(stops).unwrap_or(short.len())..]
}

/// A bit for each of the `bytes` that is not plain.
#[inline(always)]
fn stops<const IS_VALUE: bool>(bytes: [u8; WINDOW_BYTES]) -> u32 {
    let bytes = u8x16::from_array(bytes);
    let is = |byte| bytes.simd_eq(u8x16::splat(byte));
    // `<` and `>` differ in one bit, as do `"` and `&`.
    let is_either = |a: u8, b: u8| (bytes | u8x16::splat(a ^ b)).simd_eq(u8x16::splat(b));
    let escaped = if IS_VALUE {
        is_either(b'"', b'&')
    } else {
        is(b'&')
    };
    (escaped | is_either(b'<', b'>') | is(NBSP_LEAD)).to_bitmask()
}

/// The start of `source`, with zeros after its end.
pub(crate) fn window(source: &[u8]) -> [u8; WINDOW_BYTES] {
    std::array::from_fn(|at| source.get(at).copied().unwrap_or(0))
}

/// For a `tag` that starts with these bytes, the length of its `<` and its name, and a hash of that
/// with two letters. Few common names share one.
#[inline(always)]
pub(crate) fn name_slot(tag: [u8; WINDOW_BYTES]) -> (usize, usize) {
    let is = |byte| u8x16::from_array(tag).simd_eq(u8x16::splat(byte));
    let length = (is(b' ') | is(b'>')).to_bitmask().trailing_zeros() as usize;
    let letters = usize::from(tag[1]) * 256 + usize::from(tag[2]) * 8;
    (length, (letters + length) % NAME_SLOTS)
}

/// Fixed markup such as `</p>`, which is quick to compare and to copy.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    text: Box<str>,
    start: u8x16,
    /// Ones in the lanes of `start` that it fills.
    mask: u8x16,
}

impl Literal {
    /// `pieces` joined. They hold no NUL.
    pub(crate) fn new(pieces: &[&str]) -> Self {
        let text = pieces.concat().into_boxed_str();
        let start = u8x16::from_array(window(text.as_bytes()));
        let mask = !start.simd_eq(u8x16::ZERO);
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
