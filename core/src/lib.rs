//! Sanitizes strangers' HTML to the bytes that [ammonia] gives wherever those are safe, many times
//! faster, and at a bounded cost.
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
//! None of it is trusted: only `fumehood-gate` can say that markup is safe. A layer imports only from those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `budget` | Limits, the meter that counts against them, and refusals |
//! | `hashing` | Hash tables whose keys a stranger chooses |
//! | `html` | The parser, with its two sinks: the linear pass and the tree |
//! | `css` | Declarations, sheets and selectors |
//! | `policy` | What may stay: lists, URL rules, hooks, the builder and its checks |
//! | `filter` | Applies a policy, and feeds the gate |
//! | `text` | Plain text, excerpts and the lead image, from sanitized markup |
//! | `article`, `mail`, `svg`, `reference` | Repairs; a mail's box and its remote content; figures; ammonia under a budget |
//! | `unchecked` | ammonia's settings, unsafe ones too, for `fumehood-ammonia`. It makes no [`SanitizedHtml`]. |
//! | `rewrite` | Tags and text for the npm package's sanitize-html layer |
//! | `sanitizer`, `pipeline`, `attempt`, `sanitized`, `excerpt`, `fold` | The way in, the choice of engine, and the result |
//!
//! [ammonia]: https://docs.rs/ammonia

#![forbid(unsafe_code)]
// Only the npm package is a `small_build`. Its main module is compiled for size, but for the functions that are
// marked for speed. Larger ones that are otherwise always inlined have one copy there. See docs/javascript.md.
#![cfg_attr(small_build, feature(optimize_attribute))]
#![cfg_attr(
    not(all(feature = "ammonia", feature = "drop-in")),
    allow(
        dead_code,
        unused_imports,
        reason = "only the drop-in or the reference uses some parts"
    )
)]
#![expect(
    clippy::inline_always,
    reason = "each use is on the path of every tag, and shows in the `sanitizer` benchmark"
)]

mod article;
mod attempt;
mod budget;
mod css;
mod excerpt;
mod filter;
mod fold;
#[doc(hidden)]
pub mod hashing;
mod html;
#[cfg(any(feature = "askama", feature = "maud", feature = "serde"))]
mod integrations;
mod large_vec;
mod mail;
mod pipeline;
mod policy;
#[cfg(feature = "ammonia")]
mod reference;
#[doc(hidden)]
pub mod rewrite;
mod sanitized;
mod sanitizer;
mod svg;
mod text;
#[cfg(feature = "drop-in")]
#[doc(hidden)]
pub mod unchecked;

pub use attempt::Report;
#[doc(hidden)]
pub use attempt::{Attempt, Outcome};
pub use budget::{Budget, Limit, Refusal};
pub use excerpt::Excerpt;
pub use fold::Folded;
#[doc(hidden)]
pub use mail::is_inflated_image;
pub use mail::{TextFormat, plain_text_to_html};
pub use pipeline::Engine;
#[cfg(feature = "serde")]
pub use policy::PolicyFileError;
pub use policy::{
    AttributeVerdict, Context, ContextError, FoundAttribute, FoundLink, FoundUrl, LinkVerdict,
    MailKind, Policy, PolicyBuilder, PolicyError, PolicyOption, RelativeUrls, UrlRole, UrlVerdict,
};
pub use sanitized::SanitizedHtml;
pub use sanitizer::{Sanitizer, clean};
pub use text::LeadImage;
