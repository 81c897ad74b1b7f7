//! Shows strangers' HTML from an async service, so that no body costs another reader their page.
//!
//! [`BodyRenderer`] puts a cache, single flight and fair permits around the sanitizer of
//! `fumehood-core`, and keeps all but microseconds of cleaning off the async threads. What a service
//! needs from that crate is re-exported here.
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
//! A module imports only from those below it.
//!
//! | Module | Holds |
//! |---|---|
//! | `builder` | [`BodyRendererBuilder`], and the other ways to make a renderer |
//! | `message` | With the feature `mail`: a whole mail message, one part after another |
//! | `renderer` | [`BodyRenderer`]: the size cap, the look-up and the wait for a leader |
//! | `leader` | One body's way from a miss to its result |
//! | `key` | The key of a render, and where it is computed |
//! | `shared` | What the clones of a renderer have in common |
//! | `permits` | The scheduler, shared between threads; a permit returns when it is dropped |
//! | `telemetry` | Every metric and log line |
//! | `flights` | The cache, the slow set and the bodies that have a leader, under one lock |
//! | `body` | What one render asks for |
//! | `cleaner` | The [`Cleaner`] trait |
//! | `settings` | Every setting, and the constants that are its defaults |
//! | `scheduler` | Who hashes or cleans next, and for how long. No async and no clock |
//! | `threads` | The threads that hash and clean |
//! | `render` | The [`Render`] trait, its outcomes and its error |

#![forbid(unsafe_code)]

mod body;
mod builder;
mod cleaner;
mod flights;
mod key;
mod leader;
#[cfg(feature = "mail")]
mod message;
mod permits;
mod render;
mod renderer;
mod scheduler;
mod settings;
mod shared;
mod telemetry;
#[cfg(test)]
mod tests;
mod threads;

pub use builder::BodyRendererBuilder;
pub use cleaner::Cleaner;
#[cfg(feature = "serde")]
pub use fumehood_core::PolicyFileError;
#[doc(hidden)]
pub use fumehood_core::{Attempt, Outcome};
pub use fumehood_core::{
    AttributeVerdict, Budget, Context, ContextError, Engine, Excerpt, Folded, FoundAttribute,
    FoundUrl, LeadImage, Limit, MailKind, Policy, PolicyBuilder, PolicyError, PolicyOption,
    Refusal, RelativeUrls, Report, SanitizedHtml, Sanitizer, TextFormat, UrlRole, UrlVerdict,
    clean, plain_text_to_html,
};
#[cfg(feature = "mail")]
pub use fumehood_mail::{
    Address, Attachment, Headers, Message, MessageContext, MessageError, PartRefusal, RawMessage,
};
#[cfg(feature = "mail")]
pub use message::MessageRender;
pub use render::{BodyRender, Render, RenderError};
pub use renderer::BodyRenderer;
pub use settings::{
    CACHE_MAX_BYTES, CACHE_MAX_ENTRIES, MAX_RENDER_HTML_BYTES, RENDER_PERMITS, RENDER_WAIT,
    SLOW_CLEAN, SLOW_KEYS_MAX,
};
pub use telemetry::describe_metrics;
