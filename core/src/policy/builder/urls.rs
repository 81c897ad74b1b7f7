//! Which URLs stay, and in what form.

use super::{PolicyBuilder, invalid, lowercase};
use crate::policy::context::parse_base;
use crate::policy::forbidden;
use crate::policy::hook::UrlHook;
use crate::policy::lists::Relative;
use crate::policy::proxy::Proxy;
use crate::policy::{FoundUrl, PolicyOption, UrlVerdict};
use fumehood_gate::NameKind;

/// What becomes of a URL that has no scheme, when the body's [`Context`](crate::Context) has no base.
/// A base or a root is an `http` or `https` URL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RelativeUrls {
    /// It stays as it is, and so leads to the page's own site. The default policy does this. Setting it
    /// turns [`DropRelativeUrls`](PolicyOption::DropRelativeUrls) off.
    Keep,
    /// Its attribute goes, even if the context has a base.
    Deny,
    /// It is resolved against this URL.
    Base(String),
    /// It is resolved as if `root` were the top of a site and the body a file at `path` in it. That
    /// suits a README: `/logo.png` is at the top of the repository.
    Root {
        /// The URL that `/` stands for, with a slash at its end.
        root: String,
        /// Where the body is, from there.
        path: String,
    },
    /// The policy has no base of its own, so it stays unless
    /// [`DropRelativeUrls`](PolicyOption::DropRelativeUrls) is on, as in the article and mail policies.
    Context,
}

impl PolicyBuilder {
    /// Keeps URLs with these schemes, given without the colon.
    pub fn allow_url_schemes(mut self, schemes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.schemes.extend(lowercase(schemes));
        self
    }

    /// Keeps URLs with these schemes, and no others. Inline images go too.
    pub fn set_url_schemes(mut self, schemes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.schemes.clear();
        self.disable([PolicyOption::InlineImages])
            .allow_url_schemes(schemes)
    }

    /// Removes the attributes that hold URLs with these schemes. Removing `data` from the article
    /// policy removes its inline images.
    pub fn remove_url_schemes(mut self, schemes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        for scheme in lowercase(schemes) {
            self.note(forbidden::check_spelling(NameKind::Scheme, &scheme));
            self.lists.schemes.remove(&scheme);
            if scheme == "data" {
                self.lists.options.set(PolicyOption::InlineImages, false);
            }
        }
        self
    }

    /// Sets what becomes of relative URLs.
    pub fn relative_urls(mut self, treatment: RelativeUrls) -> Self {
        let parse = |what, url: &str| parse_base(url).map_err(|why| invalid(what, url, &why));
        let parsed = match treatment {
            RelativeUrls::Keep => {
                self = self.disable([PolicyOption::DropRelativeUrls]);
                Ok(Relative::Keep)
            }
            RelativeUrls::Deny => Ok(Relative::Deny),
            RelativeUrls::Base(base) => parse("base URL", &base).map(Relative::Base),
            RelativeUrls::Root { root, path } => {
                parse("root URL", &root).map(|root| Relative::Root(root, path))
            }
            RelativeUrls::Context => Ok(Relative::Context),
        };
        let check = parsed.map(|relative| self.lists.relative_urls = relative);
        self.note(check);
        self
    }

    /// Has everything that loads by itself go through the proxy at `url`: images, video, audio, tracks
    /// and the URLs in styles. Each is signed with `key` as Camo does, so go-camo and its kin serve it.
    ///
    /// `url` is an `http` or `https` URL, or a path on your own site. What the proxy could not fetch,
    /// such as a relative URL with no base, is left out. Inline images and attachments need no proxy,
    /// and links and the [frames that you list](Self::allow_frame_hosts) cannot use one.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let policy = Policy::article().into_builder().proxy("https://camo.example.org/", "secret");
    /// let html = Sanitizer::new().with_policy(policy.build()?).clean("<img src=//example.net/a>")?;
    /// assert!(html.as_str().starts_with(r#"<img src="https://camo.example.org/"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn proxy(mut self, url: &str, key: impl AsRef<[u8]>) -> Self {
        let check = Proxy::new(url, key.as_ref()).map(|proxy| self.lists.proxy = Some(proxy));
        self.note(check);
        self
    }

    /// Shows `hook` every URL that the policy would write, apart from the article policy's links
    /// within the page. It comes before the [`proxy`](Self::proxy).
    ///
    /// The hook runs on the cleaning thread and within its budget. It may be asked about one URL
    /// twice, and a renderer caches the result, so its verdict should depend on nothing but what
    /// it is shown.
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
        self.lists.url_hook = Some(UrlHook::new(hook));
        self
    }
}
