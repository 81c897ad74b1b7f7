//! What a service adds to the language.

use std::borrow::Cow;

use minijinja::{
    Error, State, Value,
    functions::Function,
    value::{FunctionArgs, FunctionResult},
};

use super::{
    library::Library,
    render::Render,
    value::{Callable, Data, Use, call, collect, data, entries},
};

/// A service's own filters, functions, tests and globals, for [`main!`](crate::main) or
/// [`serve_with`](crate::serve_with). Each takes the place of any built-in one of its name.
///
/// They are written as for [`minijinja`], and run in the confined child: one that opens a file or a
/// socket, or writes to standard error, kills it. A template chooses their arguments, and fuel does
/// not stop them, but the heap limit and the deadline do.
///
/// ```no_run
/// use fumehood_worker::minijinja::{Error, ErrorKind};
///
/// fn euros(cents: i64) -> Result<String, Error> {
///     let refund = || Error::new(ErrorKind::InvalidOperation, "an amount cannot be negative");
///     let cents = u64::try_from(cents).map_err(|_| refund())?;
///     Ok(format!("€{}.{:02}", cents / 100, cents % 100))
/// }
///
/// fumehood_worker::main!(|extensions| {
///     extensions
///         .filter("euros", euros)
///         .test("vip", |orders: u32| orders >= 10)
///         .function("link", |id: u64| format!("https://example.org/orders/{id}"))
///         .global("shop", "Acme");
/// });
/// ```
#[derive(Debug)]
pub struct Extensions(Library);

impl Extensions {
    /// The built-ins, and over them whatever `extend` adds.
    pub(super) fn library(extend: impl FnOnce(&mut Self)) -> Library {
        let mut extensions = Self(Library::new());
        extend(&mut extensions);
        extensions.0
    }

    /// Adds `{{ value|name }}`. One that replaces a built-in keeps its care for missing values, and
    /// a `tojson` is still encoded in a URL and quoted in a CSV cell.
    pub fn filter<F, R, A>(&mut self, name: impl Into<Cow<'static, str>>, filter: F) -> &mut Self
    where
        F: Function<R, A>,
        R: FunctionResult,
        A: for<'a> FunctionArgs<'a>,
    {
        self.0.add_filter(name.into(), Value::from_function(filter));
        self
    }

    /// Adds `{% if value is name %}`.
    pub fn test<F, R, A>(&mut self, name: impl Into<Cow<'static, str>>, test: F) -> &mut Self
    where
        F: Function<R, A>,
        R: FunctionResult,
        A: for<'a> FunctionArgs<'a>,
    {
        self.0.add_test(name.into(), Value::from_function(test));
        self
    }

    /// Adds `{{ name(…) }}`.
    pub fn function<F, R, A>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        function: F,
    ) -> &mut Self
    where
        F: Function<R, A>,
        R: FunctionResult,
        A: for<'a> FunctionArgs<'a>,
    {
        let function = Value::from_function(function);
        self.global(
            name,
            Callable::of(move |state, args| call(state, &function, args)),
        )
    }

    /// Adds `{{ name }}`. A field of the context hides a global of the same name.
    pub fn global(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl Into<Value>,
    ) -> &mut Self {
        self.0.add_global(name.into(), value.into());
        self
    }
}

/// For a service's own filter or function: if `value` is missing, or holds a missing value, gives it
/// the [warning](crate::Warning) or the error that printing it would. Any other value passes.
///
/// ```no_run
/// use fumehood_worker::minijinja::{Error, State, Value};
///
/// fn shout(state: &State, text: &Value) -> Result<String, Error> {
///     fumehood_worker::report_missing(state, text)?;
///     Ok(text.to_string().to_uppercase())
/// }
///
/// fumehood_worker::main!(|extensions| {
///     extensions.filter("shout", shout);
/// });
/// ```
///
/// # Errors
///
/// Under [`Missing::Error`](crate::Missing::Error) and [`Missing::Strict`](crate::Missing::Strict),
/// the error that names the value. Return it from the filter.
pub fn report_missing(state: &State<'_, '_>, value: &Value) -> Result<(), Error> {
    // A service may also run its filter in a minijinja environment of its own.
    let Some(render) = state.get_extension::<Render>() else {
        return Ok(());
    };
    if !value.is_undefined() {
        return report_within(state, value);
    }
    // minijinja's undefined does not say which argument it stands for.
    let arguments = render.missing_arguments.borrow();
    (arguments.iter()).try_for_each(|undefined| undefined.allow(state, Use::Print))
}

pub(super) fn report_within(state: &State, value: &Value) -> Result<(), Error> {
    let within = match data(value) {
        Data::Undefined(undefined) => return undefined.allow(state, Use::Print),
        Data::OnePass(one_pass) => one_pass.items.to_vec(),
        Data::Map => entries(state, value)?
            .into_iter()
            .map(|(_, value)| value)
            .collect(),
        // An iterable of unknown length may be good for one pass only.
        Data::List | Data::Tuple(_) | Data::View(_) if value.len().is_some() => {
            collect(state, value)?
        }
        _ => return Ok(()),
    };
    within
        .iter()
        .try_for_each(|item| report_within(state, item))
}
