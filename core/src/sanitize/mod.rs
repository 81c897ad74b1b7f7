//! The filter and the writer. With [`policy`](crate::policy), this is the trusted code.
//!
//! Whatever events it is given, it writes only the tags of allowed elements, balanced; attributes that
//! the policy has checked, escaped and in double quotes; and text. It relies on the events for two
//! things only: text is escaped, and a value that is marked plain needs no escaping.
//!
//! [`filter`] decides on each element and [`attributes`] on what it carries, both in ammonia's way
//! and order. [`output`] collects the bytes. [`boxed`] takes the place of [`filter`] where a
//! policy keeps style sheets. [`unchanged`] recognises a body that needs none of them.

mod attributes;
mod boxed;
mod filter;
mod output;
mod unchanged;

pub(crate) use boxed::BoxFilter;
pub(crate) use filter::{Filter, Open};
pub(crate) use output::{Buffer, Echo};
pub(crate) use unchanged::is_unchanged;
