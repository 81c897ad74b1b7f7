//! What becomes of a URL: it is checked, resolved, shown to the service's hook, and if that replaces
//! it, checked again.

use std::borrow::Cow;

use url::Url;

use super::attribute_filter::{Admitted, Filtered, LIST_ITEMS_MAX};
use super::hook::{FoundUrl, UrlHook, UrlVerdict};
use super::lists::Relative;
use super::urls::{self, cost, srcset, tracking};
use super::{AttributeFilter, Check, ElementRule, PolicyOption, UrlRole, UrlUse};
use crate::budget::{Meter, Stop};
use crate::css::UrlAnswer;

impl AttributeFilter<'_> {
    pub(super) fn url<'v>(
        &self,
        written: &'v str,
        purpose: UrlUse,
        admitted: Admitted,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        let fragment = urls::trim(written).strip_prefix('#');
        if let Some(id) = fragment
            && purpose == UrlUse::Hyperlink
            && self.has(PolicyOption::PrefixIdReferences)
        {
            let id = if id.is_empty() {
                id.into()
            } else {
                self.prefixed(id)
            };
            return Ok(self
                .rules
                .schemes
                .allows_relative()
                .then(|| ["#", &id].concat().into()));
        }
        if self.has(PolicyOption::MapAttachments)
            && let Some((scheme, id)) = urls::split_scheme(written)
            && scheme == "cid"
        {
            return Ok(if self.asks_hooks {
                self.attachment(id, purpose)
            } else {
                Some(written.into())
            });
        }
        // A frame's host is compared in its normal form.
        let normalizes = self.has(PolicyOption::NormalizeUrls) || purpose == UrlUse::Frame;
        let is_own_page = fragment.is_some() || urls::trim(written).is_empty();
        if normalizes && is_own_page && purpose.role() != UrlRole::Link {
            return Ok(None);
        }
        let Some(mut url) = self.resolve(written, normalizes, admitted, meter)? else {
            return Ok(None);
        };
        if self.has(PolicyOption::RemoveTrackingParameters) && !url.starts_with("data:") {
            url = tracking::strip(url);
        }
        if !self.fits(&url, purpose) || (self.asks_hooks && !self.may_reach(&url, purpose, meter)) {
            return Ok(None);
        }
        match &self.lists.url_hook {
            Some(hook) if self.asks_hooks => self.ask(hook, written, url, purpose, meter),
            // The hook comes in a later stage, and is to see that the author gave no scheme.
            Some(_) if urls::is_scheme_relative(written) => Ok(Some(
                urls::split_scheme(&url)
                    .map_or(&*url, |(_, rest)| rest)
                    .to_owned()
                    .into(),
            )),
            _ => Ok(Some(url)),
        }
    }

    /// Checks `url`, and resolves it as the policy says.
    fn resolve<'v>(
        &self,
        url: &'v str,
        normalizes: bool,
        admitted: Admitted,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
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
                let is_valid = admitted == Admitted::Yes || schemes.admit(url, meter)?;
                return Ok(is_valid.then_some(url.into()));
            }
            (Some((scheme, _)), _, base) if schemes.contains(&scheme) => {
                if admitted == Admitted::No {
                    meter.add_url_steps(cost::host_steps(url))?;
                }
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

    fn base(&self) -> Option<&Url> {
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
                urls::https_authority(url).is_some_and(|host| self.lists.frame_hosts.contains(host))
            }
            (_, Some("data")) => purpose == UrlUse::ImgSource && urls::is_raster_image(url),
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
    ) -> Filtered<'v> {
        meter.check_clock()?;
        let ask = |url: &str| -> Result<_, Stop> {
            let found = FoundUrl::new(url, written, purpose.role(), self.context, meter)?;
            Ok((hook.ask(&found), found.into_normal_form()))
        };
        Ok(match ask(&url)? {
            (UrlVerdict::Keep, normal) => match urls::relative_reading(&url) {
                // The page may read it the other way, so both have to be welcome.
                Some(other) if ask(other)?.0 != UrlVerdict::Keep => Some(normal.into()),
                _ => Some(url),
            },
            (UrlVerdict::Drop, _) => None,
            (UrlVerdict::Replace(other), _) => {
                meter.check_output(other.len())?;
                meter.add_url_steps(cost::host_steps(&other))?;
                let other = urls::normalize(&other, None, meter)?;
                other
                    .filter(|other| self.fits(other, purpose))
                    .map(|other| other.into_owned().into())
            }
        })
    }

    /// The same for a URL in a style, where ammonia writes an absolute one in its normal form.
    pub(super) fn url_in_style(&self, written: &str, meter: &Meter<'_>) -> Result<UrlAnswer, Stop> {
        let url = match self.url(written, UrlUse::Image, Admitted::No, meter)? {
            Some(url) if urls::split_scheme(&url).is_some() => {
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
        admitted: Admitted,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        let repairs = self.has(PolicyOption::NormalizeUrls);
        let (mut set, mut has_lost_any) = (String::with_capacity(value.len()), false);
        let candidates = srcset::parse(value).filter(|candidate| !repairs || candidate.is_useful());
        for candidate in candidates.take(if repairs { LIST_ITEMS_MAX } else { usize::MAX }) {
            let url = if self.is_final_value(element, Check::Url(purpose), candidate.url) {
                Some(candidate.url.into())
            } else {
                self.url(candidate.url, purpose, admitted, meter)?
            };
            match url {
                Some(url) if !url.is_empty() => candidate.append_with_url(&url, &mut set),
                // Unless that was the hook's doing, ammonia gives up the whole attribute.
                _ if !repairs
                    && self
                        .without_hooks()
                        .url(candidate.url, purpose, admitted, meter)?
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
    pub(crate) fn fragment_of_base<'v>(&self, url: &'v str) -> Option<&'v str> {
        let (address, fragment) = url.split_once('#')?;
        let mut base = self.base()?.as_str();
        if address.starts_with("//") {
            base = urls::split_scheme(base)?.1;
        }
        let is_base = address == base
            || (address.split('?').next() == base.split('?').next()
                && address == tracking::strip(base.into()));
        is_base.then_some(fragment)
    }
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
