//! A policy compiled for look-up.

use std::collections::BTreeMap;

use super::guesses::Guesses;
use super::lists::Lists;
use super::urls::Schemes;
use super::{AttributeRule, Element};
use crate::markup::{KINDS, Kind, MATHML_NAMES, Name, SVG_NAMES, escape_attribute};

pub(crate) struct Rules {
    pub(super) lists: Lists,
    pub(crate) schemes: Schemes,
    pub(crate) link_rel: Option<LinkRel>,
    /// Whether attributes go through [`Vetter`](super::Vetter). If not, ammonia's own checks are all
    /// that there is to do.
    pub(crate) has_attribute_function: bool,
    /// The unknown element first.
    elements: Vec<Element>,
    /// A hash table with linear probing of indices into `elements`; zero is an empty slot. A stranger
    /// chooses what is looked up but nothing that is stored, so the hash need not be keyed.
    slots: Vec<u32>,
    guesses: Guesses,
}

pub(crate) struct LinkRel {
    pub(crate) value: Box<str>,
    /// ` rel="value"`
    pub(crate) markup: Box<str>,
}

impl Rules {
    pub(super) fn new(lists: Lists) -> Self {
        let elements = elements(&lists);
        let mut slots = vec![0; (elements.len() * 4).next_power_of_two()];
        for (index, element) in (0..).zip(&elements).skip(1) {
            let mut slot = hash(element.key);
            while slots[slot % slots.len()] != 0 {
                slot += 1;
            }
            let slot = slot % slots.len();
            slots[slot] = index;
        }
        let mut rules = elements.iter().flat_map(|element| &element.attributes);
        Self {
            has_attribute_function: lists.is_article
                || lists.hook.is_some()
                || !rules.all(AttributeRule::is_left_to_ammonia),
            schemes: Schemes::new(
                lists
                    .schemes
                    .iter()
                    .cloned()
                    .chain(lists.has_inline_images.then(|| "data".into())),
            ),
            link_rel: lists.link_rel.as_deref().map(LinkRel::new),
            guesses: Guesses::new(&elements),
            elements,
            slots,
            lists,
        }
    }

    #[inline(always)]
    pub(crate) fn element(&self, name: Name<'_>) -> &Element {
        let mut slot = hash(name.key());
        loop {
            let index = self.slots[slot & (self.slots.len() - 1)];
            let element = &self.elements[index as usize];
            if index == 0 || name.is(&element.name, element.key) {
                return element;
            }
            slot += 1;
        }
    }

    /// The element that the start tag at the head of `source` probably names. The caller checks it.
    #[inline(always)]
    pub(crate) fn guess_element(&self, source: &[u8]) -> &Element {
        &self.elements[self.guesses.index(source)]
    }

    pub(crate) fn allowed_elements(&self) -> impl Iterator<Item = &Element> {
        self.elements.iter().filter(|element| element.is_allowed)
    }

    /// Whether the body is repaired before it is sanitized.
    pub(crate) fn is_article(&self) -> bool {
        self.lists.is_article
    }

    pub(crate) fn has_hook(&self) -> bool {
        self.lists.hook.is_some()
    }

    pub(crate) fn has_frames(&self) -> bool {
        !self.lists.frame_hosts.is_empty()
    }
}

#[inline]
fn hash(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize
}

fn elements(lists: &Lists) -> Vec<Element> {
    fn entry<'m, 'n>(
        by_name: &'m mut BTreeMap<&'n str, Element>,
        name: &'n str,
    ) -> &'m mut Element {
        by_name
            .entry(name)
            .or_insert_with(|| Element::new(name, Kind::Inline))
    }

    let mut by_name = BTreeMap::new();
    entry(&mut by_name, "");
    for &(kind, names) in KINDS {
        names
            .split(' ')
            .for_each(|name| entry(&mut by_name, name).kind = kind);
    }
    for name in SVG_NAMES.split(' ').chain(MATHML_NAMES.split(' ')) {
        entry(&mut by_name, name).has_foreign_name = true;
    }
    for name in MATHML_NAMES.split(' ') {
        entry(&mut by_name, name).has_mathml_name = true;
    }
    let frames = (!lists.frame_hosts.is_empty()).then_some("iframe");
    for name in lists.tags.iter().map(String::as_str).chain(frames) {
        entry(&mut by_name, name).allow(lists);
    }
    by_name.into_values().collect()
}

impl LinkRel {
    fn new(value: &str) -> Self {
        let mut markup = String::from(" rel=\"");
        escape_attribute(value, |piece| markup.push_str(piece));
        markup.push('"');
        Self {
            value: value.into(),
            markup: markup.into(),
        }
    }
}
