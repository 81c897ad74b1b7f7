//! Finds and calls `value.method(…)`.

use minijinja::{Error, ErrorKind, State, Value};

use super::{Moment, collection_methods, dates, string_methods};
use crate::child::{
    render::Result,
    value::{self, Args, Callable, Data, Dict, Use, data, kind, lookup},
};

/// It is given its receiver and its own name.
pub(super) type Method = fn(&mut State, &Value, &str, &Args) -> Result<Value>;

fn find(receiver: &Value, name: &str) -> Option<Method> {
    match data(receiver) {
        Data::Text(_) => string_methods::find(name, receiver.is_safe()),
        Data::List | Data::OnePass(_) => collection_methods::of_list(name),
        Data::Tuple(_) | Data::Range(_) => collection_methods::of_tuple(name),
        Data::Map => collection_methods::of_map(name),
        Data::Other if Moment::of(receiver).is_some() => dates::method(name),
        _ => None,
    }
}

pub(in crate::child) fn call(
    state: &mut State,
    receiver: &Value,
    name: &str,
    args: Args,
) -> Result<Value> {
    if let Data::Undefined(undefined) = data(receiver) {
        return undefined
            .allow(state, Use::Reach)
            .map(|()| receiver.clone());
    }
    if let Some(method) = find(receiver, name) {
        // A service's own map may have a `get` or an `items` of its own.
        if matches!(data(receiver), Data::Map) && receiver.downcast_object_ref::<Dict>().is_none() {
            match args
                .clone()
                .export(state, |state, args| receiver.call_method(state, name, args))
            {
                Err(error) if error.kind() == ErrorKind::UnknownMethod => {}
                own => return own,
            }
        }
        return method(state, receiver, name, &args);
    }
    match lookup::get(state, receiver, &name.into())? {
        Some(field) => value::call(state, &field, args),
        // A service's own object may have one.
        None => args
            .export(state, |state, args| receiver.call_method(state, name, args))
            .map_err(|error| {
                if error.kind() != ErrorKind::UnknownMethod {
                    return error;
                }
                Error::new(
                    error.kind(),
                    format!("{} has no method `{name}`", kind(receiver)),
                )
            }),
    }
}

/// `value.method`, with no call.
pub(in crate::child) fn bound(receiver: &Value, name: &str) -> Option<Value> {
    let (method, receiver, name) = (find(receiver, name)?, receiver.clone(), name.to_owned());
    Some(Callable::of(move |state, args| {
        method(state, &receiver, &name, &args)
    }))
}

/// Whether Python has this field or method and we do not, so that it must not pass for missing.
pub(in crate::child) fn is_withheld(receiver: &Value, name: &str) -> bool {
    let names: &[&str] = match data(receiver) {
        Data::Text(_) => &["encode", "maketrans", "translate"],
        Data::Bool | Data::Integer | Data::Float(_) => {
            &["real", "imag", "numerator", "denominator"]
        }
        Data::Range(_) => &["start", "stop", "step"],
        _ => &[],
    };
    names.contains(&name)
}
