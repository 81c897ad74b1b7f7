//! Writes start tags, with only the attributes that the policy may keep.

use std::borrow::Cow;

use super::Repairer;
use crate::article::draft::Ending;
use crate::article::inline_style::InlineStyle;
use crate::article::store::narrow;
use crate::article::tag::{Change, Tag};
use crate::budget::Stop;
use crate::html::{Attribute, Name, Spelling, StartTag, tag as name};
use crate::policy::{AttributeRule, Check, ElementRule, PolicyOption, UrlUse};

impl<'p> Repairer<'p> {
    /// Writes the start tag of an allowed element.
    #[inline(never)]
    pub(super) fn write(
        &mut self,
        tag: &Tag<'p, '_>,
        changes: &[Change<'_>],
    ) -> Result<Ending, Stop> {
        let first_attribute = self.draft.attributes.count();
        self.write_attributes(tag, changes)?;
        let element = self.draft.element(tag.element, first_attribute);
        let index = self.draft.open(element);
        self.draft.check_size(self.meter)?;
        Ok(Ending::Tag(narrow(index)))
    }

    /// The same with no changes, for an HTML element that is no copy. Only a filtered value can make
    /// such elements outgrow the input. Returns its place among the events.
    #[inline(always)]
    pub(super) fn write_as_it_is(
        &mut self,
        name: Name,
        tag: &StartTag<'_>,
        element: &'p ElementRule,
    ) -> Result<u32, Stop> {
        let first_attribute = self.draft.attributes.count();
        for attribute in tag.attributes {
            match element.rule_for(attribute.name) {
                Some(rule) => self.write_attribute(tag, element, rule, attribute)?,
                None => self.write_unlisted(attribute),
            }
        }
        let element = self.draft.html_element(name, element, first_attribute);
        Ok(narrow(self.draft.open(element)))
    }

    pub(super) fn write_attributes(
        &mut self,
        tag: &Tag<'p, '_>,
        changes: &[Change<'_>],
    ) -> Result<(), Stop> {
        for attribute in tag.attributes {
            let Some(rule) = tag.element.rule_for(attribute.name) else {
                self.write_unlisted(attribute);
                continue;
            };
            match changes.iter().find(|(name, _)| *name == &*rule.name) {
                Some((_, Some(value))) => self.draft.attributes.add(rule, value),
                Some((_, None)) => {}
                None => self.write_attribute(tag, tag.element, rule, attribute)?,
            }
        }
        for &(name, value) in changes {
            if let Some(value) = value
                && tag.get(name).is_none()
                && let Some(rule) = tag.element.attribute(name)
            {
                self.draft.attributes.add(rule, value);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn write_attribute(
        &mut self,
        tag: &StartTag<'_>,
        element: &'p ElementRule,
        rule: &'p AttributeRule,
        attribute: &Attribute<'_>,
    ) -> Result<(), Stop> {
        // The box prefixes every class, and tries its selectors on the attributes as they were sent.
        if !is_safe_to_copy(rule.check, attribute.text) && !self.has(PolicyOption::StyledBox) {
            return self.write_filtered(tag, element, rule, attribute);
        }
        self.draft.attributes.copy(Some(rule), attribute);
        Ok(())
    }

    #[inline(never)]
    fn write_filtered(
        &mut self,
        tag: &StartTag<'_>,
        element: &'p ElementRule,
        rule: &'p AttributeRule,
        attribute: &Attribute<'_>,
    ) -> Result<(), Stop> {
        if tag.is_copy {
            if let Some(value) = self.value_of_copy(element, rule, attribute)? {
                self.draft.attributes.add(rule, &value);
            }
            return self.draft.check_size(self.meter);
        }
        match (self.filter).filter(element, rule.check, attribute.value(), self.meter)? {
            Some(Cow::Borrowed(value))
                if std::ptr::eq(value, attribute.text) && attribute.spelling == Spelling::Plain =>
            {
                self.draft.attributes.copy(Some(rule), attribute);
            }
            Some(value) => self.draft.attributes.add(rule, &value),
            None => {}
        }
        self.draft.check_size(self.meter)
    }

    /// [`write`](Self::write), with attributes for what the style says and would lose.
    #[inline]
    pub(super) fn write_styled(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending, Stop> {
        if self.has(PolicyOption::StyledBox) && self.page.is_revealed() {
            return self.write(tag, &[("hidden", None), ("style", None)]);
        }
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
        self.filter.filter(tag.element, check, value, self.meter)
    }

    #[inline(always)]
    fn write_unlisted(&mut self, attribute: &Attribute<'_>) {
        if self.has(PolicyOption::StyledBox) {
            self.draft.attributes.copy(None, attribute);
        } else if self.filter.rules.has_attribute_prefixes() {
            self.write_if_prefixed(attribute);
        }
    }

    #[inline(never)]
    fn write_if_prefixed(&mut self, attribute: &Attribute<'_>) {
        let name = attribute.name.normalized();
        if self.filter.rules.has_allowed_prefix(&name) && !name.contains(['"', '\'', '<', '=']) {
            self.draft.attributes.copy(None, attribute);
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
