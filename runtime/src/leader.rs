//! One body's way from a miss to its result.
//!
//! A short body is tried in place. Otherwise the leader is a value that waits in the queue for a
//! permit, and then moves to the permit's thread. No requester holds it, so one who leaves cancels
//! nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use fumehood_core::{Attempt, Outcome, Refusal, Report};
use tokio::task::coop::consume_budget;
use tokio::time::Instant;
use tracing::Span;

use crate::body::Body;
use crate::flights::FlightGuard;
use crate::permits::{Permit, Then};
use crate::render::BodyRender;
use crate::scheduler::Task;
use crate::shared::Shared;
use crate::telemetry;

/// Work in place never waits, so a loop of misses could keep its thread from other tasks. tokio makes a
/// task yield after 128 units of its budget, and this much of that work spends one.
const MICROS_PER_COOP_UNIT: u128 = 2;

/// Starts the work that will end the flight, and does not wait for it unless it is done in place.
pub(crate) async fn lead(shared: &Arc<Shared>, guard: FlightGuard, arrived: Instant) {
    let body = &guard.flight().body;
    if shared.settings.cleans_in_place(body.raw.len()) {
        let attempt = || body.cleaning.attempt_briefly(&body.raw, &body.context);
        if let Some(run) = catch_unwind(AssertUnwindSafe(attempt)).transpose() {
            shared.cleans.fetch_add(1, Ordering::Relaxed);
            let micros = run.as_ref().map_or(0, |report| report.cpu_time.as_micros());
            finish(shared, guard, run);
            for _ in 0..(micros / MICROS_PER_COOP_UNIT).min(128) {
                consume_budget().await;
            }
            return;
        }
    }
    let bytes = body.raw.len();
    let leader = Leader {
        shared: Arc::clone(shared),
        guard,
        span: Span::current(),
        arrived,
        spent: None,
    };
    let then = leader.after_waiting();
    shared.permits.request(Task::Clean, bytes, arrived, then);
}

struct Leader {
    shared: Arc<Shared>,
    guard: FlightGuard,
    /// The first requester's, in which an operator can find the row.
    span: Span,
    arrived: Instant,
    /// The CPU time of the attempt, if that was stopped.
    spent: Option<Duration>,
}

impl Leader {
    fn after_waiting(self) -> impl Then {
        let queued = Instant::now();
        move |permit| {
            telemetry::permit_wait(queued.elapsed());
            match permit {
                Some(permit) => self.clean(permit),
                None => self.guard.end(BodyRender::Unavailable),
            }
        }
    }

    fn clean(mut self, permit: Permit) {
        match catch_unwind(AssertUnwindSafe(|| self.attempt(&permit))) {
            Ok(report) if report.outcome == Outcome::Stopped && permit.allowance().is_some() => {
                telemetry::run(&report);
                self.spent = Some(report.cpu_time);
                permit.requeue(self.arrived, self.after_waiting());
            }
            run => {
                drop(permit);
                self.span.in_scope(|| finish(&self.shared, self.guard, run));
            }
        }
    }

    fn attempt(&self, permit: &Permit) -> Report {
        let mut attempt = Attempt::new();
        if let Some(spent) = self.spent {
            attempt = attempt.after_spending(spent);
        } else {
            self.shared.cleans.fetch_add(1, Ordering::Relaxed);
        }
        let Body {
            raw,
            context,
            cleaning,
        } = &*self.guard.flight().body;
        if let Some(allowance) = permit.allowance() {
            let uncontested = self.shared.settings.rules.allowances.uncontested(raw.len());
            attempt = attempt
                .with_checkpoint(allowance, || permit.carry_on())
                .with_grace(uncontested, || !permit.is_contested());
        }
        cleaning.cleaner().attempt(raw, context, attempt)
    }
}

/// Ends the flight as its last run says.
fn finish(shared: &Shared, guard: FlightGuard, run: thread::Result<Report>) {
    let Ok(report) = run else {
        return guard.end_panicked();
    };
    telemetry::run(&report);
    let bytes = guard.flight().body.raw.len();
    match report.outcome {
        Outcome::Html(html) if report.cpu_time >= shared.settings.slow_clean => {
            telemetry::warn_slow(bytes, report.cpu_time);
            guard.end_slow(BodyRender::Html(html));
        }
        Outcome::Html(html) => guard.end(BodyRender::Html(html)),
        Outcome::Refused(refusal) => {
            telemetry::warn_refused(bytes, &refusal);
            match refusal {
                Refusal::TooLarge { .. } => guard.end(BodyRender::TooLarge),
                _ => guard.end_slow(BodyRender::TooSlow),
            }
        }
        // The cleaner stopped a run that had no checkpoint. To try again could go on for ever.
        Outcome::Stopped => guard.end(BodyRender::Unavailable),
    }
}
