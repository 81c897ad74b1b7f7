//! The caller's say on URLs and attributes.

use std::borrow::Cow;
use std::fmt;

use fumehood_core::unchecked::{Callback, Relative};
use url::Url;

/// What becomes of a URL that has no scheme, in an attribute or a filtered style.
#[non_exhaustive]
pub enum UrlRelative<'a> {
    /// Its attribute goes.
    Deny,
    /// It stays as it is. This is the default.
    PassThrough,
    /// It is resolved against this URL.
    RewriteWithBase(Url),
    /// It is resolved as if `root` were the top of a site, and the body a file at `path` in it. So
    /// in a README, `/logo.png` is at the top of the repository. `..` can lead out of `root`.
    RewriteWithRoot {
        /// The URL that `/` stands for, with a slash at its end.
        root: Url,
        /// Where the body is, from there.
        path: String,
    },
    /// It is what this function makes of it.
    Custom(Box<dyn UrlRelativeEvaluate<'a>>),
}

impl fmt::Debug for UrlRelative<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("UrlRelative::")?;
        match self {
            Self::Deny => f.write_str("Deny"),
            Self::PassThrough => f.write_str("PassThrough"),
            Self::RewriteWithBase(base) => write!(f, "RewriteWithBase({base})"),
            Self::RewriteWithRoot { root, path } => {
                write!(f, "RewriteWithRoot {{ root: {root}, path: {path} }}")
            }
            Self::Custom(_) => f.write_str("Custom"),
        }
    }
}

impl<'a> UrlRelative<'a> {
    pub(crate) fn into_setting(self) -> Relative<'a> {
        match self {
            Self::Deny => Relative::Deny,
            Self::PassThrough => Relative::PassThrough,
            Self::RewriteWithBase(base) => Relative::RewriteWithBase(base),
            Self::RewriteWithRoot { root, path } => Relative::RewriteWithRoot { root, path },
            Self::Custom(custom) => {
                Relative::Custom(Callback(Box::new(move |url| custom.evaluate(url))))
            }
        }
    }
}

/// The function in [`UrlRelative::Custom`]. Any function of the same signature is one.
pub trait UrlRelativeEvaluate<'a>: Send + Sync + 'a {
    /// The URL to write, which is not checked again, or `None` to remove its attribute.
    fn evaluate<'url>(&self, url: &'url str) -> Option<Cow<'url, str>>;
}

impl<'a, T> UrlRelativeEvaluate<'a> for T
where
    T: Fn(&str) -> Option<Cow<'_, str>> + Send + Sync + 'a,
{
    fn evaluate<'url>(&self, url: &'url str) -> Option<Cow<'url, str>> {
        self(url)
    }
}

/// A function that [`Builder::attribute_filter`](crate::Builder::attribute_filter) takes.
pub trait AttributeFilter: Send + Sync {
    /// The value to write, which is not checked again, or `None` to remove the attribute.
    fn filter<'a>(&self, element: &str, attribute: &str, value: &'a str) -> Option<Cow<'a, str>>;
}

impl<T> AttributeFilter for T
where
    T: for<'a> Fn(&str, &str, &'a str) -> Option<Cow<'a, str>> + Send + Sync + 'static,
{
    fn filter<'a>(&self, element: &str, attribute: &str, value: &'a str) -> Option<Cow<'a, str>> {
        self(element, attribute, value)
    }
}

impl fmt::Debug for dyn AttributeFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AttributeFilter")
    }
}
