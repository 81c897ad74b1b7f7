//! The API of [ammonia] 4.2 and its exact output, on fumehood's engines.
//!
//! Depend on this crate under the name `ammonia`, and change no code:
//!
//! ```toml
//! ammonia = { package = "fumehood-ammonia", path = "../fumehood/compat" }
//! ```
//!
//! ```
//! # use fumehood_ammonia as ammonia;
//! assert_eq!(ammonia::clean("<p onclick=steal()>Hello<script>steal()</script>"), "<p>Hello</p>");
//!
//! let chat = ammonia::Builder::empty().add_tags(["b"]).clean("<h1>Hello, <b>you</b></h1>");
//! assert_eq!(chat.to_string(), "Hello, <b>you</b>");
//! ```
//!
//! A [`Builder`] takes whatever ammonia's takes, so it can be told to keep scripts. That is why the
//! result is a plain string. For settings that cannot be unsafe, use `fumehood_core::Policy`.
//!
//! # Beyond ammonia
//!
//! - [`try_clean`] and [`Builder::try_clean`] refuse a body that costs more than a [`Budget`].
//! - [`Builder::contradiction`] tells why a clean would panic.
//!
//! # Differences
//!
//! - Attributes that are [set](Builder::set_tag_attribute_values) are added in the order of their
//!   names. ammonia's order changes from run to run.
//! - A clone of a [`Document`] has the same bytes. ammonia parses them again, which can change them.
//! - In a filtered style, a declaration with functions nested over 75 deep goes. ammonia panics.
//! - [`Builder::clean_from_reader`] keeps a U+FEFF that ammonia loses at the start of a `read`.
//! - There is no DOM, and so nothing of `--cfg ammonia_unstable`.
//!
//! [ammonia]: https://docs.rs/ammonia

#![forbid(unsafe_code)]
#![expect(
    clippy::must_use_candidate,
    reason = "a program that builds with ammonia must get no new warnings"
)]

mod builder;
mod callbacks;
mod document;
mod text;

use std::sync::LazyLock;

pub use builder::Builder;
pub use callbacks::{AttributeFilter, UrlRelative, UrlRelativeEvaluate};
pub use document::Document;
pub use fumehood_core::{Budget, Limit, Refusal};
pub use text::{clean_text, is_html};
pub use url::{self, Url};

static DEFAULT: LazyLock<Builder<'static>> = LazyLock::new(Builder::default);

/// Cleans `src` with the settings of [`Builder::default`]. It refuses nothing.
pub fn clean(src: &str) -> String {
    DEFAULT.clean(src).into()
}

/// [`clean`] within [`Budget::DEFAULT`].
///
/// # Errors
///
/// If the body passes a limit of the budget.
pub fn try_clean(src: &str) -> Result<String, Refusal> {
    DEFAULT.try_clean(src).map(String::from)
}
