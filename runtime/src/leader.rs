//! One body's way from the queue to its result.
//!
//! The leader is a value that moves from task to task: an async one while it waits, a blocking one
//! while it cleans. None of them is a requester's, so a requester who leaves cancels nothing. When
//! a permit is free, a short body's only hand-offs are to the blocking pool and back.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use fumehood_core::{Attempt, Context, Outcome, Refusal, Report};
use tokio::time::{Instant, timeout};
use tracing::Span;

use crate::flights::Flight;
use crate::permits::{Permit, Ticket};
use crate::renderer::{LONG_BODY_BYTES, Shared};
use crate::{BodyRender, telemetry};

pub(crate) struct Leader {
    shared: Arc<Shared>,
    raw: String,
    context: Context,
    flight: Flight,
    /// The first requester's, in which an operator can find the row.
    span: Span,
    arrived: Instant,
    /// The CPU time of the attempts that were stopped, once there has been one.
    spent: Option<Duration>,
}

impl Leader {
    /// Starts the work that will end `flight`, and returns without waiting for it.
    pub(crate) fn start(shared: Arc<Shared>, raw: String, context: Context, flight: Flight) {
        let ticket = shared.permits.request(raw.len());
        let leader = Self {
            shared,
            raw,
            context,
            flight,
            span: Span::current(),
            arrived: Instant::now(),
            spent: None,
        };
        leader.queue(ticket);
    }

    fn queue(self, ticket: Ticket) {
        match ticket.try_redeem() {
            Ok(permit) => self.proceed(permit, Duration::ZERO),
            Err(ticket) => {
                let queued = Instant::now();
                tokio::spawn(async move {
                    let left = self
                        .shared
                        .settings
                        .wait
                        .saturating_sub(self.arrived.elapsed());
                    let permit = timeout(left, ticket.redeem()).await.unwrap_or(None);
                    self.proceed(permit, queued.elapsed());
                });
            }
        }
    }

    fn proceed(self, permit: Option<Permit>, waited: Duration) {
        telemetry::permit_wait(waited);
        match permit {
            Some(permit) => drop(tokio::task::spawn_blocking(move || self.clean(permit))),
            None => self.flight.end(BodyRender::Unavailable),
        }
    }

    /// Runs on the blocking pool, which only waits if the run may take much memory.
    fn clean(self, permit: Permit) {
        let may_grow = self.spent.is_some() || self.raw.len() > LONG_BODY_BYTES;
        let run = if may_grow {
            let shared = Arc::clone(&self.shared);
            shared.residents.run(move || self.attempt(permit))
        } else {
            Some(self.attempt(permit))
        };
        if let Some((leader, permit, report)) = run {
            leader.follow_up(permit, report);
        }
    }

    fn follow_up(mut self, permit: Permit, report: Report) {
        telemetry::run(&report);

        if matches!(report.outcome, Outcome::Stopped) && permit.allowance().is_some() {
            self.spent = Some(
                self.spent
                    .unwrap_or_default()
                    .saturating_add(report.cpu_time),
            );
            self.queue(permit.requeue());
        } else {
            drop(permit);
            self.finish(report);
        }
    }

    /// In a panic the permit returns before anyone hears of it, since parameters are dropped last
    /// to first.
    fn attempt(self, permit: Permit) -> (Self, Permit, Report) {
        let mut attempt = Attempt::new();
        if let Some(spent) = self.spent {
            attempt = attempt.after_spending(spent);
        } else {
            self.shared.cleans.fetch_add(1, Ordering::Relaxed);
        }
        if let Some(allowance) = permit.allowance() {
            attempt = attempt.with_checkpoint(allowance, || permit.carry_on());
        }
        let cleaner = &self.shared.cleaner;
        let report = cleaner.attempt(&self.raw, &self.context, attempt);
        (self, permit, report)
    }

    fn finish(self, report: Report) {
        let _entered = self.span.enter();
        let bytes = self.raw.len();
        match report.outcome {
            Outcome::Html(html) if report.cpu_time >= self.shared.settings.slow_clean => {
                telemetry::warn_slow(bytes, report.cpu_time);
                self.flight.end_slow(BodyRender::Html(html));
            }
            Outcome::Html(html) => self.flight.end(BodyRender::Html(html)),
            Outcome::Refused(refusal) => {
                telemetry::warn_refused(bytes, &refusal);
                match refusal {
                    Refusal::TooLarge { .. } => self.flight.end(BodyRender::TooLarge),
                    _ => self.flight.end_slow(BodyRender::TooSlow),
                }
            }
            // The cleaner stopped a run that had no checkpoint. To try again could go on for ever.
            Outcome::Stopped => self.flight.end(BodyRender::Unavailable),
        }
    }
}
