//! How large a number with its unit is.

use super::split_while;

/// The magnitude of the number that starts `text`, and what follows it.
pub(super) fn split_number(text: &str) -> Option<(f32, &str)> {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, rest) = split_while(text, |byte| byte.is_ascii_digit());
    let end = match rest.as_bytes() {
        [b'.', ..] => {
            text.len()
                - split_while(&rest[1..], |byte| byte.is_ascii_digit())
                    .1
                    .len()
        }
        _ => digits.len(),
    };
    let exponent = match text.as_bytes()[end..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
        [b'e' | b'E', b'0'..=b'9', ..] => 1,
        // The usual number is whole, and needs no parser.
        _ if end == digits.len() && end > 0 => {
            let add = |number, digit| number * 10.0 + f32::from(digit - b'0');
            return Some((digits.bytes().fold(0.0, add), rest));
        }
        _ => 0,
    };
    let rest = split_while(&text[end + exponent..], |byte| byte.is_ascii_digit()).1;
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// About how many pixels one `unit` is, in a font and a window of the usual size.
pub(super) fn pixels_per(unit: &str) -> f32 {
    let is = |name: &str| unit.eq_ignore_ascii_case(name);
    match unit.len() {
        0 => 1.0,
        _ if is("px") || is("pt") || is("deg") || is("fr") || is("q") => 1.0,
        _ if is("in") || is("cm") => 96.0,
        _ => 16.0,
    }
}

/// About how long the length that starts an attribute's `value` is.
pub(crate) fn pixels(value: &str) -> f32 {
    split_number(value).map_or(0.0, |(number, unit)| match unit {
        "%" => number,
        _ => number * pixels_per(split_while(unit, |byte| byte.is_ascii_alphabetic()).0),
    })
}
