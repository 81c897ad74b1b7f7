//! Recognises the values that the filter would leave as they are, which is most of an article's. They
//! still pass the allow-list. The tests compare this with the reference engine, which checks every
//! attribute again in full, and with a policy whose hook turns the shortcut off.

use super::attribute_filter::LIST_ITEMS_MAX;
use super::lists::{Lists, sets_of};
use super::options::Options;
use super::text_align::is_alignment;
use super::urls::{self, srcset};
use super::{AttributeFilter, Check, ElementRule, PolicyOption, UrlUse};

/// With the repairs, the options whose effect is known here. Any other turns the shortcut off.
const UNDERSTOOD: Options = Options::REPAIRS.with(&[
    PolicyOption::EscapeTags,
    PolicyOption::InlineSvg,
    PolicyOption::LinkBareDomains,
    PolicyOption::LinkMailAddresses,
    PolicyOption::FlattenDeepNesting,
    PolicyOption::CodeLanguages,
    PolicyOption::DropRelativeUrls,
    PolicyOption::InlineImages,
    PolicyOption::NormalizeUrls,
    PolicyOption::PrefixIdReferences,
    PolicyOption::RemoveTrackingParameters,
    PolicyOption::TextAlign,
]);

impl Lists {
    #[inline]
    pub(super) fn has_only_understood_options(&self) -> bool {
        self.options.is_within(UNDERSTOOD)
    }
}

impl AttributeFilter<'_> {
    /// Whether `value` is sure to pass the URL check, and to be written as it is.
    #[inline(always)]
    pub(super) fn is_final_value(&self, element: &ElementRule, check: Check, value: &str) -> bool {
        self.lists.has_only_understood_options()
            && match check {
                Check::Url(purpose) => self.is_final_url(purpose, value),
                _ => self.is_other_final_value(element, check, value),
            }
    }

    #[inline(never)]
    fn is_other_final_value(&self, element: &ElementRule, check: Check, value: &str) -> bool {
        match check {
            Check::SourceSet(purpose) => {
                srcset::is_as_written(value, LIST_ITEMS_MAX, |url| self.is_final_url(purpose, url))
            }
            Check::Id => !value.is_empty() && value.starts_with(self.id_prefix()),
            Check::Style => {
                let mut properties = sets_of(&self.lists.style_properties, &element.name);
                is_alignment(value) && properties.next().is_none()
            }
            Check::Text | Check::Url(_) | Check::IdList | Check::Classes => false,
        }
    }

    #[inline(always)]
    fn is_final_url(&self, purpose: UrlUse, url: &str) -> bool {
        purpose != UrlUse::Frame
            && self.lists.url_hook.is_none()
            && self.proxy_for(purpose).is_none()
            && self.rules.schemes.admit_web_address(url)
            && urls::has_final_ending(url)
    }
}
