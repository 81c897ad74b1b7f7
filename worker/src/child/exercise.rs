//! Work of the child's own, to set up what libraries set up lazily and to show that they survive.

use std::{borrow::Cow, hash::RandomState, hint::black_box};

use minijinja::{Environment, context};

use super::engine::Engine;
use crate::{
    Escape, Missing,
    limits::{DEFAULT_RECURSION, KIB, MIB, default_fuel},
    protocol::{Failure, Fault, Task},
};

/// A spare answers this while it waits, which pages in the code that a request will need (`spare`
/// in the `worker` benchmark).
pub(super) const TYPICAL_REQUEST: &str = r#"{
    "mode": "Render", "max_output_bytes": 1024, "contexts": 1,
    "tasks": [{
        "source": "{% for r in rows %}{% if r.count > 0 %}{{ r.name }} {{ r.count }}{% endif %}{% endfor %}",
        "includes": {}, "escape": "Html", "missing": "Error", "keep_trailing_newline": true,
        "max_output_bytes": 1024, "fuel": 1000, "recursion_limit": 16
    }]
}
{"rows": [{"name": "a <b>", "count": 1, "price": 0.5}]}"#;

/// Pages in the heap that a spare's request will need, which takes longer than a small render (`spare`
/// in the `worker` benchmark). malloc would map a larger block apart, and give it back.
pub(super) fn touch_heap() {
    black_box(vec![1_u8; 120 * KIB]);
}

/// Has each library do now what it does on first use, when it may still read a file.
pub(super) fn before_confinement() {
    // The source of random bytes.
    black_box(RandomState::new());
    // malloc's path for a block that it maps, on which glibc may look up the size of a huge page.
    black_box(Vec::<u8>::with_capacity(256 * KIB));
    // With minijinja's `stacker` feature, the first render reads `/proc/self/maps`.
    black_box(Environment::empty().render_str("", ())).ok();
}

/// It names no filter, since a service may have replaced any.
const MAPS_AND_MEMORY: &str = "{% macro show(map) %}\
    {% for key, value in map.items() %}{{ key }}={{ value }}{% endfor %}{% endmacro %}\
    {{ show({'a': '<'}) }}{{ absent }} {{ ('x' * bytes).endswith('x') }}";

pub(super) fn check(engine: &Engine, max_heap_bytes: usize) -> Result<(), Failure> {
    // Larger than a huge page, if the heap has room for that and a copy.
    let context = context! { bytes => (max_heap_bytes / 8).min(4 * MIB) };
    let render = |source: &'static str| {
        let task = Task {
            source: source.into(),
            includes: Cow::default(),
            escape: Escape::Html,
            missing: Missing::Empty,
            null_text: None,
            keep_trailing_newline: true,
            max_output_bytes: KIB,
            fuel: default_fuel(MIB),
            recursion_limit: DEFAULT_RECURSION,
        };
        engine.prepare(task).render(&context, KIB)
    };
    let renders = render(MAPS_AND_MEMORY)
        .is_ok_and(|output| output.text == "a=&lt; True" && output.missing.len() == 1);
    let fails = render("\n{{ bytes // 0 }}").is_err_and(|failure| failure.place.line == Some(2));
    if renders && fails {
        Ok(())
    } else {
        Err(Fault::Check.into())
    }
}
