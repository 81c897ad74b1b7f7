//! minijinja's values, with the behaviour that Python gives them.

pub(super) mod arithmetic;
mod callable;
mod changeable;
pub(super) mod compare;
mod dict;
pub(super) mod json;
mod list;
pub(super) mod lookup;
mod one_pass;
mod out_of_range;
pub(super) mod print;
mod sequence;
mod undefined;

use minijinja::{
    Error, ErrorKind, State, Value,
    value::{Tuple, ValueKind},
};

use super::{
    library::Moment,
    render::{Result, invalid},
};
pub(super) use callable::{Args, Callable, call};
pub(super) use dict::{Dict, Entries, Namespace, Part, View, entries};
pub(super) use list::{List, list};
pub(super) use one_pass::OnePass;
pub(super) use out_of_range::OutOfRange;
pub(super) use sequence::{Group, Items, Range, collect, iterate, length, or_no_items, unpack};
pub(super) use undefined::{Undefined, Use};

/// A value by its type in Python. A list or a map may also be one that a service's filter made.
#[derive(Clone, Copy)]
pub(super) enum Data<'a> {
    Undefined(&'a Undefined),
    Null,
    Bool,
    Integer,
    Float(f64),
    Text(&'a str),
    List,
    Tuple(&'a [Value]),
    Map,
    Range(&'a Range),
    View(&'a View),
    OnePass(&'a OnePass),
    Other,
}

impl Data<'_> {
    /// Whether it is a list, or what `|list` would make one of with the same items.
    pub(super) fn is_list(self) -> bool {
        matches!(
            self,
            Self::List | Self::Range(_) | Self::View(_) | Self::OnePass(_)
        )
    }
}

pub(super) fn data(value: &Value) -> Data<'_> {
    match value.kind() {
        ValueKind::Undefined => Data::Undefined(&Undefined::UNTRACED),
        ValueKind::None => Data::Null,
        ValueKind::Bool => Data::Bool,
        ValueKind::Number if value.is_integer() => Data::Integer,
        ValueKind::Number => f64::try_from(value.clone()).map_or(Data::Other, Data::Float),
        ValueKind::String => value.as_str().map_or(Data::Other, Data::Text),
        ValueKind::Map => Data::Map,
        ValueKind::Seq => (value.downcast_object_ref::<Tuple>().map(|tuple| &**tuple))
            .or_else(|| value.downcast_object_ref().map(Group::items))
            .map(Data::Tuple)
            .or_else(|| value.downcast_object_ref().map(Data::Range))
            .unwrap_or(Data::List),
        ValueKind::Iterable => (value.downcast_object_ref().map(Data::View))
            .or_else(|| value.downcast_object_ref().map(Data::OnePass))
            .unwrap_or(Data::List),
        _ => (value.downcast_object_ref()).map_or(Data::Other, Data::Undefined),
    }
}

pub(super) fn as_undefined(value: &Value) -> Option<&Undefined> {
    match data(value) {
        Data::Undefined(undefined) => Some(undefined),
        _ => None,
    }
}

pub(super) fn tuple(items: impl Into<Tuple>) -> Value {
    items.into().into()
}

/// `text`, which was made from `original` and nothing else, and so is as safe as that is.
pub(super) fn like(original: &Value, text: impl Into<String>) -> Value {
    if original.is_safe() {
        Value::from_safe_string(text.into())
    } else {
        text.into().into()
    }
}

pub(super) fn is_true(state: &State, value: &Value) -> Result<bool> {
    match data(value) {
        Data::Undefined(undefined) => undefined.allow(state, Use::Test).map(|()| false),
        Data::OnePass(items) => items.is_true(),
        _ => Ok(value.is_true()),
    }
}

/// The type of `value`, in a template author's words.
pub(super) fn kind(value: &Value) -> &'static str {
    match data(value) {
        Data::Undefined(_) => "a missing value",
        Data::Null => "null",
        Data::Bool => "a boolean",
        Data::Integer => "a whole number",
        Data::Float(_) => "a decimal number",
        Data::Text(_) => "text",
        Data::List => "a list",
        Data::Tuple(_) => "a tuple",
        Data::Map => "a map",
        Data::Range(_) | Data::View(_) | Data::OnePass(_) => "a sequence that needs `|list`",
        Data::Other if value.downcast_object_ref::<Callable>().is_some() => {
            "a function or method that needs `()`"
        }
        Data::Other if Moment::of(value).is_some() => "a time that needs `.timestamp()`",
        Data::Other if value.downcast_object_ref::<OutOfRange>().is_some() => {
            "a number that is too large"
        }
        Data::Other => "an object",
    }
}

/// The error for a value of the wrong type. `wanted` reads as in "a loop needs a list".
pub(super) fn mismatch(wanted: &str, value: &Value) -> Error {
    as_undefined(value).map_or_else(
        || invalid(format!("{wanted}, not {}", kind(value))),
        Undefined::error,
    )
}

/// Adds to `error` that `what` is null, if a null is what it complains of and none is named yet.
pub(super) fn blame_null(error: Error, what: &str) -> Error {
    let is_about_null = |detail: &&str| {
        !detail.ends_with(" is null)") && (detail.contains("null") || detail.contains("none"))
    };
    match error.detail().filter(is_about_null) {
        Some(detail) if error.kind() != ErrorKind::UndefinedError => {
            Error::new(error.kind(), format!("{detail} ({what} is null)"))
        }
        _ => error,
    }
}
