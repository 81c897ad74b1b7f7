//! The attributes of a draft's elements. Each element has a [`Span`] of them.

use std::borrow::Cow;

use super::store::{Span, Store};
use crate::html::search::{ValueEnd, find};
use crate::html::{Attribute, RawName, Spelling};
use crate::large_vec::LargeVec;
use crate::policy::AttributeRule;

pub(super) struct Attributes<'p> {
    list: Vec<StoredAttribute<'p>>,
    store: Store<'p>,
    /// The [bits](RawName::bit) of their names.
    name_bits: u64,
    /// How long they all are.
    pub(super) bytes: usize,
}

#[derive(Clone, Copy)]
struct StoredAttribute<'p> {
    name: StoredName<'p>,
    text: Span,
    spelling: Spelling,
}

#[derive(Clone, Copy)]
enum StoredName<'p> {
    Listed(&'p AttributeRule),
    /// It has an allowed prefix.
    Other(Span),
}

impl<'p> Attributes<'p> {
    pub(super) fn new(input: &'p str, capacity: usize) -> Self {
        Self {
            list: Vec::with_capacity(capacity),
            store: Store::new(input),
            name_bits: 0,
            bytes: 0,
        }
    }

    /// Where the ones that are added next will start.
    #[inline]
    pub(super) fn count(&self) -> usize {
        self.list.len()
    }

    pub(super) fn fit(&self) -> bool {
        self.store.fits()
    }

    /// `rule` is that for its name, if there is one.
    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn copy(&mut self, rule: Option<&'p AttributeRule>, attribute: &Attribute<'_>) {
        let name = match rule {
            Some(rule) => StoredName::Listed(rule),
            None => StoredName::Other(self.store.put(attribute.name.as_str())),
        };
        if attribute.spelling == Spelling::Source {
            return self.copy_source(name, attribute);
        }
        let text = self.store.put(attribute.text);
        self.push(name, text, Spelling::Plain);
    }

    #[inline(never)]
    fn copy_source(&mut self, name: StoredName<'p>, attribute: &Attribute<'_>) {
        if attribute.text.contains("&#") {
            return self.add_named(name, &attribute.value());
        }
        let text = self.store.put(attribute.text);
        self.push(name, text, Spelling::Source);
    }

    pub(super) fn add(&mut self, rule: &'p AttributeRule, value: &str) {
        self.add_named(StoredName::Listed(rule), value);
    }

    fn add_named(&mut self, name: StoredName<'p>, value: &str) {
        if find::<ValueEnd>(value, 0) == value.len() {
            let text = self.store.put(value);
            return self.push(name, text, Spelling::Plain);
        }
        // A carriage return, which only `&#13;` can give, would be read back as a line feed.
        let value = value.replace('\r', "\n");
        let text = self
            .store
            .add(|added| fumehood_gate::escape_value(&value, added));
        self.push(name, text, Spelling::Source);
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn push(&mut self, name: StoredName<'p>, text: Span, spelling: Spelling) {
        let stored = StoredAttribute {
            name,
            text,
            spelling,
        };
        let name = self.name(stored);
        let (bit, bytes) = (name.bit(), name.as_str().len() + text.range().len());
        self.name_bits |= bit;
        self.bytes += bytes;
        self.list.push_large(stored);
    }

    /// If not, none has this `name`.
    #[inline(always)]
    pub(super) fn may_have(&self, name: &str) -> bool {
        self.name_bits & RawName::new(name).bit() != 0
    }

    /// The attribute at `place`, if it has this `name`. Its element may be gone.
    #[inline(always)]
    pub(super) fn named(&self, place: usize, name: &str) -> Option<Attribute<'_>> {
        let stored = self.list[place];
        (self.name(stored).is_named(name)).then(|| self.attribute(stored))
    }

    pub(super) fn replace(&mut self, place: usize, value: &str) {
        self.add_named(self.list[place].name, value);
        self.list.swap_remove(place);
    }

    /// Returns what is left of `own`.
    pub(super) fn remove(&mut self, own: Span, name: &str) -> Span {
        let Some(place) = self.place_of(own, name) else {
            return own;
        };
        let own = own.range();
        self.list[place..own.end].rotate_left(1);
        Span::new(own.start..own.end - 1)
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn place_of(&self, own: Span, name: &str) -> Option<usize> {
        let key = RawName::new(name).key();
        own.range()
            .find(|&place| self.name(self.list[place]).is(name, key))
    }

    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn get(&self, own: Span, name: &str) -> Option<Cow<'_, str>> {
        Some(self.attribute(self.list[self.place_of(own, name)?]).value())
    }

    #[inline]
    pub(super) fn iter(&self, own: Span) -> impl Iterator<Item = Attribute<'_>> {
        (self.list[own.range()].iter()).map(|&stored| self.attribute(stored))
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn name(&self, stored: StoredAttribute<'p>) -> RawName<'_> {
        match stored.name {
            StoredName::Listed(rule) => rule.raw_name(),
            StoredName::Other(span) => RawName::new(self.store.get(span)),
        }
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn attribute(&self, stored: StoredAttribute<'p>) -> Attribute<'_> {
        Attribute {
            name: self.name(stored),
            text: self.store.get(stored.text),
            spelling: stored.spelling,
        }
    }
}
