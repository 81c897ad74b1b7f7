//! Finds out which value was missing, and where, without stopping the template.
//!
//! The engine knows where each missing value was looked up, but tells only in the message of an
//! error raised during the same render. So the render starts in a prelude that defines a macro,
//! the probe, whose only act is to fail on its argument. Each missing value is handed to the
//! probe, and its place is read from the error.

use std::{collections::BTreeSet, fmt, mem};

use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value, value::ValueKind};

use super::engine::{self, MAIN};
use crate::protocol::{MissingValue, clip};

const PRELUDE: &str = "<prelude>";

/// Looking at an item costs far less than an instruction, which takes one unit.
const ITEMS_PER_FUEL: usize = 16;

struct Watch {
    probe: Value,
    seen: BTreeSet<MissingValue>,
    max_warnings: usize,
}

/// Prepares `env` to note missing values, and returns the name of the template to render.
pub(super) fn watch(env: &mut Environment<'_>, max_warnings: usize) -> Result<&'static str, Error> {
    env.add_filter("__watch", move |state: &mut State<'_, '_>, probe: Value| {
        state.get_or_insert_extension(Watch {
            probe,
            seen: BTreeSet::new(),
            max_warnings,
        });
    });
    // `with` keeps the probe from hiding a variable, and `extends` costs no recursion depth.
    let prelude = format!(
        "{{% with %}}\
           {{% macro probe(value) %}}{{% set value.field = 0 %}}{{% endmacro %}}\
           {{% set _ = probe|__watch %}}\
         {{% endwith %}}\
         {{% extends {MAIN:?} %}}"
    );
    env.add_template_owned(PRELUDE, prelude)?;
    Ok(PRELUDE)
}

/// `{{ x if false }}` is undefined too, on purpose. Only a strict engine tells the two apart.
pub(super) fn is_missing(value: &Value) -> bool {
    value.is_undefined() && {
        let mut strict = Environment::empty();
        strict.set_undefined_behavior(UndefinedBehavior::Strict);
        strict.empty_state().format(value.clone()).is_err()
    }
}

/// Gives `value`, or any missing value within it, the error or warning that printing it would.
pub(super) fn report(state: &mut State<'_, '_>, value: &Value) -> Result<(), Error> {
    if value.is_undefined() {
        state.format(value.clone()).map(drop)
    } else {
        report_within(state, value)
    }
}

/// The engine writes `{"name": user.nmae}` with a `null` and no complaint, however strict it is.
pub(super) fn report_within(state: &mut State<'_, '_>, value: &Value) -> Result<(), Error> {
    // An iterable of unknown length may be good for one pass only.
    let Some(len) = value.as_object().and_then(|_| value.len()) else {
        return Ok(());
    };
    // A list can be lazy, or share its items, and so be far longer than the heap.
    state.consume_fuel((1 + len / ITEMS_PER_FUEL) as u64)?;
    let is_map = value.kind() == ValueKind::Map;
    for item in value.try_iter()? {
        report(state, &if is_map { value.get_item(&item)? } else { item })?;
    }
    Ok(())
}

/// Notes a missing value. One place counts once, however often a loop comes back to it.
pub(super) fn note(state: &mut State<'_, '_>, value: &Value) -> Result<(), Error> {
    let probe = state
        .get_extension::<Watch>()
        .map(|watch| watch.probe.clone());
    let error = probe.and_then(|probe| probe.call(state, std::slice::from_ref(value)).err());
    let missing = error
        .as_ref()
        .and_then(Error::detail)
        .and_then(parse)
        .unwrap_or_else(|| MissingValue {
            place: engine::place(Some(state.name()), None),
            expression: None,
        });

    let watch = state
        .get_extension_mut::<Watch>()
        .ok_or(ErrorKind::UndefinedError)?;
    watch.seen.insert(missing);
    if watch.seen.len() > watch.max_warnings {
        return Err(Error::from(ErrorKind::InvalidOperation).with_source(TooManyWarnings));
    }
    Ok(())
}

/// Reads ``… (`user.name` is undefined, from footer:3)``.
fn parse(detail: &str) -> Option<MissingValue> {
    let (_, origin) = detail.strip_suffix(')')?.split_once("(`")?;
    let (expression, place) = origin.rsplit_once("` is undefined, from ")?;
    let (template, line) = place.rsplit_once(':')?;
    Some(MissingValue {
        place: engine::place(Some(template), line.parse().ok()),
        expression: Some(clip(expression)),
    })
}

pub(super) fn take_seen(state: &mut State<'_, '_>) -> BTreeSet<MissingValue> {
    state
        .get_extension_mut::<Watch>()
        .map(|watch| mem::take(&mut watch.seen))
        .unwrap_or_default()
}

#[derive(Debug)]
pub(super) struct TooManyWarnings;

impl fmt::Display for TooManyWarnings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("too many missing values")
    }
}

impl std::error::Error for TooManyWarnings {}
