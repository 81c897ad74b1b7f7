//! A service's say over each URL, each attribute and each link that is made of text.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use url::Url;

use super::{Context, urls};
use crate::budget::{Meter, Stop};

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
    is_scheme_relative: bool,
    role: UrlRole,
    context: &'a Context,
}

impl<'a> FoundUrl<'a> {
    /// `url` is what the policy has made of `written`.
    pub(super) fn new(
        url: &'a str,
        written: &str,
        role: UrlRole,
        context: &'a Context,
        meter: &Meter<'_>,
    ) -> Result<Self, Stop> {
        let absolute = urls::parse_alone(url, meter)?;
        Ok(Self {
            text: urls::trim(url),
            absolute,
            is_scheme_relative: urls::is_scheme_relative(written),
            role,
            context,
        })
    }

    pub(super) fn into_normal_form(self) -> String {
        self.absolute
            .map_or_else(|| self.text.to_owned(), String::from)
    }

    /// The URL. It is relative only if there is no base to resolve it against, and then `//host/x`
    /// is shown with `https`.
    #[must_use]
    pub fn as_str(&self) -> &str {
        self.absolute.as_ref().map_or(self.text, Url::as_str)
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
        match &self.absolute {
            Some(url) => url.host_str(),
            // A host that we cannot parse is still not the page's own.
            None => urls::is_scheme_relative(self.text).then(|| urls::written_authority(self.text)),
        }
    }

    /// Whether the author wrote it as `//host/x`, so that its [`scheme`](Self::scheme) is the base's
    /// or a guess.
    #[must_use]
    pub fn is_scheme_relative(&self) -> bool {
        self.is_scheme_relative
    }

    /// The context of the body.
    #[must_use]
    pub fn context(&self) -> &Context {
        self.context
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
    /// Write the URL, just as the policy would with no hook.
    Keep,
    /// Write this one in its place, if it passes the same checks; otherwise neither. A relative URL
    /// stays relative, so it leads to the service's own site.
    Replace(String),
    /// Leave out the attribute, or this candidate of a `srcset`.
    Drop,
}

/// An allowed attribute of an allowed element, about to be written.
#[derive(Debug)]
pub struct FoundAttribute<'a> {
    tag: &'a str,
    name: &'a str,
    value: &'a str,
    context: &'a Context,
}

impl<'a> FoundAttribute<'a> {
    pub(super) fn new(tag: &'a str, name: &'a str, value: &'a str, context: &'a Context) -> Self {
        Self {
            tag,
            name,
            value,
            context,
        }
    }

    /// The name of the element, in lower case.
    #[must_use]
    pub fn tag(&self) -> &str {
        self.tag
    }

    /// The name of the attribute, in lower case.
    #[must_use]
    pub fn name(&self) -> &str {
        self.name
    }

    /// The value, decoded. An id has its prefix.
    #[must_use]
    pub fn value(&self) -> &str {
        self.value
    }

    /// The context of the body.
    #[must_use]
    pub fn context(&self) -> &Context {
        self.context
    }
}

/// The answer of an [attribute hook](crate::PolicyBuilder::attribute_hook).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttributeVerdict {
    /// Go on as the policy would with no hook.
    Keep,
    /// Go on as if the author had written this value. So it is checked again.
    Replace(String),
    /// Leave out the attribute.
    Drop,
}

/// An address in text that is about to become a link.
#[derive(Debug)]
pub struct FoundLink<'a> {
    pub(crate) url: &'a str,
    pub(crate) text: &'a str,
    pub(crate) context: &'a Context,
}

impl FoundLink<'_> {
    /// Where it would lead. That starts with `https://` if the text has no scheme, or with `mailto:`.
    #[must_use]
    pub fn url(&self) -> &str {
        self.url
    }

    /// The address as it was typed.
    #[must_use]
    pub fn text(&self) -> &str {
        self.text
    }

    /// The context of the body.
    #[must_use]
    pub fn context(&self) -> &Context {
        self.context
    }
}

/// The answer of a [link hook](crate::PolicyBuilder::link_hook).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkVerdict {
    /// Make the link.
    Keep,
    /// Make this one. If its URL does not pass the policy, the address stays text.
    Replace {
        /// It is checked as if the author had written it.
        url: String,
        /// Plain text, which is escaped.
        text: String,
    },
    /// Leave the address as text.
    Drop,
}

/// Code cannot be compared, so each hook has a number. Its address would not do: a later hook can
/// get the same one while a cache still holds the results of the first.
fn next_hook_number() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

macro_rules! hook {
    ($name:ident, $found:ident, $verdict:ident) => {
        #[derive(Clone)]
        pub(crate) struct $name(Arc<dyn Fn(&$found<'_>) -> $verdict + Send + Sync>, u64);

        impl $name {
            pub(super) fn new(
                hook: impl Fn(&$found<'_>) -> $verdict + Send + Sync + 'static,
            ) -> Self {
                Self(Arc::new(hook), next_hook_number())
            }

            pub(crate) fn ask(&self, found: &$found<'_>) -> $verdict {
                (self.0)(found)
            }
        }

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.1.hash(state);
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($name))
            }
        }
    };
}

hook!(UrlHook, FoundUrl, UrlVerdict);
hook!(AttributeHook, FoundAttribute, AttributeVerdict);
hook!(LinkHook, FoundLink, LinkVerdict);
