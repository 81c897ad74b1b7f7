//! `a.b`, `a[b]` and `a[b:c]`.

use minijinja::{State, Value};

use super::{
    Data, Dict, List, Namespace, Range, Use,
    arithmetic::{Number, count, same_kind, too_large},
    data, like, mismatch,
};
use crate::child::{
    eval::Loop,
    library::methods,
    render::{ITEM_BYTES, Result, invalid, pay_for, pay_for_text},
};

/// What a map or another object holds under `key`.
pub(in crate::child) fn entry(owner: &Value, key: &Value) -> Option<Value> {
    let own = (owner.downcast_object_ref::<Dict>())
        .or_else(|| Some(&owner.downcast_object_ref::<Namespace>()?.0));
    match own {
        Some(dict) => dict.get(key),
        None => owner.as_object()?.get_value(key),
    }
}

/// `owner.key` and `owner[key]` alike. On a map both are the key's value, where Jinja2's `map.items`
/// is the method: that has no use unless it is called, and JSON often has such a key.
pub(in crate::child) fn get(
    state: &mut State,
    owner: &Value,
    key: &Value,
) -> Result<Option<Value>> {
    match (data(owner), data(key)) {
        (Data::Undefined(undefined), _) => {
            undefined.allow(state, Use::Reach)?;
            Ok(Some(owner.clone()))
        }
        (_, Data::Undefined(undefined)) => {
            undefined.allow(state, Use::Test)?;
            Ok(Some(key.clone()))
        }
        (Data::Map, Data::Tuple(_)) => {
            super::Entries::check_key(state, key)?;
            Ok(entry(owner, key))
        }
        (Data::Map, _) => Ok(key.as_object().map_or_else(|| entry(owner, key), |_| None)),
        (_, Data::Text(name)) => {
            if let Some(each) = owner.downcast_object::<Loop>() {
                return each.field(state, name);
            }
            if methods::is_withheld(owner, name) {
                return Err(invalid(format!("Python's `{name}` is not available")));
            }
            Ok(entry(owner, key).or_else(|| methods::bound(owner, name)))
        }
        (Data::Other, _) => Ok(None),
        (_, Data::Integer | Data::Bool) => {
            pay_for_text(state, owner)?;
            let index = Number::required(key)?.whole()?;
            Ok(owner
                .len()
                .and_then(|len| nth(owner, from_either_end(index, len)?)))
        }
        _ => Ok(None),
    }
}

pub(in crate::child) fn from_either_end(index: i128, len: usize) -> Option<usize> {
    let index = if index < 0 {
        index + len as i128
    } else {
        index
    };
    index.try_into().ok().filter(|&index| index < len)
}

fn nth(owner: &Value, index: usize) -> Option<Value> {
    match (data(owner), owner.downcast_object_ref::<List>()) {
        (_, Some(list)) => list.get(index),
        (Data::Text(text), _) => Some(like(owner, text.chars().nth(index)?)),
        (Data::View(view), _) => view.get(index),
        (Data::OnePass(one_pass), _) => one_pass.items.get(index).cloned(),
        _ => owner.get_item_by_index(index).ok(),
    }
}

pub(in crate::child) fn slice(state: &State, whole: &Value, bounds: &[Value; 3]) -> Result<Value> {
    let len = match data(whole) {
        Data::Undefined(undefined) => {
            return undefined.allow(state, Use::Reach).map(|()| whole.clone());
        }
        Data::Map | Data::Other => None,
        _ => whole.len(),
    };
    let len = len.ok_or_else(|| mismatch("a slice needs text or a list", whole))?;
    let positions = positions(bounds, len.try_into().map_err(|_| too_large())?)?;
    let indexes = (0..positions.len())
        .filter_map(|index| usize::try_from(positions.nth(index as i128)?).ok());
    match data(whole) {
        Data::Text(text) if positions.step == 1 => {
            pay_for_text(state, whole)?;
            let rest = text.chars().skip(positions.start.try_into().unwrap_or(0));
            Ok(like(whole, rest.take(positions.len()).collect::<String>()))
        }
        Data::Text(text) => {
            pay_for_text(state, whole)?;
            let chars: Vec<_> = text.chars().collect();
            Ok(like(whole, indexes.map(|at| chars[at]).collect::<String>()))
        }
        Data::Range(range) => {
            let part = || {
                Some(Value::from_object(Range {
                    start: range.nth(positions.start.into())?,
                    stop: range.nth(positions.stop.into())?,
                    step: range.step.checked_mul(positions.step)?,
                }))
            };
            part().ok_or_else(too_large)
        }
        _ => {
            pay_for(state, positions.len(), ITEM_BYTES)?;
            let items = indexes.filter_map(|index| nth(whole, index));
            Ok(same_kind(whole, items.collect()))
        }
    }
}

/// Python's `slice.indices`.
fn positions(bounds: &[Value; 3], len: i64) -> Result<Range> {
    let read = |bound: &Value| match data(bound) {
        Data::Null => Ok(None),
        _ => count("each bound of a slice", bound).map(Some),
    };
    let step = read(&bounds[2])?.unwrap_or(1);
    let (first, last) = match step {
        0 => return Err(invalid("a slice cannot have a step of 0")),
        1.. => (0, len),
        _ => (len - 1, -1),
    };
    let place = |index: i64| {
        let index = if index < 0 { index + len } else { index };
        index.clamp(first.min(last), first.max(last))
    };
    Ok(Range {
        start: read(&bounds[0])?.map_or(first, place),
        stop: read(&bounds[1])?.map_or(last, place),
        step,
    })
}
