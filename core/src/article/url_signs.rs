//! Tells quickly that text holds no web address, as most text does not.

use wide::u8x16;

/// The length of the longer sign.
pub(super) const SIGN_BYTES: usize = "www.".len();

/// Whether the first `length` of `bytes` have a `://` or a `www.`. It reads sixteen bytes at a time,
/// which is quickest if some more follow.
#[inline(always)]
pub(super) fn has_sign(bytes: &[u8], length: usize) -> bool {
    let (mut rest, mut left) = (bytes, length);
    while let Some([_, after @ ..]) = rest.first_chunk::<17>()
        && let Some(first) = rest.first_chunk()
    {
        // Either sign has a doubled byte that is rare in text.
        let (first, second) = (u8x16::from_array(*first), u8x16::from_array(*after));
        let is_rare = first.simd_eq(u8x16::splat(b'/')) | first.simd_eq(u8x16::splat(b'w'));
        let hits = (is_rare & first.simd_eq(second)).to_bitmask();
        if left <= 16 {
            return (hits.trailing_zeros() as usize) < left && has_sign_exactly(&bytes[..length]);
        }
        if hits != 0 {
            return has_sign_exactly(&bytes[..length]);
        }
        (rest, left) = (&rest[16..], left - 16);
    }
    has_sign_exactly(&bytes[(length - left).saturating_sub(1)..length])
}

#[inline(never)]
fn has_sign_exactly(text: &[u8]) -> bool {
    memchr::memchr2_iter(b':', b'.', text)
        .any(|at| text[at..].starts_with(b"://") || text[..=at].ends_with(b"www."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_is_found_at_every_offset_and_only_within_the_text() {
        for (sign, before) in ["://", "www.", "wow:-/"]
            .into_iter()
            .flat_map(|sign| (0..40).map(move |before| (sign, before)))
        {
            let bytes = format!("{}{sign}{}", "x".repeat(before), "x".repeat(before % 20));
            for length in 0..=bytes.len() {
                let expected = bytes[..length].contains("://") || bytes[..length].contains("www.");
                assert_eq!(
                    has_sign(bytes.as_bytes(), length),
                    expected,
                    "{bytes} {length}"
                );
            }
        }
    }
}
