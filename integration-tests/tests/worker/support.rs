//! What the worker's test binaries share.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::{borrow::Cow, fmt::Debug, time::Duration};

use fumehood_worker::{Error, ErrorKind, Escape, RemoteCall, Template, Worker, WorkerBuilder};

pub(crate) const EXECUTABLE: &str = env!("CARGO_BIN_EXE_test-template-worker");

/// Long enough that a busy machine never reaches it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// Compares two shared trees of 2^60 leaves, which takes no fuel and no memory.
pub(crate) const SPINS: &str = "{% set ns = namespace(a=[1], b=[1]) %}{% for i in range(60) %}\
    {% set ns.a = [ns.a, ns.a] %}{% set ns.b = [ns.b, ns.b] %}{% endfor %}{{ ns.a == ns.b }}";
pub(crate) const OVERFLOWS_STACK: &str = "{% set ns = namespace() %}{% set ns.me = ns %}{{ ns }}";
pub(crate) const FILLS_HEAP: &str = "{{ (['x' * 100000] * 100000)|upper }}";

/// The default limits, but for a deadline that cannot make a test flaky.
pub(crate) fn builder() -> WorkerBuilder {
    Worker::builder().executable(EXECUTABLE).deadline(PATIENCE)
}

pub(crate) fn worker() -> Worker {
    builder().build().unwrap()
}

/// A template that says it writes plain text, as a body or an export must.
pub(crate) fn plain<'a>(source: impl Into<Cow<'a, str>>) -> Template<'a> {
    Template::new(source).escape(Escape::None)
}

pub(crate) fn call_to_a_fixed_url() -> RemoteCall<'static> {
    RemoteCall::new(Template::new("https://example.org/"))
}

#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind) -> Error {
    let error = result.expect_err("the operation should fail");
    assert_eq!(error.kind(), kind, "{error}: {:?}", error.detail());
    error
}

pub(crate) async fn assert_works(worker: &Worker) {
    assert_eq!(
        worker
            .render(&Template::new("{{ 6 * 7 }}"), &())
            .await
            .unwrap()
            .output,
        "42"
    );
}
