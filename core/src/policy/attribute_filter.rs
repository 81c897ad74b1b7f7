//! The last word on every attribute's value, in every engine. URLs are in [`url_filter`].
//!
//! With no hook, it leaves its own output as it is.
//!
//! [`url_filter`]: super::url_filter

use std::borrow::Cow;

use fumehood_gate::Terms;

use super::element::retain_swapping;
use super::hook::{AttributeVerdict, FoundAttribute};
use super::lists::{Grant, IdPrefix, Lists, sets_of};
use super::text_align::text_align;
use super::{
    AttributeRule, Check, Context, ElementRule, KeptAttribute, Origin, Policy, PolicyOption, Rules,
    Settings,
};
use crate::budget::{Meter, Stop};
use crate::css::{self, UrlAnswer};
use crate::html::{StartTag, Typing};

/// Each item of a list grows by a base URL or an id prefix. Where the policy repairs such lists, it
/// leaves out the items past this many.
pub(crate) const LIST_ITEMS_MAX: usize = 256;
const STYLE_WORK_PER_BYTE: usize = 8;
const KELVIN_SIGN: char = '\u{212A}';
const CODE_LANGUAGE: &str = "language-";

/// A policy with the context of one body.
#[derive(Clone, Copy)]
pub(crate) struct AttributeFilter<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) lists: &'a Lists,
    pub(crate) rules: &'a Rules,
    pub(crate) context: &'a Context,
    /// Whether this is the last stage, in which alone URLs are blocked, mapped and proxied, and hooks
    /// are asked.
    pub(super) is_last: bool,
    pub(super) blocking: Option<Blocking<'a>>,
}

/// How [`BlockRemoteContent`](PolicyOption::BlockRemoteContent) is carried out.
#[derive(Clone, Copy)]
pub(crate) struct Blocking<'a> {
    /// Whether a resolved URL of the author's may load.
    pub(crate) admit: &'a dyn Fn(&str) -> bool,
    /// For the gate: whether a URL is one of the service's own attachments.
    pub(crate) is_attachment: &'a dyn Fn(&str) -> bool,
}

pub(super) type Filtered<'v> = Result<Option<Cow<'v, str>>, Stop>;

impl<'a> AttributeFilter<'a> {
    pub(crate) fn new(policy: &'a Policy, context: &'a Context) -> Self {
        let policy = policy.for_context(context);
        Self {
            policy,
            lists: policy.lists(),
            rules: policy.rules(),
            context,
            is_last: true,
            blocking: None,
        }
    }

    /// For the last stage, under a policy that may block remote content.
    pub(crate) fn with_blocking(self, blocking: Blocking<'a>) -> Self {
        Self {
            blocking: self
                .has(PolicyOption::BlockRemoteContent)
                .then_some(blocking),
            ..self
        }
    }

    /// What the gate is to hold this body to.
    pub(crate) fn terms(&self) -> Terms<'a> {
        let blocking = self
            .blocking
            .filter(|_| !self.context.loads_remote_content());
        Terms {
            prefix: self.id_prefix(),
            prefixes_names: self.has(PolicyOption::PrefixIdReferences),
            only_loads: blocking.map(|blocking| blocking.is_attachment),
        }
    }

    /// Whether the policy has an option that only the mail's stages carry out.
    #[inline(always)]
    pub(crate) fn is_for_mail(&self) -> bool {
        self.lists.options.is_for_mail()
    }

    pub(crate) fn has_attribute_hook(&self) -> bool {
        self.lists.attribute_hook.is_some()
    }

    /// For a stage before the filter, so that a hook acts once, in the last stage.
    pub(crate) fn without_hooks(self) -> Self {
        Self {
            is_last: false,
            ..self
        }
    }

    #[inline(always)]
    pub(crate) fn has(&self, option: PolicyOption) -> bool {
        self.lists.options.has(option)
    }

    #[inline]
    pub(crate) fn element(&self, tag: &StartTag<'_>) -> &'a ElementRule {
        self.rules.element(tag, self)
    }

    /// What to write for a `value` on `element` that nothing has checked yet, or `None` to leave the
    /// attribute out.
    #[inline]
    pub(crate) fn filter<'v>(
        &self,
        element: &ElementRule,
        check: Check,
        value: Cow<'v, str>,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        if self.is_final_value(element, check, &value) {
            return Ok(Some(value));
        }
        self.filter_value(element, check, value, meter)
    }

    /// Makes final an attribute that has passed the allow-list and the URL check. Returns whether it
    /// stays.
    #[inline]
    pub(crate) fn apply(
        &self,
        element: &ElementRule,
        attribute: &mut KeptAttribute<'_>,
        meter: &Meter<'_>,
    ) -> Result<bool, Stop> {
        let is_final = attribute.rule.is_some_and(AttributeRule::is_plain_text)
            && element.forced.is_empty()
            && self.lists.attribute_hook.is_none();
        if is_final {
            Ok(true)
        } else {
            self.apply_in_full(element, attribute, meter)
        }
    }

    fn apply_in_full(
        &self,
        element: &ElementRule,
        attribute: &mut KeptAttribute<'_>,
        meter: &Meter<'_>,
    ) -> Result<bool, Stop> {
        let Some(check) = self.check_of(element, attribute) else {
            return Ok(false);
        };
        // In MathML, two attributes can have one name, and only the first has been forced so far.
        if let Some((_, forced)) = element
            .forced
            .iter()
            .find(|(name, _)| **name == *attribute.name)
        {
            (attribute.value, attribute.origin) = (forced.to_string().into(), Origin::Policy);
        }
        let is_authors = attribute.origin == Origin::Author;
        let mut value = std::mem::take(&mut attribute.value);
        if let Some(hook) = self
            .lists
            .attribute_hook
            .as_ref()
            .filter(|_| is_authors && self.is_last && element.admitted.is_some())
        {
            meter.check_clock()?;
            if check == Check::Id
                && !(value.is_empty() && self.has(PolicyOption::PrefixIdReferences))
            {
                value = self.prefixed(&value).into_owned().into();
            }
            match hook.ask(&FoundAttribute::new(
                &element.name,
                &attribute.name,
                &value,
                self.context,
            )) {
                AttributeVerdict::Keep => {}
                AttributeVerdict::Replace(other)
                    if attribute.rule.is_none_or(|rule| rule.allows_value(&other)) =>
                {
                    meter.check_output(other.len())?;
                    value = other.into();
                }
                AttributeVerdict::Replace(_) | AttributeVerdict::Drop => return Ok(false),
            }
        }
        // To ammonia this sign is a capital `k`, and so matches an allowed value. To a browser it is not.
        if is_authors
            && attribute.rule.is_some_and(|rule| rule.values.is_some())
            && value.contains(KELVIN_SIGN)
        {
            return Ok(false);
        }
        let filtered = self.filter_value(element, check, value, meter)?;
        Ok(filtered.map(|value| attribute.value = value).is_some())
    }

    /// `None` for an attribute that has an allowed prefix and goes all the same.
    fn check_of(&self, element: &ElementRule, attribute: &KeptAttribute<'_>) -> Option<Check> {
        let (tag, name) = (&*element.name, &*attribute.name);
        if let Some(rule) = attribute.rule {
            return Some(rule.check);
        }
        let is_odd = |next: char| next.is_control() || " \"'/<=>".contains(next);
        let goes = attribute.origin == Origin::Author
            && (name.contains(is_odd) || self.lists.removes(tag, name));
        (!goes).then(|| self.lists.check(tag, name, &Grant::Whole))
    }

    #[inline]
    fn filter_value<'v>(
        &self,
        element: &ElementRule,
        check: Check,
        value: Cow<'v, str>,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        match value {
            _ if check == Check::Text => Ok(Some(value)),
            Cow::Borrowed(value) => self.filter_text(element, check, value, meter),
            Cow::Owned(value) => {
                let filtered = self.filter_text(element, check, &value, meter)?;
                Ok(filtered.map(|filtered| filtered.into_owned().into()))
            }
        }
    }

    fn filter_text<'v>(
        &self,
        element: &ElementRule,
        check: Check,
        value: &'v str,
        meter: &Meter<'_>,
    ) -> Filtered<'v> {
        meter.work(50)?;
        meter.work_per_byte(2, value.len())?;
        Ok(match check {
            Check::Text => Some(value.into()),
            Check::Url(purpose) => return self.url(value, purpose, meter),
            Check::SourceSet(purpose) => {
                return self.source_set(element, value, purpose, meter);
            }
            Check::Id if value.is_empty() && self.has(PolicyOption::PrefixIdReferences) => None,
            Check::Id => Some(self.prefixed(value)),
            Check::IdList => list(value.split_ascii_whitespace().map(|id| self.prefixed(id))),
            // The box has its own way with them.
            Check::Classes | Check::Style if self.has(PolicyOption::StyledBox) => {
                Some(value.into())
            }
            Check::Classes => self.classes(&element.name, value),
            Check::Style => return self.style(&element.name, value, meter),
        })
    }

    pub(crate) fn id_prefix(&self) -> &'a str {
        match &self.lists.id_prefix {
            IdPrefix::None => "",
            IdPrefix::Fixed(prefix) => prefix,
            IdPrefix::Context => self.context.id_prefix(),
        }
    }

    pub(crate) fn prefixed<'v>(&self, id: &'v str) -> Cow<'v, str> {
        let prefix = self.id_prefix();
        if id.starts_with(prefix) {
            Cow::Borrowed(id)
        } else {
            Cow::Owned([prefix, id].concat())
        }
    }

    /// Where classes are listed, the attribute stays even if none is left, as it does in ammonia.
    fn classes<'v>(&self, tag: &str, value: &'v str) -> Option<Cow<'v, str>> {
        let names = sets_of(&self.lists.classes, tag);
        let prefixes = sets_of(&self.lists.class_prefixes, tag);
        let has_languages = self.lists.keeps_code_languages(tag);
        let kept = value.split_ascii_whitespace().filter_map(|class| {
            let is_listed = names.clone().any(|names| names.contains(class))
                || prefixes
                    .clone()
                    .flatten()
                    .any(|prefix| class.starts_with(prefix));
            if is_listed {
                Some(class.into())
            } else {
                code_language(class).filter(|_| has_languages)
            }
        });
        if names.clone().chain(prefixes.clone()).next().is_none() {
            return list(kept);
        }
        Some(kept.collect::<Vec<_>>().join(" ").into())
    }

    fn style<'v>(&self, tag: &str, value: &'v str, meter: &Meter<'_>) -> Filtered<'v> {
        meter.work_per_byte(STYLE_WORK_PER_BYTE, value.len())?;
        let properties = sets_of(&self.lists.style_properties, tag);
        if properties.clone().next().is_none() {
            return Ok(text_align(value).map(Cow::Borrowed));
        }
        // Unlike ammonia, Bleach takes a property's name in any letter case.
        let lowered;
        let value = if matches!(self.lists.typing, Some(Typing::Bleach { .. })) {
            lowered = css::with_lowercase_names(value);
            &lowered
        } else {
            value
        };
        let allows = |name: &str| {
            properties.clone().any(|names| names.contains(name))
                || (name == "text-align" && self.has(PolicyOption::TextAlign))
        };
        let (mut status, mut url_bytes) = (Ok(()), 0);
        let style = css::filter_properties(value, allows, css::cap_font_size, |url| {
            let answer = status.and_then(|()| self.url_in_style(url, meter));
            if let Ok(UrlAnswer::Replace(url)) = &answer {
                url_bytes += url.len();
            }
            status = answer
                .as_ref()
                .map_err(|stop| *stop)
                .and(meter.check_output(url_bytes));
            answer.unwrap_or(UrlAnswer::Drop)
        });
        status.map(|()| Some(style.into()))
    }
}

impl Settings for AttributeFilter<'_> {
    fn element_rule(&self, name: &str) -> ElementRule {
        self.lists
            .element_rule(name)
            .admitted_by(self.policy.gate())
    }

    fn listed_elements(&self) -> Vec<&str> {
        let dropped = self.lists.dropped_tags.iter().map(String::as_str);
        self.lists.kept_tags().chain(dropped).collect()
    }

    fn is_final(&self, element: &ElementRule, rule: &AttributeRule, value: &str) -> bool {
        rule.values.is_none() && self.is_final_value(element, rule.check, value)
    }

    fn change<'k>(
        &self,
        element: &'k ElementRule,
        attributes: &mut Vec<KeptAttribute<'k>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        retain_swapping(attributes, |attribute| {
            self.apply(element, attribute, meter)
        })
    }
}

pub(crate) fn code_language(class: &str) -> Option<Cow<'_, str>> {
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
