//! Finds the long runs of letters that a browser shapes as one piece, such as a thousand accents on
//! one letter or a page of Arabic with no space. Their cost grows with the square of their length.

use crate::limits::RUN_BYTES;

/// Where the text of `markup` needs a space, so that no run is twice as long as the limit.
pub(crate) fn places_for_spaces(markup: &str) -> impl Iterator<Item = usize> {
    // The letters from U+0300 to U+2FFF, and the presentation forms. Ideographs are shaped one by one.
    let is_in_run = |byte: &u8| matches!(byte, 0x80..=0xBF | 0xCC..=0xE2 | 0xEF);
    let (bytes, mut read, mut is_in_tag) = (markup.as_bytes(), 0, false);
    let chunks = bytes.chunks_exact(RUN_BYTES).zip((0..).step_by(RUN_BYTES));
    (chunks.filter(move |(chunk, _)| chunk.iter().all(is_in_run))).filter_map(move |(_, start)| {
        let last_bracket = memchr::memrchr2(b'<', b'>', &bytes[read..start]);
        is_in_tag = last_bracket.map_or(is_in_tag, |at| bytes[read + at] == b'<');
        read = start;
        let boundary = (start..bytes.len()).find(|&at| markup.is_char_boundary(at));
        boundary.filter(|_| !is_in_tag)
    })
}

pub(crate) fn with_spaces(mut markup: String) -> String {
    let (mut spaced, mut from) = (String::new(), 0);
    for place in places_for_spaces(&markup) {
        spaced.extend([&markup[from..place], " "]);
        from = place;
    }
    markup.replace_range(..from, &spaced);
    markup
}
