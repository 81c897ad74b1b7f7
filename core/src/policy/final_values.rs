//! Recognises the attributes that the filter would leave as they are, which is most of an article's.
//! They still pass the allow-list. The tests compare this with the reference engine, which checks every
//! attribute again in full, and with a policy whose hook turns the shortcut off.

use super::urls;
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
        if !self.has_only_understood_options()
            || self.lists.attribute_hook.is_some()
            || !element.forced.is_empty()
            || self.rules.has_attribute_prefixes()
        {
            return false;
        }
        for attribute in attributes {
            if let Some(rule) = element.rule_for(attribute.name)
                && !rule.is_plain_text()
                && !(rule.syntax == UrlSyntax::Single
                    && rule.values.is_none()
                    && self.is_final_url(rule.check, &attribute.value()))
            {
                return false;
            }
        }
        true
    }

    /// Whether `value` is a web address that is allowed, and is written as it is.
    #[inline(always)]
    pub(crate) fn is_final_url(&self, check: Check, value: &str) -> bool {
        matches!(check, Check::Url(purpose) if purpose != UrlUse::Frame)
            && self.lists.url_hook.is_none()
            && self.rules.schemes.admit_web_address(value)
            && urls::has_final_ending(value)
    }

    #[inline]
    pub(super) fn has_only_understood_options(&self) -> bool {
        let understood = UNDERSTOOD
            .into_iter()
            .chain(PolicyOption::REPAIRS)
            .collect();
        self.lists.options.is_within(understood)
    }
}
