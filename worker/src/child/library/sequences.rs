//! Filters on lists. Most are the engine's own, which take fewer forms of argument than Jinja2's.

use minijinja::{Error, State, Value, filters, value::Kwargs};

use super::arguments::{Argument, bind, pay_for};

/// The first argument, and the others by name.
fn by_name<const N: usize>(
    args: &[Value],
    names: [&'static str; N],
) -> Result<(Value, Kwargs), Error> {
    let bound = bind(args, names)?;
    let keyword = |argument: &Argument| {
        let value = argument.given()?;
        // `attribute=1` is an index, which the engine takes as a path.
        let is_index = argument.name == "attribute" && value.is_integer();
        let value = if is_index {
            value.to_string().into()
        } else {
            value.clone()
        };
        Some((argument.name, value))
    };
    Ok((
        bound[0].required()?.clone(),
        bound[1..].iter().filter_map(keyword).collect(),
    ))
}

/// For the engine's filters whose public form takes no state, and so neither pays nor complains.
fn prepare_to_sort(state: &State<'_, '_>, items: &Value) -> Result<(), Error> {
    if items.is_undefined() {
        filters::list(state, items.clone())?;
    }
    state.consume_fuel(items.len().unwrap_or(0) as u64)
}

pub(super) fn sort(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (items, options) = by_name(args, ["value", "reverse", "case_sensitive", "attribute"])?;
    filters::sort(state, items, options)
}

pub(super) fn min(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (items, options) = by_name(args, ["value", "case_sensitive", "attribute"])?;
    filters::min(state, items, options)
}

pub(super) fn max(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (items, options) = by_name(args, ["value", "case_sensitive", "attribute"])?;
    filters::max(state, items, options)
}

pub(super) fn unique(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (items, options) = by_name(args, ["value", "case_sensitive", "attribute"])?;
    filters::unique(state, items, options)
}

pub(super) fn sum(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (items, options) = by_name(args, ["iterable", "attribute", "start"])?;
    filters::sum(state, items, None, None, options)
}

pub(super) fn join(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (items, options) = by_name(args, ["value", "d", "attribute"])?;
    filters::join(state, &items, None, None, options)
}

/// The engine's own drops the named arguments of `map('round', precision=1)`.
pub(super) fn map(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [items, filter, others @ ..] = args else {
        return Value::from_function(filters::map).call(state, args);
    };
    let (Some(filter), Some(true)) = (filter.as_str(), others.last().map(Value::is_kwargs)) else {
        return Value::from_function(filters::map).call(state, args);
    };
    let items = filters::list(state, items.clone())?;
    let apply = |item: Value| {
        pay_for(state, 1, item.as_str().map_or(0, str::len))?;
        let mapped = state.apply_filter(filter, &[&[item], others].concat())?;
        pay_for(state, 1, mapped.len().unwrap_or(0))?;
        Ok(mapped)
    };
    items.try_iter()?.map(apply).collect()
}

pub(super) fn dictsort(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (map, options) = by_name(args, ["value", "case_sensitive", "by", "reverse"])?;
    prepare_to_sort(state, &map)?;
    filters::dictsort(&map, options)
}

pub(super) fn groupby(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let (items, options) = by_name(args, ["value", "attribute", "default", "case_sensitive"])?;
    // A list has a length to pay for, which a lazy sequence may not.
    let items = filters::list(state, items)?;
    prepare_to_sort(state, &items)?;
    filters::groupby(items, None, options)
}

pub(super) fn batch(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [items, count, filler] = bind(args, ["value", "linecount", "fill_with"])?;
    count.required()?;
    filters::batch(
        state,
        items.required()?.clone(),
        count.size(0)?,
        filler.given().cloned(),
    )
}

pub(super) fn slice(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [items, count, filler] = bind(args, ["value", "slices", "fill_with"])?;
    count.required()?;
    filters::slice(
        state,
        items.required()?.clone(),
        count.size(0)?,
        filler.given().cloned(),
    )
}

pub(super) fn random(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [items] = bind(args, ["seq"])?;
    let items = filters::list(state, items.required()?.clone())?;
    minijinja_contrib::filters::random(state, &items)
}
