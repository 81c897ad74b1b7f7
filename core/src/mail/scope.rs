//! The names that keep one [box](crate::PolicyOption::StyledBox) apart from all others on a page.
//!
//! They come from SHA-256 of the body and its context, so no sender can give two bodies the same ones.

use std::borrow::Cow;

use crate::budget::{Meter, Stop};
use crate::policy::{Context, Policy};

/// 160 bits. A sender who had two mails with one scope could have the sheet of one style the other.
const SCOPE_DIGITS: usize = 40;
/// 128 bits. Every class gains the prefix, and to share it takes matching another's mail.
const PREFIX_DIGITS: usize = 32;

pub(crate) struct BoxScope<'a> {
    /// The value of the attribute that every selector starts with.
    pub(crate) name: String,
    /// The caller's, with an id prefix unless the policy has its own.
    pub(crate) context: Cow<'a, Context>,
}

impl<'a> BoxScope<'a> {
    pub(crate) fn new(
        body: &str,
        policy: &Policy,
        context: &'a Context,
        meter: &Meter<'_>,
    ) -> Result<Self, Stop> {
        let digest = context.digest_with(body, meter)?;
        let (start, context) = match policy.lists().fixed_id_prefix() {
            _ if context.has_id_prefix() => (context.id_prefix(), Cow::Borrowed(context)),
            Some(prefix) => (prefix, Cow::Borrowed(context)),
            None => {
                let prefix = format!("m{}-", &digest[..PREFIX_DIGITS]);
                let context = context.clone().with_id_prefix(&prefix);
                ("", Cow::Owned(context.expect("it is short and plain")))
            }
        };
        let name = [start, &digest[..SCOPE_DIGITS]].concat();
        Ok(Self { name, context })
    }
}
