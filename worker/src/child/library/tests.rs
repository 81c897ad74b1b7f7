//! The table of Jinja's tests, as in `{% if n is odd %}`.

use minijinja::{
    State, Value,
    machinery::ast::{
        BinOpKind,
        CompareOpKind::{self, Eq, Gt, Gte, In, Lt, Lte, Ne},
    },
};

use super::{Builtin, text};
use crate::Missing;
use crate::child::{
    eval::{Loop, Module},
    render::{Render, Result, invalid},
    value::{Args, Callable, Data, Use, arithmetic, compare, data},
};

pub(super) const TESTS: &[(&str, Builtin)] = &[
    ("!=", |state, args| compares(state, args, Ne)),
    ("<", |state, args| compares(state, args, Lt)),
    ("<=", |state, args| compares(state, args, Lte)),
    ("==", |state, args| compares(state, args, Eq)),
    (">", |state, args| compares(state, args, Gt)),
    (">=", |state, args| compares(state, args, Gte)),
    ("boolean", |_, args| {
        is(args, |data| matches!(data, Data::Bool))
    }),
    ("callable", callable),
    ("defined", |_, args| {
        is(args, |data| !matches!(data, Data::Undefined(_)))
    }),
    ("divisibleby", divisibleby),
    ("endingwith", |state, args| {
        text::method(state, "endswith", args)
    }),
    ("eq", |state, args| compares(state, args, Eq)),
    ("equalto", |state, args| compares(state, args, Eq)),
    ("escaped", escaped),
    ("even", |state, args| {
        leaves(state, args.only()?, &2.into(), 0)
    }),
    ("false", |_, args| is_exactly(args, false)),
    ("filter", |state, args| {
        Ok(Render::of(state).library.has_filter(name(args)?).into())
    }),
    ("float", |_, args| {
        is(args, |data| matches!(data, Data::Float(_)))
    }),
    ("ge", |state, args| compares(state, args, Gte)),
    ("greaterthan", |state, args| compares(state, args, Gt)),
    ("gt", |state, args| compares(state, args, Gt)),
    ("in", |state, args| compares(state, args, In)),
    ("int", |_, args| Ok(args.only()?.is_integer().into())),
    ("integer", |_, args| Ok(args.only()?.is_integer().into())),
    ("iterable", iterable),
    ("le", |state, args| compares(state, args, Lte)),
    ("lessthan", |state, args| compares(state, args, Lt)),
    ("lower", |state, args| text::method(state, "islower", args)),
    ("lt", |state, args| compares(state, args, Lt)),
    ("mapping", |_, args| {
        is(args, |data| matches!(data, Data::Map))
    }),
    ("ne", |state, args| compares(state, args, Ne)),
    ("none", |_, args| Ok(args.only()?.is_none().into())),
    ("number", |_, args| {
        is(args, |data| {
            matches!(data, Data::Bool | Data::Integer | Data::Float(_))
        })
    }),
    ("odd", |state, args| {
        leaves(state, args.only()?, &2.into(), 1)
    }),
    ("safe", escaped),
    ("sameas", sameas),
    ("sequence", sequence),
    ("startingwith", |state, args| {
        text::method(state, "startswith", args)
    }),
    ("string", |_, args| {
        is(args, |data| matches!(data, Data::Text(_)))
    }),
    ("test", |state, args| {
        Ok(Render::of(state).library.has_test(name(args)?).into())
    }),
    ("true", |_, args| is_exactly(args, true)),
    ("undefined", |_, args| {
        is(args, |data| matches!(data, Data::Undefined(_)))
    }),
    ("upper", |state, args| text::method(state, "isupper", args)),
];

fn is(args: &Args, holds: impl FnOnce(Data<'_>) -> bool) -> Result<Value> {
    Ok(holds(data(args.only()?)).into())
}

fn is_exactly(args: &Args, wanted: bool) -> Result<Value> {
    let is_true = args.only()?.is_true();
    is(args, |data| matches!(data, Data::Bool) && is_true == wanted)
}

fn name(args: &Args) -> Result<&str> {
    let [name] = args.bind(["value"])?;
    name.required_string()
}

fn compares(state: &State, args: &Args, op: CompareOpKind) -> Result<Value> {
    let [value, other] = args.bind(["value", "seq"])?;
    compare::holds(state, value.required()?, op, other.required()?).map(Value::from)
}

fn divisibleby(state: &mut State, args: &Args) -> Result<Value> {
    let [value, divisor] = args.bind(["value", "num"])?;
    leaves(state, value.required()?, divisor.required()?, 0)
}

fn leaves(state: &mut State, value: &Value, divisor: &Value, rest: i64) -> Result<Value> {
    arithmetic::Number::required(value)?;
    Ok((arithmetic::calculate(state, value, BinOpKind::Rem, divisor)? == rest.into()).into())
}

fn escaped(_: &mut State, args: &Args) -> Result<Value> {
    let value = args.only()?;
    Ok((value.is_safe() || Module::text(value).is_some()).into())
}

/// In Jinja2 a missing value can be called, to fail.
fn callable(_: &mut State, args: &Args) -> Result<Value> {
    let value = args.only()?;
    let is_own = value.downcast_object_ref::<Callable>().is_some()
        || value.downcast_object_ref::<Loop>().is_some();
    is(args, |data| is_own || matches!(data, Data::Undefined(_)))
}

fn iterable(state: &mut State, args: &Args) -> Result<Value> {
    Ok(match data(args.only()?) {
        Data::Undefined(undefined) => undefined.allow(state, Use::Test).map(|()| true)?,
        Data::Null | Data::Bool | Data::Integer | Data::Float(_) | Data::Other => false,
        _ => true,
    }
    .into())
}

fn sequence(state: &mut State, args: &Args) -> Result<Value> {
    // Jinja2 takes a missing value for an empty sequence, unless it is strict.
    let is_strict = Render::of(state).missing == Missing::Strict;
    is(args, |data| match data {
        Data::Undefined(undefined) => !is_strict || undefined.is_omitted(),
        Data::Text(_) | Data::List | Data::Tuple(_) | Data::Map | Data::Range(_) => true,
        _ => false,
    })
}

fn sameas(_: &mut State, args: &Args) -> Result<Value> {
    let [value, other] = args.bind(["value", "other"])?;
    let (value, other) = (value.required()?, other.required()?);
    let is_small = |value: &Value| {
        value
            .as_i64()
            .is_some_and(|number| (-5..=256).contains(&number))
    };
    Ok(match (data(value), data(other)) {
        (Data::Null, Data::Null) | (Data::Bool, Data::Bool) => value == other,
        (Data::Integer, Data::Integer) if is_small(value) => value == other,
        // Whether Python keeps one copy of an equal value depends on where it came from.
        (Data::Integer, Data::Integer)
        | (Data::Float(_), Data::Float(_))
        | (Data::Text(_), Data::Text(_))
        | (Data::Tuple(_), Data::Tuple(_))
            if value == other =>
        {
            return Err(invalid(
                "to compare text, numbers or tuples, write `==` in place of `sameas`",
            ));
        }
        _ => compare::is_same_object(value, other),
    }
    .into())
}
