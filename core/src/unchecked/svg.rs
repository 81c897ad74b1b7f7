//! SVG as ammonia keeps it: element by element, under the same lists as HTML.
//!
//! An animation sets an attribute of another element. So it stays only if that attribute could, and its values
//! change as that attribute's would.

use std::borrow::Cow;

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

impl Config<'_> {
    /// Of the SVG elements that stay, by their names in mixed case.
    pub(super) fn svg_rules(&self) -> Vec<ElementRule> {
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

impl Visitor for Ids {
    type Open = ();

    fn open(&mut self, tag: &StartTag<'_>) -> Result<(), Stop> {
        if let Some(id) = tag.get("id").filter(|_| !tag.is_copy) {
            let name = || Some(svg_names::of(tag).to_owned());
            self.0
                .entry(id.into_owned())
                .and_modify(|own| *own = None)
                .or_insert_with(name);
        }
        Ok(())
    }

    fn close(&mut self, (): ()) {}

    fn text(&mut self, _: &str) {}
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
                    let (name, value) = (Cow::from(&*name), value.into());
                    let mut own = vec![KeptAttribute {
                        prefix: "",
                        name,
                        value,
                        rule: None,
                        origin: Origin::Author,
                    }];
                    settings.change_values_but_ids(&element, Namespace::Html, &mut own, meter)?;
                    has_all &= !own.is_empty();
                    changed.extend(own.pop().map(|own| own.value.into_owned()));
                }
                attribute.value = changed.join(";").into();
                meter.check_output(attribute.value.len()).map(|()| has_all)
            })?;
        }
        Ok(())
    }
}

fn get<'a>(attributes: &'a [KeptAttribute<'_>], name: &str) -> Option<&'a str> {
    attributes
        .iter()
        .find(|own| own.name == name)
        .map(|own| &*own.value)
}
