//! From a [`Config`] to the filter's rule for one element.

use std::sync::{Arc, OnceLock};

use super::svg::SvgRules;
use super::{Config, Relative};
use crate::budget::{Meter, Stop};
use crate::html::{KNOWN_NAMES, Name, Namespace, RawName};
use crate::policy::urls::Schemes;
use crate::policy::{
    AttributeRule, Check, ElementRule, KeptAttribute, LinkRel, Rules, Settings, Treatment,
    UrlSyntax,
};

/// A [`Config`] with its [`Config::rules`].
pub(super) struct ConfigWithRules<'c, 'a> {
    pub(super) config: &'c Config<'a>,
    pub(super) rules: &'c Rules,
    pub(super) svg_rules: &'c SvgRules,
}

impl Config<'_> {
    pub(super) fn rules(&self) -> Rules {
        let prefixes = self.generic_attribute_prefixes.iter().flatten();
        Rules::new(
            Schemes::new(
                self.scheme_names(),
                !matches!(self.url_relative, Relative::Deny),
            ),
            prefixes.map(|&prefix| prefix.to_owned()).collect(),
        )
    }

    /// Gives `rule` the attributes that ammonia adds to its element, whether that stays or goes.
    pub(super) fn add_forced(&self, rule: &mut ElementRule) {
        let forced = self.set_tag_attribute_values.get(&*rule.name);
        rule.forced = (forced.into_iter().flatten())
            .map(|(&name, &value)| (name.into(), value.into()))
            .collect();
        rule.forced.sort_unstable();
        rule.link_rel = (self.link_rel.filter(|_| &*rule.name == "a")).map(LinkRel::new);
    }

    fn attribute_rules(&self, element: &ElementRule) -> Vec<AttributeRule> {
        let tag = &*element.name;
        let has_classes = self.allowed_classes.contains_key(tag);
        let rule = |name: &str| {
            // Only its cost is read from this: the changes themselves go by name.
            let check = match name {
                "class" if has_classes => Check::Classes,
                "id" if self.id_prefix.is_some() => Check::Id,
                "style" if self.style_properties.is_some() => Check::Style,
                _ => Check::Text,
            };
            AttributeRule::new(tag, name, check)
        };
        let own = self.tag_attributes.get(tag).into_iter().flatten();
        let whole = own.chain(self.generic_attributes.iter()).copied();
        let mut rules: Vec<_> = (whole.chain(has_classes.then_some("class")).map(rule)).collect();
        // The first rule for a name is the one that counts.
        for (name, values) in self.tag_attribute_values.get(tag).into_iter().flatten() {
            let mut narrowed = rule(name);
            narrowed.values = Some(values.iter().map(|value| value.to_lowercase()).collect());
            rules.push(narrowed);
        }
        // The filter compares names in any letter case. To ammonia, `onClick` is no attribute's name.
        rules.retain(|rule| {
            RawName::new(&rule.name).normalized() == *rule.name
                || (element.has_mathml_name && &*rule.name == "definitionURL")
        });
        rules
    }

    /// Whether `tag` stays, with the default generic attributes and nothing else. Its rule is then the
    /// same under any settings.
    fn keeps_plainly(&self, tag: &str) -> bool {
        // In full, so that a new setting cannot be overlooked here.
        let Self {
            tags,
            tag_attributes,
            tag_attribute_values,
            set_tag_attribute_values,
            generic_attribute_prefixes,
            attribute_filter,
            allowed_classes,
            // These bear only on other tags, or on attributes that it does not have.
            clean_content_tags: _,
            generic_attributes: _,
            url_schemes: _,
            url_relative: _,
            link_rel: _,
            strip_comments: _,
            id_prefix: _,
            style_properties: _,
        } = self;
        tag != "a"
            && tags.contains(tag)
            && self.has_default_generic_attributes()
            && tag_attributes.get(tag).is_none()
            && !tag_attribute_values.contains_key(tag)
            && !set_tag_attribute_values.contains_key(tag)
            && !allowed_classes.contains_key(tag)
            && generic_attribute_prefixes.is_none()
            && attribute_filter.is_none()
    }

    fn may_change(&self, attribute: &AttributeRule) -> bool {
        let rewrites = !matches!(self.url_relative, Relative::Deny | Relative::PassThrough);
        attribute.check != Check::Text || (rewrites && attribute.syntax != UrlSyntax::None)
    }
}

impl Settings for ConfigWithRules<'_, '_> {
    fn element_rule(&self, name: &str) -> ElementRule {
        let config = self.config;
        if config.clean_content_tags.contains(name) {
            return ElementRule::new(name, Treatment::Drop).finish();
        }
        if !config.tags.contains(name) {
            return ElementRule::new(name, Treatment::Unwrap).finish();
        }
        let mut rule = ElementRule::new(name, Treatment::Keep);
        rule.attributes = config.attribute_rules(&rule);
        config.add_forced(&mut rule);
        rule.has_changes = config.attribute_filter.is_some()
            || self.rules.has_attribute_prefixes()
            || rule.attributes.iter().any(|rule| config.may_change(rule));
        rule.finish()
    }

    /// Settings that are made for one short body spend most of their time on rules.
    fn known_element_rule(&self, known: Name, name: &str) -> Arc<ElementRule> {
        static PLAIN: [OnceLock<Arc<ElementRule>>; KNOWN_NAMES] =
            [const { OnceLock::new() }; KNOWN_NAMES];
        let rule = || self.element_rule(name).into();
        if self.config.keeps_plainly(name) {
            return Arc::clone(PLAIN[known.index()].get_or_init(rule));
        }
        rule()
    }

    fn listed_elements(&self) -> Vec<&str> {
        let listed = (self.config.tags.iter()).chain(self.config.clean_content_tags.iter());
        listed.copied().collect()
    }

    fn hears_every_copy(&self) -> bool {
        self.config.has_callback()
    }

    fn change<'k>(
        &self,
        element: &'k ElementRule,
        attributes: &mut Vec<KeptAttribute<'k>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        // SVG does not come this way.
        self.change_values(&element.name, Namespace::Html, attributes, meter)
    }
}
