//! A service's say over each URL.

use std::fmt;
use std::sync::Arc;

use url::Url;

/// What a page does with a URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UrlRole {
    /// Followed only if the reader chooses to: `href`, `cite`.
    Link,
    /// Fetched as a picture: an `img`, each candidate of a `srcset`, a `poster`.
    Image,
    /// Fetched for a player: the `src` of `video`, `audio`, `source` and `track`.
    Media,
    /// Loaded in an `iframe` whose host the policy lists.
    Frame,
}

/// A URL that is about to be written: resolved, in its normal form, and of an allowed scheme.
#[derive(Debug)]
pub struct FoundUrl<'a> {
    text: &'a str,
    absolute: Option<Url>,
    role: UrlRole,
}

impl FoundUrl<'_> {
    /// The URL. It is relative only if there is no base to resolve it against.
    #[must_use]
    pub fn as_str(&self) -> &str {
        self.text
    }

    /// The scheme, without its colon. `None` for a relative URL.
    #[must_use]
    pub fn scheme(&self) -> Option<&str> {
        self.absolute.as_ref().map(Url::scheme)
    }

    /// The host as a browser would look it up, with no port or user name. `None` for a relative URL,
    /// which leads to the page's own host, and for schemes like `mailto` and `data`.
    #[must_use]
    pub fn host(&self) -> Option<&str> {
        self.absolute.as_ref()?.host_str()
    }

    /// What the page would do with it.
    #[must_use]
    pub fn role(&self) -> UrlRole {
        self.role
    }
}

/// The answer of a [URL hook](crate::PolicyBuilder::url_hook).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UrlVerdict {
    /// Write the URL.
    Keep,
    /// Write this one in its place, if it passes the same checks; otherwise neither. A relative URL
    /// stays relative, so it leads to the service's own site.
    Replace(String),
    /// Leave out the attribute, or this candidate of a `srcset`.
    Drop,
}

#[derive(Clone)]
pub(super) struct Hook(Arc<dyn Fn(&FoundUrl<'_>) -> UrlVerdict + Send + Sync>);

impl Hook {
    pub(super) fn new(hook: impl Fn(&FoundUrl<'_>) -> UrlVerdict + Send + Sync + 'static) -> Self {
        Self(Arc::new(hook))
    }

    pub(super) fn ask(&self, text: &str, role: UrlRole) -> UrlVerdict {
        (self.0)(&FoundUrl {
            text,
            absolute: Url::parse(text).ok(),
            role,
        })
    }
}

impl fmt::Debug for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hook")
    }
}
