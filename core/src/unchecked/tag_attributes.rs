//! The attributes that each tag may have.

use std::collections::HashMap;

use super::NameSet;

type Lists<'a> = foldhash::HashMap<&'a str, NameSet<'a>>;

/// A list for each tag. A change to the defaults copies only the list that it changes.
#[derive(Debug)]
pub struct TagAttributes<'a> {
    defaults: Option<&'a Lists<'a>>,
    own: Lists<'a>,
}

impl<'a> TagAttributes<'a> {
    /// Only these lists.
    #[must_use]
    pub fn new(lists: HashMap<&'a str, NameSet<'a>>) -> Self {
        Self {
            defaults: None,
            own: lists.into_iter().collect(),
        }
    }

    pub(super) fn borrowing(defaults: &'a Lists<'a>) -> Self {
        Self {
            defaults: Some(defaults),
            own: Lists::default(),
        }
    }

    pub(super) fn get(&self, tag: &str) -> Option<&NameSet<'a>> {
        self.own.get(tag).or_else(|| self.defaults?.get(tag))
    }

    /// The list of `tag` to change, if it has one.
    pub fn get_mut(&mut self, tag: &str) -> Option<&mut NameSet<'a>> {
        match self.defaults.and_then(|lists| lists.get_key_value(tag)) {
            Some((tag, names)) => Some(self.own.entry(tag).or_insert_with(|| names.clone())),
            None => self.own.get_mut(tag),
        }
    }

    /// The list of `tag` to change, which is new and empty if it had none.
    pub fn get_or_insert(&mut self, tag: &'a str) -> &mut NameSet<'a> {
        let default = || self.defaults?.get(tag).cloned();
        (self.own.entry(tag)).or_insert_with(|| default().unwrap_or_default())
    }

    /// A copy of all the lists.
    #[must_use]
    pub fn to_map(&self) -> HashMap<&'a str, NameSet<'a>> {
        let lists = self.defaults.into_iter().flatten().chain(&self.own);
        lists.map(|(&tag, names)| (tag, names.clone())).collect()
    }
}
