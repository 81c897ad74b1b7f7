//! Writes start tags, with only the attributes that the policy may keep.

use std::borrow::Cow;

use super::inline_style::InlineStyle;
use super::repairer::{Ending, Repairer};
use super::tag::Tag;
use crate::budget::Stop;
use crate::html::{Attribute, tag as name};
use crate::policy::{Check, PolicyOption, UrlUse};

/// An attribute and a value that takes the place of the element's own. `None` leaves the attribute out.
pub(super) type Change<'a> = (&'static str, Option<&'a str>);

/// What parsing a value costs, beside copying it.
const PARSING_FACTOR: usize = 8;
/// What an element takes in the draft.
const ELEMENT_BYTES: usize = 64;

impl<'p> Repairer<'p> {
    /// Writes the start tag of an allowed element.
    #[inline(always)]
    pub(super) fn write(
        &mut self,
        tag: &Tag<'p, '_>,
        changes: &[Change<'_>],
    ) -> Result<Ending, Stop> {
        let first_attribute = self.draft.attribute_count();
        if !(tag.attributes.is_empty() && changes.is_empty()) {
            self.write_attributes(tag, changes)?;
        }
        let index = self
            .draft
            .open(self.draft.element(tag.element, first_attribute));
        self.draft.check_size(self.meter)?;
        Ok(Ending::Tag(index))
    }

    pub(super) fn write_attributes(
        &mut self,
        tag: &Tag<'p, '_>,
        changes: &[Change<'_>],
    ) -> Result<(), Stop> {
        for attribute in tag.attributes {
            let Some(rule) = tag.element.rule_for(attribute.name) else {
                if self.has_allowed_prefix(attribute) {
                    self.draft.copy_attribute(attribute);
                }
                continue;
            };
            match changes.iter().find(|(name, _)| *name == &*rule.name) {
                Some((name, Some(value))) => self.draft.add_attribute(name, value),
                Some((_, None)) => {}
                None if is_safe_to_copy(rule.check, attribute.text) => {
                    self.draft.copy_attribute(attribute);
                }
                None => {
                    if let Some(value) = self.filtered(tag, rule.check, attribute.value())? {
                        self.draft.add_attribute(&rule.name, &value);
                    }
                }
            }
        }
        for &(name, value) in changes {
            if let Some(value) = value
                && tag.get(name).is_none()
                && tag.element.attribute(name).is_some()
            {
                self.draft.add_attribute(name, value);
            }
        }
        Ok(())
    }

    /// [`write`](Self::write), with attributes for what the style says and would lose.
    #[inline]
    pub(super) fn write_styled(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending, Stop> {
        let numbering =
            (style.numbering).filter(|_| matches!(tag.element.known_name, name::li | name::ol));
        if (style.direction, numbering) == (None, None) || !self.has(PolicyOption::TranslateStyles)
        {
            return self.write(tag, &[]);
        }
        let mut changes = vec![("dir", style.direction), ("type", numbering)];
        changes.retain(|(_, value)| value.is_some());
        self.write(tag, &changes)
    }

    /// What the filter would make of `value`, with no hook asked. It may yet refuse the scheme.
    pub(super) fn filtered<'v>(
        &self,
        tag: &Tag<'p, '_>,
        check: Check,
        value: Cow<'v, str>,
    ) -> Result<Option<Cow<'v, str>>, Stop> {
        if self.filter.is_final_url(check, &value) {
            return Ok(Some(value));
        }
        self.filter.filter(tag.element, check, value, self.meter)
    }

    /// The input's length does not bound the copies that a parser makes of a formatting element. This
    /// pays for whatever the repairs and the filter do with one.
    pub(super) fn pay_for_copy(&self, tag: &Tag<'p, '_>) -> Result<(), Stop> {
        self.meter.add_tree_bytes(ELEMENT_BYTES)?;
        for attribute in tag.attributes {
            let rule = tag.element.rule_for(attribute.name);
            let is_read = |name: &str| attribute.name.as_str().eq_ignore_ascii_case(name);
            let factor = match rule {
                Some(rule) if rule.is_plain_text() => 1,
                Some(_) => PARSING_FACTOR,
                None if is_read("style") => PARSING_FACTOR,
                None => 1,
            };
            self.meter
                .add_copied_bytes(attribute.name.as_str().len() + attribute.text.len() * factor)?;
        }
        Ok(())
    }

    fn has_allowed_prefix(&self, attribute: &Attribute<'_>) -> bool {
        self.filter.rules.has_attribute_prefixes() && {
            let name = attribute.name.normalized();
            self.filter.rules.has_allowed_prefix(&name) && !name.contains(['"', '\'', '<', '='])
        }
    }
}

/// Whether the value can wait for the filter. Where that drops an attribute in its last step, it changes
/// the order of the others, as ammonia does, and a second clean would change it back.
#[inline]
fn is_safe_to_copy(check: Check, text: &str) -> bool {
    match check {
        Check::Text => true,
        Check::Url(UrlUse::Hyperlink) => ["https://", "http://", "#"]
            .iter()
            .any(|start| text.starts_with(start)),
        _ => false,
    }
}
