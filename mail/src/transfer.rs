//! Has mail-parser undo a `Content-Transfer-Encoding`. It gives up at a flaw, so a body that has one is
//! handed to it again without.

use std::borrow::Cow;

use mail_parser::decoders::base64::{base64_decode, base64_decode_stream};
use mail_parser::parsers::MessageStream;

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

    /// The content, and any footer that a mailing list has put after its Base64 unencoded.
    pub(crate) fn decode(self, body: &[u8]) -> (Cow<'_, [u8]>, &[u8]) {
        match self {
            Self::Identity => (body.into(), &[]),
            Self::QuotedPrintable => (quoted_printable(body).into(), &[]),
            Self::Base64 => {
                let (data, footer) = body.split_at(footer_start(body));
                let content = base64_decode(data).or_else(|| {
                    // <https://www.rfc-editor.org/rfc/rfc2045#section-6.8> has strays ignored.
                    let digits = data.iter().filter(|byte| is_base64(**byte));
                    base64_decode_stream(digits, data.len(), u8::MAX)
                });
                (content.unwrap_or_default().into(), footer)
            }
        }
    }
}

pub(crate) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// The first line that is a rule, or that comes after padding or a blank line and reads as text.
fn footer_start(body: &[u8]) -> usize {
    let (mut start, mut may_have_ended) = (0, false);
    for end in memchr::memchr_iter(b'\n', body).chain([body.len()]) {
        let line = body[start..end].trim_ascii();
        let is_rule = line.starts_with(b"--") || line.starts_with(b"__");
        let is_text =
            || line.contains(&b' ') || line.iter().filter(|it| !is_base64(**it)).count() > 1;
        if is_rule || (may_have_ended && is_text()) {
            return start;
        }
        may_have_ended = start > 0 && line.is_empty() || line.ends_with(b"=");
        start = end + 1;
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
