//! A template worker with a service's own extensions.

use std::{collections::HashSet, fs};

use fumehood_worker::minijinja::Value;

fumehood_worker::main!(|extensions| {
    extensions
        .filter("shout", |text: &str| text.to_uppercase() + "!")
        .filter("tojson", |value: Value| {
            Value::from_safe_string(format!("<{value}>"))
        })
        .filter("distinct", |words: Vec<String>| {
            HashSet::<_>::from_iter(words).len()
        })
        .test("vip", |orders: u32| orders >= 10)
        .function("link", |id: u64| format!("/orders/{id}"))
        .function("opens_file", || fs::read("/dev/null").is_ok())
        .function("panics", || -> bool { panic!("on purpose") })
        .global("shop", "Acme")
        .global("read_at_start", fs::read("/dev/null").is_ok());
});
