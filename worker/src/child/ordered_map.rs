//! A context's object, with its keys in the order given.
//!
//! minijinja's `preserve_order` feature would do this, but to every map in the service too.

use std::sync::Arc;

use minijinja::{
    Value,
    value::{Enumerator, Object, ObjectExt},
};

/// Up to this many fields, looking at each is as quick as a search, and saves the index.
const MAX_UNINDEXED_FIELDS: usize = 8;

#[derive(Debug)]
pub(super) struct OrderedMap {
    /// Each name is a string, and is here once.
    fields: Box<[(Value, Value)]>,
    /// The fields' positions, in order of name. Empty for a small map.
    index: Box<[usize]>,
}

impl OrderedMap {
    /// As in Python, a name that comes twice has its first place and its last value.
    pub(super) fn new(mut fields: Vec<(Value, Value)>) -> Self {
        let mut index: Vec<_> = (0..fields.len()).collect();
        index.sort_by_key(|&at| fields[at].0.as_str());
        let before = index.len();
        index.dedup_by(|&mut later, &mut first| {
            let repeats = fields[later].0.as_str() == fields[first].0.as_str();
            if repeats {
                fields.swap(first, later);
                fields[later].0 = Value::UNDEFINED;
            }
            repeats
        });
        if index.len() < before {
            fields.retain(|(name, _)| !name.is_undefined());
            return Self::new(fields);
        }
        if fields.len() <= MAX_UNINDEXED_FIELDS {
            index.clear();
        }
        Self {
            fields: fields.into(),
            index: index.into(),
        }
    }
}

impl Object for OrderedMap {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        let name = |&at: &usize| self.fields[at].0.as_str();
        let at = if self.index.is_empty() {
            (0..self.fields.len()).find(|at| name(at) == Some(key))?
        } else {
            self.index[self.index.binary_search_by_key(&Some(key), name).ok()?]
        };
        Some(self.fields[at].1.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.mapped_rev_key_value_enumerator(|map| Box::new(map.fields.iter().cloned()))
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.fields.len())
    }
}
