//! Recognises the attributes that the filter would leave as they are, which is most of an article's.
//! They still pass the allow-list and the URL check. The tests compare this with the reference engine,
//! which takes no such shortcut.

use std::borrow::Cow;

use super::urls::{self, tracking};
use super::{AttributeFilter, Check, ElementRule, PolicyOption, UrlSyntax, UrlUse};
use crate::html::Attribute;

/// With the repairs, the options whose effect is known here. Any other turns the shortcut off.
const UNDERSTOOD: [PolicyOption; 6] = [
    PolicyOption::CodeLanguages,
    PolicyOption::InlineImages,
    PolicyOption::NormalizeUrls,
    PolicyOption::PrefixIdReferences,
    PolicyOption::RemoveTrackingParameters,
    PolicyOption::TextAlign,
];

impl AttributeFilter<'_> {
    pub(super) fn leaves_unchanged(
        &self,
        element: &ElementRule,
        attributes: &[Attribute<'_>],
    ) -> bool {
        let is_final = |attribute: &Attribute<'_>| {
            element.rule_for(attribute.name).is_none_or(|rule| {
                rule.is_plain_text()
                    || (rule.syntax == UrlSyntax::Single
                        && rule.values.is_none()
                        && self.is_final_url(rule.check, &attribute.value()))
            })
        };
        self.has_only_understood_options()
            && self.lists.attribute_hook.is_none()
            && element.forced.is_empty()
            && !self.rules.has_attribute_prefixes()
            && attributes.iter().all(is_final)
    }

    /// Whether `value` is a web address that is written as it is, if its scheme is allowed.
    #[inline]
    pub(crate) fn is_final_url(&self, check: Check, value: &str) -> bool {
        matches!(check, Check::Url(purpose) if purpose != UrlUse::Frame)
            && self.lists.url_hook.is_none()
            && value.starts_with("http")
            && urls::is_plainly_absolute(value)
            && matches!(tracking::strip(value.into()), Cow::Borrowed(_))
    }

    #[inline]
    fn has_only_understood_options(&self) -> bool {
        let understood = UNDERSTOOD
            .into_iter()
            .chain(PolicyOption::REPAIRS)
            .collect();
        self.lists.options.is_within(understood)
    }
}
