//! Python's `dict`, which keeps its keys in the order given, and what is built on one.
//!
//! minijinja's `preserve_order` feature would order every map in the service too, and its maps
//! cannot change. An `IndexMap` for each record would take half as much heap again.

use std::{collections::HashMap, fmt, sync::Arc};

use minijinja::{
    State, Value,
    value::{Enumerator, Object, ObjectRepr},
};

use super::{Data, Use, changeable::Changeable, data, mismatch, tuple, undefined::exported};
use crate::child::render::{ITEM_BYTES, Result, pay_for};

/// Up to this many entries, looking at each is nearly as quick as hashing, and saves the index.
const MAX_UNINDEXED: usize = 32;

#[derive(Clone, Default)]
pub(in crate::child) struct Entries {
    pairs: Vec<(Value, Value)>,
    #[expect(
        clippy::box_collection,
        reason = "most maps are small records, with none"
    )]
    index: Option<Box<HashMap<Value, usize>>>,
}

impl Entries {
    pub(in crate::child) fn pairs(&self) -> &[(Value, Value)] {
        &self.pairs
    }

    pub(in crate::child) fn position(&self, key: &Value) -> Option<usize> {
        match (&self.index, key.as_str()) {
            (Some(index), _) => index.get(key).copied(),
            (None, name @ Some(_)) => self.pairs.iter().position(|(own, _)| own.as_str() == name),
            (None, None) => self.pairs.iter().position(|(own, _)| own == key),
        }
    }

    /// A key that comes twice has its first place and its last value.
    pub(in crate::child) fn insert(&mut self, key: Value, value: Value) {
        if let Some(at) = self.position(&key) {
            self.pairs[at].1 = value;
            return;
        }
        if let Some(index) = &mut self.index {
            index.insert(key.clone(), self.pairs.len());
        }
        self.pairs.push((key, value));
        if self.index.is_none() && self.pairs.len() > MAX_UNINDEXED {
            let keys = self.pairs.iter().map(|(key, _)| key.clone());
            self.index = Some(Box::new(keys.zip(0..).collect()));
        }
    }

    pub(in crate::child) fn remove(&mut self, at: usize) -> (Value, Value) {
        let (key, value) = self.pairs.remove(at);
        if let Some(index) = &mut self.index {
            index.remove(&key);
            for later in index.values_mut().filter(|later| **later > at) {
                *later -= 1;
            }
        }
        (key, value)
    }

    /// Refuses what Python cannot hash. A key that passes cannot change, or hold its map.
    pub(in crate::child) fn check_key(state: &State, key: &Value) -> Result<()> {
        match data(key) {
            Data::Null | Data::Bool | Data::Integer | Data::Float(_) | Data::Text(_) => Ok(()),
            Data::Undefined(undefined) => undefined.allow(state, Use::Inspect),
            Data::Tuple(items) => {
                pay_for(state, items.len(), ITEM_BYTES)?;
                (items.iter()).try_for_each(|item| Self::check_key(state, item))
            }
            _ => Err(mismatch("a key must be text, a number or a tuple", key)),
        }
    }
}

impl FromIterator<(Value, Value)> for Entries {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(pairs: I) -> Self {
        let (pairs, mut entries) = (pairs.into_iter(), Self::default());
        entries.pairs.reserve_exact(pairs.size_hint().0);
        pairs.for_each(|(key, value)| entries.insert(key, value));
        entries
    }
}

pub(in crate::child) type Dict = Changeable<Entries>;

impl Dict {
    pub(in crate::child) fn of(pairs: impl IntoIterator<Item = (Value, Value)>) -> Value {
        Value::from_object(Self::new(pairs.into_iter().collect()))
    }

    pub(in crate::child) fn get(&self, key: &Value) -> Option<Value> {
        self.read(|entries| Some(entries.pairs[entries.position(key)?].1.clone()))
    }

    pub(super) fn pair(&self, index: usize) -> Option<(Value, Value)> {
        self.read(|entries| entries.pairs.get(index).cloned())
    }
}

impl Object for Dict {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get(key).map(exported)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let (dict, len) = (Arc::clone(self), self.read(|entries| entries.pairs.len()));
        let key = move |index| dict.pair(index).unwrap_or_default().0;
        Enumerator::RevIter(Box::new((0..len).map(key)))
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.read(|entries| entries.pairs.len()))
    }
}

/// The keys and values of any map.
pub(in crate::child) fn entries(state: &State, map: &Value) -> Result<Vec<(Value, Value)>> {
    let pairs: Vec<_> = match (
        map.downcast_object_ref::<Dict>(),
        data(map),
        map.as_object(),
    ) {
        (Some(dict), ..) => dict.read(|entries| entries.pairs.clone()),
        (None, Data::Map, Some(other)) => other.try_iter_pairs().into_iter().flatten().collect(),
        _ => return Err(mismatch("this needs a map", map)),
    };
    pay_for(state, pairs.len(), ITEM_BYTES)?;
    Ok(pairs)
}

/// `map.keys()`, `map.values()` or `map.items()`, which follow their map as it changes.
#[derive(Debug, Clone)]
pub(in crate::child) struct View {
    pub(in crate::child) dict: Arc<Dict>,
    pub(in crate::child) part: Part,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::child) enum Part {
    Keys,
    Values,
    Items,
}

impl View {
    pub(super) fn get(&self, index: usize) -> Option<Value> {
        self.dict.pair(index).map(|(key, value)| match self.part {
            Part::Keys => key,
            Part::Values => value,
            Part::Items => tuple([key, value]),
        })
    }

    pub(super) fn len(&self) -> usize {
        self.dict.read(|entries| entries.pairs.len())
    }
}

impl Object for View {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let view = Arc::clone(self);
        let item = move |index| view.get(index).map(exported).unwrap_or_default();
        Enumerator::RevIter(Box::new((0..self.len()).map(item)))
    }
}

/// What `namespace()` makes: the one thing whose fields `{% set %}` can assign to.
#[derive(Debug)]
pub(in crate::child) struct Namespace(pub(in crate::child) Arc<Dict>);

impl Object for Namespace {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.get_value(key)
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}
