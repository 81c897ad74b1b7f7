//! Policies of a service's own.

use super::forbidden::Named;
use super::hook::Hook;
use super::lists::{EVERY_TAG, Grant, Lists};
use super::{FoundUrl, Policy, PolicyError, UrlVerdict, forbidden};

/// Changes a [`Policy`]. Later calls override earlier ones, and names may be in any letter case.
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
    /// The first name that was to be removed and is none: `http:` would otherwise leave `http` in.
    misspelling: Option<PolicyError>,
}

impl PolicyBuilder {
    pub(super) fn new(lists: Lists) -> Self {
        Self {
            lists,
            misspelling: None,
        }
    }

    /// Keeps these elements.
    pub fn allow_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.tags.extend(lowercase(tags));
        self
    }

    /// Removes the tags of these elements, and keeps what is inside them. Removing `iframe` empties
    /// the list of frame hosts.
    pub fn remove_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        for tag in lowercase(tags) {
            self.note(forbidden::check_spelling(Named::Tag, &tag));
            self.lists.tags.remove(&tag);
            if tag == "iframe" {
                self.lists.frame_hosts.clear();
            }
        }
        self
    }

    /// Keeps these attributes on `tag`, if `tag` itself is kept. One that holds a URL is checked as
    /// a URL.
    pub fn allow_attributes(
        self,
        tag: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        self.grant(tag, attributes, Grant::Whole)
    }

    /// Removes these attributes from `tag`, also if they are kept on other tags.
    pub fn remove_attributes(
        self,
        tag: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        self.grant(tag, attributes, Grant::Removed)
    }

    /// Keeps these attributes on every tag.
    pub fn allow_global_attributes(self, attributes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.grant(EVERY_TAG, attributes, Grant::Whole)
    }

    /// Removes these attributes from every tag.
    pub fn remove_global_attributes(self, attributes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.grant(EVERY_TAG, attributes, Grant::Removed)
    }

    /// Keeps URLs with these schemes, given without the colon.
    pub fn allow_url_schemes(mut self, schemes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.schemes.extend(lowercase(schemes));
        self
    }

    /// Removes the attributes that hold URLs with these schemes. Removing `data` from the article
    /// policy removes its inline images.
    pub fn remove_url_schemes(mut self, schemes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        for scheme in lowercase(schemes) {
            self.note(forbidden::check_spelling(Named::Scheme, &scheme));
            self.lists.schemes.remove(&scheme);
            self.lists.has_inline_images &= scheme != "data";
        }
        self
    }

    /// Sets the `rel` of every `a`, or with `None` adds none. The default is `noopener noreferrer`.
    pub fn link_rel(mut self, rel: Option<&str>) -> Self {
        self.lists.link_rel = rel.map(str::to_owned);
        self
    }

    /// Keeps each `iframe` whose `https` URL has exactly one of these hosts, sandboxed and empty.
    /// Only for policies that start from [`Policy::article`], where other frames become links.
    ///
    /// A frame runs its own scripts under its own origin, so list only hosts that you trust with
    /// that, and never your own.
    pub fn allow_frame_hosts(mut self, hosts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.frame_hosts.extend(lowercase(hosts));
        self
    }

    /// Shows `hook` every URL that the policy would write, apart from the article policy's links
    /// within the page. This is how to proxy or block images.
    ///
    /// The hook runs on the cleaning thread and within its budget. It may be asked about one URL
    /// twice, and a renderer caches the result, so its verdict should depend on nothing else.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer, UrlRole, UrlVerdict};
    ///
    /// let policy = Policy::article()
    ///     .into_builder()
    ///     .url_hook(|url| match url.role() {
    ///         UrlRole::Image if url.host() != Some("example.org") => UrlVerdict::Drop,
    ///         _ => UrlVerdict::Keep,
    ///     })
    ///     .build()?;
    /// let html = Sanitizer::new().with_policy(policy).clean("<img src=//example.net/a alt=Owl>")?;
    /// assert_eq!(html.as_str(), r#"<img alt="Owl">"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn url_hook(
        mut self,
        hook: impl Fn(&FoundUrl<'_>) -> UrlVerdict + Send + Sync + 'static,
    ) -> Self {
        self.lists.hook = Some(Hook::new(hook));
        self
    }

    /// Checks the policy and makes it ready for use.
    ///
    /// # Errors
    ///
    /// If it allows something that cannot be safe, or holds a name that is not one.
    pub fn build(self) -> Result<Policy, PolicyError> {
        self.misspelling.map_or(Ok(()), Err)?;
        forbidden::check(&self.lists)?;
        Ok(Policy::compile(self.lists))
    }

    fn note(&mut self, spelling: Result<(), PolicyError>) {
        self.misspelling = self.misspelling.take().or(spelling.err());
    }

    fn grant(
        mut self,
        tag: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
        grant: Grant,
    ) -> Self {
        for attribute in attributes {
            self.lists.grant(tag, attribute.as_ref(), grant);
        }
        self
    }
}

fn lowercase(names: impl IntoIterator<Item: AsRef<str>>) -> impl Iterator<Item = String> {
    names
        .into_iter()
        .map(|name| name.as_ref().to_ascii_lowercase())
}
