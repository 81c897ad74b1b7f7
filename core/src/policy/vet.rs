//! The attribute function: the last word on every attribute's value, in both engines.
//!
//! ammonia does not check what this returns, and under the article policy it is told to let `data:`
//! through, so this function checks every URL from scratch. With no hook, it leaves its own output
//! as it is.

use std::borrow::Cow;

use super::hook::Hook;
use super::style::Style;
use super::{Check, Rules, UrlRole, UrlVerdict, Use, srcset, tracking, urls};
use crate::Context;
use crate::meter::{Meter, Stop};

/// Each item of a list grows by a base URL or an id prefix, so one attribute could fill the memory
/// before the budget is looked at. Items past this many are left out.
const LIST_ITEMS_MAX: usize = 256;
const CODE_LANGUAGE: &str = "language-";

#[derive(Clone, Copy)]
pub(crate) struct Vetter<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) context: &'a Context,
    hook: Option<&'a Hook>,
}

impl<'a> Vetter<'a> {
    pub(crate) fn new(rules: &'a Rules, context: &'a Context) -> Self {
        Self {
            rules,
            context,
            hook: rules.lists.hook.as_ref(),
        }
    }

    /// For the repairs, so that the hook acts once, in the last stage.
    pub(crate) fn without_hook(self) -> Self {
        Self { hook: None, ..self }
    }

    /// What to write for `value`, or `None` to leave the attribute out.
    pub(crate) fn vet<'v>(&self, check: Check, value: &'v str) -> Option<Cow<'v, str>> {
        match check {
            Check::Text => Some(Cow::Borrowed(value)),
            Check::Forced(forced) => Some(Cow::Borrowed(forced)),
            Check::Url(purpose) => self.url(value, purpose),
            Check::SourceSet(purpose) => self.source_set(value, purpose),
            Check::Id => (!value.is_empty()).then(|| self.prefixed(value)),
            Check::IdList => list(value.split_ascii_whitespace().map(|id| self.prefixed(id))),
            Check::CodeLanguage => list(value.split_ascii_whitespace().filter_map(code_language)),
            Check::TextAlign => Style::new(Cow::Borrowed(value))
                .text_align()
                .map(Cow::Borrowed),
        }
    }

    /// [`vet`](Self::vet), paying for host names and for the hook.
    pub(crate) fn vet_within_budget<'v>(
        &self,
        check: Check,
        value: Cow<'v, str>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Cow<'v, str>>, Stop> {
        if check == Check::Text {
            return Ok(Some(value));
        }
        meter.spend_host_steps(check.host_steps(&value))?;
        if self.hook.is_some() {
            meter.check_clock()?;
        }
        Ok(match value {
            Cow::Borrowed(value) => self.vet(check, value),
            Cow::Owned(value) => self
                .vet(check, &value)
                .map(|vetted| Cow::Owned(vetted.into_owned())),
        })
    }

    pub(crate) fn prefixed<'v>(&self, id: &'v str) -> Cow<'v, str> {
        let prefix = self.context.id_prefix();
        if id.starts_with(prefix) {
            Cow::Borrowed(id)
        } else {
            Cow::Owned([prefix, id].concat())
        }
    }

    /// If the vetted `url` leads to a place in the article at its own address, that place.
    pub(crate) fn fragment_of_base<'v>(&self, url: &'v str) -> Option<&'v str> {
        let (address, fragment) = url.split_once('#')?;
        let base = self.context.base()?;
        let is_base = address == base
            || (address.split('?').next() == base.split('?').next()
                && address == tracking::strip(base.into()));
        is_base.then_some(fragment)
    }

    fn url<'v>(&self, value: &'v str, purpose: Use) -> Option<Cow<'v, str>> {
        let url = if self.rules.is_article() {
            let value = urls::trim(value);
            match (purpose.role(), value.strip_prefix('#')) {
                (_, Some("")) if purpose == Use::Hyperlink => return Some(Cow::Borrowed("#")),
                (_, Some(id)) if purpose == Use::Hyperlink => {
                    return Some(format!("#{}", self.prefixed(id)).into());
                }
                (UrlRole::Link, _) => {}
                // These would fetch the article itself.
                (_, fragment) if fragment.is_some() || value.is_empty() => return None,
                _ => {}
            }
            self.resolved_without_trackers(value)?
        } else if self.hook.is_some() {
            urls::resolve(value, None)?
        } else {
            Cow::Borrowed(value)
        };
        let url = self.checked(url, purpose)?;
        match self
            .hook
            .map_or(UrlVerdict::Keep, |hook| hook.ask(&url, purpose.role()))
        {
            UrlVerdict::Keep => Some(url),
            UrlVerdict::Drop => None,
            UrlVerdict::Replace(other) => self.checked(
                Cow::Owned(urls::resolve(&other, None)?.into_owned()),
                purpose,
            ),
        }
    }

    fn resolved_without_trackers<'v>(&self, value: &'v str) -> Option<Cow<'v, str>> {
        // A hook gets the normal form, so that no spelling slips past its comparisons.
        let url = if self.hook.is_none() && urls::is_plainly_absolute(value) {
            Cow::Borrowed(value)
        } else {
            urls::resolve(value, self.context.base_url())?
        };
        Some(if url.starts_with("data:") {
            url
        } else {
            tracking::strip(url)
        })
    }

    /// `url` must be resolved if the policy lets `data:` or frames through.
    fn checked<'v>(&self, url: Cow<'v, str>, purpose: Use) -> Option<Cow<'v, str>> {
        let fits_its_use = match purpose {
            Use::Frame => urls::https_authority(&url)
                .is_some_and(|host| self.rules.lists.frame_hosts.contains(host)),
            _ if url.starts_with("data:") => {
                purpose == Use::ImgSource && urls::is_raster_image(&url)
            }
            _ => true,
        };
        (fits_its_use && self.rules.schemes.admits(&url)).then_some(url)
    }

    fn source_set<'v>(&self, value: &str, purpose: Use) -> Option<Cow<'v, str>> {
        let mut set = String::new();
        for candidate in srcset::parse(value).take(LIST_ITEMS_MAX).flatten() {
            if let Some(url) = self
                .url(candidate.url, purpose)
                .filter(|url| !url.is_empty())
            {
                candidate.append_with_url(&url, &mut set);
            }
        }
        (!set.is_empty()).then_some(Cow::Owned(set))
    }
}

fn code_language(class: &str) -> Option<Cow<'_, str>> {
    let (start, language) = class.split_at_checked(CODE_LANGUAGE.len())?;
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b"#+-._".contains(&byte);
    (start.eq_ignore_ascii_case(CODE_LANGUAGE)
        && !language.is_empty()
        && language.bytes().all(is_name))
    .then(|| Cow::Owned([CODE_LANGUAGE, language].concat()))
}

fn list<'v>(items: impl Iterator<Item = Cow<'v, str>>) -> Option<Cow<'v, str>> {
    let items: Vec<_> = items.take(LIST_ITEMS_MAX).collect();
    (!items.is_empty()).then(|| Cow::Owned(items.join(" ")))
}
