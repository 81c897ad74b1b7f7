//! Python's operators. An integer has 128 bits, and a result that needs more is an error.

use std::fmt::Display;

use minijinja::{Error, State, Value, machinery::ast::BinOpKind};

use super::{Data, as_undefined, collect, data, kind, like, list, mismatch, tuple};
use crate::child::{
    library::{Moment, percent},
    render::{ITEM_BYTES, Result, invalid, pay_for},
};

#[derive(Clone, Copy)]
pub(in crate::child) enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    /// As in Python, a boolean is one.
    pub(in crate::child) fn of(value: &Value) -> Result<Option<Self>> {
        Ok(match data(value) {
            Data::Bool => Some(Self::Integer(value.is_true().into())),
            Data::Integer => Some(Self::Integer(
                value.clone().try_into().map_err(|_| too_large())?,
            )),
            Data::Float(float) => Some(Self::Float(float)),
            _ => None,
        })
    }

    pub(in crate::child) fn required(value: &Value) -> Result<Self> {
        let wanted = match value.as_str() {
            Some(_) => "this needs a number, as from `|int` or `|float`",
            None => "this needs a number",
        };
        Self::of(value)?.ok_or_else(|| mismatch(wanted, value))
    }

    #[expect(clippy::cast_precision_loss, reason = "it rounds as Python does")]
    pub(in crate::child) fn float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// Drops any fraction.
    #[expect(clippy::cast_possible_truncation, reason = "the range is checked")]
    pub(in crate::child) fn whole(self) -> Result<i128> {
        match self {
            Self::Integer(integer) => Ok(integer),
            Self::Float(float) if float.abs() < 2_f64.powi(127) => Ok(float as i128),
            Self::Float(_) => Err(too_large()),
        }
    }
}

/// In its narrowest form, which is the one that a service's filters expect.
pub(in crate::child) fn integer(integer: i128) -> Value {
    i64::try_from(integer).map_or_else(|_| integer.into(), Value::from)
}

/// A size or position. As in minijinja it may be a float with no fraction, such as `/` gives.
pub(in crate::child) fn count(what: impl Display, value: &Value) -> Result<i64> {
    match Number::of(value)? {
        Some(Number::Float(float)) if float.fract() != 0.0 => Err(invalid(format!(
            "{what} must be a whole number: divide with `//`, or add `|int`"
        ))),
        Some(number) => number.whole()?.try_into().map_err(|_| too_large()),
        None => Err(mismatch(&format!("{what} must be a whole number"), value)),
    }
}

pub(in crate::child) fn too_large() -> Error {
    invalid("the number is too large to calculate with")
}

pub(in crate::child) fn negate(value: &Value) -> Result<Value> {
    match Number::required(value)? {
        Number::Integer(whole) => whole.checked_neg().map(integer).ok_or_else(too_large),
        Number::Float(float) => Ok((-float).into()),
    }
}

/// `+`, `-`, `*`, `/`, `//`, `%` and `**`. The evaluator itself adds text to text.
pub(in crate::child) fn calculate(
    state: &mut State,
    left: &Value,
    op: BinOpKind,
    right: &Value,
) -> Result<Value> {
    match (op, data(left), data(right)) {
        (BinOpKind::Rem, Data::Text(_), _) => return percent(state, left, right),
        (BinOpKind::Add, a, b)
            if (a.is_list() && b.is_list())
                || matches!((a, b), (Data::Tuple(_), Data::Tuple(_))) =>
        {
            let mut items = collect(state, left)?;
            items.extend(collect(state, right)?);
            return Ok(same_kind(left, items));
        }
        (
            BinOpKind::Mul,
            Data::Text(_) | Data::List | Data::Tuple(_),
            Data::Integer | Data::Bool | Data::Float(_),
        ) => {
            return repeat(state, left, right);
        }
        (
            BinOpKind::Mul,
            Data::Integer | Data::Bool | Data::Float(_),
            Data::Text(_) | Data::List | Data::Tuple(_),
        ) => {
            return repeat(state, right, left);
        }
        _ => {}
    }
    let (Some(a), Some(b)) = (Number::of(left)?, Number::of(right)?) else {
        return Err(unsupported(left, op, right));
    };
    let divides = matches!(op, BinOpKind::Div | BinOpKind::FloorDiv | BinOpKind::Rem);
    let inverts = matches!(op, BinOpKind::Pow) && b.float() < 0.0;
    if (divides && b.float() == 0.0) || (inverts && a.float() == 0.0) {
        return Err(invalid("this divides by zero"));
    }
    match (a, b) {
        (Number::Integer(a), Number::Integer(b)) if matches!(op, BinOpKind::Div) => {
            Ok(quotient(a, b).into())
        }
        (Number::Integer(a), Number::Integer(b)) if !inverts => {
            with_integers(a, op, b).map(integer).ok_or_else(too_large)
        }
        _ => with_floats(a.float(), op, b.float()).map(Value::from),
    }
}

pub(super) fn same_kind(original: &Value, items: Vec<Value>) -> Value {
    match data(original) {
        Data::Tuple(_) => tuple(items),
        _ => list(items),
    }
}

fn repeat(state: &State, value: &Value, times: &Value) -> Result<Value> {
    let times = usize::try_from(count("what repeats text or a list", times)?).unwrap_or(0);
    if let Some(text) = value.as_str() {
        pay_for(state, times, text.len())?;
        return Ok(like(value, text.repeat(times)));
    }
    let items = collect(state, value)?;
    let len = items.len().saturating_mul(times);
    pay_for(state, len, ITEM_BYTES)?;
    let repeated = items.iter().cycle().take(len).cloned();
    Ok(same_kind(value, repeated.collect()))
}

fn with_integers(a: i128, op: BinOpKind, b: i128) -> Option<i128> {
    // Python rounds a quotient down, and Rust towards zero.
    let overshoots = || Some(a.checked_rem(b)? != 0 && (a < 0) != (b < 0));
    match op {
        BinOpKind::Add => a.checked_add(b),
        BinOpKind::Sub => a.checked_sub(b),
        BinOpKind::Mul => a.checked_mul(b),
        BinOpKind::FloorDiv => Some(a.checked_div(b)? - i128::from(overshoots()?)),
        BinOpKind::Rem => Some(a.checked_rem(b)? + if overshoots()? { b } else { 0 }),
        _ => a.checked_pow(b.try_into().ok()?),
    }
}

/// `a / b`, rounded once. Making each a float first would round a time in nanoseconds twice.
#[expect(clippy::cast_precision_loss, reason = "that is the one rounding")]
fn quotient(a: i128, b: i128) -> f64 {
    let (dividend, divisor) = (a.unsigned_abs(), b.unsigned_abs());
    if dividend.max(divisor) >> f64::MANTISSA_DIGITS == 0 || a == 0 {
        return a as f64 / b as f64;
    }
    let (mut bits, mut rest, mut exponent) = (dividend / divisor, dividend % divisor, 0);
    while bits >> (f64::MANTISSA_DIGITS + 2) == 0 {
        bits = (bits << 1) | ((rest << 1) / divisor);
        rest = (rest << 1) % divisor;
        exponent -= 1;
    }
    let sign = (a.signum() * b.signum()) as f64;
    (bits | u128::from(rest != 0)) as f64 * 2_f64.powi(exponent) * sign
}

fn with_floats(a: f64, op: BinOpKind, b: f64) -> Result<f64> {
    let rest = || a % b;
    let overshoots = || rest() != 0.0 && (rest() < 0.0) != (b < 0.0);
    Ok(match op {
        BinOpKind::Add => a + b,
        BinOpKind::Sub => a - b,
        BinOpKind::Mul => a * b,
        BinOpKind::Div => a / b,
        BinOpKind::Rem if overshoots() => rest() + b,
        BinOpKind::Rem => rest().copysign(b),
        BinOpKind::FloorDiv => {
            let near = (a - rest()) / b - f64::from(overshoots());
            (near.floor() + f64::from(near - near.floor() > 0.5)).copysign(a / b)
        }
        _ => match a.powf(b) {
            power if power.is_finite() || !a.is_finite() || !b.is_finite() => power,
            power if power.is_nan() => return Err(invalid("a negative number has no such root")),
            _ => return Err(too_large()),
        },
    })
}

fn unsupported(left: &Value, op: BinOpKind, right: &Value) -> Error {
    if let Some(undefined) = as_undefined(left).or(as_undefined(right)) {
        return undefined.error();
    }
    if Moment::of(left).or(Moment::of(right)).is_some() {
        return invalid("calculate with a time in seconds, as in `now().timestamp() - 3600`");
    }
    let sign = match op {
        BinOpKind::Add => "+",
        BinOpKind::Sub => "-",
        BinOpKind::Mul => "*",
        BinOpKind::Div => "/",
        BinOpKind::FloorDiv => "//",
        BinOpKind::Rem => "%",
        _ => "**",
    };
    let advice = match (left.as_str().or(right.as_str()), sign) {
        (Some(_), "+") => ": join text with `~`, or make it a number with `|int` or `|float`",
        (Some(_), _) => ": make text a number with `|int` or `|float`",
        (None, _) => "",
    };
    let (left, right) = (kind(left), kind(right));
    invalid(format!("`{sign}` cannot take {left} and {right}{advice}"))
}
