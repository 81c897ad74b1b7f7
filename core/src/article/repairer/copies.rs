//! The input's length does not bound the copies that a parser makes of a formatting element. So each
//! is paid for, and what was worked out for the first is kept for the rest.

use std::rc::Rc;

use super::Repairer;
use crate::article::inline_style::InlineStyle;
use crate::article::tag::Tag;
use crate::budget::Stop;
use crate::hashing::FastMap;
use crate::html::Attribute;
use crate::policy::{AttributeRule, ElementRule};

/// What an element takes in the draft.
const ELEMENT_BYTES: usize = 64;
/// What a style takes once it has been read.
const STYLE_BYTES: usize = 256;
/// What decoding a value costs, beside copying it.
const DECODING_FACTOR: usize = 8;

/// By the [place](Attribute::place) of the attribute.
#[derive(Default)]
pub(super) struct Copies {
    styles: FastMap<usize, Rc<InlineStyle>>,
    /// `None` for a value that goes.
    values: FastMap<usize, Option<Rc<str>>>,
}

impl Repairer<'_> {
    /// The values that stay are not paid for here, since they count as output.
    pub(super) fn pay_for_copy(&self, tag: &Tag<'_, '_>) -> Result<(), Stop> {
        self.meter.add_tree_bytes(ELEMENT_BYTES)?;
        tag.attributes.iter().try_for_each(|attribute| {
            let factor = DECODING_FACTOR * usize::from(attribute.name.is_named("hidden"));
            let bytes = attribute.text.len().saturating_mul(factor);
            (self.meter).add_copied_bytes(bytes.saturating_add(attribute.name.as_str().len()))
        })
    }

    pub(super) fn style_of_copy(&mut self, style: &Attribute<'_>) -> Result<Rc<InlineStyle>, Stop> {
        if let Some(known) = self.copies.styles.get(&style.place()) {
            return Ok(Rc::clone(known));
        }
        self.meter.add_tree_bytes(STYLE_BYTES)?;
        let read = Rc::new(InlineStyle::read(&style.value(), self.meter)?);
        self.copies.styles.insert(style.place(), Rc::clone(&read));
        Ok(read)
    }

    /// What the filter would make of an attribute of a copy, with no hook asked.
    pub(super) fn value_of_copy(
        &mut self,
        element: &ElementRule,
        rule: &AttributeRule,
        attribute: &Attribute<'_>,
    ) -> Result<Option<Rc<str>>, Stop> {
        if let Some(known) = self.copies.values.get(&attribute.place()) {
            return Ok(known.clone());
        }
        let value = (self.filter).filter(element, rule.check, attribute.value(), self.meter)?;
        let value = value.map(Rc::from);
        self.copies.values.insert(attribute.place(), value.clone());
        Ok(value)
    }
}
