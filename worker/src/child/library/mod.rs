//! Jinja2's filters, tests and functions, Python's methods, and whatever a service adds.
//!
//! `integration-tests` holds them to the output of Jinja2 itself.

mod arguments;
mod collection_methods;
mod dates;
mod filters;
mod format;
mod functions;
mod html;
pub(super) mod methods;
mod number_format;
mod numbers;
mod pprint;
mod regex;
mod sequences;
mod string_methods;
mod tests;
mod text;
pub(super) mod unicode;
mod urlize;
mod wordwrap;

use std::{borrow::Cow, collections::BTreeMap};

use minijinja::{
    Environment, Error, ErrorKind, State, Value,
    value::{Rest, ValueOrKwargs},
};

use super::{
    escape,
    render::{Render, Result, pay_for_text},
    value::{Args, Callable, Data, Use, as_undefined, call, data, is_true, print},
};
use crate::Escape;
pub(super) use dates::Moment;
use filters::Role;
pub(super) use format::percent;

type Builtin = fn(&mut State, &Args) -> Result<Value>;
type Name = Cow<'static, str>;

#[derive(Debug)]
enum Function {
    Builtin(Builtin),
    Extension(Value),
}

#[derive(Debug)]
pub(super) struct Library {
    filters: BTreeMap<Name, (Role, Function)>,
    tests: BTreeMap<Name, Function>,
    globals: BTreeMap<Name, Value>,
    /// The same again, for a service's filter that asks its `State` for one.
    environment: Environment<'static>,
}

impl Library {
    pub(super) fn new() -> Self {
        let mut library = Self {
            filters: BTreeMap::new(),
            tests: BTreeMap::new(),
            globals: BTreeMap::new(),
            environment: Environment::empty(),
        };
        for &(name, role, filter) in filters::FILTERS {
            library.insert_filter(name.into(), role, Function::Builtin(filter));
        }
        for &(name, test) in tests::TESTS {
            library.insert_test(name.into(), Function::Builtin(test));
        }
        for &(name, function) in functions::FUNCTIONS {
            library.add_global(
                name.into(),
                Callable::of(move |state, args| function(state, &args)),
            );
        }
        library.environment.set_formatter(|out, state, value| {
            let missing = Render::of(state)
                .missing_arguments
                .borrow()
                .first()
                .cloned();
            let missing = missing
                .filter(|_| value.is_undefined())
                .map(Value::from_object);
            let value = missing.as_ref().unwrap_or(value);
            Ok(out.write_str(&escape::printed(state, escape::current(state), value)?)?)
        });
        library
    }

    pub(super) fn add_filter(&mut self, name: Name, filter: Value) {
        let role = self
            .filters
            .get(&name)
            .map_or(Role::Plain, |(role, _)| *role);
        self.insert_filter(name, role, Function::Extension(filter));
    }

    pub(super) fn add_test(&mut self, name: Name, test: Value) {
        self.insert_test(name, Function::Extension(test));
    }

    pub(super) fn add_global(&mut self, name: Name, value: Value) {
        self.environment.add_global(name.clone(), value.clone());
        self.globals.insert(name, value);
    }

    fn insert_filter(&mut self, name: Name, role: Role, filter: Function) {
        self.filters.insert(name.clone(), (role, filter));
        self.environment.add_filter(
            name.clone(),
            move |state: &mut State, args: Rest<ValueOrKwargs>| {
                Args::import(args.into_values(), |args| apply_filter(state, &name, args))
            },
        );
    }

    fn insert_test(&mut self, name: Name, test: Function) {
        self.tests.insert(name.clone(), test);
        self.environment.add_test(
            name.clone(),
            move |state: &mut State, args: Rest<ValueOrKwargs>| {
                Args::import(args.into_values(), |args| {
                    perform_test(state, &name, args).map(Value::from)
                })
            },
        );
    }

    pub(super) fn global(&self, name: &str) -> Option<Value> {
        self.globals.get(name).cloned()
    }

    pub(super) fn has_filter(&self, name: &str) -> bool {
        self.filters.contains_key(name)
    }

    pub(super) fn has_test(&self, name: &str) -> bool {
        self.tests.contains_key(name)
    }

    pub(super) fn environment(&self) -> Environment<'static> {
        self.environment.clone()
    }
}

impl Function {
    fn call(&self, state: &mut State, args: Args) -> Result<Value> {
        match self {
            Self::Builtin(builtin) => builtin(state, &args),
            Self::Extension(function) => call(state, function, args),
        }
    }
}

pub(super) fn apply_filter(state: &mut State, name: &str, mut args: Args) -> Result<Value> {
    let unknown = || {
        Error::new(
            ErrorKind::UnknownFilter,
            format!("filter {name} is unknown"),
        )
    };
    let (role, filter) = Render::of(state)
        .library
        .filters
        .get(name)
        .ok_or_else(unknown)?;
    if *role != Role::Plain && matches!(filter, Function::Extension(_)) {
        for value in args.values() {
            super::extensions::report_within(state, value)?;
        }
    }
    if let Some(input) = args.positional.first_mut() {
        pay_for_text(state, input)?;
        match (role, data(input)) {
            (Role::Quantity, Data::Undefined(undefined)) => {
                return undefined
                    .allow_in_place_of_a_value(state)
                    .map(|()| "".into());
            }
            (Role::Date, Data::Undefined(undefined)) => {
                return undefined.allow(state, Use::Print).map(|()| "".into());
            }
            (Role::Date, Data::Null) => return Ok(().into()),
            (Role::Text | Role::Decoder | Role::Quantity, Data::Null) => {
                match print::null_text(state) {
                    Some(_) if *role == Role::Quantity => return Ok(().into()),
                    Some(text) => *input = text.clone(),
                    None => {}
                }
            }
            _ => {}
        }
    }
    let result = filter.call(state, args)?;
    pay_for_text(state, &result)?;
    Ok(match (role, escape::current(state)) {
        // It is marked as safe, which in a URL or a cell it is not.
        (Role::Json, Escape::Url | Escape::Csv) => result.to_string().into(),
        // In a URL it would be encoded a second time. It also leaves `/` as it is.
        (Role::UrlEncoded, Escape::Url) if as_undefined(&result).is_none() => {
            Value::from_safe_string(result.to_string().replace('/', "%2F"))
        }
        _ => result,
    })
}

/// Whether what is escaped in the filter's input is still so in its result.
pub(super) fn keeps_escapes(state: &State, filter: &str) -> bool {
    let filter = Render::of(state).library.filters.get(filter);
    matches!(filter, Some((role, Function::Builtin(_))) if *role != Role::Decoder)
}

pub(super) fn perform_test(state: &mut State, name: &str, args: Args) -> Result<bool> {
    let unknown = || Error::new(ErrorKind::UnknownTest, format!("test {name} is unknown"));
    let test = Render::of(state)
        .library
        .tests
        .get(name)
        .ok_or_else(unknown)?;
    let result = test.call(state, args)?;
    is_true(state, &result)
}

/// Calls one of minijinja's own functions, for what Jinja2 does not have.
fn borrowed(state: &mut State, function: Value, args: &Args) -> Result<Value> {
    Function::Extension(function).call(state, args.clone())
}
