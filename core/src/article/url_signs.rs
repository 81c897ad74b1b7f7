//! Tells quickly that text holds no web address, as most text does not. The signs of one are `://` and
//! `www.`.

use std::ops::Range;

use wide::u8x16;

pub(super) fn has_sign(text: &str) -> bool {
    next_sign(text.as_bytes(), 0) < text.len()
}

/// Answers for the slices of one input. It looks ahead as far as the next sign, which spares most
/// slices a search, and it reads no part twice.
pub(super) struct SignFinder<'i> {
    input: &'i [u8],
    /// No sign has its [middle](next_sign) in here.
    clear: Range<usize>,
}

impl<'i> SignFinder<'i> {
    pub(super) fn new(input: &'i str) -> Self {
        Self {
            input: input.as_bytes(),
            clear: 0..0,
        }
    }

    /// Whether it is known that a `slice` has no sign. It has none if it is past the end of the input.
    #[inline(always)]
    pub(super) fn rules_out(&self, slice: Range<usize>) -> bool {
        (slice.start >= self.clear.start) & (slice.end <= self.clear.end)
            | (slice.start >= self.input.len())
    }

    /// Whether a `slice` that is not [ruled out](Self::rules_out) may have a sign.
    #[inline(never)]
    pub(super) fn search(&mut self, slice: Range<usize>) -> bool {
        // A parser has moved it, which is too rare to be worth a search.
        if slice.start < self.clear.start {
            return true;
        }
        self.clear = slice.start..next_sign(self.input, slice.start.max(self.clear.end));
        self.clear.end < slice.end
    }
}

/// Where the middle of the next sign is, its last doubled byte, or else the length of `bytes`.
fn next_sign(bytes: &[u8], mut at: usize) -> usize {
    let is_middle = |at: usize| match bytes[at] {
        b'/' => bytes[..at].ends_with(b":") && bytes[at + 1..].starts_with(b"/"),
        b'w' => bytes[at..].starts_with(b"ww.") && bytes[..at].ends_with(b"w"),
        _ => false,
    };
    let first_middle = |start: usize, mut hits: u32| {
        while hits != 0 {
            let hit = start + hits.trailing_zeros() as usize;
            if is_middle(hit) {
                return Some(hit);
            }
            hits &= hits - 1;
        }
        None
    };
    while let Some(window) = bytes.get(at..).and_then(<[u8]>::first_chunk::<33>) {
        if let Some(middle) = first_middle(at, doubled(window)) {
            return middle;
        }
        at += 32;
    }
    let middle = match bytes.last_chunk::<33>() {
        // A load that overlaps the one before takes the place of a loop.
        Some(window) if at + 1 < bytes.len() => {
            first_middle(at, doubled(window) >> (at + 33 - bytes.len()))
        }
        _ => (at..bytes.len()).find(|&at| is_middle(at)),
    };
    middle.unwrap_or(bytes.len())
}

/// A bit for each byte but the last that starts `//` or `ww`, both rare in text.
#[inline(always)]
fn doubled(window: &[u8; 33]) -> u32 {
    doubled_in_half(&window[..17]) | doubled_in_half(&window[16..]) << 16
}

#[inline(always)]
fn doubled_in_half(bytes: &[u8]) -> u32 {
    let (Some(first), Some(second)) = (bytes.first_chunk(), bytes.last_chunk()) else {
        return 0;
    };
    let (first, second) = (u8x16::from_array(*first), u8x16::from_array(*second));
    let is_rare = first.simd_eq(u8x16::splat(b'/')) | first.simd_eq(u8x16::splat(b'w'));
    (is_rare & first.simd_eq(second)).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples() -> impl Iterator<Item = String> {
        let signs = ["://", "www.", "wwww.", "ww. // www :/", "://www.xx://"].into_iter();
        signs.flat_map(|sign| {
            (0..70).map(move |before| {
                format!("{}{sign}{}", "x".repeat(before), "x".repeat(before % 40))
            })
        })
    }

    fn plain_search(text: &str) -> bool {
        text.contains("://") || text.contains("www.")
    }

    #[test]
    fn a_sign_is_found_at_every_offset() {
        for text in samples() {
            for start in (0..=text.len()).map(|end| &text[..end]) {
                assert_eq!(has_sign(start), plain_search(start), "{start}");
            }
        }
    }

    #[test]
    fn no_slice_with_a_sign_is_missed_whatever_came_before_it() {
        for (text, length) in samples().flat_map(|text| [(text.clone(), 4), (text, 9)]) {
            let forward = 0..text.len().saturating_sub(length - 1);
            let mut finder = SignFinder::new(&text);
            for start in forward.clone().chain(forward.rev()) {
                let slice = start..start + length;
                let is_found = !finder.rules_out(slice.clone()) && finder.search(slice.clone());
                assert!(is_found || !plain_search(&text[slice]), "{text} {start}");
            }
        }
        assert!(!SignFinder::new("text <a href=http://a>").search(0..5));
    }
}
