//! Writes messages, and reads what became of them.

use std::sync::LazyLock;

use fumehood_mail::{Budget, Message, MessageContext, Policy, RawMessage, Sanitizer};

pub(crate) const PNG: &str = "iVBORw0KGgoAAAAN";

pub(crate) fn clean(bytes: impl Into<Vec<u8>>) -> Message {
    clean_within(Budget::DEFAULT, bytes)
}

/// The clock is lifted, so that neither a debug build nor a busy machine decides a test.
pub(crate) fn clean_within(budget: Budget, bytes: impl Into<Vec<u8>>) -> Message {
    static MAIL: LazyLock<Sanitizer> =
        LazyLock::new(|| Sanitizer::new().with_policy(Policy::mail()));
    let sanitizer = MAIL.clone().with_budget(budget.with_cpu_time(None));
    let raw = RawMessage::read(bytes).unwrap();
    raw.clean(&sanitizer, &MessageContext::new())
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
