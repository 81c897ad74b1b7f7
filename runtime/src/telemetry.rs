//! Every metric and log line of the renderer.
//!
//! Labels come from the fixed strings in this file, and logs carry only sizes, times and limits.
//! No part of a body or its context is ever reported.

use std::io;
use std::time::Duration;

use fumehood_core::{Outcome, Refusal, Report};
use metrics::{Unit, counter, describe_counter, describe_histogram, histogram};
use tracing::warn;

use crate::flights::Lookup;
use crate::render::{BodyRender, RenderError};

const OUTCOMES: &str = "fumehood_render_outcomes";
const LOOKUPS: &str = "fumehood_render_lookups";
const RUNS: &str = "fumehood_render_runs";
const CPU_SECONDS: &str = "fumehood_render_cpu_seconds";
const PERMIT_WAIT_SECONDS: &str = "fumehood_render_permit_wait_seconds";

/// Gives the `metrics` recorder the description and unit of each of the renderer's metrics.
///
/// Building a renderer does this, so call it only if you install the recorder after that.
pub fn describe_metrics() {
    describe_counter!(OUTCOMES, Unit::Count, "Answers to requesters, by outcome.");
    describe_counter!(
        LOOKUPS,
        Unit::Count,
        "Look-ups of a body in the cache, the slow set and the flights, by result."
    );
    describe_counter!(
        RUNS,
        Unit::Count,
        "Runs of the sanitizer, by engine and by how they ended."
    );
    describe_histogram!(
        CPU_SECONDS,
        Unit::Seconds,
        "CPU time of a run of the sanitizer, by engine."
    );
    describe_histogram!(
        PERMIT_WAIT_SECONDS,
        Unit::Seconds,
        "Time that a body waited for a permit, granted or not."
    );
}

/// A requester has got its answer.
pub(crate) fn outcome(result: &Result<BodyRender, RenderError>) {
    let outcome = match result {
        Ok(BodyRender::Html(_)) => "html",
        Ok(BodyRender::TooLarge) => "too_large",
        Ok(BodyRender::Unavailable) => "unavailable",
        Ok(BodyRender::TooSlow) => "too_slow",
        Err(_) => "error",
    };
    counter!(OUTCOMES, "outcome" => outcome).increment(1);
}

pub(crate) fn lookup(lookup: &Lookup) {
    let result = match lookup {
        Lookup::Hit(_) => "hit",
        Lookup::Slow => "slow",
        Lookup::Joined(_) => "joined",
        Lookup::Miss(_) => "miss",
    };
    counter!(LOOKUPS, "result" => result).increment(1);
}

/// A leader has stopped waiting, with a permit or without.
pub(crate) fn permit_wait(waited: Duration) {
    histogram!(PERMIT_WAIT_SECONDS).record(waited);
}

/// The cleaner has returned.
pub(crate) fn run(report: &Report) {
    let engine = report.engine_name();
    let end = match report.outcome {
        Outcome::Html(_) => "html",
        Outcome::Refused(_) => "refused",
        Outcome::Stopped => "stopped",
    };
    counter!(RUNS, "engine" => engine, "end" => end).increment(1);
    histogram!(CPU_SECONDS, "engine" => engine).record(report.cpu_time);
}

pub(crate) fn warn_slow(bytes: usize, cpu_time: Duration) {
    warn!(target: "fumehood_runtime", bytes, ?cpu_time, "a body was slow to clean");
}

pub(crate) fn warn_refused(bytes: usize, refusal: &Refusal) {
    warn!(target: "fumehood_runtime", bytes, reason = %refusal, "a body was refused");
}

pub(crate) fn warn_no_thread(error: &io::Error) {
    warn!(target: "fumehood_runtime", %error, "a body is unavailable, as no thread would start");
}
