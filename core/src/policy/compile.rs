//! From the lists to the rule for one element.

use super::element::LinkRel;
use super::lists::{Grant, IdPrefix, Lists, Relative};
use super::urls::Schemes;
use super::{
    AttributeRule, Check, Content, ElementRule, PolicyOption, Rules, Treatment, UrlSyntax, UrlUse,
};

impl Lists {
    pub(super) fn rules(&self) -> Rules {
        // `AttributeFilter` narrows this to raster images.
        let inline = self
            .options
            .has(PolicyOption::InlineImages)
            .then(|| "data".to_owned());
        let attached = self
            .options
            .has(PolicyOption::MapAttachments)
            .then(|| "cid".to_owned());
        let schemes = self
            .schemes
            .iter()
            .cloned()
            .chain(inline)
            .chain(attached)
            .collect();
        Rules::new(
            Schemes::new(schemes, !matches!(self.relative_urls, Relative::Deny)),
            self.attribute_prefixes.iter().cloned().collect(),
        )
    }

    pub(super) fn element_rule(&self, tag: &str) -> ElementRule {
        if !self.keeps(tag) {
            let is_dropped = self.dropped_tags.contains(tag);
            let treatment = if is_dropped {
                Treatment::Drop
            } else {
                Treatment::Unwrap
            };
            return ElementRule::new(tag, treatment).finish();
        }
        let mut rule = ElementRule::new(tag, Treatment::Keep);
        for (name, grant) in self.attributes_of(tag) {
            let mut attribute = AttributeRule::new(tag, name, self.check(tag, name, grant));
            if let Grant::Values(values) = grant {
                attribute.values = Some(values.iter().cloned().collect());
            }
            rule.attributes.push(attribute);
        }
        rule.forced = self
            .forced_of(tag)
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        rule.link_rel = self
            .link_rel
            .as_deref()
            .filter(|_| tag == "a")
            .map(LinkRel::new);
        if tag == "iframe" {
            // A browser would not read its text as text.
            (rule.content, rule.needs_source) = (Content::Dropped, true);
        }
        let reads_any_name = self.attribute_hook.is_some() || !self.attribute_prefixes.is_empty();
        rule.has_changes =
            reads_any_name || (rule.attributes.iter()).any(|attribute| self.may_change(attribute));
        rule.may_skip_changes =
            !reads_any_name && rule.forced.is_empty() && self.has_only_understood_options();
        rule.finish()
    }

    /// What has to be done with the value of an attribute that stays.
    pub(super) fn check(&self, tag: &str, attribute: &str, grant: &Grant) -> Check {
        let has_box = self.options.has(PolicyOption::StyledBox);
        let has_prefix = has_box || !matches!(self.id_prefix, IdPrefix::None);
        match (tag, attribute) {
            (_, "href" | "usemap") => Check::Url(UrlUse::Hyperlink),
            (_, "cite" | "longdesc") => Check::Url(UrlUse::Citation),
            ("img", "src") => Check::Url(UrlUse::ImgSource),
            ("iframe", "src") => Check::Url(UrlUse::Frame),
            ("audio" | "source" | "track" | "video", "src") | (_, "dynsrc") => {
                Check::Url(UrlUse::Media)
            }
            (_, "background" | "lowsrc" | "poster" | "src") => Check::Url(UrlUse::Image),
            ("img", "srcset") => Check::SourceSet(UrlUse::ImgSource),
            (_, "srcset") => Check::SourceSet(UrlUse::Image),
            (_, "class") if has_box || *grant == Grant::Narrowed => Check::Classes,
            (_, "style") => Check::Style,
            (_, "id") if has_prefix => Check::Id,
            _ if !(has_prefix && self.options.has(PolicyOption::PrefixIdReferences)) => Check::Text,
            (_, "name") => Check::Id,
            (
                _,
                "aria-describedby" | "aria-labelledby" | "commandfor" | "for" | "headers" | "list"
                | "popovertarget",
            ) => Check::IdList,
            _ => Check::Text,
        }
    }

    /// Whether a value that has passed the allow-list and the URL check may still need anything.
    fn may_change(&self, attribute: &AttributeRule) -> bool {
        const URL_OPTIONS: [PolicyOption; 7] = [
            PolicyOption::BlockRemoteContent,
            PolicyOption::DropRelativeUrls,
            PolicyOption::MapAttachments,
            PolicyOption::InlineImages,
            PolicyOption::NormalizeUrls,
            PolicyOption::PrefixIdReferences,
            PolicyOption::RemoveTrackingParameters,
        ];
        match attribute.check {
            Check::Text => false,
            Check::Url(purpose)
                if purpose != UrlUse::Frame && attribute.syntax == UrlSyntax::Single =>
            {
                self.url_hook.is_some()
                    || self.proxy.is_some()
                    || !matches!(self.relative_urls, Relative::Keep | Relative::Deny)
                    || URL_OPTIONS
                        .into_iter()
                        .any(|option| self.options.has(option))
            }
            _ => true,
        }
    }
}
