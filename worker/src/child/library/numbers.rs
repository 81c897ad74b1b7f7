//! Filters on numbers.

use minijinja::{State, Value, machinery::ast::BinOpKind};

use super::unicode::{ascii_digit, is_space};
use crate::child::{
    render::{Result, invalid},
    value::{
        Args, Data,
        arithmetic::{Number, calculate, integer, too_large},
        data, mismatch,
    },
};

/// Text as Python's `int` and `float` first see it: trimmed, and with ASCII for any script's digits.
fn plain(text: &str) -> String {
    let plain = |c: char| {
        if c.is_ascii() {
            c
        } else {
            ascii_digit(c).unwrap_or(c)
        }
    };
    let is_blank = |c: char| is_space(c) && !matches!(c, '\u{1c}'..='\u{1f}');
    text.trim_matches(is_blank)
        .chars()
        .map(plain)
        .collect::<String>()
        .to_ascii_lowercase()
}

/// An underscore may stand between two digits.
fn without_underscores(text: &str, is_digit: impl Fn(char) -> bool + Copy) -> Option<String> {
    let is_between =
        |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.match_indices('_')
        .all(is_between)
        .then(|| text.replace('_', ""))
}

fn parse_float(text: &str) -> Option<f64> {
    without_underscores(&plain(text), |c| c.is_ascii_digit())?
        .parse()
        .ok()
}

fn parse_integer(text: &str, base: i64) -> Option<Result<i128>> {
    let text = plain(text);
    let (sign, rest) = text.split_at(text.starts_with(['+', '-']).into());
    let prefixed = [("0b", 2), ("0o", 8), ("0x", 16)]
        .into_iter()
        .find_map(|(prefix, own)| {
            let digits = rest
                .strip_prefix(prefix)
                .filter(|_| base == own || base == 0)?;
            Some((digits.strip_prefix('_').unwrap_or(digits), own))
        });
    let (digits, base) = prefixed.unwrap_or((rest, if base == 0 { 10 } else { base }));
    let base = u32::try_from(base)
        .ok()
        .filter(|base| (2..=36).contains(base))?;
    let digits = without_underscores(digits, |c| c.is_digit(base))?;
    (!digits.is_empty() && digits.chars().all(|c| c.is_digit(base)))
        .then(|| i128::from_str_radix(&format!("{sign}{digits}"), base).map_err(|_| too_large()))
}

/// Python's `float(value)`, if it has one.
fn to_float(state: &State, value: &Value) -> Result<Option<f64>> {
    Ok(match data(value) {
        Data::Undefined(undefined) => undefined.allow_in_place_of_a_value(state).map(|()| None)?,
        Data::Text(text) => parse_float(text),
        _ => Number::of(value)?.map(Number::float),
    })
}

pub(super) fn int(state: &mut State, args: &Args) -> Result<Value> {
    let [value, fallback, base] = args.bind(["value", "default", "base"])?;
    // Jinja2 would pass over it.
    if base
        .passed
        .is_some_and(|base| matches!(data(base), Data::Float(_)))
    {
        return Err(base.must_be("a whole number"));
    }
    let (value, base) = (value.required()?, base.integer()?.unwrap_or(10));
    if value.is_integer() {
        return Ok(value.clone());
    }
    if let Some(parsed) = value.as_str().and_then(|text| parse_integer(text, base)) {
        return parsed.map(integer);
    }
    match to_float(state, value)? {
        Some(float) if float.is_finite() || (float.is_infinite() && value.is_number()) => {
            Number::Float(float).whole().map(integer)
        }
        _ => Ok(fallback.passed.cloned().unwrap_or_else(|| 0.into())),
    }
}

pub(super) fn float(state: &mut State, args: &Args) -> Result<Value> {
    let [value, fallback] = args.bind(["value", "default"])?;
    let float = to_float(state, value.required()?)?.map(Value::from);
    Ok(float
        .or(fallback.passed.cloned())
        .unwrap_or_else(|| 0.0.into()))
}

pub(super) fn abs(_: &mut State, args: &Args) -> Result<Value> {
    match Number::required(args.only()?)? {
        Number::Integer(whole) => whole.checked_abs().map(integer).ok_or_else(too_large),
        Number::Float(float) => Ok(float.abs().into()),
    }
}

pub(super) fn round(state: &mut State, args: &Args) -> Result<Value> {
    /// No float has a digit past this place.
    const MAX_DECIMALS: usize = 1100;
    let [value, precision, method] = args.bind(["value", "precision", "method"])?;
    let number = Number::required(value.required()?)?;
    let towards = match method.string()? {
        None | Some("common") => None,
        Some("ceil") => Some(f64::ceil as fn(f64) -> f64),
        Some("floor") => Some(f64::floor as fn(f64) -> f64),
        Some(_) => return Err(method.must_be("'common', 'ceil' or 'floor'")),
    };
    let whole = |number, round: fn(f64) -> f64| match number {
        Number::Float(float) => Number::Float(round(float)).whole().map(integer),
        Number::Integer(whole) => Ok(integer(whole)),
    };
    if towards.is_none() && precision.passed.is_some_and(Value::is_none) {
        return whole(number, f64::round_ties_even);
    }
    let places = precision.integer()?.unwrap_or(0);
    if let Some(towards) = towards {
        let scale = calculate(state, &10.into(), BinOpKind::Pow, &places.into())?;
        let scaled = calculate(state, value.required()?, BinOpKind::Mul, &scale)?;
        return calculate(
            state,
            &whole(Number::required(&scaled)?, towards)?,
            BinOpKind::Div,
            &scale,
        );
    }
    Ok(match (number, usize::try_from(places)) {
        (Number::Integer(whole), Ok(_)) => integer(whole),
        (Number::Integer(whole), Err(_)) => integer(to_tens(whole, false, places)?),
        // Formatting rounds the exact value, as Python does. Scaling it first would not.
        (Number::Float(float), Ok(places)) => {
            let places = places.min(MAX_DECIMALS);
            format!("{float:.places$}").parse().unwrap_or(float).into()
        }
        (Number::Float(float), Err(_)) => {
            let rounded = to_tens(number.whole()?, float.fract() != 0.0, places)?;
            Number::Integer(rounded).float().copysign(float).into()
        }
    })
}

/// Rounds to a negative number of `places`, with a tie going to the even side.
fn to_tens(whole: i128, has_fraction: bool, places: i64) -> Result<i128> {
    let unit = u32::try_from(places.unsigned_abs())
        .ok()
        .and_then(|power| 10_u128.checked_pow(power));
    let Some(unit) = unit else { return Ok(0) };
    let (units, rest) = (whole.unsigned_abs() / unit, whole.unsigned_abs() % unit);
    let goes_up = rest > unit / 2 || (rest == unit / 2 && (has_fraction || units % 2 == 1));
    let rounded = i128::try_from((units + u128::from(goes_up)) * unit).map_err(|_| too_large())?;
    Ok(rounded * whole.signum())
}

pub(super) fn filesizeformat(state: &mut State, args: &Args) -> Result<Value> {
    let [value, binary] = args.bind(["value", "binary"])?;
    let value = value.required()?;
    let bytes = to_float(state, value)?.ok_or_else(|| mismatch("a size is a number", value))?;
    let (base, prefixes, unit) = if binary.flag(state, false)? {
        (1024_i128, "KMGTPEZY", "iB")
    } else {
        (1000, "kMGTPEZY", "B")
    };
    if !bytes.is_finite() {
        return Err(invalid("a size is a finite number"));
    }
    let power = |exponent| Number::Integer(base.pow(exponent)).float();
    let whole = Number::Float(bytes).whole()?;
    if whole < base {
        let is_one = whole == 1 && bytes.fract() == 0.0;
        return Ok(format!("{whole} Byte{}", if is_one { "" } else { "s" }).into());
    }
    let mut sizes = prefixes.chars().zip(2..);
    let (prefix, exponent) =
        (sizes.find(|&(_, exponent)| whole < base.pow(exponent))).unwrap_or(('Y', 9));
    Ok(format!("{:.1} {prefix}{unit}", power(1) * bytes / power(exponent)).into())
}
