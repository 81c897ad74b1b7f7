//! What the drop-in does beside the filter that a policy has.
//!
//! It writes the text of a kept `script` or its like as it was read. And ammonia changes an element's
//! attributes before it removes the element, so its callbacks see them. Programs rely on that: to collect
//! every link of a body, say, while they keep only its text.

use std::borrow::Cow;

use fumehood_gate::unescape;

use super::elements::ConfigWithRules;
use super::output::Unchecked;
use super::svg::{ANIMATIONS, Animation, Ids};
use super::svg_names;
use crate::budget::{Meter, Stop};
use crate::filter::{Filter, Open, Written};
use crate::html::{Attribute, Namespace, RawText, StartTag, Visitor, tag};
use crate::policy::{ElementRule, KeptAttribute, Origin, Treatment};

/// A value on a copy of an element may be parsed, as a kept one may.
const COPIED_VALUE_FACTOR: usize = 8;

pub(super) struct DropInFilter<'c, 'a> {
    filter: Filter<'c, Unchecked<'c>>,
    settings: &'c ConfigWithRules<'c, 'a>,
    meter: &'c Meter<'c>,
    has_callback: bool,
    /// Whether the last element was written, and a parser reads no escape in its text.
    is_verbatim: bool,
    ids: &'c Ids,
    parent: Parent,
}

/// The innermost element that was kept.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Parent {
    #[default]
    Other,
    Svg,
    ForeignObject,
    /// An `svg` that may not stand where it does, as in a `select`. Only its text stays.
    UnwrittenSvg,
    /// Nothing can end it, so its text is written unescaped.
    Plaintext,
}

impl<'c, 'a> DropInFilter<'c, 'a> {
    pub(super) fn new(
        settings: &'c ConfigWithRules<'c, 'a>,
        ids: &'c Ids,
        meter: &'c Meter<'c>,
    ) -> Self {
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
            ids,
            parent: Parent::Other,
        }
    }

    pub(super) fn finish(self) -> Result<String, Stop> {
        Ok(self.filter.mender.finish()?.markup)
    }

    /// For an SVG element, or any element in one.
    #[inline(never)]
    fn open_in_svg(&mut self, tag: &StartTag<'_>, takes_svg: bool) -> Result<Open, Stop> {
        let (name, config) = (svg_names::of(tag), self.settings.config);
        let (attributes, is_allowed) = self.attributes(tag)?;
        let fits = match self.parent {
            Parent::Svg | Parent::ForeignObject | Parent::UnwrittenSvg => {
                tag.namespace == Namespace::Svg && svg_names::is_kept(name)
            }
            _ => takes_svg && name == "svg",
        };
        let rule = self.settings.svg_rules.get(name, config);
        Ok(match rule.filter(|_| is_allowed) {
            _ if !fits || config.clean_content_tags.contains(name) => {
                self.filter.enter(Treatment::Drop, Written::NOTHING)
            }
            None => self.filter.enter(Treatment::Unwrap, Written::NOTHING),
            Some(_) if self.parent == Parent::UnwrittenSvg => {
                if name == "foreignObject" {
                    self.parent = Parent::Other;
                }
                self.filter.enter(Treatment::Unwrap, Written::NOTHING)
            }
            Some(rule) => {
                let written = self.filter.mender.open_checked(rule, &attributes)?;
                if written == Written::NOTHING && self.parent == Parent::Other {
                    self.parent = Parent::UnwrittenSvg;
                    return Ok(self.filter.enter(Treatment::Unwrap, written));
                }
                // Without its tags, a parser would read what is inside it in another way.
                if written == Written::NOTHING {
                    return Ok(self.filter.enter(Treatment::Drop, written));
                }
                self.parent = if name == "foreignObject" {
                    Parent::ForeignObject
                } else {
                    Parent::Svg
                };
                self.filter.enter(Treatment::Keep, written)
            }
        })
    }

    /// The attributes as ammonia leaves them, and whether it would keep the element for its name and values.
    fn attributes<'t>(&self, tag: &StartTag<'t>) -> Result<(Vec<KeptAttribute<'t>>, bool), Stop> {
        let (settings, meter, name) = (self.settings, self.meter, svg_names::of(tag));
        // An allowed element that goes for its namespace has been through the allow-list by then.
        let mut is_allowed = settings.config.tags.contains(name);
        let mut attributes = Vec::with_capacity(tag.attributes.len());
        for attribute in tag.attributes {
            if tag.is_copy {
                let bytes = attribute.name.as_str().len() + attribute.text.len();
                meter.add_copied_bytes(bytes.saturating_mul(COPIED_VALUE_FACTOR))?;
            }
            let own = as_parsed(attribute, tag.namespace);
            if !is_allowed || settings.allows(name, tag.namespace, &own.name, &own.value, meter)? {
                attributes.push(own);
            }
        }
        let (ids, parent) = (self.ids, self.filter.mender.output.parent());
        let animation = (tag.namespace == Namespace::Svg && ANIMATIONS.contains(&name))
            .then_some(Animation { ids, parent });
        if let Some(animation) = animation.filter(|_| is_allowed) {
            is_allowed = animation.may_stay(&attributes, settings, meter)?;
        }
        if name == "a" || settings.config.set_tag_attribute_values.contains_key(name) {
            let mut rule = ElementRule::new(name, Treatment::Unwrap);
            settings.config.add_forced(&mut rule);
            let mut all = attributes;
            rule.add_forced(&mut all);
            attributes = all.iter().map(KeptAttribute::detached).collect();
        }
        settings.change_values(name, tag.namespace, &mut attributes, meter)?;
        if let Some(animation) = animation {
            animation.change_values(&mut attributes, settings, meter)?;
        }
        Ok((attributes, is_allowed))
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
    type Open = (Open, Parent);

    #[inline(always)]
    fn open(&mut self, tag: &StartTag<'_>) -> Result<Self::Open, Stop> {
        let outside = self.parent;
        if (tag.namespace == Namespace::Svg
            || matches!(outside, Parent::Svg | Parent::UnwrittenSvg))
            && let Some(takes_svg) = self.filter.takes_svg()
        {
            self.is_verbatim = false;
            return Ok((self.open_in_svg(tag, takes_svg)?, outside));
        }
        let open = self.filter.open(tag)?;
        if open.written != Written::NOTHING {
            self.parent = if tag.name == tag::plaintext {
                Parent::Plaintext
            } else {
                Parent::Other
            };
        }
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
            // The callbacks' answers are unused.
            self.attributes(tag)?;
        }
        Ok((open, outside))
    }

    #[inline(always)]
    fn close(&mut self, (open, outside): Self::Open) {
        self.parent = outside;
        self.filter.close(open);
    }

    #[inline(always)]
    fn text(&mut self, escaped: &str) {
        if self.parent == Parent::Plaintext && self.filter.takes_svg().is_some() {
            return self
                .filter
                .mender
                .output
                .markup
                .push_str(&unescape(escaped));
        }
        self.filter.text(escaped);
    }

    fn comment(&mut self, text: &str) -> Result<(), Stop> {
        self.filter.comment(text)
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        if self.is_verbatim {
            self.filter.mender.output.markup.push_str(&text.decoded());
        } else {
            self.filter.raw_text(text);
        }
    }
}
