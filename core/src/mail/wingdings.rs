//! Outlook writes `:)` as a `J` in the font Wingdings, which only Windows has.

use crate::html::{StartTag, tag};

/// Whether the text right inside `element` is in that font.
pub(super) fn is_font_of(element: &StartTag<'_>) -> bool {
    let (attribute, before) = match element.name {
        tag::span => ("style", "font-family:"),
        tag::font => ("face", ""),
        _ => return false,
    };
    let mut attributes = element.attributes.iter();
    let Some(own) = attributes.find(|own| own.name.is_named(attribute)) else {
        return false;
    };
    if !own.text.contains("ingdings") {
        return false;
    }
    let value = own
        .value()
        .to_ascii_lowercase()
        .replace([' ', '"', '\''], "");
    // Wingdings 2 and 3 have other pictures.
    (value
        .split(';')
        .filter_map(|part| part.strip_prefix(before)))
    .any(|fonts| fonts.split(',').next() == Some("wingdings"))
}

/// Replaces the faces, arrows and bullets that Outlook's editor makes. None is a letter of an escape.
pub(super) fn to_unicode(escaped: &str) -> String {
    let characters = escaped.chars().map(|character| match character {
        'J' | '\u{f04a}' => '☺',
        'K' | '\u{f04b}' => '😐',
        'L' | '\u{f04c}' => '☹',
        'à' | '\u{f0e0}' => '→',
        'ß' | '\u{f0df}' => '←',
        'è' | '\u{f0e8}' => '➔',
        '§' | '\u{f0a7}' => '▪',
        'Ø' | '\u{f0d8}' => '➢',
        'ü' | '\u{f0fc}' => '✓',
        other => other,
    });
    characters.collect()
}
