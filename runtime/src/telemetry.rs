//! Every metric and log line of the renderer.
//!
//! Labels come from the fixed strings in this file, and logs carry only sizes, times and limits.
//! No part of a body or its context is ever reported.

use std::time::Duration;

use fumehood_core::{Outcome, Refusal, Report};
use metrics::{counter, histogram};
use tracing::warn;

use crate::flights::Lookup;
use crate::{BodyRender, RenderError};

/// A requester has got its answer.
pub(crate) fn outcome(result: &Result<BodyRender, RenderError>) {
    let outcome = match result {
        Ok(BodyRender::Html(_)) => "html",
        Ok(BodyRender::TooLarge) => "too_large",
        Ok(BodyRender::Unavailable) => "unavailable",
        Ok(BodyRender::TooSlow) => "too_slow",
        Err(_) => "error",
    };
    counter!("fumehood_render_outcomes", "outcome" => outcome).increment(1);
}

pub(crate) fn lookup(lookup: &Lookup) {
    let result = match lookup {
        Lookup::Hit(_) => "hit",
        Lookup::Slow => "slow",
        Lookup::Joined(_) => "joined",
        Lookup::Miss(_) => "miss",
    };
    counter!("fumehood_render_lookups", "result" => result).increment(1);
}

/// A leader has stopped waiting, with a permit or without.
pub(crate) fn permit_wait(waited: Duration) {
    histogram!("fumehood_render_permit_wait_seconds").record(waited);
}

/// The cleaner has returned.
pub(crate) fn run(report: &Report) {
    let engine = report.engine_name();
    let end = match report.outcome {
        Outcome::Html(_) => "html",
        Outcome::Refused(_) => "refused",
        Outcome::Stopped => "stopped",
    };
    counter!("fumehood_render_runs", "engine" => engine, "end" => end).increment(1);
    histogram!("fumehood_render_cpu_seconds", "engine" => engine).record(report.cpu_time);
}

pub(crate) fn warn_slow(bytes: usize, cpu_time: Duration) {
    warn!(target: "fumehood_runtime", bytes, ?cpu_time, "a body was slow to clean");
}

pub(crate) fn warn_refused(bytes: usize, refusal: &Refusal) {
    warn!(target: "fumehood_runtime", bytes, reason = %refusal, "a body was refused");
}
