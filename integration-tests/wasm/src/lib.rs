//! Ways to clean a body, built both for this machine and as WebAssembly, so that `tests/node.rs`
//! can compare the two. `.ci/platforms` does all of that.

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use fumehood_core::{Budget, Context, Engine, Policy, Sanitizer};

/// A name, and what it makes of a body.
pub type Way = (&'static str, fn(&str) -> String);

/// Every way, in the order of the numbers that [`run`] takes.
pub const WAYS: [Way; 6] = [
    ("drop-in", fumehood_ammonia::clean),
    ("default", |raw| describe(&sanitizer(), raw)),
    ("tree", |raw| {
        describe(&sanitizer().with_engine(Engine::Tree), raw)
    }),
    ("reference", |raw| {
        describe(&sanitizer().with_engine(Engine::Reference), raw)
    }),
    ("article", |raw| {
        describe(&sanitizer().with_policy(Policy::article()), raw)
    }),
    ("mail", |raw| {
        describe(&sanitizer().with_policy(Policy::mail()), raw)
    }),
];

/// Small bodies reach its counted limits. Its limit on time makes it ask for the clock, but is
/// beyond any debug build.
fn sanitizer() -> Sanitizer {
    let budget = Budget::DEFAULT
        .with_output_bytes(Some(512 << 10))
        .with_tree_bytes(Some(4 << 20))
        .with_cpu_time(Some(Duration::from_secs(3600)));
    Sanitizer::new().with_budget(budget)
}

/// The result, with all that can be made from it.
fn describe(sanitizer: &Sanitizer, raw: &str) -> String {
    static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
        let context = Context::new().with_base("https://example.org/a/b");
        context.expect("the base is valid")
    });
    match sanitizer.clean_with(raw, &CONTEXT) {
        Ok(html) => format!(
            "{html}\n{}\n{:?}\n{:?}\n{}",
            html.to_text(),
            html.excerpt(100),
            html.lead_image(),
            html.snippet(),
        ),
        Err(refusal) => refusal.to_string(),
    }
}

/// JavaScript writes a body here, and reads the result.
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn with_buffer<T>(action: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    action(&mut BUFFER.lock().expect("a panic ends the module"))
}

/// Gives the buffer this length, and returns its address.
#[expect(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(export_name = "fumehood_buffer")]
#[must_use]
pub extern "C" fn buffer(bytes: usize) -> *mut u8 {
    with_buffer(|buffer| {
        buffer.resize(bytes, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the body in the buffer with what that way makes of it, and returns the new length.
#[expect(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(export_name = "fumehood_run")]
#[must_use]
pub extern "C" fn run(way: usize) -> usize {
    with_buffer(|buffer| {
        *buffer = WAYS[way].1(&String::from_utf8_lossy(buffer)).into_bytes();
        buffer.len()
    })
}
