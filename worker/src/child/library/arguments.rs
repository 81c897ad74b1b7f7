//! Arguments as Python takes them: each by position or by name.

use std::borrow::Cow;

use minijinja::{Error, ErrorKind, State, Value, value::Kwargs};

/// The engine's own price for data.
const BYTES_PER_FUEL: usize = 64;

pub(super) struct Argument {
    pub(super) name: &'static str,
    /// `None` if it was not passed.
    pub(super) passed: Option<Value>,
}

/// Matches `args` to the parameters `names`.
pub(super) fn bind<const N: usize>(
    args: &[Value],
    names: [&'static str; N],
) -> Result<[Argument; N], Error> {
    let (positional, keywords) = match args.split_last() {
        Some((last, before)) if last.is_kwargs() => (before, Some(Kwargs::try_from(last.clone())?)),
        _ => (args, None),
    };
    if positional.len() > N {
        return Err(ErrorKind::TooManyArguments.into());
    }
    let mut positional = positional.iter().cloned();
    let bound = names.map(|name| {
        let by_name = || {
            keywords
                .as_ref()
                .filter(|keywords| keywords.has(name))?
                .get(name)
                .ok()
        };
        let passed = positional.next().or_else(by_name);
        Argument { name, passed }
    });
    keywords.as_ref().map(Kwargs::assert_all_used).transpose()?;
    Ok(bound)
}

impl Argument {
    pub(super) fn required(&self) -> Result<&Value, Error> {
        let missing = || Error::new(ErrorKind::MissingArgument, format!("`{}`", self.name));
        self.passed.as_ref().ok_or_else(missing)
    }

    /// As in Python, `none` asks for the default.
    pub(super) fn given(&self) -> Option<&Value> {
        (self.passed.as_ref()).filter(|value| !value.is_none() && !value.is_undefined())
    }

    pub(super) fn flag(&self, default: bool) -> bool {
        self.given().map_or(default, Value::is_true)
    }

    pub(super) fn integer(&self) -> Result<Option<i64>, Error> {
        (self.given())
            .map(|value| value.as_i64().ok_or_else(|| self.must_be("a whole number")))
            .transpose()
    }

    /// A negative size is as good as none at all.
    pub(super) fn size(&self, default: usize) -> Result<usize, Error> {
        let size = |number: i64| number.max(0).try_into().unwrap_or(usize::MAX);
        Ok(self.integer()?.map_or(default, size))
    }

    pub(super) fn string(&self) -> Result<Option<&str>, Error> {
        (self.given())
            .map(|value| value.as_str().ok_or_else(|| self.must_be("a string")))
            .transpose()
    }

    pub(super) fn required_string(&self) -> Result<&str, Error> {
        self.required()?
            .as_str()
            .ok_or_else(|| self.must_be("a string"))
    }

    /// Any value, as it prints.
    pub(super) fn text(&self) -> Result<Cow<'_, str>, Error> {
        let value = self.required()?;
        Ok(value
            .as_str()
            .map_or_else(|| value.to_string().into(), Cow::Borrowed))
    }

    pub(super) fn must_be(&self, what: &str) -> Error {
        invalid(format!("`{}` must be {what}", self.name))
    }
}

pub(super) fn invalid(detail: impl Into<Cow<'static, str>>) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail)
}

/// Pays for text before it is made, where an argument can ask for any amount.
pub(super) fn pay_for(state: &State<'_, '_>, count: usize, bytes_each: usize) -> Result<(), Error> {
    state.consume_fuel((count.saturating_mul(bytes_each) / BYTES_PER_FUEL) as u64)
}

/// `text`, which was made from `original` and nothing else, and so is as safe as that is.
pub(super) fn like(original: &Value, text: impl Into<String>) -> Value {
    if original.is_safe() {
        Value::from_safe_string(text.into())
    } else {
        text.into().into()
    }
}
