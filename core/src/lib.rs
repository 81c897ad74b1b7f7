//! Sanitizes strangers' HTML to exactly the bytes that [ammonia] gives, many times faster, and at a
//! bounded cost.
//!
//! ```
//! let html = fumehood_core::clean("<p onclick='steal()'>Hello<script>steal()</script>")?;
//! assert_eq!(html.as_str(), "<p>Hello</p>");
//! # Ok::<(), fumehood_core::Refusal>(())
//! ```
//!
//! [`clean`] uses the defaults. A [`Sanitizer`] holds another [`Policy`], [`Budget`] or [`Engine`].
//! The result is a [`SanitizedHtml`], which a page may print unescaped, or a [`Refusal`].
//!
//! There is no I/O and no async here. A clean blocks its thread, usually for microseconds and at worst
//! for the budget; `fumehood-runtime` schedules that for an async service.
//!
//! # What lives where
//!
//! | Module | Job |
//! |---|---|
//! | `sanitizer`, `pipeline` | The way in, the stages of a clean, and the choice of engine |
//! | `linear` | The linear pass, which equals ammonia or declines |
//! | `reference` | ammonia, held to the budget |
//! | `policy` | Allow-lists, and the attribute function that both engines call |
//! | `repair` | The article policy's first stage |
//! | `markup` | Facts about HTML, and vector search |
//! | `budget`, `meter`, `attempt`, `refusal` | Limits, and how work stops at them |
//! | `sanitized`, `text`, `excerpt` | The result, its plain text and its excerpts |
//!
//! [ammonia]: https://docs.rs/ammonia

#![forbid(unsafe_code)]
#![expect(
    clippy::inline_always,
    reason = "each use is on the path of every tag, and shows in the `sanitizer` benchmark"
)]

mod attempt;
mod budget;
mod context;
#[allow(
    dead_code,
    unused_imports,
    reason = "the policies do not use all of it yet"
)]
mod css;
mod excerpt;
#[cfg(any(feature = "askama", feature = "maud", feature = "serde"))]
mod integrations;
mod linear;
mod markup;
mod meter;
mod pipeline;
mod policy;
mod reference;
mod refusal;
mod repair;
mod sanitized;
mod sanitizer;
mod text;

pub use attempt::{Attempt, Outcome, Report};
pub use budget::Budget;
pub use context::{Context, ContextError};
pub use excerpt::Excerpt;
pub use policy::{FoundUrl, Policy, PolicyBuilder, PolicyError, UrlRole, UrlVerdict};
pub use refusal::{Limit, Refusal};
pub use sanitized::SanitizedHtml;
pub use sanitizer::{Engine, Sanitizer, clean};
pub use text::LeadImage;
