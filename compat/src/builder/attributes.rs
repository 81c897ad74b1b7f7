//! Which attributes stay. One stays if any of these lists has it.

use std::borrow::{Borrow, Cow};
use std::collections::{HashMap, HashSet};

use fumehood_core::unchecked::TagAttributes;

use super::{Builder, add, remove};

impl<'a> Builder<'a> {
    /// For each tag, the attributes that it may have.
    pub fn tag_attributes(&mut self, value: HashMap<&'a str, HashSet<&'a str>>) -> &mut Self {
        self.change(|config| config.tag_attributes = TagAttributes::new(value))
    }

    /// Adds to the [`tag_attributes`](Self::tag_attributes) of `tag`.
    pub fn add_tag_attributes<
        T: 'a + ?Sized + Borrow<str>,
        U: 'a + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'a T>,
    >(
        &mut self,
        tag: &'a U,
        it: I,
    ) -> &mut Self {
        self.change(|config| {
            add(config.tag_attributes.get_or_insert(tag.borrow()), it);
        })
    }

    /// Removes from the [`tag_attributes`](Self::tag_attributes) of `tag`. Its list stays, even if empty.
    pub fn rm_tag_attributes<
        'b,
        'c,
        T: 'b + ?Sized + Borrow<str>,
        U: 'c + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'b T>,
    >(
        &mut self,
        tag: &'c U,
        it: I,
    ) -> &mut Self {
        self.change(|config| {
            if let Some(names) = config.tag_attributes.get_mut(tag.borrow()) {
                remove(names, it);
            }
        })
    }

    /// A copy of the [`tag_attributes`](Self::tag_attributes).
    pub fn clone_tag_attributes(&self) -> HashMap<&'a str, HashSet<&'a str>> {
        self.config().tag_attributes.to_map()
    }

    /// The attributes that every tag may have. The default is `lang` and `title`.
    pub fn generic_attributes(&mut self, value: HashSet<&'a str>) -> &mut Self {
        self.change(|config| config.generic_attributes = Cow::Owned(value))
    }

    /// Adds to the [`generic_attributes`](Self::generic_attributes).
    pub fn add_generic_attributes<T: 'a + ?Sized + Borrow<str>, I: IntoIterator<Item = &'a T>>(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| add(config.generic_attributes.to_mut(), it))
    }

    /// Removes from the [`generic_attributes`](Self::generic_attributes).
    pub fn rm_generic_attributes<
        'b,
        T: 'b + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'b T>,
    >(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| remove(config.generic_attributes.to_mut(), it))
    }

    /// A copy of the [`generic_attributes`](Self::generic_attributes).
    pub fn clone_generic_attributes(&self) -> HashSet<&'a str> {
        (*self.config().generic_attributes).clone()
    }

    /// Keeps, on every tag, the attributes whose names start with one of these, such as `data-`.
    pub fn generic_attribute_prefixes(&mut self, value: HashSet<&'a str>) -> &mut Self {
        self.change(|config| config.generic_attribute_prefixes = Some(value))
    }

    /// Adds to the [`generic_attribute_prefixes`](Self::generic_attribute_prefixes).
    pub fn add_generic_attribute_prefixes<
        T: 'a + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'a T>,
    >(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| {
            let prefixes = config.generic_attribute_prefixes.get_or_insert_default();
            add(prefixes, it);
        })
    }

    /// Removes from the [`generic_attribute_prefixes`](Self::generic_attribute_prefixes).
    pub fn rm_generic_attribute_prefixes<
        'b,
        T: 'b + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'b T>,
    >(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| {
            config.generic_attribute_prefixes.take_if(|prefixes| {
                remove(prefixes, it);
                prefixes.is_empty()
            });
        })
    }

    /// A copy of the [`generic_attribute_prefixes`](Self::generic_attribute_prefixes), if there are any.
    pub fn clone_generic_attribute_prefixes(&self) -> Option<HashSet<&'a str>> {
        self.config().generic_attribute_prefixes.clone()
    }

    /// For each tag, attributes that stay if they have one of the listed values, in any letter case.
    /// This does not narrow an attribute that another list allows.
    pub fn tag_attribute_values(
        &mut self,
        value: HashMap<&'a str, HashMap<&'a str, HashSet<&'a str>>>,
    ) -> &mut Self {
        self.change(|config| config.tag_attribute_values = value)
    }

    /// Adds to the [`tag_attribute_values`](Self::tag_attribute_values) of `attribute` on `tag`.
    pub fn add_tag_attribute_values<
        T: 'a + ?Sized + Borrow<str>,
        U: 'a + ?Sized + Borrow<str>,
        V: 'a + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'a T>,
    >(
        &mut self,
        tag: &'a U,
        attribute: &'a V,
        it: I,
    ) -> &mut Self {
        self.change(|config| {
            let attributes = config.tag_attribute_values.entry(tag.borrow()).or_default();
            add(attributes.entry(attribute.borrow()).or_default(), it);
        })
    }

    /// Removes from the [`tag_attribute_values`](Self::tag_attribute_values) of `attribute` on `tag`.
    pub fn rm_tag_attribute_values<
        'b,
        'c,
        T: 'b + ?Sized + Borrow<str>,
        U: 'c + ?Sized + Borrow<str>,
        V: 'c + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'b T>,
    >(
        &mut self,
        tag: &'c U,
        attribute: &'c V,
        it: I,
    ) -> &mut Self {
        self.change(|config| {
            let attributes = config.tag_attribute_values.get_mut(tag.borrow());
            if let Some(values) = attributes.and_then(|all| all.get_mut(attribute.borrow())) {
                remove(values, it);
            }
        })
    }

    /// A copy of the [`tag_attribute_values`](Self::tag_attribute_values).
    pub fn clone_tag_attribute_values(
        &self,
    ) -> HashMap<&'a str, HashMap<&'a str, HashSet<&'a str>>> {
        self.config().tag_attribute_values.clone()
    }
}
