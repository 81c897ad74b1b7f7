//! Writes messages, and reads what became of them.

use fumehood_mail::{Message, MessageContext};

pub(crate) const PNG: &str = "iVBORw0KGgoAAAAN";

pub(crate) fn clean(bytes: impl Into<Vec<u8>>) -> Message {
    fumehood_mail::clean(bytes, &MessageContext::new()).unwrap()
}

/// `kind` is such as `mixed`. The boundary differs from that of any multipart within.
pub(crate) fn multipart(kind: &str, parts: &[&str]) -> String {
    let boundary = format!("b{}", parts.concat().len());
    let parts = parts
        .iter()
        .flat_map(|part| ["--", &boundary, "\n", part, "\n"]);
    let parts: String = parts.collect();
    format!("Content-Type: multipart/{kind}; boundary={boundary}\n\n{parts}--{boundary}--\n")
}

pub(crate) fn html(markup: &str) -> String {
    format!("Content-Type: text/html\n\n{markup}")
}

/// `fields` are further lines of its header.
pub(crate) fn picture(fields: &str, base64: &str) -> String {
    format!("{fields}Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n{base64}")
}

pub(crate) fn markup(message: &Message) -> String {
    message.parts().iter().map(AsRef::as_ref).collect()
}

pub(crate) fn names(message: &Message) -> Vec<String> {
    let attachments = message.attachments().iter();
    attachments.map(|file| file.name().into_owned()).collect()
}
