//! Tells quickly that text holds no web address, as most text does not. The signs of one are `://` and
//! `www.`.

use wide::bytemuck::cast;
use wide::{u8x16, u16x8};

const STRIDE: usize = 32;
/// How far before a piece of text a sign can start, and still end in it.
pub(super) const OVERHANG: usize = "www.".len() - 1;

/// Whether the first `length` of `bytes` have a sign. Any bytes after those only make it quicker.
#[inline(always)]
pub(super) fn has_sign(bytes: &[u8], length: usize) -> bool {
    let mut rest = bytes;
    while let Some((window, after)) = rest.split_first_chunk() {
        let (hits, left) = (rare_pairs(window), length - (bytes.len() - rest.len()));
        if left <= STRIDE && (u64::from(hits) & ((1 << left) - 1)) == 0 {
            return false;
        }
        if hits != 0 {
            break;
        }
        rest = after;
    }
    let start = (bytes.len() - rest.len()).saturating_sub(OVERHANG);
    bytes.get(start..length).is_some_and(search)
}

#[inline(never)]
fn search(text: &[u8]) -> bool {
    memchr::memchr2_iter(b':', b'.', text)
        .any(|at| text[at..].starts_with(b"://") || text[..=at].ends_with(b"www."))
}

/// A bit for each byte of the pairs that are `:/`, `//` or `ww`. They are rare in text, and a sign has one
/// wherever the pairs are counted from.
#[inline(always)]
fn rare_pairs(window: &[u8; STRIDE]) -> u32 {
    let (halves, _) = window.as_chunks();
    rare_pairs_in_half(&halves[0]) | rare_pairs_in_half(&halves[1]) << 16
}

#[inline(always)]
fn rare_pairs_in_half(bytes: &[u8; STRIDE / 2]) -> u32 {
    let splat = |pair: [u8; 2]| u16x8::splat(u16::from_ne_bytes(pair));
    let pairs: u16x8 = cast(*bytes);
    // The bits in which `:` and `/` differ do not count.
    let slashes = (pairs | splat([b':' ^ b'/', 0])).simd_eq(splat([b':' | b'/', b'/']));
    cast::<_, u8x16>(slashes | pairs.simd_eq(splat(*b"ww"))).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_is_found_at_every_offset() {
        for sign in ["://", "www.", "wwww.", "ww. // www :/", "://www.xx://"] {
            for (before, after) in (0..100).flat_map(|before| [(before, 0), (before, 40)]) {
                let text = format!("{}{sign}{}", "x".repeat(before), "x".repeat(after));
                for length in 0..=text.len() {
                    let start = &text[..length];
                    let expected = start.contains("://") || start.contains("www.");
                    assert_eq!(has_sign(text.as_bytes(), length), expected, "{start}");
                }
            }
        }
    }
}
