//! Policies of a service's own. The methods are in [`elements`], [`attributes`], [`urls`] and [`links`].

mod attributes;
mod elements;
mod links;
mod urls;

pub use urls::RelativeUrls;

use super::for_context::IMPLIED_OPTIONS;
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
    /// In a box, since each call moves the builder.
    lists: Box<Lists>,
    /// The first mistake that the lists cannot show: removing `http:` would leave `http` in.
    mistake: Option<Box<PolicyError>>,
}

impl PolicyBuilder {
    pub(super) fn new(lists: Lists) -> Self {
        Self {
            lists: Box::new(lists),
            mistake: None,
        }
    }

    /// Turns these options on.
    pub fn enable(mut self, options: impl IntoIterator<Item = PolicyOption>) -> Self {
        for option in options {
            self.lists.options.set(option, true);
            self.lists.declined.set(option, false);
            if option == PolicyOption::LinkEmbeds {
                self.lists.dropped_tags.remove("iframe");
            }
        }
        self
    }

    /// Turns these options off.
    pub fn disable(mut self, options: impl IntoIterator<Item = PolicyOption>) -> Self {
        for option in options {
            self.lists.options.set(option, false);
            self.lists.declined.set(option, IMPLIED_OPTIONS.has(option));
        }
        self
    }

    /// Leaves relative URLs and ids to each body's [`Context`](crate::Context), in place of any
    /// [`relative_urls`](Self::relative_urls) or [`id_prefix`](Self::id_prefix). Ids then start with
    /// `user-content-` if the context names no prefix.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let policy = Policy::default().into_builder().allow_global_attributes(["id"]).use_context();
    /// let html = Sanitizer::new().with_policy(policy.build()?).clean("<p id=map>")?;
    /// assert_eq!(html.as_str(), r#"<p id="user-content-map"></p>"#);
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
        self.mistake.map_or(Ok(()), |mistake| Err(*mistake))?;
        forbidden::check(&self.lists)?;
        Ok(Policy::compile(*self.lists))
    }

    fn note(&mut self, check: Result<(), PolicyError>) {
        self.mistake = self.mistake.take().or(check.err().map(Box::new));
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
