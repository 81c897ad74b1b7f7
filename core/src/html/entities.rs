//! From source text to the characters that it stands for: newlines, NUL and [character references].
//!
//! [character references]: https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use html5ever::data::C1_REPLACEMENTS;

use super::search::{Encoded, find};

/// `CounterClockwiseContourIntegral`
const LONGEST_NAME: usize = 31;
/// `frac12` and the other names that work with no semicolon.
const LONGEST_LEGACY_NAME: usize = 6;

/// The one or two code points of each name. html5ever's table also has every prefix of a name, which
/// makes it a sixth of a WebAssembly module.
///
/// A line of the file starts with how far its first code point is past that of the line before, which compresses well.
static NAMED: LazyLock<HashMap<&str, (u32, u32)>> = LazyLock::new(|| {
    let code = |hex| u32::from_str_radix(hex, 16).expect("each line starts with code points");
    let (mut named, mut first) = (HashMap::default(), 0);
    for line in include_str!("entities.txt").lines() {
        let (codes, names) = line.split_once(' ').expect("each line has names");
        let (step, second) = codes.split_once('+').unwrap_or((codes, "0"));
        first += code(step);
        let codes = (first, code(second));
        named.extend(names.split(' ').map(|name| (name, codes)));
    }
    named
});

/// Where text stands, which decides what `&` means in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    /// In an element, a `title` or a `textarea`.
    Text,
    Attribute,
    /// In a `script`, a `style` and their like, where `&` is just a character.
    RawText,
}

/// Decodes the text of an attribute or a raw-text element.
#[cfg_attr(small_build, optimize(speed))]
pub(crate) fn decode(source: &str, kind: TextKind) -> Cow<'_, str> {
    let mut at = find::<Encoded>(source, 0);
    if at == source.len() {
        return Cow::Borrowed(source);
    }
    let mut decoded = String::with_capacity(source.len());
    decoded.push_str(&source[..at]);
    while at < source.len() {
        let rest = &source[at..];
        let (replacement, length) = match rest.as_bytes() {
            [b'\r', b'\n', ..] => ('\n', 2),
            [b'\r', ..] => ('\n', 1),
            [b'\0', ..] => (char::REPLACEMENT_CHARACTER, 1),
            _ => ('&', 1),
        };
        let end = at
            + character_reference(rest, kind, &mut decoded).unwrap_or_else(|| {
                decoded.push(replacement);
                length
            });
        at = find::<Encoded>(source, end);
        decoded.push_str(&source[end..at]);
    }
    Cow::Owned(decoded)
}

/// If `source` starts with a character reference, appends what it stands for and returns its length.
#[cfg_attr(small_build, optimize(speed))]
pub(super) fn character_reference(source: &str, kind: TextKind, out: &mut String) -> Option<usize> {
    let body = source
        .strip_prefix('&')
        .filter(|_| kind != TextKind::RawText)?;
    let body_length = match body.as_bytes() {
        [b'#', b'x' | b'X', ..] => 2 + numeric(&body[2..], 16, out)?,
        [b'#', ..] => 1 + numeric(&body[1..], 10, out)?,
        // Nearly all of the named ones, and so worth sparing a hash.
        [b'a', b'm', b'p', b';', ..] => common('&', "amp;", out),
        [b'q', b'u', b'o', b't', b';', ..] => common('"', "quot;", out),
        _ => named(body, kind, out)?,
    };
    Some(1 + body_length)
}

fn common(character: char, name: &str, out: &mut String) -> usize {
    out.push(character);
    name.len()
}

/// The next commonest, after the two that need no name to be cut out.
#[rustfmt::skip]
fn usual(name: &[u8]) -> Option<char> {
    Some(match name {
        b"rsquo" => '’', b"lsquo" => '‘', b"rdquo" => '”', b"ldquo" => '“', b"laquo" => '«', b"raquo" => '»',
        b"ndash" => '–', b"mdash" => '—', b"hellip" => '…', b"lt" => '<', b"gt" => '>',
        b"aacute" => 'á', b"eacute" => 'é', b"iacute" => 'í', b"oacute" => 'ó', b"uacute" => 'ú',
        b"agrave" => 'à', b"egrave" => 'è', b"ecirc" => 'ê', b"ccedil" => 'ç', b"ntilde" => 'ñ',
        b"auml" => 'ä', b"ouml" => 'ö', b"uuml" => 'ü', b"szlig" => 'ß',
        _ => return None,
    })
}

fn numeric(source: &str, radix: u32, out: &mut String) -> Option<usize> {
    let digits = source
        .bytes()
        .take_while(|&byte| char::from(byte).is_digit(radix))
        .count();
    if digits == 0 {
        return None;
    }
    let character = match u32::from_str_radix(&source[..digits], radix) {
        Ok(0) | Err(_) => None,
        // Pages that meant windows-1252.
        Ok(code @ 0x80..=0x9F) => C1_REPLACEMENTS[code as usize - 0x80].or(char::from_u32(code)),
        Ok(code) => char::from_u32(code),
    };
    out.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    Some(digits + usize::from(source[digits..].starts_with(';')))
}

fn named(source: &str, kind: TextKind, out: &mut String) -> Option<usize> {
    let letters = source
        .bytes()
        .take(LONGEST_NAME)
        .take_while(u8::is_ascii_alphanumeric)
        .count();
    let next = source.as_bytes().get(letters);
    if next == Some(&b';')
        && let Some(character) = usual(&source.as_bytes()[..letters])
    {
        out.push(character);
        return Some(letters + 1);
    }
    let with_semicolon = (next == Some(&b';')).then_some(letters + 1);
    // In a URL, `&copy=1` and `&copyright` are parameters.
    let legacy = (2..=letters.min(LONGEST_LEGACY_NAME))
        .rev()
        .filter(|&length| {
            kind != TextKind::Attribute || (length == letters && next != Some(&b'='))
        });
    with_semicolon.into_iter().chain(legacy).find_map(|length| {
        let &(first, second) = NAMED.get(&source[..length])?;
        out.extend(
            [first, second]
                .into_iter()
                .filter(|&code| code != 0)
                .filter_map(char::from_u32),
        );
        Some(length)
    })
}

#[cfg(test)]
mod tests {
    use html5ever::data::NAMED_ENTITIES;

    use super::*;

    #[test]
    fn the_names_are_html5evers() {
        let whole_names = NAMED_ENTITIES.entries().filter(|(_, codes)| codes.0 != 0);
        assert_eq!(
            *NAMED,
            whole_names.map(|(&name, &codes)| (name, codes)).collect()
        );
    }

    #[test]
    fn the_usual_names_mean_what_the_table_says() {
        let mut count = 0;
        for (name, &codes) in NAMED_ENTITIES.entries() {
            if let Some(character) = name
                .strip_suffix(';')
                .and_then(|name| usual(name.as_bytes()))
            {
                assert_eq!(codes, (character.into(), 0), "{name}");
                count += 1;
            }
        }
        assert_eq!(count, 25);
    }
}
