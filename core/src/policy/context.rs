//! What differs from one body to the next under one policy.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use url::Url;

use super::digest;
use super::urls::{self, HOST_MAX_BYTES, srcset};
use crate::budget::{Meter, Stop};

const DEFAULT_ID_PREFIX: &str = "user-content-";
/// Between a processor that has instructions for it and one that has not.
const DIGEST_WORK_PER_BYTE: usize = 2;
// Both are copied into the output once for each URL or id.
const BASE_MAX_BYTES: usize = 8192;
const ID_PREFIX_MAX_BYTES: usize = 128;

/// Where a body came from, what its ids are called on the page, and any values of the caller's own.
///
/// What is set here applies under every policy, and comes before the policy's own base or id prefix.
///
/// ```
/// use fumehood_core::{Context, Policy, Sanitizer};
///
/// let context = Context::new().with_base("https://example.org/blog/")?.with_id_prefix("entry-7-")?;
/// let sanitizer = Sanitizer::new().with_policy(Policy::article());
/// assert_eq!(
///     sanitizer.clean_with("<img id=map src=map.png>", &context)?.as_str(),
///     r#"<img id="entry-7-map" src="https://example.org/blog/map.png">"#,
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    base: Option<Arc<Url>>,
    /// The caller's base, once the body has named another.
    first_base: Option<Arc<Url>>,
    id_prefix: Option<String>,
    values: BTreeMap<String, String>,
    /// URLs by content id.
    attachments: BTreeMap<String, Arc<str>>,
    /// The content ids of those that the body names by a URL.
    locations: BTreeMap<String, String>,
    /// The URLs that are not inline.
    attachment_urls: BTreeSet<Arc<str>>,
    loads_remote_content: bool,
    is_in_message: bool,
    follows_dark_scheme: bool,
    mail_kind: MailKind,
}

/// What a mail's header says it is, which decides what is [marked as a quote](crate::PolicyOption::MarkQuotes).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MailKind {
    /// It is a reply, or may be one.
    #[default]
    Reply,
    /// It answers nothing. Only what a mail program has marked is a quote, and not the sender's own
    /// lines that look like one.
    New,
    /// What looks like an earlier mail is its point, so nothing is a quote.
    Forward,
}

impl Context {
    /// A context that sets nothing, and so leaves everything to the policy.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            base: None,
            first_base: None,
            id_prefix: None,
            values: BTreeMap::new(),
            attachments: BTreeMap::new(),
            locations: BTreeMap::new(),
            attachment_urls: BTreeSet::new(),
            loads_remote_content: false,
            is_in_message: false,
            follows_dark_scheme: false,
            mail_kind: MailKind::Reply,
        }
    }

    /// Resolves relative URLs against `base`, the body's own address. A user name or password in it
    /// is left out, since it would be copied into every link.
    ///
    /// # Errors
    ///
    /// If `base` is not an absolute `http` or `https` URL of at most 8 KiB, or has a host name
    /// longer than DNS allows.
    pub fn with_base(mut self, base: &str) -> Result<Self, ContextError> {
        self.base = Some(Arc::new(parse_base(base)?));
        Ok(self)
    }

    /// Starts every id with `prefix`, which tells this body's ids from those of others on the page.
    /// Without it, an article's ids start with `user-content-`, and a mail's with a hash of the mail.
    ///
    /// # Errors
    ///
    /// Unless `prefix` is 1 to 128 ASCII letters, digits, `-`, `_`, `.` or `:`. Without a prefix, a
    /// stranger's id could stand in for one of the page's own.
    pub fn with_id_prefix(mut self, prefix: &str) -> Result<Self, ContextError> {
        check_id_prefix(prefix)?;
        self.id_prefix = Some(prefix.to_owned());
        Ok(self)
    }

    /// Adds a value for the policy's hooks to read, such as a repository's name or a reader's choice.
    /// It is part of a renderer's cache key.
    #[must_use]
    pub fn with_value(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    /// What [`with_value`](Self::with_value) set for `name`.
    #[must_use]
    pub fn value(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// Whether images and other remote content may load, in a whole message or under a policy that
    /// [blocks them](crate::PolicyOption::BlockRemoteContent). The default is no.
    #[must_use]
    pub fn with_remote_content(mut self, may_load: bool) -> Self {
        self.loads_remote_content = may_load;
        self
    }

    /// For a part of a whole message, whose remote content is blocked under every policy.
    #[doc(hidden)]
    #[must_use]
    pub fn in_message(mut self) -> Self {
        self.is_in_message = true;
        self
    }

    /// Whether a mail that has rules for a dark colour scheme may use them, where the reader's system is
    /// dark. The default is no, and its [box](crate::PolicyOption::StyledBox) is always light.
    #[must_use]
    pub fn with_dark_scheme(mut self, may_be_dark: bool) -> Self {
        self.follows_dark_scheme = may_be_dark;
        self
    }

    /// Says what the mail is known to be, as by its subject. By default it may be a reply.
    #[must_use]
    pub fn with_mail_kind(mut self, kind: MailKind) -> Self {
        self.mail_kind = kind;
        self
    }

    /// Has a `cid:` URL for `content_id` lead to `url`. The id may have the angle brackets of its
    /// `Content-ID` header. The URL is yours: it is never blocked or proxied, and no hook sees it.
    ///
    /// # Errors
    ///
    /// Unless `url` is relative, `http`, `https`, or the `data:` URL of a raster image.
    pub fn with_attachment(mut self, content_id: &str, url: &str) -> Result<Self, ContextError> {
        let url = urls::trim(url);
        let is_safe = match urls::split_scheme(url) {
            None => !url.is_empty(),
            Some((scheme, _)) => {
                matches!(&*scheme, "http" | "https") || urls::inline_image::is_raster_image(url)
            }
        };
        if !is_safe {
            return Err(ContextError::AttachmentUrl);
        }
        let url = Arc::<str>::from(url);
        if !url.starts_with("data:") {
            // In a `srcset`, white space and a comma at either end are encoded.
            let mut in_set = String::new();
            srcset::append_url(&url, &mut in_set);
            self.attachment_urls
                .extend([Arc::clone(&url), in_set.into()]);
        }
        self.attachments.insert(content_key(content_id), url);
        Ok(self)
    }

    /// Has an image whose URL is written as `location` show the [attachment](Self::with_attachment) with
    /// `content_id`, as a part's `Content-Location` header asks.
    #[must_use]
    pub fn with_attachment_location(mut self, location: &str, content_id: &str) -> Self {
        (self.locations).insert(urls::trim(location).to_owned(), content_id.to_owned());
        self
    }

    /// The content id of the attachment at `url`.
    pub(super) fn located_at(&self, url: &str) -> Option<&str> {
        self.locations.get(urls::trim(url)).map(String::as_str)
    }

    pub(crate) fn follows_dark_scheme(&self) -> bool {
        self.follows_dark_scheme
    }

    pub(crate) fn mail_kind(&self) -> MailKind {
        self.mail_kind
    }

    pub(super) fn attachment(&self, content_id: &str) -> Option<&str> {
        self.attachments
            .get(&content_key(content_id))
            .map(|url| &**url)
    }

    pub(crate) fn is_attachment_url(&self, url: &str) -> bool {
        self.attachment_urls.contains(url)
    }

    /// The same context with a base that the body itself names.
    pub(crate) fn rebased(&self, base: &Url) -> Option<Self> {
        let mut rebased = self.clone().with_base(base.as_str()).ok()?;
        rebased.first_base.clone_from(&self.base);
        (rebased.base != self.base).then_some(rebased)
    }

    pub(super) fn first_base(&self) -> Option<&Url> {
        self.first_base.as_deref()
    }

    /// Whether remote content may load.
    #[must_use]
    pub fn loads_remote_content(&self) -> bool {
        self.loads_remote_content
    }

    /// The base, in its normal form.
    #[must_use]
    pub fn base(&self) -> Option<&str> {
        self.base_url().map(Url::as_str)
    }

    /// The prefix that was set, or else `user-content-`.
    #[must_use]
    pub fn id_prefix(&self) -> &str {
        self.id_prefix.as_deref().unwrap_or(DEFAULT_ID_PREFIX)
    }

    pub(crate) fn has_id_prefix(&self) -> bool {
        self.id_prefix.is_some()
    }

    pub(super) fn asks_for_blocking(&self) -> bool {
        self.is_in_message && !self.loads_remote_content
    }

    pub(super) fn has_attachments(&self) -> bool {
        !self.attachments.is_empty()
    }

    /// SHA-256 of `body` in this context, as hexadecimal digits.
    pub(crate) fn digest_with(&self, body: &str, meter: &Meter<'_>) -> Result<String, Stop> {
        let values = (self.values.iter().chain(&self.locations))
            .map(|(name, value)| name.len() + value.len());
        let attachments = (self.attachments.iter()).map(|(id, url)| id.len() + url.len());
        for bytes in values.chain(attachments).chain([body.len()]) {
            meter.work_per_byte(DIGEST_WORK_PER_BYTE, bytes + 64)?;
        }
        Ok(hex::encode(digest::of(&(digest::of_halves(body), self))))
    }

    pub(crate) fn base_url(&self) -> Option<&Url> {
        self.base.as_deref()
    }
}

pub(super) fn parse_base(base: &str) -> Result<Url, ContextError> {
    if base.len() > BASE_MAX_BYTES {
        return Err(ContextError::BaseTooLong);
    }
    let mut url = Url::parse(base).map_err(|cause| ContextError::BaseNotUrl(cause.into()))?;
    let is_web = matches!(url.scheme(), "http" | "https");
    if !is_web || url.set_username("").is_err() || url.set_password(None).is_err() {
        return Err(ContextError::BaseNotHttp);
    }
    url.set_fragment(None);
    if url.as_str().len() > BASE_MAX_BYTES {
        return Err(ContextError::BaseTooLong);
    }
    // Every relative URL gains this host, and a long one in Punycode is slow to check.
    if url.host_str().map_or(0, str::len) > HOST_MAX_BYTES {
        return Err(ContextError::BaseHostTooLong);
    }
    Ok(url)
}

pub(super) fn check_id_prefix(prefix: &str) -> Result<(), ContextError> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte);
    if !(1..=ID_PREFIX_MAX_BYTES).contains(&prefix.len()) || !prefix.bytes().all(is_plain) {
        return Err(ContextError::IdPrefix);
    }
    Ok(())
}

/// Mail programs do not keep to one letter case between the header and the URL.
fn content_key(content_id: &str) -> String {
    content_id
        .trim()
        .trim_matches(['<', '>'])
        .to_ascii_lowercase()
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

/// A setting that a [`Context`] cannot take. The message leaves the setting's text out, since a
/// base usually comes from a stranger.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ContextError {
    /// The base does not parse as an absolute URL.
    #[error("the base is not an absolute URL")]
    BaseNotUrl(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The base has another scheme than `http` or `https`.
    #[error("the base is not an http or https URL")]
    BaseNotHttp,
    /// The base is over 8 KiB, as given or in its normal form.
    #[error("the base is longer than the limit of {BASE_MAX_BYTES} bytes")]
    BaseTooLong,
    /// The base's host name is over 255 bytes.
    #[error("the base's host name is longer than the limit of {HOST_MAX_BYTES} bytes")]
    BaseHostTooLong,
    /// The id prefix is empty, too long, or holds a character that a link would have to escape.
    #[error(
        "an id prefix is 1 to {ID_PREFIX_MAX_BYTES} ASCII letters, digits, `-`, `_`, `.` or `:`"
    )]
    IdPrefix,
    /// An attachment's URL is empty, or has a scheme that could run code.
    #[error("an attachment's URL is relative, http, https, or a raster image in a data: URL")]
    AttachmentUrl,
}
