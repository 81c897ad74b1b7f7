//! What a service adds to the language.

use std::borrow::Cow;

use minijinja::{
    Environment, Value,
    functions::Function,
    value::{FunctionArgs, FunctionResult},
};

use super::library;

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
pub struct Extensions(Environment<'static>);

impl Extensions {
    /// The built-ins, and over them whatever `extend` adds.
    pub(super) fn library(extend: impl FnOnce(&mut Self)) -> Environment<'static> {
        let mut extensions = Self(library::environment());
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
        library::add_filter(&mut self.0, name.into(), Value::from_function(filter));
        self
    }

    /// Adds `{% if value is name %}`.
    pub fn test<F, R, A>(&mut self, name: impl Into<Cow<'static, str>>, test: F) -> &mut Self
    where
        F: Function<R, A>,
        R: FunctionResult,
        A: for<'a> FunctionArgs<'a>,
    {
        self.0.add_test(name, test);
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
        self.0.add_function(name, function);
        self
    }

    /// Adds `{{ name }}`. A field of the context hides a global of the same name.
    pub fn global(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl Into<Value>,
    ) -> &mut Self {
        self.0.add_global(name, value);
        self
    }
}
