//! Going through a value's items, and the sequences that are no lists.

use std::{iter, sync::Arc};

use minijinja::{
    State, Value,
    value::{Enumerator, Object, ObjectRepr},
};

use super::{Data, List, OutOfRange, Part, Use, View, data, list, mismatch};
use crate::{
    Missing,
    child::render::{ITEM_BYTES, Render, Result, invalid, pay_for},
};

pub(in crate::child) type Items = Box<dyn Iterator<Item = Result<Value>> + Send>;

/// As in Python, a list that grows meanwhile gives its new items, and a map must keep its size.
pub(in crate::child) fn iterate(state: &State, value: &Value) -> Result<Items> {
    fn by_index(get: impl Fn(usize) -> Option<Value> + Send + 'static) -> Items {
        Box::new((0..).map_while(get).map(OutOfRange::refuse))
    }
    fn unchanged(view: View) -> Items {
        let len = view.len();
        let changed = || invalid("a map changed its size during a loop: loop over `map|list`");
        Box::new((0..).map_while(move |index| {
            if view.len() == len {
                view.get(index).map(OutOfRange::refuse)
            } else {
                Some(Err(changed()))
            }
        }))
    }
    if let Some(list) = value.downcast_object::<List>() {
        return Ok(by_index(move |index| list.get(index)));
    }
    if let Some(dict) = value.downcast_object() {
        let part = Part::Keys;
        return Ok(unchanged(View { dict, part }));
    }
    Ok(match data(value) {
        Data::Undefined(undefined) => {
            undefined.allow(state, Use::Inspect)?;
            Box::new(iter::empty())
        }
        Data::View(view) => unchanged(view.clone()),
        Data::OnePass(one_pass) => one_pass.take()?,
        Data::Text(_) | Data::List | Data::Tuple(_) | Data::Map | Data::Range(_) => {
            Box::new(value.try_iter()?.checked())
        }
        _ => return Err(mismatch("this needs a list to go through", value)),
    })
}

/// `value` as the input of a loop or of a filter on lists. As in minijinja, a setting that lets a
/// missing value be empty lets a null be so too.
pub(in crate::child) fn or_no_items(state: &State, value: &Value) -> Value {
    if value.is_none() && !matches!(Render::of(state).missing, Missing::Error | Missing::Strict) {
        return list([]);
    }
    value.clone()
}

pub(in crate::child) fn collect(state: &State, value: &Value) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    for item in iterate(state, value)? {
        items.push(item?);
        // As it goes, since a range can be far longer than the heap.
        if items.len().is_multiple_of(2) {
            pay_for(state, 2, ITEM_BYTES)?;
        }
    }
    Ok(items)
}

/// The items for `a, b = value`.
pub(in crate::child) fn unpack(state: &State, value: &Value, count: usize) -> Result<Vec<Value>> {
    let items = collect(state, value)?;
    if items.len() == count {
        return Ok(items);
    }
    let advice = match data(value) {
        Data::Text(_) => "; for the keys and values of a map, write `map.items()`",
        _ => "",
    };
    let found = items.len();
    Err(invalid(format!(
        "{count} values are needed here, and there are {found}{advice}"
    )))
}

pub(in crate::child) fn length(state: &State, value: &Value) -> Result<usize> {
    match data(value) {
        Data::Undefined(undefined) => undefined.allow(state, Use::Inspect).map(|()| 0),
        _ => (value.len()).ok_or_else(|| mismatch("a length needs text, a list or a map", value)),
    }
}

#[derive(Debug)]
pub(in crate::child) struct Range {
    pub(in crate::child) start: i64,
    pub(in crate::child) stop: i64,
    /// Never zero.
    pub(in crate::child) step: i64,
}

impl Range {
    pub(super) fn len(&self) -> usize {
        let distance =
            (i128::from(self.stop) - i128::from(self.start)) * i128::from(self.step.signum());
        let len = (distance.max(0).unsigned_abs()).div_ceil(self.step.unsigned_abs().into());
        len.try_into().unwrap_or(usize::MAX)
    }

    pub(super) fn nth(&self, index: i128) -> Option<i64> {
        let offset = index.checked_mul(self.step.into())?;
        offset.checked_add(self.start.into())?.try_into().ok()
    }
}

impl Object for Range {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let index = key.as_usize().filter(|&index| index < self.len())?;
        self.nth(index as i128).map(Value::from)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.len())
    }
}

/// What `groupby` gives: a tuple whose two items have names.
#[derive(Debug)]
pub(in crate::child) struct Group(pub(in crate::child) [Value; 2]);

impl Group {
    pub(super) fn items(&self) -> &[Value] {
        &self.0
    }
}

impl Object for Group {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let index = match key.as_str() {
            Some("grouper") => 0,
            Some("list") => 1,
            _ => key.as_usize()?,
        };
        self.0.get(index).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(2)
    }
}
