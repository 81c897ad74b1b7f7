//! What differs from one message to the next.

use fumehood_core::{Context, ContextError};

/// How one message is to be shown. By default its pictures are embedded, and remote content is blocked.
///
/// ```
/// use fumehood_mail::{Context, MessageContext};
///
/// let context = MessageContext::from(Context::new().with_remote_content(true))
///     .with_attachment_urls("/mails/7/parts/")?;
/// # Ok::<(), fumehood_mail::ContextError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MessageContext {
    pub(crate) parts: Context,
    pub(crate) url_start: Option<String>,
    pub(crate) charset: Option<String>,
}

impl MessageContext {
    /// The default.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Has each inline picture load from `start` followed by its [number](crate::Attachment::number),
    /// where the service answers with [`RawMessage::attachment`](crate::RawMessage::attachment).
    /// Without this, pictures are written into the markup as `data:` URLs.
    ///
    /// # Errors
    ///
    /// Unless `start` is relative, `http` or `https`.
    pub fn with_attachment_urls(mut self, start: &str) -> Result<Self, ContextError> {
        Context::new().with_attachment("", start)?;
        self.url_start = Some(start.trim().to_owned());
        Ok(self)
    }

    /// Reads the parts that name no usable charset as `label`, such as `windows-1251`. Without this, or
    /// if the label is unknown, their charset is guessed.
    #[must_use]
    pub fn with_charset(mut self, label: &str) -> Self {
        self.charset = Some(label.to_owned());
        self
    }
}

/// Every part is cleaned with `parts`. If there are several, an id prefix gains the part's number.
/// Unless it names another [kind](crate::MailKind) than the default, each message's header decides that.
impl From<Context> for MessageContext {
    fn from(parts: Context) -> Self {
        Self {
            parts,
            ..Self::default()
        }
    }
}
