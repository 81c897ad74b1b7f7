//! Arguments as Python takes them: each by position or by name.

use std::borrow::Cow;

use minijinja::{Error, State, Value};

use crate::child::{
    render::{Result, invalid},
    value::{Args, Data, arithmetic::count, collect, data, is_true, mismatch, or_no_items, print},
};

#[derive(Clone, Copy)]
pub(in crate::child) struct Argument<'a> {
    pub(super) name: &'static str,
    /// `None` if it was not passed.
    pub(super) passed: Option<&'a Value>,
}

impl Args {
    /// Matches the arguments to the parameters `names`.
    pub(in crate::child) fn bind<const N: usize>(
        &self,
        names: [&'static str; N],
    ) -> Result<[Argument<'_>; N]> {
        if self.positional.len() > N {
            return Err(invalid("there are too many arguments"));
        }
        let mut positional = self.positional.iter();
        let mut bound = names.map(|name| Argument {
            name,
            passed: positional.next(),
        });
        for (name, value) in &self.named {
            let argument = (bound
                .iter_mut()
                .find(|argument| name.as_str() == Some(argument.name)))
            .ok_or_else(|| invalid(format!("there is no argument `{name}`")))?;
            if argument.passed.replace(value).is_some() {
                return Err(invalid(format!("the argument `{name}` is given twice")));
            }
        }
        Ok(bound)
    }

    pub(super) fn only(&self) -> Result<&Value> {
        let [value] = self.bind(["value"])?;
        value.required()
    }

    pub(in crate::child) fn unnamed(self) -> Result<Vec<Value>> {
        match self.named.first() {
            Some((name, _)) => Err(invalid(format!("there is no argument `{name}`"))),
            None => Ok(self.positional),
        }
    }

    /// The first argument, and the others.
    pub(super) fn split_first(&self, what: &str) -> Result<(&Value, Self)> {
        let (first, rest) =
            (self.positional.split_first()).ok_or_else(|| invalid(format!("{what} is missing")))?;
        let (positional, named) = (rest.to_vec(), self.named.clone());
        Ok((first, Self { positional, named }))
    }

    /// The same, after `first`.
    pub(super) fn after(&self, first: Value) -> Self {
        let mut args = self.clone();
        args.positional.insert(0, first);
        args
    }
}

impl<'a> Argument<'a> {
    pub(in crate::child) fn required(self) -> Result<&'a Value> {
        (self.passed).ok_or_else(|| invalid(format!("the argument `{}` is missing", self.name)))
    }

    /// For a parameter whose default in Python is `None`.
    pub(super) fn optional(self) -> Self {
        let passed = self.passed.filter(|value| !value.is_none());
        Self { passed, ..self }
    }

    pub(super) fn flag(self, state: &State, default: bool) -> Result<bool> {
        self.passed
            .map_or(Ok(default), |value| is_true(state, value))
    }

    pub(super) fn integer(self) -> Result<Option<i64>> {
        let read = |value| count(format_args!("`{}`", self.name), value);
        self.passed.map(read).transpose()
    }

    /// A flag that Python takes only as a boolean or a small number.
    pub(super) fn switch(self) -> Result<bool> {
        let number = i32::try_from(self.integer()?.unwrap_or(0));
        Ok(number.map_err(|_| self.must_be("true or false"))? != 0)
    }

    pub(super) fn required_integer(self) -> Result<i64> {
        self.required()?;
        Ok(self.integer()?.unwrap_or_default())
    }

    /// A negative size is as good as none at all.
    pub(super) fn size(self, default: usize) -> Result<usize> {
        let size = |number: i64| number.max(0).try_into().unwrap_or(usize::MAX);
        Ok(self.integer()?.map_or(default, size))
    }

    /// How often to do something, where a negative number sets no limit.
    pub(super) fn limit(self) -> Result<usize> {
        Ok((self.integer()?.and_then(|limit| limit.try_into().ok())).unwrap_or(usize::MAX))
    }

    pub(super) fn string(self) -> Result<Option<&'a str>> {
        self.passed.map(|_| self.required_string()).transpose()
    }

    pub(super) fn required_string(self) -> Result<&'a str> {
        let value = self.required()?;
        value.as_str().ok_or_else(|| self.wrong_type("text", value))
    }

    /// A filter's input that must be text, unless it is missing.
    pub(super) fn input(self, state: &State) -> Result<&'a str> {
        match data(self.required()?) {
            Data::Undefined(undefined) => undefined.allow_in_place_of_a_value(state).map(|()| ""),
            Data::Text(text) => Ok(text),
            _ => Err(mismatch(
                "this filter needs text, as from `|string`",
                self.required()?,
            )),
        }
    }

    /// A filter's input that is a list.
    pub(super) fn items(self, state: &State) -> Result<Vec<Value>> {
        collect(state, &or_no_items(state, self.required()?))
    }

    /// Any value, as it prints.
    pub(super) fn text(self, state: &State) -> Result<Cow<'a, str>> {
        print::text(state, self.required()?)
    }

    fn wrong_type(self, what: &str, value: &Value) -> Error {
        mismatch(&format!("`{}` must be {what}", self.name), value)
    }

    pub(super) fn must_be(self, what: &str) -> Error {
        invalid(format!("`{}` must be {what}", self.name))
    }
}
