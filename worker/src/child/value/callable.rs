//! Calls, both to our own functions and to those that are written for minijinja.

use std::{fmt, sync::Arc};

use minijinja::{
    Environment, Error, ErrorKind, State, Value,
    value::{Kwargs, Object, ObjectRepr},
};

use super::{Data, Undefined, as_undefined, data, mismatch, undefined::exported};
use crate::child::{
    autoescape,
    render::{Render, Result},
};

/// Named arguments keep their order, which minijinja's `Kwargs` does not.
#[derive(Clone, Default)]
pub(in crate::child) struct Args {
    pub(in crate::child) positional: Vec<Value>,
    pub(in crate::child) named: Vec<(Value, Value)>,
}

impl Args {
    pub(in crate::child) fn values(&self) -> impl Iterator<Item = &Value> {
        (self.positional.iter()).chain(self.named.iter().map(|(_, value)| value))
    }

    pub(in crate::child) fn take_named(&mut self, name: &str) -> Option<Value> {
        let at = (self.named.iter()).position(|(own, _)| own.as_str() == Some(name))?;
        Some(self.named.remove(at).1)
    }

    /// Answers a call that comes in minijinja's form.
    pub(in crate::child) fn import(
        mut positional: Vec<Value>,
        call: impl FnOnce(Self) -> Result<Value>,
    ) -> Result<Value> {
        let named = (positional.pop_if(|last| last.is_kwargs()))
            .and_then(|named| named.as_object()?.try_iter_pairs());
        let named = named.into_iter().flatten().collect();
        call(Self { positional, named }).map(exported)
    }

    /// Makes a call in minijinja's form.
    pub(in crate::child) fn export(
        self,
        state: &mut State,
        call: impl FnOnce(&mut State, &[Value]) -> Result<Value>,
    ) -> Result<Value> {
        let missing: Vec<_> = (self.values().filter_map(as_undefined))
            .filter(|undefined| !undefined.is_omitted())
            .cloned()
            .collect();
        let export = |value: Value| match as_undefined(&value) {
            // minijinja has a kind of its own for that, which only its evaluator makes.
            Some(undefined) if undefined.is_omitted() => (Environment::empty())
                .compile_expression("0 if false")
                .and_then(|omitted| omitted.eval(()))
                .unwrap_or_default(),
            _ => exported(value),
        };
        let mut args: Vec<_> = self.positional.into_iter().map(export).collect();
        if !self.named.is_empty() {
            let named =
                (self.named.into_iter()).map(|(name, value)| (name.to_string(), export(value)));
            args.push(named.collect::<Kwargs>().into());
        }
        let outer = Render::of(state).missing_arguments.replace(missing);
        let result = call(state, &args);
        let missing = Render::of(state).missing_arguments.replace(outer);
        match (result, missing.into_iter().next()) {
            (Ok(value), Some(first)) if value.is_undefined() => Ok(Value::from_object(first)),
            (Ok(value), None) if value.is_undefined() => Ok(Undefined::because(
                state,
                "a filter or function gave nothing",
            )),
            (Err(error), Some(first)) if is_for_lack_of_a_value(&error) => Err(first.error()),
            (result, _) => result,
        }
    }
}

/// Whether `error` is how minijinja refuses an undefined argument, and not a filter's own complaint.
fn is_for_lack_of_a_value(error: &Error) -> bool {
    let detail = error.detail().unwrap_or_default();
    match error.kind() {
        ErrorKind::UndefinedError | ErrorKind::MissingArgument => true,
        ErrorKind::CannotDeserialize => detail.contains("unit value"),
        _ => detail.contains("undefined") || detail == "value is not a string",
    }
}

type Closure = dyn Fn(&mut State, Args) -> Result<Value> + Send + Sync;

/// A function, method, macro or block of ours.
pub(in crate::child) struct Callable {
    function: Box<Closure>,
    /// What it tells of itself, as a macro does its `name`.
    fields: Vec<(&'static str, Value)>,
}

impl Callable {
    pub(in crate::child) fn of(
        function: impl Fn(&mut State, Args) -> Result<Value> + Send + Sync + 'static,
    ) -> Value {
        Self::with_fields(Vec::new(), function)
    }

    pub(in crate::child) fn with_fields(
        fields: Vec<(&'static str, Value)>,
        function: impl Fn(&mut State, Args) -> Result<Value> + Send + Sync + 'static,
    ) -> Value {
        let function = Box::new(function);
        Value::from_object(Self { function, fields })
    }
}

impl fmt::Debug for Callable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<function>")
    }
}

impl Object for Callable {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let mut fields = self.fields.iter();
        let (_, value) = fields.find(|(name, _)| key.as_str() == Some(name))?;
        Some(value.clone())
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }

    fn call(self: &Arc<Self>, state: &mut State, args: &[Value]) -> Result<Value> {
        Args::import(args.to_vec(), |args| (self.function)(state, args))
    }
}

pub(in crate::child) fn call(state: &mut State, callee: &Value, args: Args) -> Result<Value> {
    match (callee.downcast_object_ref::<Callable>(), data(callee)) {
        (Some(own), _) => (own.function)(state, args),
        (None, Data::Other | Data::Map) => {
            args.export(state, |state, args| autoescape::call(state, callee, args))
        }
        _ => Err(mismatch("only a function or macro can be called", callee)),
    }
}
