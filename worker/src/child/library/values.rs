//! Filters that turn one kind of value into another.

use std::sync::Arc;

use minijinja::{
    Error, State, Value, filters,
    value::{Enumerator, Kwargs, Object, Rest, ValueKind},
};

use super::arguments::{Argument, bind, invalid};

fn no_options() -> Kwargs {
    std::iter::empty::<(&str, Value)>().collect()
}

pub(super) fn default(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, fallback, boolean] = bind(args, ["value", "default_value", "boolean"])?;
    let fallback = fallback.passed.unwrap_or_else(|| "".into());
    filters::default(
        state,
        value.required()?,
        Rest(vec![fallback, boolean.flag(false).into()]),
    )
}

/// Python reads a number with spaces around it.
fn trimmed(argument: &Argument) -> Result<Value, Error> {
    let value = argument.required()?;
    Ok(value
        .as_str()
        .map_or_else(|| value.clone(), |text| text.trim().into()))
}

pub(super) fn int(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, fallback, base] = bind(args, ["value", "default", "base"])?;
    let base = base.given().cloned().map(u32::try_from).transpose()?;
    let fallback = fallback.passed.unwrap_or_else(|| 0.into());
    filters::int(state, &trimmed(&value)?, Some(fallback), base, no_options())
}

pub(super) fn float(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, fallback] = bind(args, ["value", "default"])?;
    let fallback = fallback.passed.unwrap_or_else(|| 0.0.into());
    filters::float(state, &trimmed(&value)?, Some(fallback), no_options())
}

pub(super) fn filesizeformat(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, binary] = bind(args, ["value", "binary"])?;
    let bytes = f64::try_from(filters::float(
        state,
        &trimmed(&value)?,
        None,
        no_options(),
    )?)?;
    let binary = Some(binary.flag(false));
    Ok(minijinja_contrib::filters::filesizeformat(bytes.trunc(), binary).into())
}

pub(super) fn urlencode(_: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value] = bind(args, ["value"])?;
    let value = value.required()?;
    if !matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable) {
        return filters::urlencode(value).map(Value::from);
    }
    let mut fields = Vec::new();
    for pair in value.try_iter()? {
        if pair.as_object().is_none() || pair.len() != Some(2) {
            return Err(invalid(
                "a list to encode must hold pairs of a name and a value",
            ));
        }
        let field = [(pair.get_item_by_index(0)?, pair.get_item_by_index(1)?)];
        fields.push(filters::urlencode(&Value::from_pairs(field))?);
    }
    fields.retain(|field| !field.is_empty());
    Ok(fields.join("&").into())
}

pub(super) fn tojson(_: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value, indent] = bind(args, ["value", "indent"])?;
    let value = with_sorted_keys(value.required()?.clone());
    filters::tojson(&value, indent.given().cloned(), no_options())
}

/// A view, since a copy of a large context would not fit the heap.
fn with_sorted_keys(value: Value) -> Value {
    match value.kind() {
        ValueKind::Map => Value::from_object(SortedKeys(value)),
        ValueKind::Seq | ValueKind::Iterable => Value::make_object_iterable(value, |items| {
            Box::new(items.try_iter().into_iter().flatten().map(with_sorted_keys))
        }),
        _ => value,
    }
}

#[derive(Debug)]
struct SortedKeys(Value);

impl Object for SortedKeys {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.get_item(key).ok().map(with_sorted_keys)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let mut keys: Vec<_> = self.0.try_iter().into_iter().flatten().collect();
        keys.sort();
        Enumerator::Values(keys)
    }
}
