//! One part that holds no others. Its body stays encoded, in the message's bytes, until it is needed.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use fumehood_core::TextFormat;
use mail_parser::{ContentType, HeaderName};

use crate::MessageError;
use crate::fields::Fields;
use crate::headers::one_line;
use crate::transfer::{Transfer, base64_with_footer};

/// The formats that browsers show and that cannot hold script.
const RASTER_TYPES: [&str; 6] = [
    "image/avif",
    "image/bmp",
    "image/gif",
    "image/jpeg",
    "image/png",
    "image/webp",
];
/// The reports in a bounce or a receipt, which are lines of text.
pub(crate) const REPORT_TYPES: [&str; 6] = [
    "message/delivery-status",
    "message/disposition-notification",
    "message/feedback-report",
    "message/global-delivery-status",
    "message/global-headers",
    "text/rfc822-headers",
];
/// Text that is for a program to open.
const FILE_TYPES: [&str; 6] = [
    "text/calendar",
    "text/directory",
    "text/rtf",
    "text/vcard",
    "text/x-vcalendar",
    "text/x-vcard",
];
pub(crate) const UNKNOWN_TYPE: &str = "application/octet-stream";

/// As on most file systems.
const NAME_MAX_BYTES: usize = 255;
const EXTENSION_MAX_BYTES: usize = 16;
/// Of a `Content-ID` or `Content-Location`. A part with a longer one is not found by it.
const REFERENCE_MAX_BYTES: usize = 512;
/// Enough for the signature of any picture.
const SNIFFED_BYTES: usize = 256;

/// A stretch of a message's bytes.
#[derive(Clone)]
pub(crate) struct Bytes {
    pub(crate) source: Arc<Vec<u8>>,
    pub(crate) range: Range<usize>,
}

impl Bytes {
    pub(crate) fn get(&self) -> &[u8] {
        &self.source[self.range.clone()]
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            range: 0..bytes.len(),
            source: Arc::new(bytes),
        }
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.range.len())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Html,
    Text(TextFormat),
    /// The sender, date and subject of an enclosed message, in our words.
    Heading,
    Picture,
    File,
}

impl Kind {
    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Html | Self::Text(_) | Self::Heading)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disposition {
    Unstated,
    Inline,
    Attachment,
}

/// What the header of any part says.
#[derive(Clone, Debug)]
pub(crate) struct PartHeader {
    /// Such as `text/html`, in lower case.
    pub(crate) media_type: String,
    content_type: Option<ContentType<'static>>,
    pub(crate) transfer: Transfer,
    pub(crate) disposition: Disposition,
    pub(crate) name: Option<String>,
    /// Without its angle brackets.
    pub(crate) id: Option<String>,
    pub(crate) location: Option<String>,
}

impl PartHeader {
    pub(crate) fn read(fields: &Fields<'_>, default_type: &str) -> Result<Self, MessageError> {
        let content_type = fields.with_parameters(&HeaderName::ContentType)?;
        let disposition = fields.with_parameters(&HeaderName::ContentDisposition)?;
        let transfer = fields.with_parameters(&HeaderName::ContentTransferEncoding)?;
        let name = (disposition
            .as_ref()
            .and_then(|own| own.attribute("filename")))
        .or_else(|| content_type.as_ref()?.attribute("name"));
        let reference = |name| {
            let text = fields.text(&name)?;
            Ok(text.filter(|text| text.len() <= REFERENCE_MAX_BYTES))
        };
        Ok(Self {
            media_type: (content_type.as_ref().and_then(media_type))
                .unwrap_or_else(|| default_type.to_owned()),
            transfer: transfer.map_or(Transfer::Identity, |own| Transfer::named(own.ctype())),
            disposition: match &disposition {
                Some(own) if own.is_attachment() => Disposition::Attachment,
                Some(own) if own.is_inline() => Disposition::Inline,
                _ => Disposition::Unstated,
            },
            name: name.and_then(file_name),
            id: reference(HeaderName::ContentId)?.map(|id| bare_id(&id).to_owned()),
            location: reference(HeaderName::ContentLocation)?,
            content_type,
        })
    }

    /// One of `Content-Type`.
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.content_type.as_ref()?.attribute(name)
    }

    fn text_format(&self) -> TextFormat {
        let is =
            |name, value| (self.parameter(name)).is_some_and(|it| it.eq_ignore_ascii_case(value));
        match (is("format", "flowed"), is("delsp", "yes")) {
            (false, _) => TextFormat::Fixed,
            (true, false) => TextFormat::Flowed,
            (true, true) => TextFormat::FlowedDeleteSpace,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) header: PartHeader,
    pub(crate) kind: Kind,
    pub(crate) body: Bytes,
    /// Whether its message had a byte order mark.
    pub(crate) is_saved_as_text: bool,
}

impl Part {
    pub(crate) fn new(mut header: PartHeader, body: Bytes) -> Self {
        if let Some(sniffed) = picture_type(&header, body.get()) {
            sniffed.clone_into(&mut header.media_type);
        }
        let is_unasked_file = header.name.is_some() && header.disposition != Disposition::Inline;
        let kind = match &*header.media_type {
            "text/html" => Kind::Html,
            "text/plain" => Kind::Text(header.text_format()),
            own if RASTER_TYPES.contains(&own) => Kind::Picture,
            own if FILE_TYPES.contains(&own) || is_unasked_file => Kind::File,
            own if own.starts_with("text/") || REPORT_TYPES.contains(&own) => {
                Kind::Text(TextFormat::Fixed)
            }
            _ => Kind::File,
        };
        Self {
            header,
            kind,
            body,
            is_saved_as_text: false,
        }
    }

    pub(crate) fn heading(text: String) -> Self {
        let header = PartHeader {
            media_type: "text/plain".to_owned(),
            content_type: None,
            transfer: Transfer::Identity,
            disposition: Disposition::Inline,
            name: None,
            id: None,
            location: None,
        };
        Self {
            header,
            kind: Kind::Heading,
            body: text.into_bytes().into(),
            is_saved_as_text: false,
        }
    }

    /// The label that its content is read by. ASCII may stand for other text, as in ISO-2022-JP.
    pub(crate) fn charset(&self) -> Option<&str> {
        let is_decoded = self.is_saved_as_text
            && self.header.transfer == Transfer::Identity
            && str::from_utf8(self.body.get()).is_ok_and(|text| !text.is_ascii());
        if is_decoded || self.kind == Kind::Heading {
            return Some("utf-8");
        }
        self.header.parameter("charset")
    }

    /// The body without its transfer encoding.
    pub(crate) fn content(&self) -> Cow<'_, [u8]> {
        let (header, body) = (&self.header, self.body.get());
        // Where a footer starts is a guess, which must not cost a file any bytes.
        let is_file = header.name.is_some() || header.disposition == Disposition::Attachment;
        if header.transfer == Transfer::Base64 && self.kind.is_text() && !is_file {
            return base64_with_footer(body).into();
        }
        header.transfer.decode(body)
    }
}

/// `None` unless it has the two words that a type needs.
fn media_type(content_type: &ContentType<'_>) -> Option<String> {
    let is_word = |word: &str| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte);
        (1..=NAME_MAX_BYTES).contains(&word.len()) && word.bytes().all(is_plain)
    };
    let words = [content_type.ctype(), content_type.subtype()?];
    let words = words.map(|word| word.trim_matches('"'));
    if words.into_iter().all(is_word) {
        Some(words.join("/"))
    } else {
        // Such as `text/html charset=utf-8`, with no semicolon.
        let subtype = words[1].split([' ', '\t', ',']).next()?;
        (is_word(words[0]) && is_word(subtype)).then(|| [words[0], subtype].join("/"))
    }
}

/// The format of a picture that has no type, or one of its many wrong ones.
fn picture_type(header: &PartHeader, body: &[u8]) -> Option<&'static str> {
    let stated = &*header.media_type;
    if RASTER_TYPES.contains(&stated) || !(stated.starts_with("image/") || stated == UNKNOWN_TYPE) {
        return None;
    }
    let start = (header.transfer).decode(&body[..body.len().min(SNIFFED_BYTES)]);
    Some(infer::get(&start)?.mime_type()).filter(|found| RASTER_TYPES.contains(found))
}

pub(crate) fn bare_id(id: &str) -> &str {
    let id = id.split_once('<').map_or(id, |(_, rest)| rest);
    id.split('>').next().unwrap_or(id).trim()
}

/// A name that leads out of no folder, and keeps its extension if it is cut.
fn file_name(written: &str) -> Option<String> {
    let name = one_line(written.rsplit(['/', '\\']).next()?);
    if name.trim_matches('.').is_empty() {
        return None;
    }
    let dot = (name.rfind('.')).filter(|dot| name.len() - dot <= EXTENSION_MAX_BYTES);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let fits = |(at, own): &(usize, char)| at + own.len_utf8() + extension.len() <= NAME_MAX_BYTES;
    let stem = stem.char_indices().take_while(fits).map(|(_, own)| own);
    Some(stem.chain(extension.chars()).collect())
}
