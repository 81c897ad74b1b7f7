//! Names and strings as CSS, with no `<`: in a `style` element it could start the end tag.

use cssparser::{serialize_identifier, serialize_string};

use crate::html::search::{PlainNameEnd, find};

fn is_in_plain_name(byte: u8) -> bool {
    const IS_PLAIN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
            byte += 1;
        }
        table
    };
    IS_PLAIN[usize::from(byte)]
}

/// The longest start of `text` that is an identifier from a letter on, and needs no escape.
pub(super) fn plain_identifier(text: &str) -> &str {
    if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return "";
    }
    let lower_case_end = find::<PlainNameEnd>(text, 1);
    let rest = text.as_bytes()[lower_case_end..].iter();
    &text[..lower_case_end + rest.take_while(|&&byte| is_in_plain_name(byte)).count()]
}

pub(super) fn push_identifier(out: &mut String, name: &str) {
    if plain_identifier(name).len() == name.len() {
        return out.push_str(name);
    }
    let start = out.len();
    // Writing to a `String` cannot fail.
    _ = serialize_identifier(name, out);
    // An identifier has a backslash before each `<`.
    escape_angle_brackets(out, start, "\\<");
}

/// The same for a name that is `prefix` and `name` joined.
pub(super) fn push_prefixed(out: &mut String, prefix: &str, name: &str) {
    if prefix.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(is_in_plain_name)
    {
        push_identifier(out, prefix);
        return out.push_str(name);
    }
    push_identifier(out, &[prefix, name].concat());
}

pub(crate) fn push_string(out: &mut String, text: &str) {
    let start = out.len();
    _ = serialize_string(text, out);
    escape_angle_brackets(out, start, "<");
}

fn escape_angle_brackets(out: &mut String, start: usize, spelling: &str) {
    if out[start..].contains('<') {
        let escaped = out.split_off(start).replace(spelling, "\\3c ");
        out.push_str(&escaped);
    }
}

/// Writes the numeric token that was read from `source`, and tells whether it could.
///
/// The digits come from the source, since the token keeps only six of them, and three columns of
/// `33.333333%` have to fit in a row.
pub(super) fn push_number(out: &mut String, source: &str, unit: &str) -> bool {
    let is_numeric = |byte: u8| matches!(byte, b'0'..=b'9' | b'.' | b'+' | b'-' | b'e' | b'E');
    let digits = source.strip_suffix(unit).unwrap_or_default();
    let is_plain = !digits.is_empty()
        && digits.bytes().all(is_numeric)
        && unit.bytes().all(|b| b.is_ascii_alphabetic() || b == b'%');
    if is_plain {
        out.push_str(digits);
        out.push_str(unit);
    }
    is_plain
}
