//! What stays in the output.
//!
//! [`presets`] and [`builder`] fill in [`lists`], which [`forbidden`] checks and [`rules`] compiles
//! for look-up, with [`guesses`] as a shortcut. [`vet`] is the attribute function that both engines
//! call; it draws on [`urls`], [`srcset`], [`style`], [`tracking`] and the service's [`hook`].

mod builder;
mod element;
mod forbidden;
mod guesses;
mod hook;
mod lists;
mod presets;
mod rules;
pub(crate) mod srcset;
pub(crate) mod style;
mod tracking;
pub(crate) mod urls;
mod vet;

use std::fmt;
use std::sync::{Arc, LazyLock};

pub use builder::PolicyBuilder;
pub(crate) use element::{AttributeRule, Check, Element, Use};
pub use forbidden::PolicyError;
pub use hook::{FoundUrl, UrlRole, UrlVerdict};
use lists::Lists;
pub(crate) use rules::Rules;
pub(crate) use vet::Vetter;

/// Which elements, attributes and URLs stay in the output. Cheap to clone.
///
/// [`Policy::default`] gives exactly the bytes of `ammonia::clean`. [`Policy::article`] keeps and
/// repairs what articles need. [`into_builder`](Self::into_builder) starts a policy of your own from
/// either. No policy can be unsafe.
#[derive(Clone)]
pub struct Policy {
    pub(crate) rules: Arc<Rules>,
}

impl Policy {
    /// The policy under which an article reads as its author meant it to.
    ///
    /// Footnotes work, URLs resolve against the [`Context`](crate::Context)'s base, lazy images
    /// load, and video, audio and MathML stay. Embeds become links. Hidden text, one-pixel images
    /// and tracking parameters go.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let html = Sanitizer::new()
    ///     .with_policy(Policy::article())
    ///     .clean("<img src=blank.gif data-src='https://example.org/owl.jpg?utm_source=feed'>")?;
    /// assert_eq!(html.as_str(), r#"<img src="https://example.org/owl.jpg">"#);
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn article() -> Self {
        static ARTICLE: LazyLock<Policy> = LazyLock::new(|| Policy::compile(presets::article()));
        ARTICLE.clone()
    }

    /// Starts a policy that differs from this one.
    pub fn into_builder(self) -> PolicyBuilder {
        PolicyBuilder::new(self.rules.lists.clone())
    }

    fn compile(lists: Lists) -> Self {
        Self {
            rules: Arc::new(Rules::new(lists)),
        }
    }

    /// Whether this is the default policy itself, for which the reference is ammonia as it comes.
    pub(crate) fn is_default(&self) -> bool {
        Arc::ptr_eq(&self.rules, &DEFAULT.rules)
    }
}

static DEFAULT: LazyLock<Policy> = LazyLock::new(|| Policy::compile(presets::ammonia()));

impl Default for Policy {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Policy").field(&self.rules.lists).finish()
    }
}
