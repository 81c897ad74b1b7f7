//! SVG as ammonia keeps it: element by element, under the same lists as HTML.
//!
//! An animation sets an attribute of another element. So it stays only if that attribute could, and its values
//! change as that attribute's would.

use std::sync::OnceLock;

use fumehood_gate::Shape;

use super::elements::ConfigWithRules;
use super::{Config, svg_names};
use crate::budget::{Meter, Stop};
use crate::hashing::HashMap;
use crate::html::{Namespace, StartTag, Visitor, tag};
use crate::policy::{ElementRule, KeptAttribute, Origin, Treatment, retain_swapping};

pub(super) const ANIMATIONS: [&str; 5] = [
    "animate",
    "animateColor",
    "animateMotion",
    "animateTransform",
    "set",
];

/// For searching the attributes of a copy, and for decoding and hashing its id.
const WORK_PER_COPIED_BYTE: usize = 8;

/// For the SVG elements that stay. The rules are made when a body first has SVG.
pub(super) struct SvgRules {
    pub(super) keeps_animations: bool,
    rules: OnceLock<Vec<ElementRule>>,
}

impl SvgRules {
    pub(super) fn new(config: &Config<'_>) -> Self {
        Self {
            keeps_animations: ANIMATIONS.iter().any(|name| config.tags.contains(name)),
            rules: OnceLock::new(),
        }
    }

    /// `name` is in SVG's mixed case. `config` must be the same in every call.
    pub(super) fn get(&self, name: &str, config: &Config<'_>) -> Option<&ElementRule> {
        let rules = self.rules.get_or_init(|| config.svg_rules());
        rules.iter().find(|rule| *rule.name == *name)
    }
}

impl Config<'_> {
    fn svg_rules(&self) -> Vec<ElementRule> {
        let kept = self.tags.iter().filter(|name| svg_names::is_kept(name));
        let rule = |name: &&str| {
            let mut rule = ElementRule::new(name, Treatment::Keep);
            // Only these two have a bearing on the HTML around and inside them.
            (rule.known_name, rule.shape) = match *name {
                "svg" => (tag::svg, Shape::of("svg")),
                "foreignObject" => (tag::foreignobject, Shape::of("object")),
                _ => (tag::g, Shape::of("g")),
            };
            rule
        };
        kept.map(rule).collect()
    }
}

/// The name of the element with each id, unless several have it.
#[derive(Default)]
pub(super) struct Ids(HashMap<String, Option<String>>);

/// Finds the [`Ids`] of a body. The content of a `template` is no part of it.
pub(super) struct IdFinder<'m> {
    pub(super) ids: Ids,
    is_in_template: bool,
    has_root_id: bool,
    meter: &'m Meter<'m>,
}

impl<'m> IdFinder<'m> {
    pub(super) fn new(meter: &'m Meter<'m>) -> Self {
        Self {
            ids: Ids::default(),
            is_in_template: false,
            has_root_id: false,
            meter,
        }
    }

    /// Returns whether `tag` has an id.
    fn note(&mut self, tag: &StartTag<'_>) -> bool {
        let Some(id) = tag.get("id") else {
            return false;
        };
        (self.ids.0.entry(id.into_owned()))
            .and_modify(|own| *own = None)
            .or_insert_with(|| Some(svg_names::of(tag).to_owned()));
        true
    }
}

impl Visitor for IdFinder<'_> {
    /// Whether the element itself is in a `template`.
    type Open = bool;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<bool, Stop> {
        if self.is_in_template {
            return Ok(true);
        }
        if tag.is_copy {
            let bytes = tag.attributes.iter().map(|own| own.text.len() + 1);
            self.meter
                .work_per_byte(WORK_PER_COPIED_BYTE, bytes.sum())?;
        }
        self.note(tag);
        self.is_in_template = tag.name == tag::template && tag.namespace == Namespace::Html;
        Ok(false)
    }

    fn close(&mut self, is_in_template: bool) {
        self.is_in_template = is_in_template;
    }

    fn text(&mut self, _: &str) {}

    /// The root takes the first id that an `html` tag has.
    fn page_tag(&mut self, tag: &StartTag<'_>) {
        if tag.name == tag::html && !self.has_root_id {
            self.has_root_id = self.note(tag);
        }
    }
}

/// Where an animation stands.
#[derive(Clone, Copy)]
pub(super) struct Animation<'a> {
    pub(super) ids: &'a Ids,
    pub(super) parent: &'a str,
}

impl Animation<'_> {
    /// The element and the attribute that it sets.
    fn target(self, attributes: &[KeptAttribute<'_>]) -> Option<(String, String)> {
        let element = match get(attributes, "href") {
            Some(href) => self.ids.0.get(href.strip_prefix('#')?)?.as_deref()?,
            None => self.parent,
        };
        Some((
            element.to_owned(),
            get(attributes, "attributeName")?.to_owned(),
        ))
    }

    pub(super) fn may_stay(
        self,
        attributes: &[KeptAttribute<'_>],
        settings: &ConfigWithRules<'_, '_>,
        meter: &Meter<'_>,
    ) -> Result<bool, Stop> {
        let Some((element, name)) = self.target(attributes) else {
            return Ok(false);
        };
        let forced = settings.config.set_tag_attribute_values.get(&*element);
        let values: Vec<_> = match ["values", "from", "to"].map(|name| get(attributes, name)) {
            _ if forced.is_some_and(|forced| forced.contains_key(&*name)) => return Ok(false),
            [Some(values), None, None] => values.split(';').collect(),
            [None, from, to] if from.or(to).is_some() => from.into_iter().chain(to).collect(),
            _ => return Ok(false),
        };
        values.into_iter().try_fold(true, |all, value| {
            Ok(all && settings.allows(&element, Namespace::Html, &name, value, meter)?)
        })
    }

    pub(super) fn change_values(
        self,
        attributes: &mut Vec<KeptAttribute<'_>>,
        settings: &ConfigWithRules<'_, '_>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        let Some((element, name)) = self.target(attributes) else {
            return Ok(());
        };
        let target = [&*element, &*name];
        // The filter hears of every value before the URL callback hears of any.
        change_each_value(attributes, target, meter, |own| {
            settings.call_filter(&element, own, meter)
        })?;
        change_each_value(attributes, target, meter, |own| {
            settings.change_filtered_values(&element, Namespace::Html, own, meter)
        })
    }
}

/// Gives `change` each value of an animation, as the attribute `name` of `element`.
fn change_each_value(
    attributes: &mut Vec<KeptAttribute<'_>>,
    [element, name]: [&str; 2],
    meter: &Meter<'_>,
    change: impl Fn(&mut Vec<KeptAttribute<'_>>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    for names in [&["values"][..], &["from", "to"]] {
        retain_swapping(attributes, |attribute| {
            if !names.contains(&&*attribute.name) {
                return Ok(true);
            }
            let (mut changed, mut has_all) = (Vec::new(), true);
            for value in attribute
                .value
                .split(|next| next == ';' && attribute.name == "values")
            {
                meter.work_on_bytes(element.len() + name.len())?;
                let mut own = vec![KeptAttribute {
                    prefix: "",
                    name: name.into(),
                    value: value.into(),
                    rule: None,
                    origin: Origin::Author,
                }];
                change(&mut own)?;
                has_all &= !own.is_empty();
                changed.extend(own.pop().map(|own| own.value.into_owned()));
            }
            attribute.value = changed.join(";").into();
            meter.check_output(attribute.value.len()).map(|()| has_all)
        })?;
    }
    Ok(())
}

fn get<'a>(attributes: &'a [KeptAttribute<'_>], name: &str) -> Option<&'a str> {
    attributes
        .iter()
        .find(|own| own.name == name)
        .map(|own| &*own.value)
}
