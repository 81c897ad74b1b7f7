//! Shows strangers' HTML from an async service, so that no body costs another reader their page.
//!
//! [`BodyRenderer`] puts a cache, single flight and fair permits around the sanitizer of
//! `fumehood-core`, and keeps all cleaning off the async threads. What a service needs from that
//! crate is re-exported here.
//!
//! ```
//! use fumehood_runtime::{BodyRender, BodyRenderer};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), fumehood_runtime::RenderError> {
//! let stored = String::from("<p onclick=steal()>Hello");
//! let page = match BodyRenderer::shared().render(stored).await? {
//!     BodyRender::Html(html) => html.to_string(),
//!     BodyRender::TooLarge | BodyRender::TooSlow => "Read this one at its source.".into(),
//!     BodyRender::Unavailable => "Busy. Try again in a moment.".into(),
//! };
//! assert_eq!(page, "<p>Hello</p>");
//! # Ok(())
//! # }
//! ```
//!
//! | Module | Holds |
//! |---|---|
//! | `render` | The [`Render`] trait, its outcomes and its error |
//! | `renderer` | [`BodyRenderer`]: the size cap, hashing and the look-up |
//! | `builder` | [`BodyRendererBuilder`], and the constants that are its defaults |
//! | `flights` | The cache, the slow set and the bodies that have a leader, under one lock |
//! | `leader` | One body's way from the queue to its result |
//! | `permits` | The scheduler, shared between threads; a permit returns when it is dropped |
//! | `scheduler` | Who cleans next, and for how long. No async and no clock |
//! | `residents` | The threads that stay, for runs that may take much memory |
//! | `cleaner` | The [`Cleaner`] trait |
//! | `telemetry` | Every metric and log line |

#![forbid(unsafe_code)]

mod builder;
mod cleaner;
mod flights;
mod leader;
mod permits;
mod render;
mod renderer;
mod residents;
mod scheduler;
mod telemetry;
#[cfg(test)]
mod tests;

pub use builder::{
    BodyRendererBuilder, CACHE_MAX_BYTES, CACHE_MAX_ENTRIES, MAX_RENDER_HTML_BYTES, RENDER_PERMITS,
    RENDER_WAIT, SLOW_CLEAN, SLOW_KEYS_MAX,
};
pub use cleaner::Cleaner;
pub use fumehood_core::{
    Attempt, Budget, Context, ContextError, Engine, Excerpt, FoundUrl, LeadImage, Limit, Outcome,
    Policy, PolicyBuilder, PolicyError, Refusal, Report, SanitizedHtml, Sanitizer, UrlRole,
    UrlVerdict, clean,
};
pub use render::{BodyRender, Render, RenderError};
pub use renderer::BodyRenderer;
