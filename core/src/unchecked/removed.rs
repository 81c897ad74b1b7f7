//! ammonia changes an element's attributes before it removes the element, so its callbacks see them.
//! Programs rely on that: to collect every link of a body, say, while they keep only its text.

use std::borrow::Cow;

use super::elements::Compiled;
use super::svg_names;
use super::values::url_syntax;
use crate::budget::{Meter, Stop};
use crate::html::{Attribute, Namespace, RawText, StartTag, Visitor};
use crate::policy::{ElementRule, KeptAttribute, Origin, Treatment, UrlSyntax, srcset};
use crate::sanitize::{Echo, Filter, Open};

/// A value on a copy of an element may be parsed, as a kept one may.
const COPIED_VALUE_FACTOR: usize = 8;

/// A [`Filter`] that also shows the callbacks each element that it removes. Their answers are unused.
pub(super) struct RemovalReporter<'i, 'c, 'a> {
    filter: Filter<'c, Echo<'i>>,
    settings: &'c Compiled<'c, 'a>,
    meter: &'c Meter<'c>,
}

impl<'i, 'c, 'a> RemovalReporter<'i, 'c, 'a> {
    pub(super) fn new(
        filter: Filter<'c, Echo<'i>>,
        settings: &'c Compiled<'c, 'a>,
        meter: &'c Meter<'c>,
    ) -> Self {
        Self {
            filter,
            settings,
            meter,
        }
    }

    pub(super) fn into_filter(self) -> Filter<'c, Echo<'i>> {
        self.filter
    }

    fn report(&self, tag: &StartTag<'_>) -> Result<(), Stop> {
        let config = self.settings.config;
        let name = match tag.namespace {
            Namespace::Svg => svg_names::element(tag.name_text()),
            _ => tag.name_text(),
        };
        let has_forced = name == "a" || config.set_tag_attribute_values.contains_key(name);
        let additions = has_forced.then(|| {
            let mut rule = ElementRule::new(name, Treatment::Unwrap);
            config.add_forced(&mut rule);
            rule
        });
        // An allowed element that goes for its namespace has been through the allow-list by then.
        let is_allowed = config.tags.contains(name);
        let mut attributes = Vec::with_capacity(tag.attributes.len());
        for attribute in tag.attributes {
            if tag.is_copy {
                let bytes = attribute.name.as_str().len() + attribute.text.len();
                (self.meter).add_copied_bytes(bytes.saturating_mul(COPIED_VALUE_FACTOR))?;
            }
            let attribute = as_parsed(attribute, tag.namespace);
            if !is_allowed || self.allows(name, tag.namespace, &attribute)? {
                attributes.push(attribute);
            }
        }
        if let Some(additions) = &additions {
            additions.add_forced(&mut attributes);
        }
        (self.settings).change_values(name, tag.namespace, &mut attributes, self.meter)
    }

    /// The allow-list and the URL check, for names that may be in SVG's mixed case.
    fn allows(
        &self,
        tag: &str,
        namespace: Namespace,
        attribute: &KeptAttribute<'_>,
    ) -> Result<bool, Stop> {
        let (name, value) = (&*attribute.name, &*attribute.value);
        let Compiled { config, rules } = self.settings;
        let values = (config.tag_attribute_values.get(tag)).and_then(|values| values.get(name));
        let is_listed = config.lists_attribute(tag, name)
            || rules.has_allowed_prefix(name)
            || (name == "class" && config.allowed_classes.contains_key(tag))
            || values.is_some_and(|values| {
                let value = value.to_lowercase();
                values.iter().any(|listed| listed.to_lowercase() == value)
            });
        let admit = |url| rules.schemes.admit(url, self.meter);
        match url_syntax(tag, namespace, name) {
            _ if !is_listed => Ok(false),
            UrlSyntax::None => Ok(true),
            UrlSyntax::Single => admit(value),
            UrlSyntax::SourceSet => {
                srcset::parse(value).try_fold(true, |all, next| Ok(all && admit(next.url)?))
            }
        }
    }
}

fn as_parsed<'t>(attribute: &Attribute<'t>, namespace: Namespace) -> KeptAttribute<'t> {
    let lowercase = attribute.name.normalized();
    let (prefix, name) = match namespace {
        Namespace::Html => ("", lowercase),
        Namespace::Svg if !lowercase.contains(':') => {
            let adjusted = svg_names::attribute(&lowercase);
            ("", adjusted.map_or(lowercase, Cow::Borrowed))
        }
        Namespace::Svg | Namespace::MathMl => attribute.foreign_name(),
    };
    KeptAttribute {
        prefix,
        name,
        value: attribute.value(),
        rule: None,
        origin: Origin::Author,
    }
}

impl<'c> Visitor for RemovalReporter<'_, 'c, '_> {
    type Open = Open<'c>;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<Open<'c>, Stop> {
        let open = self.filter.open(tag)?;
        if open.is_removed() {
            self.report(tag)?;
        }
        Ok(open)
    }

    fn close(&mut self, open: Open<'c>) {
        self.filter.close(open);
    }

    fn text(&mut self, escaped: &str) {
        self.filter.text(escaped);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        self.filter.raw_text(text);
    }
}
