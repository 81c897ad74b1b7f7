//! A template worker with a service's own extensions.

use std::{collections::HashSet, fs};

use fumehood_worker::minijinja::{
    Error, ErrorKind, State, Value,
    value::{Kwargs, Serde},
};

fumehood_worker::main!(|extensions| {
    extensions
        .filter("shout", |text: &str| text.to_uppercase() + "!")
        .filter("tojson", |value: Value| {
            Value::from_safe_string(format!("<{value}>"))
        })
        .filter("distinct", |words: Vec<String>| {
            HashSet::<_>::from_iter(words).len()
        })
        .filter("careful", |state: &State, value: &Value| {
            fumehood_worker::report_missing(state, value).map(|()| format!("({value})"))
        })
        .filter("escaping", |state: &State, _: Value| {
            format!("{:?}", state.auto_escape())
        })
        .filter("fussy", |_: Value, _: Option<Value>| {
            Err::<bool, _>(Error::new(ErrorKind::InvalidOperation, "not today"))
        })
        .filter("trusted", Value::from_safe_string)
        .filter("careless", |value: &Value| value.is_undefined())
        .filter("swapped", |Serde((a, b)): Serde<(u8, String)>| {
            Value::from(Serde((b, a)))
        })
        .filter("signed", |state: &mut State, text: Value| {
            let name = state.apply_filter("title", &[state.lookup("name").unwrap_or_default()])?;
            Ok::<_, Error>(format!("{text}, {name}"))
        })
        .function("twice", |state: &mut State, named: Kwargs| {
            let text = named.get::<Value>("caller")?.call(state, &[])?;
            Ok::<_, Error>(format!("{text}{text}"))
        })
        .global("sizes", vec![1, 2])
        .test("vip", |orders: u32| orders >= 10)
        .function("link", |id: u64| format!("/orders/{id}"))
        .function("opens_file", || fs::read("/dev/null").is_ok())
        .function("panics", || -> bool { panic!("on purpose") })
        .global("shop", "Acme")
        .global("read_at_start", fs::read("/dev/null").is_ok());
});
