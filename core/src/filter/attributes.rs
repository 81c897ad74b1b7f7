//! Decides on the attributes of an allowed element. They go through ammonia's steps, in ammonia's
//! order: the allow-list and the URL check, the forced values, the link `rel`, and then the policy's
//! changes to each value.

use std::borrow::Cow;
use std::cell::RefCell;

use smallvec::SmallVec;

use crate::budget::{Meter, Stop};
use crate::hashing::FastMap;
use crate::html::{Attribute, Namespace, StartTag};
use crate::policy::{
    AttributeRule, ElementRule, KeptAttribute, Origin, Rules, Settings, UrlSyntax, urls,
};

/// A value that is parsed costs this many times one that is only copied (`reopened-link`).
const PARSED_VALUE_FACTOR: usize = 8;
/// Shorter attributes are quicker to check again than to keep.
const REMEMBERED_BYTES_MIN: usize = 64;
/// For an element that takes the long way, and for each attribute that it keeps.
pub(crate) const WORK_PER_CHECK: usize = 60;

pub(crate) type AsWritten<'t> = SmallVec<[(&'t AttributeRule, &'t Attribute<'t>); 8]>;

pub(crate) struct AttributeChecker<'a> {
    pub(super) rules: &'a Rules,
    pub(super) settings: &'a dyn Settings,
    pub(super) meter: &'a Meter<'a>,
    /// What stays of the long attributes of copied elements, so that each is checked once. The key is
    /// the [place](Attribute::place) of the first, and their number.
    copies: RefCell<FastMap<(usize, usize), Vec<KeptAttribute<'static>>>>,
}

impl<'a> AttributeChecker<'a> {
    pub(crate) fn new(rules: &'a Rules, settings: &'a dyn Settings, meter: &'a Meter<'a>) -> Self {
        Self {
            rules,
            settings,
            meter,
            copies: RefCell::default(),
        }
    }

    /// The short way, for an HTML element: adds to `kept` the attributes that stay. Returns `false` if
    /// the policy may change one, and so the tag has to be [checked](Self::check).
    #[inline(always)]
    pub(super) fn keep_as_written<'t>(
        &self,
        tag: &StartTag<'t>,
        element: &'t ElementRule,
        kept: &mut AsWritten<'t>,
    ) -> Result<bool, Stop> {
        if tag.is_copy || (element.has_changes && !element.may_skip_changes) {
            return Ok(false);
        }
        for attribute in tag.attributes {
            let Some(rule) = element.rule_for(attribute.name) else {
                continue;
            };
            if !rule.is_plain_text() {
                let value = attribute.value();
                let is_final = if element.has_changes {
                    self.settings.is_final(element, rule, &value)
                } else if self.passes_url_check(rule.syntax, &value)? {
                    urls::before_own_directive(&value).is_none()
                } else {
                    continue;
                };
                if !is_final {
                    return Ok(false);
                }
            }
            kept.push((rule, attribute));
        }
        Ok(true)
    }

    /// The attributes to write, with their final values and in their final order.
    pub(crate) fn check<'t>(
        &self,
        tag: &StartTag<'t>,
        element: &'t ElementRule,
    ) -> Result<Vec<KeptAttribute<'t>>, Stop> {
        if tag.attributes.is_empty() && element.forced.is_empty() && element.link_rel.is_none() {
            return self.meter.work(WORK_PER_CHECK).map(|()| Vec::new());
        }
        let key = self.key_of_copy(tag);
        if let Some(kept) = key.and_then(|key| self.copies.borrow().get(&key).cloned()) {
            self.meter.work(WORK_PER_CHECK * (1 + kept.len()))?;
            let bytes = kept.iter().map(|kept| kept.name.len() + kept.value.len());
            return self.meter.add_copied_bytes(bytes.sum()).map(|()| kept);
        }
        let mut kept = self.allowed(tag, element)?;
        element.add_forced(&mut kept);
        self.meter.work(WORK_PER_CHECK * (1 + kept.len()))?;
        let has_directive = |kept: &KeptAttribute<'_>| {
            kept.name == "href" && urls::before_own_directive(&kept.value).is_some()
        };
        if element.has_changes || kept.iter().any(has_directive) {
            self.settings.change(element, &mut kept, self.meter)?;
        }
        if let Some(key) = key {
            let detached = kept.iter().map(KeptAttribute::detached).collect();
            self.copies.borrow_mut().insert(key, detached);
        }
        Ok(kept)
    }

    fn key_of_copy(&self, tag: &StartTag<'_>) -> Option<(usize, usize)> {
        let first = tag.attributes.first().filter(|_| tag.is_copy)?;
        let bytes = tag.attributes.iter().map(|attribute| attribute.text.len());
        (bytes.sum::<usize>() >= REMEMBERED_BYTES_MIN && !self.settings.hears_every_copy())
            .then(|| (first.place(), tag.attributes.len()))
    }

    fn allowed<'t>(
        &self,
        tag: &StartTag<'t>,
        element: &'t ElementRule,
    ) -> Result<Vec<KeptAttribute<'t>>, Stop> {
        let mut kept = Vec::with_capacity(tag.attributes.len().min(8) + 1);
        for attribute in tag.attributes {
            let (prefix, name, rule) = if tag.namespace != Namespace::Html {
                let (prefix, name) = attribute.foreign_name();
                let rule = element.attribute(&name);
                (prefix, name, rule)
            } else if let Some(rule) = element.rule_for(attribute.name) {
                ("", Cow::Borrowed(&*rule.name), Some(rule))
            } else if self.rules.has_attribute_prefixes() {
                ("", attribute.name.normalized(), None)
            } else {
                continue;
            };
            if tag.is_copy {
                self.meter.add_copied_bytes(name.len())?;
            }
            let has_prefix = self.rules.has_allowed_prefix(&name);
            let syntax = match rule {
                Some(rule) => rule.syntax,
                None if has_prefix => UrlSyntax::of(&element.name, &name),
                None => continue,
            };
            if tag.is_copy {
                let is_parsed = rule.is_none_or(|rule| !rule.is_plain_text());
                let factor = if is_parsed { PARSED_VALUE_FACTOR } else { 1 };
                self.meter
                    .add_copied_bytes(attribute.text.len().saturating_mul(factor))?;
            }
            let value = attribute.value();
            if !(has_prefix || rule.is_some_and(|rule| rule.allows_value(&value))) {
                continue;
            }
            if self.passes_url_check(syntax, &value)? {
                kept.push(KeptAttribute {
                    prefix,
                    name,
                    value,
                    rule,
                    origin: Origin::Author,
                });
            }
        }
        Ok(kept)
    }

    #[inline(always)]
    fn passes_url_check(&self, syntax: UrlSyntax, value: &str) -> Result<bool, Stop> {
        match syntax {
            UrlSyntax::None => Ok(true),
            UrlSyntax::Single => self.rules.schemes.admit(value, self.meter),
            _ => syntax.all_urls(value, |url| self.rules.schemes.admit(url, self.meter)),
        }
    }
}
