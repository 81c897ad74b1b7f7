//! A part as a file.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::PartRefusal;
use crate::part::{Kind, Part, UNKNOWN_TYPE};

/// <https://www.rfc-editor.org/rfc/rfc8187#section-3.2.1>
const ENCODED_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// A part of a message, for the reader to download. It keeps the bytes of the whole message alive.
#[derive(Clone, Debug)]
pub struct Attachment {
    number: usize,
    part: Part,
    size_bytes: usize,
    pub(crate) is_shown: bool,
    pub(crate) refusal: Option<PartRefusal>,
}

impl Attachment {
    pub(crate) fn new(number: usize, part: Part) -> Self {
        Self {
            number,
            size_bytes: part.content().len(),
            part,
            is_shown: false,
            refusal: None,
        }
    }

    /// Its place among the parts of its message, whatever the policy and the context.
    #[must_use]
    pub fn number(&self) -> usize {
        self.number
    }

    /// The sender's name for it, without folders or control characters, or else one such as `part-2.html`.
    /// A page has to escape it.
    #[must_use]
    pub fn name(&self) -> Cow<'_, str> {
        if let Some(name) = &self.part.header.name {
            return name.into();
        }
        let extension = match (self.part.kind, self.content_type()) {
            (Kind::Text(_) | Kind::Heading, _) => "txt",
            (_, "message/rfc822" | "message/global") => "eml",
            (_, "text/calendar") => "ics",
            (_, "text/vcard" | "text/x-vcard") => "vcf",
            (Kind::Html | Kind::Picture, own) | (_, own @ "application/pdf") => {
                own.rsplit('/').next().unwrap_or(own)
            }
            _ => "bin",
        };
        format!("part-{}.{extension}", self.number).into()
    }

    /// What the sender says it is, such as `text/html`. Serve it with [`http_headers`](Self::http_headers)
    /// and never as this, or its script would run as your site's.
    #[must_use]
    pub fn content_type(&self) -> &str {
        &self.part.header.media_type
    }

    /// The length of its [`bytes`](Self::bytes).
    #[must_use]
    pub fn size_bytes(&self) -> usize {
        self.size_bytes
    }

    /// The file, which is not sanitized. It is decoded at each call.
    #[must_use]
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        self.part.content()
    }

    /// Whether the message's [parts](crate::Message::parts) show it too.
    #[must_use]
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Why it is not shown, if its sender meant it to be.
    #[must_use]
    pub fn refusal(&self) -> Option<PartRefusal> {
        self.refusal
    }

    /// The headers to serve its bytes with. A browser then shows a raster picture, and saves anything else.
    #[must_use]
    pub fn http_headers(&self) -> [(&'static str, String); 4] {
        let (content_type, disposition) = match self.part.kind {
            Kind::Picture => (self.content_type(), "inline"),
            _ => (UNKNOWN_TYPE, "attachment"),
        };
        let name = self.name();
        let name = utf8_percent_encode(&name, ENCODED_IN_NAME);
        [
            ("content-type", content_type.to_owned()),
            (
                "content-disposition",
                format!("{disposition}; filename*=UTF-8''{name}"),
            ),
            ("content-security-policy", "sandbox".to_owned()),
            ("x-content-type-options", "nosniff".to_owned()),
        ]
    }
}
