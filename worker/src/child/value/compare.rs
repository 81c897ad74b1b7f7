//! Python's `==`, `<` and `in`, and sorting by them.

use std::cmp::Ordering;

use minijinja::{State, Value, machinery::ast::CompareOpKind};

use super::{Data, Entries, Part, Use, collect, data, iterate, kind, lookup, mismatch};
use crate::child::{
    library::Moment,
    render::{ITEM_BYTES, Result, invalid, pay_for, pay_for_text},
};

pub(in crate::child) fn holds(
    state: &State,
    left: &Value,
    op: CompareOpKind,
    right: &Value,
) -> Result<bool> {
    let ordered = |is: fn(Ordering) -> bool| Ok(order(state, left, right)?.is_some_and(is));
    match op {
        CompareOpKind::Eq => equal(state, left, right),
        CompareOpKind::Ne => equal(state, left, right).map(|is| !is),
        CompareOpKind::Lt => ordered(Ordering::is_lt),
        CompareOpKind::Lte => ordered(Ordering::is_le),
        CompareOpKind::Gt => ordered(Ordering::is_gt),
        CompareOpKind::Gte => ordered(Ordering::is_ge),
        CompareOpKind::In => contains(state, right, left),
        CompareOpKind::NotIn => contains(state, right, left).map(|is| !is),
    }
}

pub(in crate::child) fn is_same_object(left: &Value, right: &Value) -> bool {
    minijinja::tests::is_sameas(left, right) && left.as_object().is_some()
}

pub(in crate::child) fn equal(state: &State, left: &Value, right: &Value) -> Result<bool> {
    Ok(match (data(left), data(right)) {
        (Data::Text(left), Data::Text(right)) => {
            pay_for(state, left.len().min(right.len()), 1)?;
            left == right
        }
        (Data::Undefined(left), Data::Undefined(right)) => {
            left.allow(state, Use::Inspect)?;
            right.allow(state, Use::Inspect).map(|()| true)?
        }
        (Data::Undefined(undefined), _) | (_, Data::Undefined(undefined)) => {
            undefined.allow(state, Use::Inspect).map(|()| false)?
        }
        _ if is_same_object(left, right) => true,
        (Data::OnePass(items), Data::List | Data::OnePass(_))
        | (Data::List, Data::OnePass(items)) => {
            return Err(items.needs_list("compare its result"));
        }
        (Data::View(_), Data::View(_)) => {
            return Err(invalid("add `|list` to compare the keys or values of maps"));
        }
        (Data::List, Data::List)
        | (Data::Tuple(_), Data::Tuple(_))
        | (Data::Range(_), Data::Range(_)) => {
            left.len() == right.len() && first_difference(state, left, right)?.is_none()
        }
        (Data::Map, Data::Map) => left.len() == right.len() && is_within(state, left, right)?,
        (Data::Other, Data::Other) => match (Moment::of(left), Moment::of(right)) {
            (Some(left), Some(right)) => left == right,
            // minijinja compares plain objects by their text, and ours have none.
            _ => !left.to_string().is_empty() && left == right,
        },
        _ => left.as_object().is_none() && left == right,
    })
}

fn first_difference(state: &State, left: &Value, right: &Value) -> Result<Option<[Value; 2]>> {
    for (left, right) in iterate(state, left)?.zip(iterate(state, right)?) {
        let (left, right) = (left?, right?);
        if !equal(state, &left, &right)? {
            return Ok(Some([left, right]));
        }
    }
    Ok(None)
}

fn is_within(state: &State, map: &Value, other: &Value) -> Result<bool> {
    for (key, value) in super::entries(state, map)? {
        match lookup::entry(other, &key) {
            Some(theirs) if equal(state, &value, &theirs)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// `None` if a number is not a number.
fn order(state: &State, left: &Value, right: &Value) -> Result<Option<Ordering>> {
    let is_number = |data| matches!(data, Data::Bool | Data::Integer | Data::Float(_));
    let is_nan = |data| matches!(data, Data::Float(float) if float.is_nan());
    Ok(Some(match (data(left), data(right)) {
        (Data::Text(left), Data::Text(right)) => {
            pay_for(state, left.len().min(right.len()), 1)?;
            left.cmp(right)
        }
        (a, b) if is_number(a) && is_number(b) => {
            return Ok((!is_nan(a) && !is_nan(b)).then(|| left.cmp(right)));
        }
        (Data::List, Data::List) | (Data::Tuple(_), Data::Tuple(_)) => {
            match first_difference(state, left, right)? {
                Some([left, right]) => return order(state, &left, &right),
                None => left.len().cmp(&right.len()),
            }
        }
        // Where the setting lets it pass, a missing value comes first, as in minijinja.
        (Data::Undefined(undefined), _) | (_, Data::Undefined(undefined)) => {
            undefined.allow_in_place_of_a_value(state)?;
            let is_present = |value| !matches!(data(value), Data::Undefined(_));
            is_present(left).cmp(&is_present(right))
        }
        _ => match (Moment::of(left), Moment::of(right)) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => return Err(unordered(left, right)),
        },
    }))
}

fn unordered(left: &Value, right: &Value) -> minijinja::Error {
    let mixes = |text: &Value, number: &Value| text.as_str().is_some() && number.is_number();
    let advice = if mixes(left, right) || mixes(right, left) {
        ": make the text a number with `|int` or `|float`"
    } else {
        ""
    };
    let (left, right) = (kind(left), kind(right));
    invalid(format!("{left} and {right} cannot be put in order{advice}"))
}

fn contains(state: &State, whole: &Value, part: &Value) -> Result<bool> {
    match (data(whole), data(part)) {
        (Data::Text(text), Data::Text(part)) => {
            pay_for_text(state, whole)?;
            Ok(text.contains(part))
        }
        (Data::Text(_), _) => Err(mismatch("only text can be `in` text", part)),
        (Data::Map, _) => {
            Entries::check_key(state, part)?;
            Ok(lookup::entry(whole, part).is_some())
        }
        (Data::View(view), _) if view.part == Part::Keys => {
            Entries::check_key(state, part)?;
            Ok(view.dict.get(part).is_some())
        }
        _ => Ok(position(state, &collect(state, whole)?, part)?.is_some()),
    }
}

pub(in crate::child) fn position(
    state: &State,
    items: &[Value],
    item: &Value,
) -> Result<Option<usize>> {
    for (index, own) in items.iter().enumerate() {
        if equal(state, own, item)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Sorts items by the keys before them, and keeps equal ones in order. std's sort takes no
/// comparison that can fail.
pub(in crate::child) fn sort(
    state: &State,
    mut keyed: Vec<(Value, Value)>,
    reverse: bool,
) -> Result<Vec<(Value, Value)>> {
    if keyed.len() < 2 {
        return Ok(keyed);
    }
    pay_for(state, keyed.len(), 2 * ITEM_BYTES)?;
    let mut sorted = Vec::with_capacity(keyed.len());
    let later = keyed.split_off(keyed.len() / 2);
    let mut later = sort(state, later, reverse)?.into_iter().peekable();
    for earlier in sort(state, keyed, reverse)? {
        while let Some((key, _)) = later.peek() {
            let ordering = order(state, key, &earlier.0)?
                .ok_or_else(|| invalid("`nan` cannot be put in order"))?;
            if ordering.is_eq() || ordering.is_gt() != reverse {
                break;
            }
            sorted.extend(later.next());
        }
        sorted.push(earlier);
    }
    sorted.extend(later);
    Ok(sorted)
}
