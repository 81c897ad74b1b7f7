//! What the drop-in does beside the filter that a policy has.
//!
//! It writes the text of a kept `script` or its like as it was read. And ammonia changes an element's
//! attributes before it removes the element, so its callbacks see them. Programs rely on that: to collect
//! every link of a body, say, while they keep only its text.

use std::borrow::Cow;

use super::elements::ConfigWithRules;
use super::output::Unchecked;
use super::svg_names;
use super::values::url_syntax;
use crate::budget::{Meter, Stop};
use crate::filter::{Filter, Open, Written};
use crate::html::{Attribute, Namespace, RawText, StartTag, Visitor, tag};
use crate::policy::{ElementRule, KeptAttribute, Origin, Treatment, UrlSyntax, srcset};

/// A value on a copy of an element may be parsed, as a kept one may.
const COPIED_VALUE_FACTOR: usize = 8;

pub(super) struct DropInFilter<'c, 'a> {
    filter: Filter<'c, Unchecked<'c>>,
    settings: &'c ConfigWithRules<'c, 'a>,
    meter: &'c Meter<'c>,
    has_callback: bool,
    /// Whether the last element was written, and a parser reads no escape in its text.
    is_verbatim: bool,
}

impl<'c, 'a> DropInFilter<'c, 'a> {
    pub(super) fn new(settings: &'c ConfigWithRules<'c, 'a>, meter: &'c Meter<'c>) -> Self {
        Self {
            filter: Filter::new(
                Unchecked::new(meter.input_bytes),
                settings.rules,
                settings,
                meter,
            ),
            settings,
            meter,
            has_callback: settings.config.has_callback(),
            is_verbatim: false,
        }
    }

    pub(super) fn finish(self) -> Result<String, Stop> {
        Ok(self.filter.mender.finish()?.markup)
    }

    /// Shows the callbacks an element that goes. Their answers are unused.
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
        let ConfigWithRules { config, rules } = self.settings;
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

impl Visitor for DropInFilter<'_, '_> {
    type Open = Open;

    #[inline(always)]
    fn open(&mut self, tag: &StartTag<'_>) -> Result<Open, Stop> {
        let open = self.filter.open(tag)?;
        self.is_verbatim = open.written != Written::NOTHING
            && matches!(
                tag.name,
                tag::iframe
                    | tag::noembed
                    | tag::noframes
                    | tag::noscript
                    | tag::script
                    | tag::style
                    | tag::xmp
            );
        if self.has_callback && open.is_removed() {
            self.report(tag)?;
        }
        Ok(open)
    }

    #[inline(always)]
    fn close(&mut self, open: Open) {
        self.filter.close(open);
    }

    #[inline(always)]
    fn text(&mut self, escaped: &str) {
        self.filter.text(escaped);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        if self.is_verbatim {
            self.filter.mender.output.markup.push_str(&text.decoded());
        } else {
            self.filter.raw_text(text);
        }
    }
}
