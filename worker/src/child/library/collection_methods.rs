//! The methods of Python's lists, tuples and dicts.

use std::sync::Arc;

use minijinja::{State, Value};

use super::methods::Method;
use crate::child::{
    render::{Result, invalid, pay_for},
    value::{
        Args, Data, Dict, Entries, List, Part, View, collect, compare, data, entries, list, lookup,
        print, tuple, unpack,
    },
};

/// What it costs to move one item along, as a share of a byte's price.
const MOVE_BYTES: usize = 1;

pub(super) fn of_tuple(name: &str) -> Option<Method> {
    Some(match name {
        "count" => count,
        "index" => index,
        _ => return None,
    })
}

pub(super) fn of_list(name: &str) -> Option<Method> {
    Some(match name {
        "append" | "extend" | "insert" => add,
        "pop" | "remove" => take,
        "clear" | "reverse" | "sort" => rearrange,
        "copy" => {
            |state, items, _, args| args.bind([]).and_then(|[]| collect(state, items)).map(list)
        }
        _ => return of_tuple(name),
    })
}

pub(super) fn of_map(name: &str) -> Option<Method> {
    Some(match name {
        "keys" | "values" | "items" => view,
        "get" | "setdefault" | "pop" => by_key,
        "clear" | "popitem" => shrink,
        "update" => update,
        "copy" => |state, map, _, args| {
            args.bind([])
                .and_then(|[]| entries(state, map))
                .map(Dict::of)
        },
        _ => return None,
    })
}

fn changeable<T: 'static>(value: &Value) -> Result<Arc<T>> {
    (value.downcast_object())
        .ok_or_else(|| invalid("this cannot be changed: change a `.copy()` of it"))
}

fn count(state: &mut State, items: &Value, _: &str, args: &Args) -> Result<Value> {
    let (wanted, mut count) = (args.only()?, 0_usize);
    for item in collect(state, items)? {
        count += usize::from(compare::equal(state, &item, wanted)?);
    }
    Ok(count.into())
}

fn index(state: &mut State, items: &Value, _: &str, args: &Args) -> Result<Value> {
    let [wanted, start, stop] = args.bind(["value", "start", "stop"])?;
    let items = collect(state, items)?;
    let start = start
        .integer()?
        .map_or(0, |start| clamped(start, items.len()));
    let stop = stop
        .integer()?
        .map_or(items.len(), |stop| clamped(stop, items.len()));
    let found = position(state, &items[start..stop.max(start)], wanted.required()?)?;
    Ok((start + found).into())
}

fn position(state: &State, items: &[Value], wanted: &Value) -> Result<usize> {
    match compare::position(state, items, wanted)? {
        Some(at) => Ok(at),
        None => Err(invalid(format!(
            "{} is not in the list",
            print::repr(state, wanted)?
        ))),
    }
}

fn clamped(index: i64, len: usize) -> usize {
    lookup::from_either_end(index.into(), len).unwrap_or(if index < 0 { 0 } else { len })
}

fn add(state: &mut State, items: &Value, method: &str, args: &Args) -> Result<Value> {
    let items = changeable::<List>(items)?;
    let len = items.read(Vec::len);
    let (at, added) = match method {
        "append" => (len, vec![args.only()?.clone()]),
        "extend" => (len, collect(state, args.only()?)?),
        _ => {
            let [index, item] = args.bind(["index", "object"])?;
            (
                clamped(index.required_integer()?, len),
                vec![item.required()?.clone()],
            )
        }
    };
    pay_for(state, len - at, MOVE_BYTES)?;
    items.change(state).splice(at..at, added);
    Ok(().into())
}

fn take(state: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let items = changeable::<List>(value)?;
    let len = items.read(Vec::len);
    let at = if method == "remove" {
        position(state, &collect(state, value)?, args.only()?)?
    } else {
        let [index] = args.bind(["index"])?;
        lookup::from_either_end(index.integer()?.unwrap_or(-1).into(), len)
            .ok_or_else(|| invalid("the list has no such item to pop"))?
    };
    pay_for(state, len - at, MOVE_BYTES)?;
    let item = items.change(state).remove(at);
    Ok(if method == "pop" { item } else { ().into() })
}

fn rearrange(state: &mut State, value: &Value, method: &str, args: &Args) -> Result<Value> {
    let items = changeable::<List>(value)?;
    let mut rearranged = collect(state, value)?;
    if method == "sort" {
        if !args.positional.is_empty() {
            return Err(invalid(
                "write `sort(reverse=true)`, or use the `sort` filter",
            ));
        }
        let [reverse] = args.bind(["reverse"])?;
        let keyed = rearranged
            .into_iter()
            .map(|item| (item.clone(), item))
            .collect();
        let sorted = compare::sort(state, keyed, reverse.switch()?)?;
        rearranged = sorted.into_iter().map(|(_, item)| item).collect();
    } else {
        args.bind([])?;
        rearranged.reverse();
        rearranged.retain(|_| method == "reverse");
    }
    *items.change(state) = rearranged;
    Ok(().into())
}

fn view(state: &mut State, map: &Value, method: &str, args: &Args) -> Result<Value> {
    args.bind([])?;
    let dict = match map.downcast_object() {
        Some(dict) => dict,
        None => Arc::new(Dict::new(entries(state, map)?.into_iter().collect())),
    };
    let part = match method {
        "keys" => Part::Keys,
        "values" => Part::Values,
        _ => Part::Items,
    };
    Ok(Value::from_object(View { dict, part }))
}

fn by_key(state: &mut State, map: &Value, method: &str, args: &Args) -> Result<Value> {
    let [key, default] = args.bind(["key", "default"])?;
    let key = key.required()?;
    Entries::check_key(state, key)?;
    let found = lookup::entry(map, key);
    let or_default = || default.passed.cloned().unwrap_or_else(|| ().into());
    match (method, &found) {
        ("setdefault", None) => changeable::<Dict>(map)?
            .change(state)
            .insert(key.clone(), or_default()),
        ("pop", None) if default.passed.is_none() => {
            return Err(invalid(format!(
                "the map has no key {} to pop",
                print::repr(state, key)?
            )));
        }
        ("pop", Some(_)) => {
            let dict = changeable::<Dict>(map)?;
            let mut entries = dict.change(state);
            pay_for(state, entries.pairs().len(), MOVE_BYTES)?;
            entries.position(key).map(|at| entries.remove(at));
        }
        _ => {}
    }
    Ok(found.unwrap_or_else(or_default))
}

fn shrink(state: &mut State, map: &Value, method: &str, args: &Args) -> Result<Value> {
    args.bind([])?;
    let dict = changeable::<Dict>(map)?;
    let mut entries = dict.change(state);
    pay_for(state, entries.pairs().len(), MOVE_BYTES)?;
    if method == "clear" {
        *entries = Entries::default();
        return Ok(().into());
    }
    let last = (entries.pairs().len().checked_sub(1)).ok_or_else(|| invalid("the map is empty"))?;
    Ok(tuple(<[Value; 2]>::from(entries.remove(last))))
}

fn update(state: &mut State, map: &Value, _: &str, args: &Args) -> Result<Value> {
    let (dict, added) = (changeable::<Dict>(map)?, new_entries(state, args)?);
    let mut entries = dict.change(state);
    for (key, value) in added {
        entries.insert(key, value);
    }
    Ok(().into())
}

/// The arguments of `dict()`: a map or a list of pairs, and then names.
pub(super) fn new_entries(state: &State, args: &Args) -> Result<Vec<(Value, Value)>> {
    let mut all = match args.positional.as_slice() {
        [] => Vec::new(),
        [first] => pairs(state, first)?,
        _ => return Err(invalid("this takes one map, and named arguments")),
    };
    (all.iter()).try_for_each(|(key, _)| Entries::check_key(state, key))?;
    all.extend(args.named.iter().cloned());
    Ok(all)
}

pub(super) fn pairs(state: &State, value: &Value) -> Result<Vec<(Value, Value)>> {
    if let Data::Map | Data::Undefined(_) = data(value) {
        return entries(state, value);
    }
    let pair = |item| unpack(state, item, 2).map(|pair| (pair[0].clone(), pair[1].clone()));
    collect(state, value)?.iter().map(pair).collect()
}
