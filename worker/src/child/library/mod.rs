//! Jinja2's filters, tests and globals and Python's methods, over minijinja's own.
//!
//! minijinja-contrib supplies what it has in Jinja2's form. `integration-tests` holds the rest to
//! the output of Jinja2 itself.

mod arguments;
mod dates;
mod format;
mod globals;
mod guard;
mod html;
mod methods;
mod sequences;
mod string_methods;
mod text;
mod urlize;
mod values;
mod wordwrap;

use minijinja::{
    Environment, Error, State, Value, filters,
    value::{Rest, ValueOrKwargs},
};

use super::percent;
pub(super) use guard::add_filter;

type Builtin = fn(&mut State<'_, '_>, &[Value]) -> Result<Value, Error>;

const FILTERS: &[(&str, Builtin)] = &[
    ("batch", sequences::batch),
    ("center", text::center),
    ("d", values::default),
    ("dateformat", dates::dateformat),
    ("datetimeformat", dates::datetimeformat),
    ("default", values::default),
    ("dictsort", sequences::dictsort),
    ("filesizeformat", values::filesizeformat),
    ("float", values::float),
    ("forceescape", html::forceescape),
    ("groupby", sequences::groupby),
    ("indent", text::indent),
    ("int", values::int),
    ("join", sequences::join),
    ("map", sequences::map),
    ("max", sequences::max),
    ("min", sequences::min),
    ("random", sequences::random),
    ("slice", sequences::slice),
    ("sort", sequences::sort),
    ("striptags", html::striptags),
    ("sum", sequences::sum),
    ("timeformat", dates::timeformat),
    ("tojson", values::tojson),
    ("trim", text::trim),
    ("truncate", text::truncate),
    ("unique", sequences::unique),
    ("urlencode", values::urlencode),
    ("urlize", urlize::urlize),
    ("wordcount", text::wordcount),
    ("wordwrap", wordwrap::wordwrap),
    ("xmlattr", html::xmlattr),
];

const FUNCTIONS: &[(&str, Builtin)] = &[
    ("cycler", globals::cycler),
    ("joiner", globals::joiner),
    ("lipsum", globals::lipsum),
];

pub(super) fn environment() -> Environment<'static> {
    let callable = |&(name, builtin): &(&'static str, Builtin)| {
        let call = move |state: &mut State<'_, '_>, args: Rest<ValueOrKwargs>| {
            builtin(state, &args.into_values())
        };
        (name, Value::from_function(call))
    };
    // These are the engine's own, added again to be guarded.
    let guarded = [
        ("capitalize", Value::from_function(filters::capitalize)),
        ("e", Value::from_function(filters::escape)),
        ("escape", Value::from_function(filters::escape)),
        ("format", Value::from_function(filters::format)),
        ("lower", Value::from_function(filters::lower)),
        ("pprint", Value::from_function(filters::pprint)),
        ("safe", Value::from_function(filters::safe)),
        ("string", Value::from_function(filters::string)),
        ("title", Value::from_function(filters::title)),
        ("upper", Value::from_function(filters::upper)),
    ];

    let mut env = Environment::new();
    for (name, filter) in FILTERS.iter().map(callable).chain(guarded) {
        add_filter(&mut env, name.into(), filter);
    }
    for (name, function) in FUNCTIONS.iter().map(callable) {
        env.add_global(name, function);
    }
    env.add_filter("pluralize", minijinja_contrib::filters::pluralize);
    env.add_function("randrange", minijinja_contrib::globals::randrange);
    env.add_test("callable", globals::is_callable);
    percent::install(&mut env);
    env.set_unknown_method_callback(methods::call);
    env
}
