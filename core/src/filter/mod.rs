//! Applies a policy to a parsed body, and feeds the gate. No safety rests on it: a bug here costs a
//! refusal, since the gate checks all that it is given.
//!
//! [`elements`] decides on each element and [`attributes`] on what it carries, both in ammonia's way
//! and order. The [`mender`] changes what a browser would not read back, or would find too costly, and
//! hands the rest to an [`output`]. [`stored`] recognises a body that needs none of them, and [`typed`] makes
//! text of the tags that are not allowed, where the policy says so.

mod attributes;
mod elements;
mod katex;
mod mender;
mod output;
mod stored;
mod typed;

pub(crate) use attributes::{AsWritten, AttributeChecker, WORK_PER_CHECK};
pub(crate) use elements::Filter;
#[cfg(feature = "drop-in")]
pub(crate) use elements::{Open, declares_html};
pub(crate) use mender::{Mender, Written};
pub(crate) use output::{Filtered, Gated, Given, Output};
pub(crate) use stored::verify_unchanged;
pub(crate) use typed::escape_tags;
