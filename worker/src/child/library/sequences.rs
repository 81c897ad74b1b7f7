//! Filters on lists and maps.

use std::collections::BTreeSet;

use minijinja::{
    Error, State, Value,
    machinery::ast::{BinOpKind, CompareOpKind},
};

use super::{apply_filter, arguments::Argument, methods, perform_test};
use crate::{
    Escape,
    child::{
        escape,
        render::{ITEM_BYTES, Result, invalid, pay_for},
        value::{
            self, Args, Data, Entries, Group, OnePass, OutOfRange, Undefined, Use, arithmetic,
            as_undefined, blame_null, collect, compare, data, entries, is_true, iterate, like,
            list, lookup, mismatch, print, tuple,
        },
    },
};

/// The `attribute` of each item: a name, an index, or a path of them with dots between.
fn pluck(
    state: &mut State,
    items: &[Value],
    attribute: Option<&Value>,
    default: Option<&Value>,
) -> Result<Vec<Value>> {
    let step = |part: &str| match part.parse::<u32>() {
        Ok(index) if !part.starts_with('+') => index.into(),
        _ => Value::from(part),
    };
    let path: Vec<_> = match attribute.map(|attribute| (attribute, attribute.as_str())) {
        Some((_, Some(path))) => path.split('.').map(step).collect(),
        Some((key, None)) if !key.is_none() => vec![key.clone()],
        _ => return Ok(items.to_vec()),
    };
    pay_for(state, items.len().saturating_mul(path.len()), ITEM_BYTES)?;
    let mut plucked = items.to_vec();
    for item in &mut plucked {
        for key in &path {
            let found = lookup::get(state, item, key)?;
            *item = match (found, default) {
                (Some(found), _) if as_undefined(&found).is_none() => OutOfRange::refuse(found)?,
                (_, Some(default)) => default.clone(),
                (Some(found), None) => found,
                (None, None) => Undefined::attribute(state, item.clone(), key.clone()),
            };
        }
    }
    Ok(plucked)
}

/// An attribute that no item has, and that is nearly one which they do have, counts as printed.
fn check_spelling(state: &State, plucked: &[Value]) -> Result<()> {
    match plucked.first().and_then(as_undefined) {
        Some(first) if all_missing(plucked) && first.is_misspelled() => {
            first.allow(state, Use::Print)
        }
        _ => Ok(()),
    }
}

fn blaming(attribute: Option<&Value>) -> impl Fn(Error) -> Error {
    move |error| match attribute {
        Some(name) => blame_null(error, &format!("an item's `{name}`")),
        None => error,
    }
}

fn all_missing(values: &[Value]) -> bool {
    values.iter().all(|value| as_undefined(value).is_some())
}

fn attributes(
    state: &mut State,
    items: &[Value],
    attribute: Option<&Value>,
    default: Option<&Value>,
) -> Result<Vec<Value>> {
    let plucked = pluck(state, items, attribute, default)?;
    check_spelling(state, &plucked).map(|()| plucked)
}

/// What the items are compared by.
fn folded(state: &State, keys: Vec<Value>, case_sensitive: Argument<'_>) -> Result<Vec<Value>> {
    if case_sensitive.flag(state, false)? {
        return Ok(keys);
    }
    let fold = |key: Value| match key.as_str() {
        Some(text) => pay_for(state, text.len(), 1).map(|()| text.to_lowercase().into()),
        None => Ok(key),
    };
    keys.into_iter().map(fold).collect()
}

fn sorted(
    state: &State,
    keys: Vec<Value>,
    items: Vec<Value>,
    reverse: Argument<'_>,
) -> Result<Value> {
    let reverse = reverse.switch()?;
    let sorted = compare::sort(state, keys.into_iter().zip(items).collect(), reverse)?;
    Ok(list(sorted.into_iter().map(|(_, item)| item)))
}

pub(super) fn sort(state: &mut State, args: &Args) -> Result<Value> {
    let [items, reverse, case, attribute] =
        args.bind(["value", "reverse", "case_sensitive", "attribute"])?;
    let items = items.items(state)?;
    let names: Vec<_> = match attribute.passed.and_then(Value::as_str) {
        Some(names) => names.split(',').map(|name| Some(name.into())).collect(),
        None => vec![attribute.passed.cloned()],
    };
    let mut keys = vec![Vec::new(); items.len()];
    for name in names {
        let column = attributes(state, &items, name.as_ref(), None)?;
        for (key, part) in keys.iter_mut().zip(folded(state, column, case)?) {
            key.push(part);
        }
    }
    sorted(state, keys.into_iter().map(tuple).collect(), items, reverse)
        .map_err(blaming(attribute.passed))
}

pub(super) fn dictsort(state: &mut State, args: &Args) -> Result<Value> {
    let [map, case, by, reverse] = args.bind(["value", "case_sensitive", "by", "reverse"])?;
    let side = match by.string()? {
        None | Some("key") => 0,
        Some("value") => 1,
        Some(_) => return Err(by.must_be("'key' or 'value'")),
    };
    let pairs = match as_undefined(map.required()?) {
        Some(undefined) => undefined
            .allow_in_place_of_a_value(state)
            .map(|()| Vec::new())?,
        None => entries(state, map.required()?)?,
    };
    let pairs = pairs.into_iter().map(<[Value; 2]>::from);
    let (keys, items) = pairs.map(|pair| (pair[side].clone(), tuple(pair))).unzip();
    sorted(state, folded(state, keys, case)?, items, reverse)
}

const KEYED: [&str; 3] = ["value", "case_sensitive", "attribute"];

/// The items, and what they are compared by.
fn keyed(state: &mut State, args: &Args) -> Result<impl Iterator<Item = (Value, Value)> + use<>> {
    let [items, case, attribute] = args.bind(KEYED)?;
    let items = items.items(state)?;
    let keys = attributes(state, &items, attribute.passed, None)?;
    Ok(folded(state, keys, case)?.into_iter().zip(items))
}

/// `min` and `max`.
pub(super) fn extreme(state: &mut State, args: &Args, is_max: bool) -> Result<Value> {
    let beats = if is_max {
        CompareOpKind::Gt
    } else {
        CompareOpKind::Lt
    };
    let [.., attribute] = args.bind(KEYED)?;
    let mut keyed = keyed(state, args)?;
    let Some(mut best) = keyed.next() else {
        return Ok(nothing(state));
    };
    for next in keyed {
        if compare::holds(state, &next.0, beats, &best.0).map_err(blaming(attribute.passed))? {
            best = next;
        }
    }
    Ok(best.1)
}

fn nothing(state: &State) -> Value {
    Undefined::because(state, "an empty list has no item to give")
}

/// A list that is itself missing is the cause to name.
fn nothing_in(state: &State, items: &Value) -> Value {
    match as_undefined(items) {
        Some(undefined) if !undefined.is_omitted() => items.clone(),
        _ => nothing(state),
    }
}

pub(super) fn unique(state: &mut State, args: &Args) -> Result<Value> {
    let (mut seen, mut seen_texts, mut kept) = (Entries::default(), BTreeSet::new(), Vec::new());
    for (key, item) in keyed(state, args)? {
        // A list or map can be no key, so its text stands for it.
        let is_new = if matches!(data(&key), Data::List | Data::Map) {
            let mut text = String::new();
            print::write_repr(state, &mut text, &key, true)?;
            pay_for(state, text.len(), 1)?;
            seen_texts.insert(text)
        } else {
            Entries::check_key(state, &key)?;
            let is_new = seen.position(&key).is_none();
            seen.insert(key, ().into());
            is_new
        };
        kept.extend(is_new.then_some(item));
    }
    Ok(OnePass::of("unique", args, kept))
}

pub(super) fn groupby(state: &mut State, args: &Args) -> Result<Value> {
    let [items, attribute, default, case] =
        args.bind(["value", "attribute", "default", "case_sensitive"])?;
    let items = items.items(state)?;
    let names = attributes(
        state,
        &items,
        Some(attribute.required()?),
        default.optional().passed,
    )?;
    let keys = folded(state, names.clone(), case)?.into_iter();
    let by_position = keys.zip((0_usize..).map(Value::from)).collect();
    let mut groups: Vec<(Value, &Value, Vec<Value>)> = Vec::new();
    for (key, at) in compare::sort(state, by_position, false).map_err(blaming(attribute.passed))? {
        let at = at.as_usize().expect("it was made from one");
        match groups.last_mut() {
            Some((last, _, members)) if compare::equal(state, last, &key)? => {
                members.push(items[at].clone());
            }
            _ => groups.push((key, &names[at], vec![items[at].clone()])),
        }
    }
    let group = |(_, name, members): (_, &Value, _)| {
        Value::from_object(Group([name.clone(), list(members)]))
    };
    Ok(list(groups.into_iter().map(group)))
}

pub(super) fn sum(state: &mut State, args: &Args) -> Result<Value> {
    let [items, attribute, start] = args.bind(["iterable", "attribute", "start"])?;
    let items = items.items(state)?;
    let start = start.passed.cloned().unwrap_or_else(|| 0.into());
    if start.as_str().is_some() {
        return Err(invalid("to put text together, write `|join`"));
    }
    let mut terms = attributes(state, &items, attribute.passed, None)?.into_iter();
    let sum = terms.try_fold(start, |sum, term| {
        arithmetic::calculate(state, &sum, BinOpKind::Add, &term)
    });
    sum.map_err(blaming(attribute.passed))
}

pub(super) fn join(state: &mut State, args: &Args) -> Result<Value> {
    let [items, separator, attribute] = args.bind(["value", "d", "attribute"])?;
    if let Some(undefined) = as_undefined(items.required()?) {
        undefined.allow(state, Use::Print)?;
    }
    let items = items.items(state)?;
    let items = attributes(state, &items, attribute.passed, None)?;
    let separator = separator.passed.cloned().unwrap_or_else(|| "".into());
    match escape::current(state) {
        Escape::None => escape::join(state, &items, &separator, false),
        _ => escape::join_markup(state, &items, &separator),
    }
}

/// The input of `map` or `select`, for which Jinja2 takes anything false for an empty list.
fn items_if_any(state: &State, value: &Value) -> Result<Vec<Value>> {
    if value.as_object().is_none() && !is_true(state, value)? {
        return Ok(Vec::new());
    }
    collect(state, value)
}

pub(super) fn map(state: &mut State, args: &Args) -> Result<Value> {
    let (items, rest) = args.split_first("the list")?;
    let items = items_if_any(state, items)?;
    let mapped = if rest.positional.is_empty() {
        let [attribute, default] = rest.bind(["attribute", "default"])?;
        attributes(
            state,
            &items,
            Some(attribute.required()?),
            default.optional().passed,
        )?
    } else {
        let (filter, args) = rest.split_first("the filter's name")?;
        let filter = filter
            .as_str()
            .ok_or_else(|| mismatch("`map` takes a filter's name in quotes", filter))?;
        let apply = |item| {
            state
                .consume_fuel(1)
                .and_then(|()| apply_filter(state, filter, args.after(item)))
        };
        items.into_iter().map(apply).collect::<Result<_>>()?
    };
    Ok(OnePass::of("map", args, mapped))
}

/// `select`, `reject`, `selectattr` and `rejectattr`.
pub(super) fn select(state: &mut State, args: &Args, filter: &'static str) -> Result<Value> {
    let (items, mut rest) = args.split_first("the list")?;
    let items = items_if_any(state, items)?;
    let attribute = if filter.ends_with("attr") {
        let (attribute, after) = rest.split_first("the attribute's name")?;
        let attribute = attribute.clone();
        rest = after;
        Some(attribute)
    } else {
        None
    };
    let mut subjects = pluck(state, &items, attribute.as_ref(), None)?;
    let test = match rest.split_first("") {
        Ok((name, args)) => Some((
            name.as_str()
                .ok_or_else(|| mismatch("a test's name is in quotes", name))?,
            args,
        )),
        Err(_) => None,
    };
    if !matches!(test, Some(("defined" | "undefined", _))) {
        check_spelling(state, &subjects)?;
    }
    // An attribute that only some items have is being asked about, as by `{% if %}`.
    if attribute.is_some() && !all_missing(&subjects) {
        for subject in &mut subjects {
            if as_undefined(subject).is_some_and(|undefined| undefined.is_only_testable(state)) {
                *subject = Undefined::omitted(state);
            }
        }
    }
    let mut kept = Vec::new();
    for (item, subject) in items.into_iter().zip(subjects) {
        state.consume_fuel(1)?;
        let holds = match &test {
            Some((name, args)) => perform_test(state, name, args.after(subject))
                .map_err(blaming(attribute.as_ref()))?,
            None => is_true(state, &subject)?,
        };
        kept.extend((holds == filter.starts_with("select")).then_some(item));
    }
    Ok(OnePass::of(filter, args, kept))
}

pub(super) fn batch(state: &mut State, args: &Args) -> Result<Value> {
    let [items, count, filler] = args.bind(["value", "linecount", "fill_with"])?;
    let (items, count) = (items.items(state)?, positive(count)?);
    let mut rows: Vec<_> = items.chunks(count).map(<[Value]>::to_vec).collect();
    if let (Some(last), Some(filler)) = (rows.last_mut(), filler.optional().passed) {
        pay_for(state, count, ITEM_BYTES)?;
        last.resize(count, filler.clone());
    }
    Ok(OnePass::of(
        "batch",
        args,
        rows.into_iter().map(list).collect(),
    ))
}

pub(super) fn slice(state: &mut State, args: &Args) -> Result<Value> {
    let [items, count, filler] = args.bind(["value", "slices", "fill_with"])?;
    let (items, count) = (items.items(state)?, positive(count)?);
    pay_for(state, count, 2 * ITEM_BYTES)?;
    let (each, longer) = (items.len() / count, items.len() % count);
    let mut items = items.into_iter();
    let column = |index| {
        let filler = filler
            .optional()
            .passed
            .filter(|_| index >= longer)
            .cloned();
        list(
            items
                .by_ref()
                .take(each + usize::from(index < longer))
                .chain(filler),
        )
    };
    Ok(OnePass::of("slice", args, (0..count).map(column).collect()))
}

fn positive(count: Argument<'_>) -> Result<usize> {
    (count
        .required_integer()?
        .try_into()
        .ok()
        .filter(|&count| count > 0))
    .ok_or_else(|| count.must_be("at least 1"))
}

pub(super) fn first(state: &mut State, args: &Args) -> Result<Value> {
    let items = args.only()?;
    (iterate(state, items)?.next()).unwrap_or_else(|| Ok(nothing_in(state, items)))
}

pub(super) fn last(state: &mut State, args: &Args) -> Result<Value> {
    let items = args.only()?;
    let last = match data(items) {
        Data::Text(_) | Data::List | Data::Range(_) if items.len().is_some() => {
            lookup::get(state, items, &(-1).into())?
        }
        _ => collect(state, items)?.pop(),
    };
    Ok(last.unwrap_or_else(|| nothing_in(state, items)))
}

pub(super) fn random(state: &mut State, args: &Args) -> Result<Value> {
    let items = collect(state, args.only()?)?;
    if items.is_empty() {
        return Ok(nothing(state));
    }
    minijinja_contrib::filters::random(state, &items.into())
}

pub(super) fn reverse(state: &mut State, args: &Args) -> Result<Value> {
    let value = args.only()?;
    if let Some(text) = value.as_str() {
        return Ok(like(value, text.chars().rev().collect::<String>()));
    }
    let mut items = collect(state, value)?;
    items.reverse();
    Ok(match data(value) {
        Data::OnePass(_) => list(items),
        _ => OnePass::of("reverse", args, items),
    })
}

pub(super) fn length(state: &mut State, args: &Args) -> Result<Value> {
    value::length(state, args.only()?).map(Value::from)
}

pub(super) fn to_list(state: &mut State, args: &Args) -> Result<Value> {
    let [items] = args.bind(["value"])?;
    items.items(state).map(list)
}

pub(super) fn items(state: &mut State, args: &Args) -> Result<Value> {
    let pairs = match as_undefined(args.only()?) {
        Some(undefined) => undefined.allow(state, Use::Inspect).map(|()| Vec::new())?,
        None => entries(state, args.only()?)?,
    };
    Ok(OnePass::of(
        "items",
        args,
        pairs
            .into_iter()
            .map(|pair| tuple(<[Value; 2]>::from(pair)))
            .collect(),
    ))
}

pub(super) fn zip(state: &mut State, args: &Args) -> Result<Value> {
    let columns = args.clone().unnamed()?;
    let columns =
        (columns.iter().map(|column| collect(state, column))).collect::<Result<Vec<_>>>()?;
    let row = |at: usize| {
        tuple(
            columns
                .iter()
                .map(|column| column[at].clone())
                .collect::<Vec<_>>(),
        )
    };
    Ok(list(
        (0..columns.iter().map(Vec::len).min().unwrap_or(0)).map(row),
    ))
}

/// As in Jinja2, a map's keys are no attributes.
pub(super) fn attr(state: &mut State, args: &Args) -> Result<Value> {
    let [owner, name] = args.bind(["obj", "name"])?;
    let (owner, key) = (owner.required()?, name.required_string()?);
    let found = match data(owner) {
        Data::Map => methods::bound(owner, key),
        _ => lookup::get(state, owner, &key.into())?,
    };
    Ok(found.unwrap_or_else(|| Undefined::attribute(state, owner.clone(), key.into())))
}

pub(super) fn default(state: &mut State, args: &Args) -> Result<Value> {
    let [value, fallback, boolean] = args.bind(["value", "default_value", "boolean"])?;
    let value = value.required()?;
    if as_undefined(value).is_some() || (boolean.flag(state, false)? && !is_true(state, value)?) {
        return Ok(fallback.passed.cloned().unwrap_or_else(|| "".into()));
    }
    Ok(value.clone())
}
