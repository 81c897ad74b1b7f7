//! How large a number with its unit is.

use super::take_while;
use super::vocabulary::is_listed;

/// The magnitude of the number that starts `text`, and what follows it.
#[inline]
pub(super) fn split_number(text: &str) -> Option<(f32, &str)> {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut rest = text;
    let digits = take_while(&mut rest, |byte| byte.is_ascii_digit() || byte == b'.');
    if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
        rest.as_bytes()
    {
        rest = rest[2..].trim_start_matches(|next: char| next.is_ascii_digit());
    } else if let Ok(whole) = digits.parse::<u16>() {
        // That is the usual kind, and much quicker to parse.
        return Some((whole.into(), rest));
    }
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// About how many pixels one `unit` is, in a font and a window of the usual size.
pub(super) fn pixels_per(unit: &str) -> f32 {
    match unit {
        "" | "px" => 1.0,
        "%" | "em" => 16.0,
        _ if is_listed("px pt deg fr", unit) => 1.0,
        _ if is_listed("in cm", unit) => 96.0,
        _ => 16.0,
    }
}

/// Whether a length in this `unit` depends on the font or on another element.
pub(super) fn is_relative(unit: &str) -> bool {
    !matches!(unit, "" | "px" | "pt") && is_listed("% em ex ch cap ic lh", unit)
}

/// Whether a font size of so many `unit`s can be larger than the parent's, and so compound.
pub fn enlarges(number: f32, unit: &str) -> bool {
    is_relative(unit) && !matches!((unit, number), ("%", ..=100.0) | ("em", ..=1.0))
}

/// About how long the longest length in an attribute's `value` is. HTML reads only the digits that
/// it starts with, and a formula reads it as CSS.
pub(crate) fn pixels(value: &str) -> f32 {
    // The usual one is digits alone, which both read alike.
    if let Ok(whole) = value.parse::<u16>() {
        return whole.into();
    }
    let as_html = crate::outline::integer(value).unwrap_or(0) as f32;
    // A slash can end a comment.
    let words = value.split([' ', '\t', '\n', '\x0C', '\r', '/']);
    let unit = |mut rest| take_while(&mut rest, |byte| byte.is_ascii_alphabetic());
    let as_css = |word| split_number(word).map(|(number, rest)| number * pixels_per(unit(rest)));
    words.filter_map(as_css).fold(as_html, f32::max)
}
