//! A mail's subject, body and text part.

use super::{
    job::{Job, Planned, exactly},
    plan::Plan,
};
use crate::{Entry, Error, Template};

/// A subject, a body and an optional text part, rendered by one process to a [`RenderedMail`].
///
/// ```
/// use fumehood_worker::{Escape, Mail, Template};
///
/// let mail = Mail::new(
///     Template::new("Your order {{ order.id }}"),
///     Template::new("<p>Thank you, {{ name }}.</p>").escape(Escape::Html),
/// )
/// .text(Template::new("Thank you, {{ name }}."));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Mail<'a> {
    subject: Template<'a>,
    body: Template<'a>,
    text: Option<Template<'a>>,
}

/// The output of a [`Mail`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderedMail {
    /// At most 4 KiB, with no line break, and no control character but tab.
    pub subject: String,
    /// The body.
    pub body: String,
    /// The text part, if the mail has one.
    pub text: Option<String>,
}

impl<'a> Mail<'a> {
    /// A mail from its two templates. A newline that ends the subject's source is dropped.
    ///
    /// The body must say whether it is HTML or plain text, with [`Escape::Html`](crate::Escape::Html)
    /// or [`Escape::None`](crate::Escape::None). If not, the mail is an
    /// [`InvalidJob`](crate::ErrorKind::InvalidJob).
    pub fn new(subject: Template<'a>, body: Template<'a>) -> Self {
        Self {
            subject,
            body,
            text: None,
        }
    }

    /// Adds a plain-text alternative to an HTML body. Default: none.
    pub fn text(mut self, text: Template<'a>) -> Self {
        self.text = Some(text);
        self
    }
}

impl Job for Mail<'_> {
    type Output = RenderedMail;
}

impl Planned for Mail<'_> {
    fn plan(&self) -> Result<Plan<'_>, Error> {
        let mut plan = Plan::new();
        plan.push(Entry::Subject, &self.subject)?;
        Plan::require_escape(Entry::Body, &self.body)?;
        plan.push(Entry::Body, &self.body)?;
        if let Some(text) = &self.text {
            plan.push(Entry::Text, text)?;
        }
        Ok(plan)
    }

    fn assemble(&self, mut outputs: Vec<String>) -> <Self as Job>::Output {
        let text = self.text.as_ref().and_then(|_| outputs.pop());
        let [subject, body] = exactly(outputs);
        RenderedMail {
            subject,
            body,
            text,
        }
    }
}
