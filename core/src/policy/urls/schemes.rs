//! The check that every URL passes first, which is ammonia's.

use std::sync::Arc;

use url::Url;

use super::plain::{PlainUrl, plain_kind};
use super::{cost, is_special, split_authority, split_scheme};
use crate::budget::{Meter, Stop};

pub(crate) struct Schemes {
    names: Arc<[String]>,
    has_http: bool,
    has_https: bool,
    allows_relative: bool,
}

impl Schemes {
    pub(crate) fn new(names: Arc<[String]>, allows_relative: bool) -> Self {
        let has = |scheme: &str| names.iter().any(|name| name == scheme);
        Self {
            has_http: has("http"),
            has_https: has("https"),
            names,
            allows_relative,
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub(crate) fn allows_relative(&self) -> bool {
        self.allows_relative
    }

    pub(crate) fn contains(&self, scheme: &str) -> bool {
        match scheme {
            "https" => self.has_https,
            "http" => self.has_http,
            _ => self.iter().any(|name| name == scheme),
        }
    }

    /// Whether `url` is relative and may be, or has an allowed scheme and is valid.
    #[inline(always)]
    pub(crate) fn admit(&self, url: &str, meter: &Meter<'_>) -> Result<bool, Stop> {
        match self.admit_plainly(url) {
            Some(is_admitted) => Ok(is_admitted),
            None => self.admit_by_parsing(url, meter),
        }
    }

    /// The same, if it needs no parser.
    #[inline(always)]
    pub(crate) fn admit_plainly(&self, url: &str) -> Option<bool> {
        Some(match plain_kind(url)? {
            PlainUrl::Https => self.has_https,
            PlainUrl::Http => self.has_http,
            PlainUrl::Relative => self.allows_relative,
            PlainUrl::InlineImage => self.contains("data"),
        })
    }

    /// Whether `url` is admitted for its scheme and host alone, whatever follows them.
    #[inline(always)]
    pub(crate) fn admit_web_address(&self, url: &str) -> bool {
        match plain_kind(url) {
            Some(PlainUrl::Https) => self.has_https,
            Some(PlainUrl::Http) => self.has_http,
            _ => false,
        }
    }

    /// Nothing after the authority can make a URL invalid, so the parser never sees the path. A costly
    /// host is the exception: a later step may want the whole URL, and then finds it parsed.
    fn admit_by_parsing(&self, url: &str, meter: &Meter<'_>) -> Result<bool, Stop> {
        let Some((scheme, rest)) = split_scheme(url) else {
            return Ok(self.allows_relative);
        };
        if !self.contains(&scheme) {
            return Ok(false);
        }
        let [slashes, _, path] = split_authority(rest, is_special(&scheme));
        if !is_special(&scheme) && slashes.is_empty() {
            return Ok(true);
        }
        // With the path's first byte, so that a space at the end of the host is not trimmed.
        let start = &url[..url.len() - path.len().saturating_sub(1)];
        if cost::host_steps(start) > 0 {
            return Ok(super::parse(url, None, meter)?.is_some());
        }
        meter.work(cost::parse_work(start, None))?;
        Ok(Url::parse(start).is_ok())
    }
}
