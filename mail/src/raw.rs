//! The way in.

use std::sync::{Arc, LazyLock};

use encoding_rs::{Encoding, UTF_8};
use fumehood_core::{Policy, Sanitizer};

use crate::limits::MESSAGE_MAX_BYTES;
use crate::part::Bytes;
use crate::roles::Placed;
use crate::{Attachment, Headers, Message, MessageContext, MessageError, PartQueue, structure};

/// Reads a message, and cleans it under [`Policy::mail`] with the default budget.
///
/// # Errors
///
/// As for [`RawMessage::read`].
pub fn clean(bytes: impl Into<Vec<u8>>, context: &MessageContext) -> Result<Message, MessageError> {
    static MAIL: LazyLock<Sanitizer> =
        LazyLock::new(|| Sanitizer::new().with_policy(Policy::mail()));
    Ok(RawMessage::read(bytes)?.clean(&MAIL, context))
}

/// A message that has been cut into its parts, of which none is decoded or cleaned yet.
///
/// ```
/// use fumehood_mail::{MessageContext, Policy, RawMessage, Sanitizer};
///
/// let raw = RawMessage::read("Content-Type: text/html\n\n<p style=color:red>Hello")?;
/// let article = Sanitizer::new().with_policy(Policy::article());
/// assert_eq!(raw.clean(&article, &MessageContext::new()).parts()[0].as_str(), "<p>Hello</p>");
/// # Ok::<(), fumehood_mail::MessageError>(())
/// ```
#[derive(Clone, Debug)]
pub struct RawMessage {
    pub(crate) headers: Headers,
    pub(crate) parts: Vec<Placed>,
    pub(crate) size_bytes: usize,
}

impl RawMessage {
    /// Takes the bytes of an `.eml` file, or of one message from a server or a mailbox.
    ///
    /// A byte order mark says that the message was saved as text, so that its parts no longer have the
    /// charsets that they name. Put one before a message that you have decoded yourself.
    ///
    /// # Errors
    ///
    /// If they are no message, or pass one of the [`limits`](crate::limits).
    pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Self, MessageError> {
        let mut bytes = bytes.into();
        if bytes.len() > MESSAGE_MAX_BYTES {
            return Err(MessageError::TooLarge);
        }
        let mark = Encoding::for_bom(&bytes);
        let mut mark_bytes = 0;
        match mark {
            Some((encoding, length)) if encoding == UTF_8 => mark_bytes = length,
            Some((encoding, _)) => bytes = encoding.decode(&bytes).0.into_owned().into(),
            None => {}
        }
        let text = bytes[mark_bytes..].trim_ascii_start();
        // The whole message would pass for its first field.
        let first_line = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
        if first_line.trim_ascii_end().contains(&b'\r') {
            return Err(MessageError::BareCarriageReturns);
        }
        let bytes = Bytes {
            range: bytes.len() - text.len()..bytes.len(),
            source: bytes.into(),
        };
        let size_bytes = bytes.range.len();
        let (headers, mut parts) = structure::read(bytes.clone())?;
        for Placed { part, .. } in &mut parts {
            // An enclosed message in Base64 has bytes of its own, of which the mark says nothing.
            part.is_saved_as_text = mark.is_some() && Arc::ptr_eq(&part.body.source, &bytes.source);
        }
        Ok(Self {
            headers,
            parts,
            size_bytes,
        })
    }

    /// The subject, addresses and date.
    #[must_use]
    pub fn headers(&self) -> &Headers {
        &self.headers
    }

    /// The part with this [number](Attachment::number), be it an attachment or an inline picture.
    #[must_use]
    pub fn attachment(&self, number: usize) -> Option<Attachment> {
        let placed = self.parts.get(number)?;
        Some(Attachment::new(number, placed.part.clone()))
    }

    /// Cleans each part that is to be shown. They share the budget of `sanitizer`, and one that is
    /// refused becomes an [attachment](Attachment::refusal).
    #[must_use]
    pub fn clean(self, sanitizer: &Sanitizer, context: &MessageContext) -> Message {
        let mut queue = PartQueue::new(self, sanitizer.budget(), context.clone());
        while let Some(body) = queue.next_body() {
            let sanitizer = sanitizer.clone().with_budget(body.budget);
            let result = sanitizer.clean_with(&body.html, &body.context);
            queue.record(result.map_err(Into::into));
        }
        queue.finish()
    }
}
