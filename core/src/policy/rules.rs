//! A policy compiled for look-up. An element's rule is made when a body first has that element, so
//! new settings cost little before their first clean.

use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::HashMap;

use super::urls::Schemes;
use super::{AttributeRule, ElementRule, KeptAttribute, Treatment, foreign_names};
use crate::budget::{Meter, Stop};
use crate::html::{KNOWN_NAMES, Name, RawName, StartTag, tag};

/// What [`Rules`] are made from, and what only code can say about a value.
pub(crate) trait Settings {
    fn element_rule(&self, name: &str) -> ElementRule;

    /// The same for a known name, whose rule many settings may share.
    fn known_element_rule(&self, _known: Name, name: &str) -> Arc<ElementRule> {
        self.element_rule(name).into()
    }

    /// The names of the elements that are kept or dropped. All others are unwrapped.
    fn listed_elements(&self) -> Vec<&str>;

    /// Whether it is sure that the allowed values, the URL check and [`change`](Self::change) would
    /// leave `value` as it is. It is asked only of an element that
    /// [may skip the changes](ElementRule::may_skip_changes).
    fn is_final(&self, _element: &ElementRule, _rule: &AttributeRule, _value: &str) -> bool {
        false
    }

    /// Whether [`change`](Self::change) has to hear of every copy of an element, as a callback that may
    /// have state does.
    fn hears_every_copy(&self) -> bool {
        false
    }

    /// Changes and removes attributes that have passed the allow-list and the URL check.
    fn change<'a>(
        &self,
        element: &'a ElementRule,
        attributes: &mut Vec<KeptAttribute<'a>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop>;
}

pub(crate) struct Rules {
    pub(crate) schemes: Schemes,
    attribute_prefixes: Vec<String>,
    known: Box<[OnceLock<Arc<ElementRule>>; KNOWN_NAMES]>,
    others: OnceLock<HashMap<Box<str>, ElementRule>>,
}

impl Rules {
    pub(crate) fn new(schemes: Schemes, attribute_prefixes: Vec<String>) -> Self {
        Self {
            schemes,
            attribute_prefixes,
            known: Box::new([const { OnceLock::new() }; KNOWN_NAMES]),
            others: OnceLock::new(),
        }
    }

    /// `settings` must be the same in every call.
    #[inline(always)]
    pub(crate) fn element(&self, tag: &StartTag<'_>, settings: &dyn Settings) -> &ElementRule {
        match self.known.get(tag.name.index()).and_then(OnceLock::get) {
            Some(rule) => rule,
            None => self.element_named(tag.name_text(), settings),
        }
    }

    /// The same for a known name.
    #[inline(always)]
    pub(crate) fn known_element(&self, name: Name, settings: &dyn Settings) -> &ElementRule {
        self.element(&StartTag::new(name, &[]), settings)
    }

    /// The same for a name in lower case.
    #[inline(never)]
    pub(crate) fn element_named(&self, name: &str, settings: &dyn Settings) -> &ElementRule {
        static UNLISTED: LazyLock<[ElementRule; 3]> = LazyLock::new(|| {
            ["", "g", "mi"].map(|example| ElementRule {
                name: "".into(),
                known_name: tag::nameless,
                ..ElementRule::new(example, Treatment::Unwrap).finish()
            })
        });
        let known = |name| Name::known(RawName::new(name));
        if let Some(known) = known(name) {
            return self.known[known.index()]
                .get_or_init(|| settings.known_element_rule(known, name));
        }
        let others = self.others.get_or_init(|| {
            let mut names = settings.listed_elements();
            names.retain(|name| Name::known(RawName::new(name)).is_none());
            (names.into_iter())
                .map(|name| (name.into(), settings.element_rule(name)))
                .collect()
        });
        others.get(name).unwrap_or_else(|| {
            let [html, svg, mathml] = &*UNLISTED;
            match foreign_names::is_foreign(name) {
                false => html,
                true if foreign_names::is_mathml(name) => mathml,
                true => svg,
            }
        })
    }

    pub(crate) fn has_attribute_prefixes(&self) -> bool {
        !self.attribute_prefixes.is_empty()
    }

    pub(crate) fn has_allowed_prefix(&self, name: &str) -> bool {
        self.attribute_prefixes
            .iter()
            .any(|prefix| name.starts_with(prefix))
    }
}
