//! Reads a whole mail message.

use fumehood_core::{SanitizedHtml, TextFormat};
use fumehood_mail::{Attachment, MessageContext, MessageError, RawMessage};
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use crate::context::{Call, blame};
use crate::host::refusal_error;
use crate::policy::sanitizer;

/// The most that JavaScript need copy of a message: with this many bytes it is refused.
#[wasm_bindgen(js_name = refusedMessageBytes)]
pub fn refused_message_bytes() -> usize {
    fumehood_mail::limits::MESSAGE_MAX_BYTES + 1
}

/// A `Message` as JSON, the bytes of each of its attachments, and then its parts, which may be too long to copy.
#[wasm_bindgen(js_name = cleanMessage, unchecked_return_type = "[string, ...unknown[]]")]
pub fn clean_message(
    slot: usize,
    bytes: Vec<u8>,
    call: Vec<String>,
) -> Result<Vec<JsValue>, JsValue> {
    let call = Call::read(call)?;
    let mut context = MessageContext::from(call.context.clone());
    if let Some(start) = &call.attachment_urls {
        context = (context.with_attachment_urls(start)).map_err(blame("attachmentUrls"))?;
    }
    if let Some(label) = &call.charset {
        context = context.with_charset(label);
    }
    let message = read(bytes)?.clean(&sanitizer(slot), &context);
    let description = json!({
        "headers": message.headers(),
        "attachments": message.attachments().iter().map(attachment).collect::<Value>(),
        "snippet": message.snippet(),
        "text": message.text(),
        "newText": message.new_text(),
        "hasQuote": message.has_quote(),
        "blockedResources": message.blocked_resources(),
        "isSimplified": message.parts().iter().any(SanitizedHtml::is_simplified),
    });
    let mut fields = with_files(&description, message.attachments());
    fields.extend((message.parts().iter()).map(|html| JsValue::from_str(&call.markup(html))));
    Ok(fields)
}

/// A list of one `Attachment` or none as JSON, and then its bytes.
#[wasm_bindgen(js_name = readAttachment, unchecked_return_type = "[string, ...Uint8Array[]]")]
pub fn read_attachment(bytes: Vec<u8>, number: usize) -> Result<Vec<JsValue>, JsValue> {
    let found = read(bytes)?.attachment(number);
    let description = found.iter().map(attachment).collect();
    Ok(with_files(&description, found.as_slice()))
}

/// Input for the sanitizer, from a `text/plain` part.
#[wasm_bindgen(js_name = plainTextToHtml)]
pub fn plain_text_to_html(text: &str, is_flowed: bool, deletes_space: bool) -> String {
    let format = match (is_flowed, deletes_space) {
        (false, _) => TextFormat::Fixed,
        (true, false) => TextFormat::Flowed,
        (true, true) => TextFormat::FlowedDeleteSpace,
    };
    fumehood_core::plain_text_to_html(text, format)
}

fn read(bytes: Vec<u8>) -> Result<RawMessage, JsValue> {
    RawMessage::read(bytes).map_err(|error| {
        let (code, limit) = match error {
            MessageError::TooLarge => ("too_large", Some("messageBytes")),
            MessageError::HeaderTooLong => ("too_large", Some("headerBytes")),
            MessageError::TooDeep => ("too_slow", Some("partDepth")),
            MessageError::TooManyParts => ("too_slow", Some("parts")),
            MessageError::HeadersTooCostly => ("too_slow", Some("headerSteps")),
            _ => ("not_a_message", None),
        };
        refusal_error(&error.to_string(), code, limit)
    })
}

fn with_files(description: &Value, files: &[Attachment]) -> Vec<JsValue> {
    let files = files.iter().map(|file| file.bytes().into_owned().into());
    let description = description.to_string().into();
    [description].into_iter().chain(files).collect()
}

fn attachment(file: &Attachment) -> Value {
    let http_headers = (file.http_headers()).map(|(name, value)| (name.to_owned(), value.into()));
    json!({
        "number": file.number(),
        "name": file.name(),
        "contentType": file.content_type(),
        "isShown": file.is_shown(),
        "refusal": file.refusal().map(|why| why.to_string()),
        "httpHeaders": Map::from_iter(http_headers),
    })
}
