//! Strings that are not meant to be HTML.

/// Escapes `src` so that it stays text in an element, or in an attribute's value with or without
/// quotes. That does not make it safe as a URL, a script or a style.
///
/// ```
/// assert_eq!(fumehood_ammonia::clean_text("1 < 2"), "1&#32;&lt;&#32;2");
/// ```
pub fn clean_text(src: &str) -> String {
    let (mut escaped, mut copied) = (String::with_capacity(src.len() + src.len() / 2), 0);
    for (at, byte) in src.bytes().enumerate() {
        if let Some(reference) = reference_for(byte) {
            escaped.push_str(&src[copied..at]);
            escaped.push_str(reference);
            copied = at + 1;
        }
    }
    escaped + &src[copied..]
}

fn reference_for(byte: u8) -> Option<&'static str> {
    Some(match byte {
        b'\0' => "&#65533;",
        b'\t' => "&#9;",
        b'\n' => "&#10;",
        b'\x0C' => "&#12;",
        b'\r' => "&#13;",
        b' ' => "&#32;",
        b'"' => "&quot;",
        b'&' => "&amp;",
        b'\'' => "&apos;",
        b'/' => "&#47;",
        b'<' => "&lt;",
        b'=' => "&#61;",
        b'>' => "&gt;",
        b'`' => "&grave;",
        _ => return None,
    })
}

/// Whether a parser would find a tag, a comment, a doctype or a NUL in `input`. The tag need not be
/// one that HTML knows.
///
/// ```
/// assert!(fumehood_ammonia::is_html("Vec<u8>"));
/// assert!(!fumehood_ammonia::is_html("1 < 2 &amp; 3 > 2"));
/// ```
pub fn is_html(input: &str) -> bool {
    let input = input.as_bytes();
    for at in memchr::memchr2_iter(b'<', 0, input) {
        match &input[at..] {
            [b'<', b'/', first, tag @ ..] | [b'<', first, tag @ ..]
                if first.is_ascii_alphabetic() =>
            {
                // A tag that does not end takes the rest of the input with it.
                return has_end(tag);
            }
            [b'<', b'/', b'>', ..] => {}
            [0, ..] | [b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..] => return true,
            _ => {}
        }
    }
    false
}

/// The tokenizer's states inside a tag, as far as they differ in what a quote means.
#[derive(Clone, Copy)]
enum Place {
    TagName,
    BeforeName,
    /// In an attribute's name, or in the space after it.
    Name,
    BeforeValue,
    Unquoted,
    Quoted(u8),
}

/// Whether what follows the first letter of a tag has a `>` outside quoted values.
fn has_end(tag: &[u8]) -> bool {
    let mut place = Place::TagName;
    for &byte in tag {
        let is_space = byte.is_ascii_whitespace();
        place = match (place, byte) {
            (Place::Quoted(quote), _) if byte == quote => Place::BeforeName,
            (Place::Quoted(_), _) => place,
            (_, b'>') => return true,
            (Place::TagName | Place::Unquoted, _) if is_space => Place::BeforeName,
            (Place::TagName | Place::BeforeName | Place::Name, b'/') => Place::BeforeName,
            (Place::Name, b'=') => Place::BeforeValue,
            (Place::BeforeValue, b'"' | b'\'') => Place::Quoted(byte),
            (Place::BeforeName, _) if !is_space => Place::Name,
            (Place::BeforeValue, _) if !is_space => Place::Unquoted,
            _ => place,
        };
    }
    false
}
