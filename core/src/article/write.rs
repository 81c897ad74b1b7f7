//! Writes start tags, with only the attributes that the policy keeps.

use std::borrow::Cow;

use super::Repairer;
use super::draft::Ending;
use super::inline_style::InlineStyle;
use super::tag::Tag;
use crate::budget::Stop;
use crate::html::Attribute;
use crate::policy::{AttributeRule, Check, UrlUse};

/// An attribute and a filtered value that takes the place of the element's own. `None` leaves the
/// attribute out.
pub(super) type Change<'a> = (&'static str, Option<&'a str>);

/// What parsing a value costs, beside copying it.
const PARSING_FACTOR: usize = 7;

impl<'p> Repairer<'p> {
    /// Writes the start tag of an allowed element.
    pub(super) fn write(
        &mut self,
        tag: &Tag<'p, '_>,
        changes: &[Change<'_>],
    ) -> Result<Ending<'p>, Stop> {
        let element = tag.element;
        self.draft.open_tag(element);
        for attribute in tag.attributes {
            let Some(rule) = element.rule_for(attribute.name) else {
                self.write_unlisted(tag, attribute)?;
                continue;
            };
            if tag.is_copy {
                self.meter.add_copied_bytes(attribute.text.len())?;
            }
            if let Some(&(_, value)) = changes.iter().find(|(name, _)| *name == &*rule.name) {
                self.write_attribute(rule, value);
            } else {
                let value = self.filtered(tag, rule.check, attribute.value())?;
                self.write_attribute(rule, value.as_deref());
            }
            self.meter.check_output(self.draft.len())?;
        }
        for &(name, value) in changes {
            if value.is_some()
                && tag.get(name).is_none()
                && let Some(rule) = element.attribute(name)
            {
                self.write_attribute(rule, value);
                self.meter.check_output(self.draft.len())?;
            }
        }
        self.draft.close_tag(element);
        Ok(Ending::Tag(element))
    }

    /// [`write`](Self::write), with attributes for what the style says and would lose.
    pub(super) fn write_styled(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending<'p>, Stop> {
        let numbering = (style.numbering).filter(|_| matches!(&*tag.element.name, "li" | "ol"));
        match (style.direction, numbering) {
            (None, None) => self.write(tag, &[]),
            (dir, None) => self.write(tag, &[("dir", dir)]),
            (None, numbering) => self.write(tag, &[("type", numbering)]),
            (dir, numbering) => self.write(tag, &[("dir", dir), ("type", numbering)]),
        }
    }

    pub(super) fn filtered<'v>(
        &self,
        tag: &Tag<'p, '_>,
        check: Check,
        value: Cow<'v, str>,
    ) -> Result<Option<Cow<'v, str>>, Stop> {
        if tag.is_copy && check != Check::Text {
            self.meter.add_copied_bytes(value.len() * PARSING_FACTOR)?;
        }
        self.filter.filter(tag.element, check, value, self.meter)
    }

    fn write_unlisted(&mut self, tag: &Tag<'p, '_>, attribute: &Attribute<'_>) -> Result<(), Stop> {
        if !self.filter.rules.has_attribute_prefixes() {
            return Ok(());
        }
        if tag.is_copy {
            self.meter.add_copied_bytes(attribute.name.as_str().len())?;
        }
        let name = attribute.name.normalized();
        if self.filter.rules.has_allowed_prefix(&name) && !name.contains(['"', '\'', '<']) {
            self.draft.unlisted_attribute(&name, &attribute.value());
        }
        self.meter.check_output(self.draft.len())
    }

    fn write_attribute(&mut self, rule: &AttributeRule, value: Option<&str>) {
        let Some(value) = value else { return };
        let written = self.draft.attribute(rule, value);
        match rule.check {
            Check::Id => self.draft.note_id(written),
            Check::Url(UrlUse::Hyperlink) => {
                if let Some(id) = self.filter.fragment_of_base(value) {
                    let id = self.filter.prefixed(id).into_owned();
                    self.draft.note_link_to_self(written, id);
                }
            }
            _ => {}
        }
    }
}
