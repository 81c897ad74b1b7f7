//! A whole mail message: its file, and what is said of it besides its HTML.

use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD, Engine};
use fumehood_mail::limits::MESSAGE_MAX_BYTES;
use fumehood_mail::{Attachment, Message, RawMessage};
use serde_json::{Value, json};

use crate::console::Problem;
use crate::input::{Source, read_past};

pub(crate) fn read(source: &Source) -> Result<RawMessage, Problem> {
    let bytes = (source
        .open()
        .and_then(|file| read_past(MESSAGE_MAX_BYTES, file)))
    .map_err(|error| Problem::input(source, &error.into()))?;
    RawMessage::read(bytes).map_err(|error| Problem::bad_content(source, error))
}

/// A part that was refused is a failure. An attachment is only worth knowing of.
pub(crate) fn left_out(place: impl Display + Copy, message: &Message) -> Vec<Problem> {
    let problem = |file: &Attachment| {
        let (name, kind, bytes) = (file.name(), file.content_type(), file.size_bytes());
        let file_is = format!("{name} ({kind}, {bytes} bytes) is");
        match file.refusal() {
            Some(refusal) => Problem::bad_content(place, format!("{file_is} not shown: {refusal}")),
            None => Problem::warning(place, format!("{file_is} an attachment, and not shown")),
        }
    };
    let unshown = message.attachments().iter().filter(|file| !file.is_shown());
    unshown.map(problem).collect()
}

/// With their bytes, so that the caller needs no MIME parser of its own.
pub(crate) fn attachments_json(message: &Message) -> Value {
    let attachment = |file: &Attachment| {
        json!({
            "name": file.name(),
            "content_type": file.content_type(),
            "is_shown": file.is_shown(),
            "refusal": file.refusal().map(|refusal| refusal.to_string()),
            "http_headers": Value::from_iter(file.http_headers()),
            "base64": BASE64_STANDARD.encode(file.bytes()),
        })
    };
    message.attachments().iter().map(attachment).collect()
}
