//! Tells the gate a policy's lists. [`forbidden`](super::forbidden) has asked it about every name
//! already. One that it turned down all the same would be missing, and so would not pass.

use fumehood_gate::css::MATCHES_ATTRIBUTE;
use fumehood_gate::{Gate, NameKind};

use super::lists::Lists;
use super::{ElementRule, KATEX_ELEMENT, PolicyOption};

impl Lists {
    /// For all that the filter may write.
    pub(super) fn gate(&self) -> Gate {
        let mut gate = self.gate_without_elements();
        let matches = self
            .options
            .has(PolicyOption::StyledBox)
            .then_some(MATCHES_ATTRIBUTE);
        for tag in self.kept_tags().filter(|tag| *tag != KATEX_ELEMENT) {
            let forced = self.forced_of(tag).map(|(name, _)| name);
            let rel = self.link_rel.as_ref().filter(|_| tag == "a").map(|_| "rel");
            let names = self.attributes_of(tag).into_keys();
            _ = gate.allow_element(tag, names.chain(forced).chain(rel).chain(matches));
        }
        // A browser adds these itself where they are missing, so they are written whatever the lists say.
        for tag in ["colgroup", "tbody", "tr"] {
            if self.keeps("table") && !self.keeps(tag) {
                _ = gate.allow_element(tag, []);
            }
        }
        for prefix in &self.attribute_prefixes {
            _ = gate.allow(NameKind::AttributePrefix, prefix);
        }
        let alignment = self
            .options
            .has(PolicyOption::TextAlign)
            .then_some("text-align");
        for property in
            (self.style_properties.values().flatten().map(String::as_str)).chain(alignment)
        {
            _ = gate.allow(NameKind::StyleProperty, property);
        }
        self.frame_hosts
            .iter()
            .for_each(|host| gate.allow_frame_host(host));
        gate
    }

    /// For the markup that the filter would leave as it is.
    pub(super) fn gate_for_stored(&self) -> Gate {
        let mut gate = self.gate_without_elements();
        let may_stay = |rule: &ElementRule| {
            rule.is_ordinary
                && &*rule.name != KATEX_ELEMENT
                && rule.forced.is_empty()
                && !(rule.has_changes && rule.link_rel.is_some())
        };
        for rule in self
            .kept_tags()
            .map(|tag| self.element_rule(tag))
            .filter(may_stay)
        {
            let attributes = rule.attributes.iter().filter(|_| !rule.has_changes);
            let element =
                gate.allow_element(&rule.name, attributes.map(|attribute| &*attribute.name));
            if let (Ok(element), Some(rel)) = (element, &rule.link_rel) {
                element.require_rel(&rel.value);
            }
        }
        gate
    }

    fn gate_without_elements(&self) -> Gate {
        let mut gate = Gate::default();
        for scheme in &self.schemes {
            _ = gate.allow(NameKind::Scheme, scheme);
        }
        gate
    }
}
