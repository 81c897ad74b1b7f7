//! From a MIME message to its body and the pictures that the body shows.

use data_encoding::BASE64;
use encoding_rs::Encoding;
use fumehood_core::{TextFormat, plain_text_to_html};
use mailparse::{DispositionType, MailHeaderMap, MailParseError, ParsedMail};

use crate::console::Problem;
use crate::declaration::DeclarationError;
use crate::input::{EncodingArg, InputError, Source, read_past};

/// More than the large mail services accept, attachments included.
const MESSAGE_MAX_BYTES: usize = 64 << 20;
/// Each takes about a kilobyte of memory, however short it is.
const PARTS_MAX: usize = 100_000;

/// The formats that browsers show and that cannot hold script.
const RASTER_TYPES: [&str; 6] = [
    "image/avif",
    "image/bmp",
    "image/gif",
    "image/jpeg",
    "image/png",
    "image/webp",
];

#[derive(Debug, Default)]
pub(crate) struct Message {
    /// Not yet sanitized.
    pub(crate) html: String,
    /// Content ids and `data:` URLs.
    pub(crate) images: Vec<(String, String)>,
}

impl From<String> for Message {
    fn from(html: String) -> Self {
        Self {
            html,
            images: Vec::new(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum MessageError {
    #[error("not a mail message: {0}")]
    Malformed(#[from] MailParseError),
    #[error("not a mail message: it has no headers such as From or Content-Type")]
    NoHeaders,
    #[error("its lines end in a bare CR; they must end in LF or CRLF")]
    BareCarriageReturns,
    #[error("the message has no HTML or text part")]
    NoBody,
    #[error("the message has more than the limit of {PARTS_MAX} lines that start with --")]
    TooManyParts,
    #[error("a part is not valid {0}; --encoding names another encoding for parts that name none")]
    Undecodable(&'static str),
    #[error("a part {0}")]
    Declaration(#[from] DeclarationError),
}

/// `encoding` is for the parts that name none.
pub(crate) fn read(source: &Source, encoding: EncodingArg) -> Result<Message, Problem> {
    let bytes = read_bytes(source).map_err(|error| Problem::input(source, &error))?;
    parse(bytes.trim_ascii_start(), encoding).map_err(|error| Problem::bad_content(source, error))
}

fn read_bytes(source: &Source) -> Result<Vec<u8>, InputError> {
    let mut bytes = read_past(MESSAGE_MAX_BYTES, source.open()?)?;
    if bytes.len() > MESSAGE_MAX_BYTES {
        return Err(InputError::TooLarge {
            limit_bytes: MESSAGE_MAX_BYTES,
        });
    }
    // An editor that saved the message may have put a byte order mark before it.
    if let Some((encoding, mark_bytes)) = Encoding::for_bom(&bytes) {
        bytes = if encoding == encoding_rs::UTF_8 {
            bytes.split_off(mark_bytes)
        } else {
            encoding.decode(&bytes).0.into_owned().into_bytes()
        };
    }
    Ok(bytes)
}

fn parse(bytes: &[u8], encoding: EncodingArg) -> Result<Message, MessageError> {
    // The whole message would pass for its first header.
    let first_line = bytes.split(|&byte| byte == b'\n').next();
    if first_line.is_some_and(|line| line.trim_ascii_end().contains(&b'\r')) {
        return Err(MessageError::BareCarriageReturns);
    }
    if bytes.windows(3).filter(|start| start == b"\n--").count() > PARTS_MAX {
        return Err(MessageError::TooManyParts);
    }
    let mail = mailparse::parse_mail(bytes)?;
    let headers = [
        "Content-Type",
        "Date",
        "From",
        "MIME-Version",
        "Subject",
        "To",
    ];
    if !headers
        .iter()
        .any(|name| mail.headers.get_first_header(name).is_some())
    {
        return Err(MessageError::NoHeaders);
    }
    let mut message = Message::default();
    for part in mail.parts() {
        if let Some(id) = content_id(part).filter(|_| is_raster(part)) {
            message.images.extend(data_url(part).map(|url| (id, url)));
        }
    }
    let shown = shown_parts(&mail);
    if shown.is_empty() {
        return Err(MessageError::NoBody);
    }
    let has_html = shown.iter().any(|part| is_html(part));
    for part in shown {
        if is_html(part) {
            message.html += &text(part, encoding)?;
        } else if !is_raster(part) {
            message.html += &plain_text_to_html(&text(part, encoding)?, text_format(part));
        } else if !has_html || content_id(part).is_none() {
            // A picture between the parts, which no markup refers to.
            let id = format!("{}@fumehood.invalid", message.html.len());
            message
                .html
                .extend(["<img style=max-width:100% src=cid:", &id, ">"]);
            message.images.extend(data_url(part).map(|url| (id, url)));
        }
    }
    Ok(message)
}

/// The parts that make up the body, in order. `mailparse` bounds their depth.
fn shown_parts<'m, 'a>(part: &'m ParsedMail<'a>) -> Vec<&'m ParsedMail<'a>> {
    let children = part.subparts.iter().map(shown_parts);
    match &*part.ctype.mimetype {
        _ if part.get_content_disposition().disposition == DispositionType::Attachment => {
            Vec::new()
        }
        // The last of equals is the sender's favourite.
        "multipart/alternative" => children
            .max_by_key(|parts| (parts.iter().any(|part| is_html(part)), !parts.is_empty()))
            .unwrap_or_default(),
        "multipart/related" => children
            .into_iter()
            .find(|parts| parts.iter().any(|part| !is_raster(part)))
            .unwrap_or_default(),
        "text/html" | "text/plain" => vec![part],
        _ if is_raster(part) => vec![part],
        _ => children.flatten().collect(),
    }
}

fn is_html(part: &ParsedMail<'_>) -> bool {
    part.ctype.mimetype == "text/html"
}

fn is_raster(part: &ParsedMail<'_>) -> bool {
    RASTER_TYPES.contains(&image_type(part))
}

fn image_type<'m>(part: &'m ParsedMail<'_>) -> &'m str {
    match &*part.ctype.mimetype {
        "image/jpg" | "image/pjpeg" => "image/jpeg",
        other => other,
    }
}

fn content_id(part: &ParsedMail<'_>) -> Option<String> {
    part.headers.get_first_value("Content-ID")
}

/// `None` for a damaged picture, which then shows as a missing one.
fn data_url(part: &ParsedMail<'_>) -> Option<String> {
    let mut url = format!("data:{};base64,", image_type(part));
    BASE64.encode_append(&part.get_body_raw().ok()?, &mut url);
    Some(url)
}

fn text(part: &ParsedMail<'_>, encoding: EncodingArg) -> Result<String, MessageError> {
    if part.ctype.params.contains_key("charset") {
        return Ok(part.get_body()?);
    }
    let bytes = part.get_body_raw()?;
    let encoding = if is_html(part) {
        encoding.encoding_of(&bytes)?
    } else {
        encoding.encoding()
    };
    match encoding.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(MessageError::Undecodable(encoding.name())),
    }
}

fn text_format(part: &ParsedMail<'_>) -> TextFormat {
    let is = |name: &str, value: &str| {
        part.ctype
            .params
            .get(name)
            .is_some_and(|own| own.eq_ignore_ascii_case(value))
    };
    match (is("format", "flowed"), is("delsp", "yes")) {
        (false, _) => TextFormat::Fixed,
        (true, false) => TextFormat::Flowed,
        (true, true) => TextFormat::FlowedDeleteSpace,
    }
}
