//! One value under one of Python's format specifications, for both `%` and `str.format`.
//! minijinja's pads by bytes, and lacks some of their forms.

use minijinja::State;

use super::text::{Align, offset, pad};
use crate::child::{
    render::{Result, invalid, pay_for},
    value::{
        arithmetic::Number,
        print::{float_text, with_full_exponent},
    },
};

/// Rust's formatting takes no more than 65,535.
const MAX_PRECISION: usize = 10_000;

#[derive(Default, Clone, Copy)]
pub(super) struct Spec {
    pub(super) fill: Option<char>,
    /// `<`, `^`, `>`, or `=` for padding after the sign.
    pub(super) align: Option<char>,
    pub(super) sign: Option<char>,
    pub(super) alternate: bool,
    pub(super) zero: bool,
    pub(super) width: usize,
    pub(super) grouping: Option<char>,
    pub(super) precision: Option<usize>,
    pub(super) kind: Option<char>,
}

/// Takes the first character of `rest`, if it is one of `choices`.
pub(super) fn take_char(rest: &mut &str, choices: &str) -> Option<char> {
    let first = rest.chars().next().filter(|&c| choices.contains(c))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

pub(super) fn take_number(rest: &mut &str) -> Option<usize> {
    let digits;
    (digits, *rest) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(rest.len()),
    );
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

impl Spec {
    /// What follows the colon in `{:>8.2f}`.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (first, after) = text.split_at(offset(text, 1));
        let has_fill = after.starts_with(['<', '^', '>', '=']);
        let rest = &mut if has_fill { after } else { text };
        let wrong = || invalid(format!("`{text}` is no format specification"));
        let spec = Self {
            fill: first.chars().next().filter(|_| has_fill),
            align: take_char(rest, "<^>="),
            sign: take_char(rest, "+- "),
            alternate: take_char(rest, "#").is_some(),
            zero: take_char(rest, "0").is_some(),
            width: take_number(rest).unwrap_or(0),
            grouping: take_char(rest, ",_"),
            precision: take_char(rest, ".")
                .map(|_| take_number(rest).ok_or_else(wrong))
                .transpose()?,
            kind: take_char(rest, "bcdeEfFgGnosxX%"),
        };
        if rest.is_empty() {
            Ok(spec)
        } else {
            Err(wrong())
        }
    }

    fn fill(self) -> char {
        self.fill.unwrap_or(if self.zero { '0' } else { ' ' })
    }

    fn pad(self, state: &State, text: &str, default: char) -> Result<String> {
        let align = match self.align.unwrap_or(default) {
            '<' => Align::Left,
            '^' => Align::Center { odd_left: false },
            _ => Align::Right,
        };
        pad(
            state,
            text,
            self.width,
            self.fill().encode_utf8(&mut [0; 4]),
            align,
        )
    }

    fn unfit(self, what: &str) -> minijinja::Error {
        let kind = self
            .kind
            .map(|kind| format!(" `{kind}`"))
            .unwrap_or_default();
        invalid(format!("the format{kind} does not fit {what}"))
    }

    pub(super) fn text(self, state: &State, text: &str) -> Result<String> {
        let is_for_numbers = self.sign.is_some()
            || self.alternate
            || self.grouping.is_some()
            || self.align == Some('=');
        if is_for_numbers || self.kind.is_some_and(|kind| kind != 's') {
            return Err(self.unfit("text: make it a number with `|int` or `|float`"));
        }
        self.pad(
            state,
            &text[..offset(text, self.precision.unwrap_or(usize::MAX))],
            '<',
        )
    }

    /// For an integer, the precision is the least number of digits, as under `%`.
    pub(super) fn number(self, state: &State, number: Number) -> Result<String> {
        if self
            .precision
            .is_some_and(|precision| precision > MAX_PRECISION)
        {
            return Err(invalid(format!(
                "a precision may be at most {MAX_PRECISION}"
            )));
        }
        let may_group = match (self.grouping, self.kind) {
            (Some(_), Some('n' | 'c')) | (Some(','), Some('b' | 'o' | 'x' | 'X')) => false,
            _ => self.kind != Some('s'),
        };
        let (is_negative, prefix, digits) = match (number, self.kind) {
            _ if !may_group => return Err(self.unfit("a number")),
            (Number::Integer(whole), Some('c')) if self.sign.is_none() && !self.alternate => {
                let c = u32::try_from(whole).ok().and_then(char::from_u32);
                (
                    false,
                    "",
                    c.ok_or_else(|| self.unfit("this number"))?.to_string(),
                )
            }
            (Number::Integer(whole), None | Some('b' | 'd' | 'n' | 'o' | 'x' | 'X')) => {
                let (size, least) = (whole.unsigned_abs(), self.precision.unwrap_or(0));
                let (prefix, digits) = match self.kind {
                    Some('b') => ("0b", format!("{size:0least$b}")),
                    Some('o') => ("0o", format!("{size:0least$o}")),
                    Some('x') => ("0x", format!("{size:0least$x}")),
                    Some('X') => ("0X", format!("{size:0least$X}")),
                    _ => ("", format!("{size:0least$}")),
                };
                (whole < 0, if self.alternate { prefix } else { "" }, digits)
            }
            (_, Some('b' | 'c' | 'd' | 'o' | 'x' | 'X')) => {
                return Err(self.unfit("this number: add `|int`"));
            }
            _ => {
                let float = number.float();
                (
                    float.is_sign_negative() && !float.is_nan(),
                    "",
                    self.decimal(float.abs()),
                )
            }
        };
        let sign = if is_negative {
            Some('-')
        } else {
            self.sign.filter(|&sign| sign != '-')
        };
        let lead: String = sign.into_iter().chain(prefix.chars()).collect();
        let pads_inside = self.align.map_or(self.zero, |align| align == '=');
        let room = self.width.saturating_sub(lead.len());
        let zeros = if pads_inside && self.fill() == '0' {
            room
        } else {
            0
        };
        pay_for(state, zeros, 1)?;
        let digits = self.grouped(&digits, zeros);
        if pads_inside {
            return Ok(lead
                + &Self {
                    width: room,
                    ..self
                }
                .pad(state, &digits, '>')?);
        }
        self.pad(state, &(lead + &digits), '>')
    }

    /// Puts in the separators, and zeros with separators of their own up to `width`.
    fn grouped(self, number: &str, width: usize) -> String {
        let is_decimal = !matches!(self.kind, Some('b' | 'o' | 'x' | 'X'));
        let end = number.find(|c: char| is_decimal && !c.is_ascii_digit());
        let (whole, rest) = number.split_at(end.unwrap_or(number.len()));
        let (Some(separator), false) = (self.grouping, whole.is_empty()) else {
            return number.to_owned();
        };
        let (group, mut digits) = (if is_decimal { 3 } else { 4 }, whole.chars().rev());
        let mut reversed = String::new();
        for count in 0.. {
            let zero = (reversed.len() + rest.len() < width).then_some('0');
            let Some(digit) = digits.next().or(zero) else {
                break;
            };
            reversed.extend((count > 0 && count % group == 0).then_some(separator));
            reversed.push(digit);
        }
        reversed.chars().rev().chain(rest.chars()).collect()
    }

    /// A float with no sign.
    fn decimal(self, float: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let (float, suffix) = if self.kind == Some('%') {
            (float * 100.0, "%")
        } else {
            (float, "")
        };
        let mut text = match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            _ if !float.is_finite() => float_text(float),
            None if self.precision.is_none() => float_text(float),
            Some('f' | '%') => format!("{float:.precision$}"),
            Some('e') => with_full_exponent(format!("{float:.precision$e}")),
            _ => self.general(float, precision.max(1)),
        };
        if self.alternate && float.is_finite() && !text.contains('.') {
            text.insert(text.find('e').unwrap_or(text.len()), '.');
        }
        if self.kind.is_some_and(char::is_uppercase) {
            text.make_ascii_uppercase();
        }
        text + suffix
    }

    /// `g`: so many significant `digits`, with an exponent only if they need one.
    fn general(self, float: f64, digits: usize) -> String {
        let scientific = format!("{float:.*e}", digits - 1);
        let (mantissa, exponent) = scientific.split_once('e').expect("`e` was asked for");
        let exponent: isize = exponent.parse().expect("an exponent is a number");
        // With no type, a number in plain form keeps a decimal.
        let least_decimals = usize::from(self.kind.is_none());
        let decimals = (digits - 1).checked_add_signed(-exponent);
        let decimals = decimals.filter(|&decimals| exponent >= -4 && decimals >= least_decimals);
        let mut text = decimals.map_or(mantissa.to_owned(), |decimals| {
            format!("{float:.decimals$}")
        });
        if !self.alternate && text.contains('.') {
            text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
        }
        match decimals {
            Some(_) if least_decimals > 0 && !text.contains('.') => text + ".0",
            Some(_) => text,
            None => format!("{text}e{exponent:+03}"),
        }
    }
}
