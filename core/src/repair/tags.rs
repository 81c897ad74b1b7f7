//! Writes start tags, with only the attributes that the policy keeps.

use std::borrow::Cow;

use super::Repairer;
use super::draft::Ending;
use super::looks::Looks;
use crate::markup::StartTag;
use crate::meter::Stop;
use crate::policy::{AttributeRule, Check, Use};

/// An attribute and a vetted value that takes the place of the element's own. `None` leaves the
/// attribute out.
pub(super) type Change<'a> = (&'static str, Option<&'a str>);

impl<'p> Repairer<'p, '_> {
    /// Writes the start tag of an allowed element.
    pub(super) fn write(
        &mut self,
        tag: &StartTag<'p, '_>,
        changes: &[Change<'_>],
    ) -> Result<Ending<'p>, Stop> {
        let element = tag.element;
        self.draft.open_tag(element);
        for (rule, attribute) in element.allowed(tag.attributes) {
            if let Some(&(_, value)) = changes.iter().find(|(name, _)| *name == &*rule.name) {
                self.write_attribute(rule, value);
            } else {
                let value = self.vet(rule.check, attribute.value())?;
                self.write_attribute(rule, value.as_deref());
            }
            self.meter.check_output(self.draft.len())?;
        }
        // ammonia would add the forced ones in random order.
        let forced = (element.forced.iter()).map(|&(name, value)| (name, Some(value)));
        for (name, value) in changes.iter().copied().chain(forced) {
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
        tag: &StartTag<'p, '_>,
        looks: &Looks,
    ) -> Result<Ending<'p>, Stop> {
        let numbering = (looks.numbering).filter(|_| matches!(&*tag.element.name, "li" | "ol"));
        match (looks.direction, numbering) {
            (None, None) => self.write(tag, &[]),
            (dir, None) => self.write(tag, &[("dir", dir)]),
            (None, numbering) => self.write(tag, &[("type", numbering)]),
            (dir, numbering) => self.write(tag, &[("dir", dir), ("type", numbering)]),
        }
    }

    pub(super) fn vet<'v>(
        &mut self,
        check: Check,
        value: Cow<'v, str>,
    ) -> Result<Option<Cow<'v, str>>, Stop> {
        self.vetter.vet_within_budget(check, value, self.meter)
    }

    fn write_attribute(&mut self, rule: &AttributeRule, value: Option<&str>) {
        let Some(value) = value else { return };
        let written = self.draft.attribute(rule, value);
        match rule.check {
            Check::Id => self.draft.note_id(written),
            Check::Url(Use::Hyperlink) => {
                if let Some(id) = self.vetter.fragment_of_base(value) {
                    let id = self.vetter.prefixed(id).into_owned();
                    self.draft.note_link_to_self(written, id);
                }
            }
            _ => {}
        }
    }
}
