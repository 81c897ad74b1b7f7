//! Notices missing values that the engine would print without a word.

use minijinja::{Environment, Error, State, UndefinedBehavior, Value, value::ValueKind};

/// Looking at an item costs far less than an instruction, which takes one unit.
const ITEMS_PER_FUEL: usize = 16;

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
