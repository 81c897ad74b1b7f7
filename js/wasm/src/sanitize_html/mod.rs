//! sanitize-html's options, as a rewrite in front of a policy.
//!
//! None of this decides what is safe. It takes away what the options do not list, and applies their
//! transforms and filters. The policy then cleans whatever it wrote.

mod attributes;
mod nesting;
mod policy;
mod rules;
mod transform;
mod walk;

pub use rules::Rules;
pub use walk::rewrite;
