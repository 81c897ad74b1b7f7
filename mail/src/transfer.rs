//! Has mail-parser undo a `Content-Transfer-Encoding`. It gives up at a flaw, so a body that has one is
//! handed to it again without.

use std::borrow::Cow;

use mail_parser::decoders::base64::{base64_decode, base64_decode_stream};
use mail_parser::parsers::MessageStream;

/// Words are shorter than this on average, and Base64 with a stray space is longer.
const WORD_MAX_BYTES: usize = 12;
/// A line of Base64 may have one stray character, and one more for each so many bytes.
const BYTES_PER_STRAY: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    Identity,
    Base64,
    QuotedPrintable,
}

impl Transfer {
    /// `name` is in lower case.
    pub(crate) fn named(name: &str) -> Self {
        match name.trim_matches('"') {
            "base64" => Self::Base64,
            "quoted-printable" => Self::QuotedPrintable,
            _ => Self::Identity,
        }
    }

    pub(crate) fn decode(self, body: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Identity => body.into(),
            Self::QuotedPrintable => quoted_printable(body).into(),
            Self::Base64 => base64(body).into(),
        }
    }
}

fn base64(data: &[u8]) -> Vec<u8> {
    let content = base64_decode(data).or_else(|| {
        // <https://www.rfc-editor.org/rfc/rfc2045#section-6.8> has strays ignored.
        let digits = data.iter().filter(|byte| is_base64(**byte));
        base64_decode_stream(digits, data.len(), u8::MAX)
    });
    content.unwrap_or_default()
}

/// For text, after which a mailing list may have put more, unencoded. The label may also be wrong.
pub(crate) fn base64_with_footer(body: &[u8]) -> Vec<u8> {
    let (data, footer) = body.split_at(footer_start(body));
    let mut content = base64(data);
    content.extend_from_slice(footer);
    content
}

pub(crate) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// If any line reads as text, the end of the last one before it that is surely Base64.
fn footer_start(body: &[u8]) -> usize {
    let (mut start, mut data_end, mut is_padded) = (0, 0, false);
    for end in memchr::memchr_iter(b'\n', body).chain([body.len()]) {
        let line = body[start..end].trim_ascii();
        start = end + 1;
        if line.is_empty() {
            continue;
        }
        let others = || line.iter().filter(|byte| !is_base64(**byte));
        let spaces = others().filter(|byte| byte.is_ascii_whitespace()).count();
        let strays = others().count() - spaces;
        let is_whole = spaces + strays == 0 && line.len().is_multiple_of(4);
        let has_words = spaces > 0 && line.len() < (spaces + 1) * WORD_MAX_BYTES;
        if has_words || strays > 1 + line.len() / BYTES_PER_STRAY || (is_padded && !is_whole) {
            return data_end;
        }
        is_padded = line.ends_with(b"=");
        if is_whole || is_padded || line.len() >= BYTES_PER_STRAY {
            data_end = end;
        }
    }
    body.len()
}

fn quoted_printable(body: &[u8]) -> Vec<u8> {
    let decode = |bytes| {
        let (end, content) = MessageStream::new(bytes).decode_quoted_printable_mime(b"");
        (end != usize::MAX).then_some(content)
    };
    // It would read `a = 42` as `aB`.
    let has_loose_sign = [b"= ", b"=\t"]
        .iter()
        .any(|sign| memchr::memmem::find(body, *sign).is_some());
    if !has_loose_sign && let Some(content) = decode(body) {
        return content.into_owned();
    }
    // An `=` that starts no escape, as in `====`, stands for itself.
    let mut content = Vec::with_capacity(body.len());
    for mut piece in body.chunk_by(|_, next| *next != b'=') {
        if let [b'=', rest @ ..] = piece {
            let is_escape = rest
                .get(..2)
                .is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit));
            let is_soft_break = rest.iter().find(|it| !b" \t\r".contains(it)) == Some(&b'\n');
            if !is_escape && !is_soft_break {
                content.push(b'=');
                piece = rest;
            }
        }
        if !piece.is_empty() {
            content.extend_from_slice(decode(piece).as_deref().unwrap_or(piece));
        }
    }
    content
}
