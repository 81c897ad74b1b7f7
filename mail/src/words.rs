//! Respells the encoded words of a header, such as `=?utf-8?q?caf=C3=A9?=`, so that mail-parser reads them right.

use std::borrow::Cow;

use mail_parser::parsers::MessageStream;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::charset;

pub(crate) fn readable(value: &str) -> String {
    with_known_labels(&without_single_byte_charsets(value))
}

/// The library's own tables for those have mistakes, such as no `€` in Greek or Turkish.
fn without_single_byte_charsets(value: &str) -> String {
    let mut parts: Vec<_> = value.split('?').map(Cow::from).collect();
    let mut at = 0;
    while let [before, label, kind, data, after, ..] = &mut parts[at..] {
        let is_word = before.ends_with('=') && after.starts_with('=');
        if is_word && let Some(text) = decode(label, kind, data) {
            let escaped = utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string();
            (*label, *kind, *data) = ("utf-8".into(), "q".into(), escaped.replace('%', "=").into());
            at += 3;
        }
        at += 1;
    }
    parts.join("?")
}

fn decode(label: &str, kind: &str, data: &str) -> Option<String> {
    // A language may follow the star.
    let label = label
        .split('*')
        .next()
        .filter(|own| charset::is_single_byte(own))?;
    let data = [data, "?="].concat();
    let mut stream = MessageStream::new(data.as_bytes());
    let bytes = match kind {
        "b" | "B" => stream.decode_base64_word()?,
        "q" | "Q" => stream.decode_quoted_printable_word()?,
        _ => return None,
    };
    charset::by_label(&bytes, label).map(String::from)
}

/// Gives encoded words the labels that the library knows, and joins neighbours in UTF-8. It decodes each
/// word alone, and mail programs split a character between two.
fn with_known_labels(value: &str) -> String {
    let mut pieces = value.split("=?");
    let mut readable = pieces.next().unwrap_or_default().to_owned();
    let mut last_opening = None;
    for piece in pieces {
        // Padding ends a group of Base64 that the word before has left open.
        let opening = [("utf-8?b?", "="), ("utf-8?q?", "")]
            .into_iter()
            .find(|(own, _)| {
                (piece.get(..own.len())).is_some_and(|start| start.eq_ignore_ascii_case(own))
            });
        if let Some((own, padding)) = opening.filter(|_| opening == last_opening)
            && let Some(before) = readable.trim_ascii_end().strip_suffix("?=")
        {
            readable.truncate(before.len());
            readable.extend([padding, &piece[own.len()..]]);
            continue;
        }
        let (label, rest) = piece.split_at(piece.find('?').unwrap_or(0));
        readable.extend(["=?", charset::known_label(label), rest]);
        // A padded word ends in `=?=`, which opens none.
        if !piece.starts_with('=') {
            last_opening = opening;
        }
    }
    readable
}
