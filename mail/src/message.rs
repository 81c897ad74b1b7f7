//! A message that is ready to show.

use fumehood_core::SanitizedHtml;

use crate::{Attachment, Headers};

/// What a page shows of one message. [`clean`](crate::clean) makes one.
#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) headers: Headers,
    pub(crate) parts: Vec<SanitizedHtml>,
    pub(crate) attachments: Vec<Attachment>,
}

impl Message {
    /// The subject, addresses and date.
    #[must_use]
    pub fn headers(&self) -> &Headers {
        &self.headers
    }

    /// What to print, in order, each as it is or [folded](SanitizedHtml::folded). A message that has only
    /// attachments has none.
    #[must_use]
    pub fn parts(&self) -> &[SanitizedHtml] {
        &self.parts
    }

    /// What to list for download: the sender's files, and every part that could not be shown. A picture
    /// within the sender's HTML is not among them, unless it was attached as well.
    #[must_use]
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// The [line for an inbox](SanitizedHtml::snippet), from the first part that has words.
    #[must_use]
    pub fn snippet(&self) -> String {
        let mut snippets = self.parts.iter().map(SanitizedHtml::snippet);
        snippets.find(|line| !line.is_empty()).unwrap_or_default()
    }

    /// The [text](SanitizedHtml::to_text) of all parts, with a blank line between them.
    #[must_use]
    pub fn text(&self) -> String {
        self.joined(SanitizedHtml::to_text)
    }

    /// The same [without quotes and signatures](SanitizedHtml::new_text). What is forwarded stays.
    #[must_use]
    pub fn new_text(&self) -> String {
        self.joined(SanitizedHtml::new_text)
    }

    /// Whether any part [has a quote](SanitizedHtml::has_quote).
    #[must_use]
    pub fn has_quote(&self) -> bool {
        self.parts.iter().any(SanitizedHtml::has_quote)
    }

    /// The [blocked URLs](SanitizedHtml::blocked_resources) of all parts.
    #[must_use]
    pub fn blocked_resources(&self) -> usize {
        let counts = self.parts.iter().map(SanitizedHtml::blocked_resources);
        counts.sum()
    }

    fn joined(&self, text: fn(&SanitizedHtml) -> String) -> String {
        let texts = self.parts.iter().map(text);
        let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        texts.join("\n\n")
    }
}
