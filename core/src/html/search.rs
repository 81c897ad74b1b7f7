//! Finds the next byte of a class, sixteen bytes at a time.
//!
//! `memchr` stops at three needles and pays for a call on each search. Most searches here end within
//! a few bytes and have up to seven needles, so they are inlined.

use wide::u8x16;

/// A set of bytes, given twice: for one byte, and for sixteen at once. A test holds the two equal.
pub(crate) trait Class {
    fn contains(byte: u8) -> bool;
    /// All ones in each lane that is in the class.
    fn lanes(bytes: u8x16) -> u8x16;
}

/// The offset of the first byte of class `C` at or after `from`, or the length of `text`.
#[inline]
pub(crate) fn find<C: Class>(text: &(impl AsRef<[u8]> + ?Sized), from: usize) -> usize {
    let bytes = text.as_ref();
    let mut rest = &bytes[from..];
    while let Some((chunk, after)) = rest.split_first_chunk::<16>() {
        let hits = C::lanes(u8x16::from_array(*chunk)).to_bitmask();
        if hits != 0 {
            return bytes.len() - rest.len() + hits.trailing_zeros() as usize;
        }
        rest = after;
    }
    let Some(chunk) = bytes.last_chunk::<16>() else {
        return from + find_in_short::<C>(rest);
    };
    // A load that overlaps the one before takes the place of a loop.
    let hits = (C::lanes(u8x16::from_array(*chunk)).to_bitmask() | 1 << 16) >> (16 - rest.len());
    bytes.len() - rest.len() + hits.trailing_zeros() as usize
}

/// The same for fewer than sixteen `bytes`.
#[inline(never)]
fn find_in_short<C: Class>(bytes: &[u8]) -> usize {
    let length = bytes.len();
    // Both ends side by side, which overlap, hold every byte.
    let hits = |half: usize, first: u64, last: u64| {
        let chunk = (u128::from(last) << 64 | u128::from(first)).to_le_bytes();
        let hits = C::lanes(u8x16::from_array(chunk)).to_bitmask();
        let own = (1 << half) - 1;
        ((hits & own) | (hits >> 8 & own) << (length - half) | 1 << length).trailing_zeros()
            as usize
    };
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        return hits(8, u64::from_le_bytes(first), u64::from_le_bytes(last));
    }
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let [first, last] = [u32::from_le_bytes(first), u32::from_le_bytes(last)];
        return hits(4, first.into(), last.into());
    }
    (bytes.iter().position(|&byte| C::contains(byte))).unwrap_or(length)
}

/// The same where the byte is likely to be far off, in strides twice as long.
#[inline]
pub(crate) fn find_far<C: Class>(text: &(impl AsRef<[u8]> + ?Sized), from: usize) -> usize {
    let bytes = text.as_ref();
    let mut rest = &bytes[from..];
    while let Some((near, after)) = rest.split_first_chunk::<16>()
        && let Some((far, after)) = after.split_first_chunk::<16>()
    {
        let hits = C::lanes(u8x16::from_array(*near)).to_bitmask()
            | C::lanes(u8x16::from_array(*far)).to_bitmask() << 16;
        if hits != 0 {
            return bytes.len() - rest.len() + hits.trailing_zeros() as usize;
        }
        rest = after;
    }
    find_in_tail::<C>(bytes, bytes.len() - rest.len())
}

/// Not inlined, since each caller of [`find_far`] comes here about once for a body.
#[inline(never)]
fn find_in_tail<C: Class>(bytes: &[u8], from: usize) -> usize {
    find::<C>(bytes, from)
}

/// A table that is true at each of `bytes`, for asking about one byte at a time.
pub(crate) const fn byte_set(mut bytes: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [byte, rest @ ..] = bytes {
        (set[*byte as usize], bytes) = (true, rest);
    }
    set
}

/// The first byte of U+00A0, which is written `&nbsp;`, and of its 63 neighbours, which are not.
pub(crate) const NBSP_LEAD: u8 = 0xC2;

/// Defines a class as a list of bytes and inclusive ranges, or as everything but those. After `or` is
/// a pair of bytes that differ in one bit, which costs one comparison.
macro_rules! class {
    ($(#[$doc:meta])* $name:ident = $($not:ident)? [$($byte:expr),*] $(or [$clear:expr, $set:expr])* $(+ [$low:expr, $high:expr])*) => {
        $(#[$doc])*
        pub(crate) struct $name;

        impl Class for $name {
            #[inline]
            #[allow(clippy::manual_is_ascii_check, reason = "the macro's callers choose the ranges")]
            fn contains(byte: u8) -> bool {
                let hit = [$($byte),*].contains(&byte) $(|| [$clear, $set].contains(&byte))* $(|| ($low..=$high).contains(&byte))*;
                $(let hit = std::ops::Not::$not(hit);)?
                hit
            }

            #[inline]
            fn lanes(bytes: u8x16) -> u8x16 {
                let hits = u8x16::ZERO
                    $(| bytes.simd_eq(u8x16::splat($byte)))*
                    $(| (bytes | u8x16::splat($clear ^ $set)).simd_eq(u8x16::splat($set)))*
                    $(| (bytes - u8x16::splat($low)).simd_le(u8x16::splat($high - $low)))*;
                $(let hits = std::ops::Not::$not(hits);)?
                hits
            }
        }
    };
}

class! {
    /// Text that may not be written as it stands.
    TextEnd = [b'&', b'\r', b'\0', NBSP_LEAD] or [b'<', b'>']
}
class! {
    /// The same in an attribute value, and so the closing quote too.
    ValueEnd = [b'\r', b'\0', NBSP_LEAD] or [b'<', b'>'] or [b'"', b'&']
}
class! {
    /// Source that stands for something else.
    Encoded = [b'&', b'\r', b'\0']
}
class! {
    /// A carriage return, which only a character reference can bring past the tokenizer.
    Return = [b'\r']
}
class! {
    /// The end of a tag or attribute name, or an oddity in one.
    NameEnd = [b'/', b'>', b'='] + [b'\0', b' ']
}
class! {
    /// Anything in an attribute's name but small letters, digits and hyphens.
    PlainNameEnd = not [b'-'] + [b'a', b'z'] + [b'0', b'9']
}
class! {
    /// Anything in a host name but small letters, digits and dots.
    PlainHostEnd = not [b'.'] + [b'a', b'z'] + [b'0', b'9']
}
class! {
    /// What a URL parser trims, skips or encodes as white space.
    Blank = [b' '] + [b'\0', 0x1F]
}

class! {
    /// Anything else.
    NotBlank = not [] + [b'\0', b' ']
}
class! {
    /// The same as [`Blank`], or the end of a URL's path.
    PathEnd = [b'?', b'#'] + [b'\0', b' ']
}
class! {
    /// What comes before a query or a fragment.
    QueryStart = [b'?', b'#']
}
class! {
    /// What comes before a parameter or a fragment.
    QueryMark = [b'&', b'?', b'#']
}
class! {
    /// Anything in a URL that a parser may not copy, and a few rare characters that it would.
    NotUrlText = not [b'#', b'%', b'&', b'=', b'_', b'~'] + [b'+', b':'] + [b'?', b'Z'] + [b'a', b'z']
}
class! {
    /// ASCII other than letters and digits.
    WordEnd = not [] + [b'0', b'9'] + [b'A', b'Z'] + [b'a', b'z'] + [0x80, 0xFF]
}
class! {
    /// In sanitized markup, the end of text that is plain ASCII.
    AsciiTextEnd = [b'<', b'&'] + [0x80, 0xFF]
}
class! {
    /// Anything but ASCII white space.
    NotSpace = not [b' ', b'\t', b'\n'] or [b'\x0C', b'\r']
}
class! {
    /// A rare letter of `align`, or an escape that could hide it.
    AlignSign = [b'\\'] or [b'G', b'g']
}
class! {
    /// A rare letter of each of `src`, `srcset`, `sizes` and `poster`.
    SlotSign = [] or [b'R', b'r'] or [b'Z', b'z']
}
class! {
    /// A rare letter of `copy` and one of `clipboard`.
    CopySign = [b'y', b'b']
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_a_scalar_search<C: Class>(filler: char) {
        for byte in 0..=u8::MAX {
            let lanes = C::lanes(u8x16::splat(byte)).to_array();
            assert_eq!(
                lanes,
                [if C::contains(byte) { 0xFF } else { 0 }; 16],
                "byte {byte}"
            );
        }
        for needle in ['\0', ' ', '"', '&', '<', '=', 'Z', '\u{a0}', 'é'] {
            for (before, after) in
                (0..70).flat_map(|before| [0, 1, 15, 16, 32].map(|n| (before, n)))
            {
                let pad = |length| filler.to_string().repeat(length);
                let text = format!("{}{needle}{}", pad(before), pad(after));
                for from in 0..=text.len() {
                    let scalar = (from..text.len()).find(|&at| C::contains(text.as_bytes()[at]));
                    let found = [find::<C>(&text, from), find_far::<C>(&text, from)];
                    assert_eq!(found, [scalar.unwrap_or(text.len()); 2]);
                }
            }
        }
    }

    #[test]
    fn every_class_is_found_at_every_offset() {
        agrees_with_a_scalar_search::<TextEnd>('x');
        agrees_with_a_scalar_search::<ValueEnd>('x');
        agrees_with_a_scalar_search::<Encoded>('x');
        agrees_with_a_scalar_search::<Return>('x');
        agrees_with_a_scalar_search::<NameEnd>('x');
        agrees_with_a_scalar_search::<PlainHostEnd>('x');
        agrees_with_a_scalar_search::<Blank>('x');
        agrees_with_a_scalar_search::<PlainNameEnd>('x');
        agrees_with_a_scalar_search::<PathEnd>('x');
        agrees_with_a_scalar_search::<QueryStart>('x');
        agrees_with_a_scalar_search::<QueryMark>('x');
        agrees_with_a_scalar_search::<NotUrlText>('x');
        agrees_with_a_scalar_search::<WordEnd>('x');
        agrees_with_a_scalar_search::<AsciiTextEnd>('x');
        agrees_with_a_scalar_search::<NotSpace>(' ');
        agrees_with_a_scalar_search::<AlignSign>('x');
        agrees_with_a_scalar_search::<SlotSign>('x');
        agrees_with_a_scalar_search::<CopySign>('x');
    }
}
