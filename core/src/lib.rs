//! The sanitizer.
#![forbid(unsafe_code)]
#![allow(dead_code)]

mod attempt;
mod budget;
mod context;
#[cfg(any(feature = "askama", feature = "maud", feature = "serde"))]
mod integrations;
mod meter;
mod pipeline;
mod policy;
mod refusal;
mod sanitized;
mod sanitizer;
mod text;

pub use attempt::{Attempt, Outcome, Report};
pub use budget::Budget;
pub use context::{Context, ContextError};
pub use policy::Policy;
pub use refusal::{Limit, Refusal};
pub use sanitized::SanitizedHtml;
pub use sanitizer::{Engine, Sanitizer, clean};
