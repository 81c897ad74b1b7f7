//! What becomes of a URL: it is checked, resolved, shown to the service's hook, checked again if that
//! replaces it, and sent through the proxy if it loads.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use url::Url;

use super::attribute_filter::{Filtered, LIST_ITEMS_MAX};
use super::hook::{FoundUrl, UrlHook, UrlVerdict};
use super::lists::Relative;
use super::proxy::Proxy;
use super::urls::{self, inline_image, srcset, tracking};
use super::{AttributeFilter, Check, ElementRule, PolicyOption, UrlRole, UrlUse};
use crate::budget::{Meter, Stop};
use crate::css::UrlAnswer;

/// For any URL that is not final, and for each byte of it once it is resolved: a base can make it long.
const WORK_PER_URL: usize = 100;
const WORK_PER_RESOLVED_BYTE: usize = 2;

impl AttributeFilter<'_> {
    pub(crate) fn url<'v>(
        &self,
        written: &'v str,
        purpose: UrlUse,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        meter.work(WORK_PER_URL)?;
        if let Some(proxy) = self.proxy_for(purpose)
            && let Some(original) = proxy.original(written, meter)?
        {
            let url = self.authors_url(&original, purpose, meter)?;
            return Ok(url.map(|url| url.into_owned().into()));
        }
        self.authors_url(written, purpose, meter)
    }

    fn authors_url<'v>(
        &self,
        written: &'v str,
        purpose: UrlUse,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        let fragment = urls::trim(written).strip_prefix('#');
        let is_within_body = fragment.is_some() && purpose == UrlUse::Hyperlink;
        if let Some(id) = fragment.filter(|_| is_within_body)
            && self.has(PolicyOption::PrefixIdReferences)
        {
            return Ok((self.rules.schemes.allows_relative()).then(|| self.link_to(id).into()));
        }
        if self.has(PolicyOption::MapAttachments)
            && let Some((scheme, id)) = urls::split_scheme(written)
            && scheme == "cid"
        {
            let url = self.attachment(id, purpose);
            return Ok(url.map(|url| if self.is_last { url } else { written.into() }));
        }
        if self.has(PolicyOption::MapAttachments)
            && purpose.role() == UrlRole::Image
            && let Some(id) = self.context.located_at(written)
        {
            let url = self.attachment(id, purpose);
            return Ok(url.map(|url| if self.is_last { url } else { written.into() }));
        }
        // As a first clean wrote it.
        if self.has(PolicyOption::MapAttachments)
            && purpose != UrlUse::Frame
            && self.context.is_attachment_url(written)
        {
            return Ok(Some(written.into()));
        }
        // A frame's host is compared in its normal form.
        let normalizes = self.has(PolicyOption::NormalizeUrls) || purpose == UrlUse::Frame;
        let is_own_page = fragment.is_some() || urls::trim(written).is_empty();
        if normalizes && is_own_page && purpose.role() != UrlRole::Link {
            return Ok(None);
        }
        let Some(mut url) = self.resolve(written, normalizes, meter)? else {
            return Ok(None);
        };
        meter.work_per_byte(WORK_PER_RESOLVED_BYTE, url.len())?;
        if purpose == UrlUse::Hyperlink
            && let Some(link) = urls::before_directive(&url)
            && self.may_be_own_page(link, meter)?
        {
            url = link.to_owned().into();
        }
        if self.has(PolicyOption::RemoveTrackingParameters) && !url.starts_with("data:") {
            meter.work(tracking::work(&url))?;
            url = tracking::strip(url);
        }
        let is_stray = (self.has(PolicyOption::DropRelativeUrls)
            || self.proxy_for(purpose).is_some())
            && !is_within_body
            && urls::is_unresolved(&url);
        if !self.fits(&url, purpose)
            || (url.starts_with("data:") && inline_image::is_inflated(&url, meter)?)
            || (is_stray && !self.is_placed(written, &url, purpose, meter)?)
        {
            return Ok(None);
        }
        if !self.is_last {
            // The hook comes in a later stage, and is to see that the author gave no scheme.
            let hides_scheme = self.lists.url_hook.is_some() && urls::is_scheme_relative(written);
            return Ok(Some(match urls::split_scheme(&url) {
                Some((_, rest)) if hides_scheme => rest.to_owned().into(),
                _ => url,
            }));
        }
        if !self.may_load(&url, purpose) {
            return Ok(None);
        }
        let url = match &self.lists.url_hook {
            Some(hook) => match self.ask(hook, written, url, purpose, meter)? {
                Some(Asked::Kept(url)) if !is_stray => url,
                Some(Asked::Replaced(url)) if self.may_load(&url, purpose) => url.into(),
                _ => return Ok(None),
            },
            None => url,
        };
        self.proxied(url, purpose, meter)
    }

    /// The service's URL for the attachment that `cid:{id}` names.
    ///
    /// <https://www.rfc-editor.org/rfc/rfc2392#section-2>
    fn attachment<'v>(&self, id: &str, purpose: UrlUse) -> Option<Cow<'v, str>> {
        let id = urls::trim(id);
        // Many programs do not encode a `%` in the id.
        let url = (self
            .context
            .attachment(&percent_decode_str(id).decode_utf8_lossy()))
        .or_else(|| self.context.attachment(id))?;
        let suits_use = match purpose.role() {
            UrlRole::Frame => false,
            UrlRole::Image => true,
            UrlRole::Link | UrlRole::Media => !url.starts_with("data:"),
        };
        suits_use.then(|| url.to_owned().into())
    }

    /// Whether the resolved `url` is a link, or may load.
    fn may_load(&self, url: &str, purpose: UrlUse) -> bool {
        purpose.role() == UrlRole::Link
            || self.blocking.is_none_or(|blocking| (blocking.admit)(url))
    }

    /// Whether the hook says where an unresolved `url` leads. That is no way around the blocking.
    fn is_placed(
        &self,
        written: &str,
        url: &str,
        purpose: UrlUse,
        meter: &Meter<'_>,
    ) -> Result<bool, Stop> {
        match &self.lists.url_hook {
            Some(hook) if !self.has(PolicyOption::BlockRemoteContent) => {
                let asked = self.ask(hook, written, url.into(), purpose, meter)?;
                Ok(matches!(asked, Some(Asked::Replaced(_))))
            }
            _ => Ok(false),
        }
    }

    /// Whether `link` may lead to the page that shows the body. That can be the body's base.
    fn may_be_own_page(&self, link: &str, meter: &Meter<'_>) -> Result<bool, Stop> {
        if urls::is_unresolved(link) {
            return Ok(true);
        }
        let Some(link) = urls::parse_alone(link, meter)? else {
            return Ok(false);
        };
        let mut bases = self.base().into_iter().chain(self.context.first_base());
        Ok(bases.any(|base| (base.host(), base.path()) == (link.host(), link.path())))
    }

    /// A link to `id` within the body.
    fn link_to(&self, id: &str) -> String {
        let own = ["#", id].concat();
        let id = &urls::before_directive(&own).unwrap_or(&own)[1..];
        if id.is_empty() {
            return "#".to_owned();
        }
        // A prefix that ends in a colon can be the start of a directive.
        let link = ["#", &self.prefixed(id)].concat();
        match urls::before_directive(&link) {
            Some(_) => "#".to_owned(),
            None => link,
        }
    }

    pub(super) fn proxy_for(&self, purpose: UrlUse) -> Option<&Proxy> {
        let loads = matches!(purpose.role(), UrlRole::Image | UrlRole::Media);
        self.lists.proxy.as_ref().filter(|_| loads)
    }

    /// By now, a URL that is unresolved is the hook's, and so the service's own.
    fn proxied<'v>(&self, url: Cow<'v, str>, purpose: UrlUse, meter: &Meter<'_>) -> Filtered<'v> {
        let is_local = || url.starts_with("data:") || urls::is_unresolved(&url);
        let Some(proxy) = self.proxy_for(purpose).filter(|_| !is_local()) else {
            return Ok(Some(url));
        };
        let Some(remote) = urls::parse_alone(&url, meter)? else {
            return Ok(None);
        };
        Ok(proxy.sign(remote, meter)?.map(Cow::Owned))
    }

    /// Checks `url`, and resolves it as the policy says.
    fn resolve<'v>(&self, url: &'v str, normalizes: bool, meter: &Meter<'_>) -> Filtered<'v> {
        let schemes = &self.rules.schemes;
        if normalizes && urls::is_plainly_absolute(urls::trim(url)) {
            return Ok(Some(urls::trim(url).into()));
        }
        let joined = match (
            urls::split_scheme(url),
            &self.lists.relative_urls,
            self.base(),
        ) {
            (Some(_), ..) if !normalizes => {
                return Ok(schemes.admit(url, meter)?.then_some(url.into()));
            }
            (Some((scheme, _)), _, base) if schemes.contains(&scheme) => {
                return urls::normalize(url, base, meter);
            }
            (Some(_), ..) | (None, Relative::Deny, _) => None,
            (None, Relative::Root(root, path), _) => urls::join_in_root(root, path, url, meter)?,
            (None, _, Some(base)) => return Ok(urls::resolve(base, url, meter)?.map(Cow::Owned)),
            (None, _, None) if normalizes => return urls::normalize(url, None, meter),
            (None, _, None) => return Ok(Some(url.into())),
        };
        Ok(joined.map(|url| String::from(url).into()))
    }

    pub(crate) fn base(&self) -> Option<&Url> {
        match &self.lists.relative_urls {
            Relative::Base(base) => Some(base),
            Relative::Context => self.context.base_url(),
            Relative::Keep | Relative::Deny | Relative::Root(..) => None,
        }
    }

    /// Whether a valid URL has an allowed scheme and suits its use. Joining can change the scheme:
    /// inside a root, `/javascript:x` has one.
    fn fits(&self, url: &str, purpose: UrlUse) -> bool {
        let scheme = urls::split_scheme(url).map(|(scheme, _)| scheme);
        let suits_use = match (purpose, scheme.as_deref()) {
            (UrlUse::Frame, _) => {
                let is_allowed =
                    |host| self.lists.allows_any_frame || self.lists.frame_hosts.contains(host);
                urls::https_authority(url).is_some_and(is_allowed)
            }
            (_, Some("data")) => purpose == UrlUse::ImgSource && inline_image::is_raster_image(url),
            _ => true,
        };
        suits_use && scheme.is_none_or(|scheme| self.rules.schemes.contains(&scheme))
    }

    /// The hook sees the normal form, so that no spelling slips past its comparisons.
    fn ask<'v>(
        &self,
        hook: &UrlHook,
        written: &str,
        url: Cow<'v, str>,
        purpose: UrlUse,
        meter: &Meter<'_>,
    ) -> Result<Option<Asked<'v>>, Stop> {
        meter.check_clock()?;
        let ask = |url: &str| -> Result<_, Stop> {
            let found = FoundUrl::new(url, written, purpose.role(), self.context, meter)?;
            Ok((hook.ask(&found), found.into_normal_form()))
        };
        Ok(match ask(&url)? {
            (UrlVerdict::Keep, normal) => match urls::relative_reading(&url) {
                // The page may read it the other way, so both have to be welcome.
                Some(other) if ask(other)?.0 != UrlVerdict::Keep => {
                    Some(Asked::Kept(normal.into()))
                }
                _ => Some(Asked::Kept(url)),
            },
            (UrlVerdict::Drop, _) => None,
            (UrlVerdict::Replace(other), _) => {
                meter.check_output(other.len())?;
                let link =
                    urls::before_own_directive(&other).filter(|_| purpose == UrlUse::Hyperlink);
                let other = urls::normalize(link.unwrap_or(&other), None, meter)?;
                other
                    .filter(|other| self.fits(other, purpose))
                    .map(|other| Asked::Replaced(other.into_owned()))
            }
        })
    }

    /// The same for a URL in a style, where ammonia writes an absolute one in its normal form.
    pub(super) fn url_in_style(&self, written: &str, meter: &Meter<'_>) -> Result<UrlAnswer, Stop> {
        let url = match self.url(written, UrlUse::Image, meter)? {
            Some(url)
                if urls::split_scheme(&url).is_some() && !self.context.is_attachment_url(&url) =>
            {
                urls::parse(&url, None, meter)?.map(String::from)
            }
            relative => relative.map(Cow::into_owned),
        };
        Ok(url.map_or(UrlAnswer::Drop, UrlAnswer::Replace))
    }

    /// Leaves out the candidates that do not pass, and the attribute if that leaves none.
    pub(super) fn source_set<'v>(
        &self,
        element: &ElementRule,
        value: &str,
        purpose: UrlUse,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        let repairs = self.has(PolicyOption::NormalizeUrls);
        let (mut set, mut has_lost_any) = (String::with_capacity(value.len()), false);
        let candidates = srcset::parse(value).filter(|candidate| !repairs || candidate.is_useful());
        for candidate in candidates.take(if repairs { LIST_ITEMS_MAX } else { usize::MAX }) {
            let url = if self.is_final_value(element, Check::Url(purpose), candidate.url) {
                Some(candidate.url.into())
            } else {
                self.url(candidate.url, purpose, meter)?
            };
            match url {
                Some(url) if !url.is_empty() => candidate.append_with_url(&url, &mut set),
                // Unless that was the hook's doing, ammonia gives up the whole attribute.
                _ if !repairs
                    && self
                        .without_hooks()
                        .url(candidate.url, purpose, meter)?
                        .is_none() =>
                {
                    return Ok(None);
                }
                _ => has_lost_any = true,
            }
            meter.check_output(set.len())?;
            meter.work_on_tokens(4)?;
        }
        Ok((!set.is_empty() || !(repairs || has_lost_any)).then_some(set.into()))
    }

    /// If the filtered `url` leads to a place in the body at its own address, that place.
    pub(crate) fn fragment_of_base<'v>(
        &self,
        url: &'v str,
        meter: &Meter<'_>,
    ) -> Result<Option<&'v str>, Stop> {
        let (Some((address, fragment)), Some(base)) = (url.split_once('#'), self.base()) else {
            return Ok(None);
        };
        let mut base = base.as_str();
        if address.starts_with("//") {
            base = urls::split_scheme(base).map_or(base, |(_, rest)| rest);
        }
        let path = address.split('?').next().unwrap_or(address);
        if address == base {
            return Ok(Some(fragment));
        }
        if !(base.strip_prefix(path)).is_some_and(|query| query.starts_with('?')) {
            return Ok(None);
        }
        meter.work(tracking::work(base))?;
        Ok((address == tracking::strip(base.into())).then_some(fragment))
    }
}

/// A URL that the hook has not dropped.
enum Asked<'v> {
    Kept(Cow<'v, str>),
    Replaced(String),
}

impl UrlUse {
    pub(super) fn role(self) -> UrlRole {
        match self {
            Self::Hyperlink | Self::Citation => UrlRole::Link,
            Self::ImgSource | Self::Image => UrlRole::Image,
            Self::Media => UrlRole::Media,
            Self::Frame => UrlRole::Frame,
        }
    }
}
