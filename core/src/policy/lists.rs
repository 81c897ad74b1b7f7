//! A policy as it is written down, before it is checked or compiled.

use std::collections::{BTreeMap, BTreeSet};

use super::hook::Hook;

/// Stands for every tag in a key of [`Lists::attributes`].
pub(super) const EVERY_TAG: &str = "*";

/// All names are in lower case.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists {
    pub(super) is_article: bool,
    pub(super) tags: BTreeSet<String>,
    /// By tag and attribute. An entry for one tag overrides the entry for every tag.
    pub(super) attributes: BTreeMap<(String, String), Grant>,
    pub(super) schemes: BTreeSet<String>,
    /// Whether an `img` may hold a raster image in a `data:` URL.
    pub(super) has_inline_images: bool,
    pub(super) link_rel: Option<String>,
    pub(super) frame_hosts: BTreeSet<String>,
    pub(super) hook: Option<Hook>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grant {
    Whole,
    /// Only the part of `class` or `style` that the article policy keeps.
    Narrowed,
    Removed,
}

impl Lists {
    pub(super) fn grant(&mut self, tag: &str, attribute: &str, grant: Grant) {
        let (tag, attribute) = (tag.to_ascii_lowercase(), attribute.to_ascii_lowercase());
        if tag == EVERY_TAG {
            self.attributes.retain(|(_, name), _| *name != attribute);
        }
        self.attributes.insert((tag, attribute), grant);
    }

    /// The attributes that stay on `tag`.
    pub(super) fn attributes_of(&self, tag: &str) -> BTreeMap<&str, Grant> {
        let of = |owner: &'_ str| {
            let owner = owner.to_owned();
            self.attributes
                .range((owner.clone(), String::new())..)
                .take_while(move |((tag, _), _)| *tag == owner)
                .map(|((_, attribute), grant)| (attribute.as_str(), *grant))
        };
        let mut granted = BTreeMap::new();
        granted.extend(of(EVERY_TAG).chain(of(tag)));
        granted.retain(|_, grant| *grant != Grant::Removed);
        granted
    }
}
