//! What `map`, `select` and their kin give.
//!
//! In Jinja2 that is a generator. It is true even if it is empty, it is empty once it has been used,
//! and it reads its list only as it is used. No author means any of that, so each is an error where
//! it would show.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use minijinja::{
    Error, Value,
    value::{Enumerator, Object, ObjectRepr},
};

use super::{Args, Data, Dict, Items, List, data, undefined::exported};
use crate::child::render::{Result, invalid};

#[derive(Debug)]
pub(in crate::child) struct OnePass {
    filter: &'static str,
    pub(in crate::child) items: Arc<[Value]>,
    /// The lists and maps that it was made from, and how often each had changed by then.
    sources: Arc<[(Value, u32)]>,
    is_used: AtomicBool,
}

fn changes(value: &Value) -> Option<u32> {
    match data(value) {
        Data::List => value.downcast_object_ref().map(List::changes),
        Data::Map => value.downcast_object_ref().map(Dict::changes),
        Data::View(view) => Some(view.dict.changes()),
        _ => None,
    }
}

fn needs_list(filter: &str, purpose: &str) -> Error {
    invalid(format!("add `|list` after `|{filter}` to {purpose}"))
}

impl OnePass {
    pub(in crate::child) fn of(filter: &'static str, args: &Args, items: Vec<Value>) -> Value {
        let sources = |value: &Value| match data(value) {
            Data::OnePass(earlier) => earlier.sources.to_vec(),
            _ => Vec::from_iter(changes(value).map(|changes| (value.clone(), changes))),
        };
        Value::from_object(Self {
            filter,
            items: items.into(),
            sources: args.values().flat_map(sources).collect(),
            is_used: AtomicBool::new(false),
        })
    }

    pub(super) fn needs_list(&self, purpose: &str) -> Error {
        needs_list(self.filter, purpose)
    }

    pub(super) fn take(&self) -> Result<Items> {
        if self.is_used.swap(true, Relaxed) && !self.items.is_empty() {
            return Err(self.needs_list("use its result more than once"));
        }
        let (filter, items, sources) = (
            self.filter,
            Arc::clone(&self.items),
            Arc::clone(&self.sources),
        );
        Ok(Box::new((0..=items.len()).filter_map(move |index| {
            if sources
                .iter()
                .all(|(source, then)| changes(source) == Some(*then))
            {
                items.get(index).cloned().map(Ok)
            } else {
                Some(Err(needs_list(
                    filter,
                    "change a list or map that it reads",
                )))
            }
        })))
    }

    pub(super) fn is_true(&self) -> Result<bool> {
        if self.items.is_empty() {
            return Err(self.needs_list("ask whether its result is empty"));
        }
        Ok(true)
    }
}

impl Object for OnePass {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let items = Arc::clone(&self.items);
        let item = move |index: usize| exported(items[index].clone());
        Enumerator::RevIter(Box::new((0..self.items.len()).map(item)))
    }
}
