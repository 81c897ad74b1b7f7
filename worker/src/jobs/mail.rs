//! A mail's subject and body.

use super::{Job, Plan, Planned, exactly};
use crate::{Entry, Error, Template};

/// A subject and a body, rendered by one process to a [`RenderedMail`].
///
/// ```
/// use fumehood_worker::{Escape, Mail, Template};
///
/// let mail = Mail::new(
///     Template::new("Your order {{ order.id }}"),
///     Template::new("<p>Thank you, {{ name }}.</p>").escape(Escape::Html),
/// );
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Mail<'a> {
    subject: Template<'a>,
    body: Template<'a>,
}

/// The output of a [`Mail`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderedMail {
    /// At most 4 KiB, with no CR, LF or NUL.
    pub subject: String,
    /// The body.
    pub body: String,
}

impl<'a> Mail<'a> {
    /// A mail from its two templates. A newline that ends the subject's source is dropped.
    pub fn new(subject: Template<'a>, body: Template<'a>) -> Self {
        Self { subject, body }
    }
}

impl Job for Mail<'_> {
    type Output = RenderedMail;
}

impl Planned for Mail<'_> {
    fn plan(&self) -> Result<Plan<'_>, Error> {
        let mut plan = Plan::new();
        plan.push(Entry::Subject, &self.subject)?;
        plan.push(Entry::Body, &self.body)?;
        Ok(plan)
    }

    fn assemble(&self, outputs: Vec<String>) -> <Self as Job>::Output {
        let [subject, body] = exactly(outputs);
        RenderedMail { subject, body }
    }
}
