//! Policies of a service's own. The methods are in [`elements`], [`attributes`] and [`urls`].

mod attributes;
mod elements;
mod urls;

pub use urls::RelativeUrls;

use super::lists::{IdPrefix, Lists, Relative};
use super::{Policy, PolicyError, PolicyOption, forbidden};

/// Changes a [`Policy`]. Later calls override earlier ones, and names other than classes may be in any
/// letter case. Where a method takes a tag to allow something on, `"*"` stands for every tag.
///
/// ```
/// use fumehood_core::{Policy, Sanitizer};
///
/// let policy = Policy::default()
///     .into_builder()
///     .allow_tags(["section"])
///     .remove_tags(["img"])
///     .link_rel(Some("nofollow ugc"))
///     .build()?;
/// assert_eq!(
///     Sanitizer::new().with_policy(policy).clean("<section><a href=/x><img>Hi")?.as_str(),
///     r#"<section><a href="/x" rel="nofollow ugc">Hi</a></section>"#,
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PolicyBuilder {
    lists: Lists,
    /// The first mistake that the lists cannot show: removing `http:` would leave `http` in.
    mistake: Option<PolicyError>,
}

impl PolicyBuilder {
    pub(super) fn new(lists: Lists) -> Self {
        Self {
            lists,
            mistake: None,
        }
    }

    /// Turns these options on.
    pub fn enable(mut self, options: impl IntoIterator<Item = PolicyOption>) -> Self {
        for option in options {
            self.lists.options.set(option, true);
        }
        self
    }

    /// Turns these options off.
    pub fn disable(mut self, options: impl IntoIterator<Item = PolicyOption>) -> Self {
        for option in options {
            self.lists.options.set(option, false);
        }
        self
    }

    /// Resolves relative URLs against the base of each body's [`Context`](crate::Context), and starts
    /// ids with its prefix. The default policy ignores both.
    ///
    /// ```
    /// use fumehood_core::{Context, Policy, Sanitizer};
    ///
    /// let sanitizer = Sanitizer::new().with_policy(Policy::default().into_builder().use_context().build()?);
    /// let context = Context::new().with_base("https://example.org/blog/")?;
    /// assert_eq!(
    ///     sanitizer.clean_with("<img src=owl.png>", &context)?.as_str(),
    ///     r#"<img src="https://example.org/blog/owl.png">"#,
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn use_context(mut self) -> Self {
        (self.lists.relative_urls, self.lists.id_prefix) = (Relative::Context, IdPrefix::Context);
        self
    }

    /// Checks the policy and makes it ready for use.
    ///
    /// # Errors
    ///
    /// If it allows something that cannot be safe, or holds a name that is not one.
    pub fn build(self) -> Result<Policy, PolicyError> {
        self.mistake.map_or(Ok(()), Err)?;
        forbidden::check(&self.lists)?;
        Ok(Policy::compile(self.lists))
    }

    fn note(&mut self, check: Result<(), PolicyError>) {
        self.mistake = self.mistake.take().or(check.err());
    }
}

fn invalid(what: &'static str, value: &str, reason: &impl ToString) -> PolicyError {
    PolicyError::InvalidValue {
        what,
        value: value.to_owned(),
        reason: reason.to_string(),
    }
}

fn lowercase(names: impl IntoIterator<Item: AsRef<str>>) -> impl Iterator<Item = String> {
    names
        .into_iter()
        .map(|name| name.as_ref().to_ascii_lowercase())
}
