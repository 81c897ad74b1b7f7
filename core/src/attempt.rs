//! One run of the sanitizer as a scheduler sees it: it can be stopped, and it reports its cost.

use std::fmt;
use std::time::Duration;

use crate::{Refusal, SanitizedHtml};

/// The terms of one [`Sanitizer::attempt`](crate::Sanitizer::attempt).
#[derive(Debug, Default)]
pub struct Attempt<'a> {
    spent: Duration,
    checkpoint: Option<Checkpoint<'a>>,
    grace: Option<Grace<'a>>,
}

struct Checkpoint<'a> {
    after: Duration,
    carry_on: Box<dyn FnOnce() -> bool + 'a>,
}

struct Grace<'a> {
    until: Duration,
    holds: Box<dyn Fn() -> bool + 'a>,
}

impl<'a> Attempt<'a> {
    /// An attempt that runs until it is done or out of budget.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts the CPU time of earlier attempts on this body against the budget.
    #[must_use]
    pub fn after_spending(mut self, cpu_time: Duration) -> Self {
        self.spent = cpu_time;
        self
    }

    /// Asks `carry_on`, once, when this run has taken `after` of CPU time or is about to take a
    /// step that would carry it past that. On `false` the run ends as [`Outcome::Stopped`].
    #[must_use]
    pub fn with_checkpoint(
        mut self,
        after: Duration,
        carry_on: impl FnOnce() -> bool + 'a,
    ) -> Self {
        self.checkpoint = Some(Checkpoint {
            after,
            carry_on: Box::new(carry_on),
        });
        self
    }

    /// Puts the checkpoint off while `holds` answers `true`, up to `until` of CPU time. The sanitizer
    /// asks several times a millisecond. A step that cannot be interrupted, and is alone longer than the
    /// checkpoint's time, gets no grace.
    #[must_use]
    pub fn with_grace(mut self, until: Duration, holds: impl Fn() -> bool + 'a) -> Self {
        self.grace = Some(Grace {
            until,
            holds: Box::new(holds),
        });
        self
    }

    /// The CPU time of earlier attempts.
    #[must_use]
    pub fn spent(&self) -> Duration {
        self.spent
    }

    /// Whether a run that has taken `cpu_time` may go on; asks the checkpoint if it is due.
    ///
    /// The sanitizer calls this as it works, and so should a stand-in for it.
    pub fn may_continue(&mut self, cpu_time: Duration) -> bool {
        self.may_take_step(cpu_time, Duration::ZERO)
    }

    /// The same before a `step` that cannot be interrupted.
    pub(crate) fn may_take_step(&mut self, cpu_time: Duration, step: Duration) -> bool {
        let end = cpu_time.saturating_add(step);
        let has_grace =
            || (self.grace.as_ref()).is_some_and(|grace| end < grace.until && (grace.holds)());
        self.checkpoint
            .take_if(|checkpoint| {
                end >= checkpoint.after && (step > checkpoint.after || !has_grace())
            })
            .is_none_or(|checkpoint| (checkpoint.carry_on)())
    }

    pub(crate) fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }
}

impl fmt::Debug for Checkpoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("after", &self.after)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Grace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grace")
            .field("until", &self.until)
            .finish_non_exhaustive()
    }
}

/// How an attempt ended, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How it ended.
    pub outcome: Outcome,
    /// Whether ammonia ran. It does only if it was asked for, and under a policy that it can follow.
    pub used_reference: bool,
    /// Whether any stage went to the tree engine, because the linear pass declined or is off.
    pub used_tree: bool,
    /// The [counted work](crate::Budget::with_work) of this attempt, which is the same on every machine.
    pub work: usize,
    /// The CPU time of this attempt alone.
    pub cpu_time: Duration,
}

impl Report {
    /// A report for a stand-in for the sanitizer to return, as if from the linear pass.
    #[must_use]
    pub fn new(outcome: Outcome, cpu_time: Duration) -> Self {
        Self {
            outcome,
            used_reference: false,
            used_tree: false,
            work: 0,
            cpu_time,
        }
    }

    /// The slowest engine that ran: `linear`, `tree` or `reference`.
    #[must_use]
    pub fn engine_name(&self) -> &'static str {
        match (self.used_reference, self.used_tree) {
            (true, _) => "reference",
            (false, true) => "tree",
            (false, false) => "linear",
        }
    }
}

/// The three ways for an attempt to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The body is clean.
    Html(SanitizedHtml),
    /// The body passed a limit of the budget.
    Refused(Refusal),
    /// The checkpoint said to stop. Another attempt starts from the beginning.
    Stopped,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grace_ends_with_its_time_or_its_condition_and_covers_no_long_step() {
        for (millis, step_millis, holds, goes_on) in [
            (9, 0, false, true),
            (10, 0, false, false),
            (99, 0, true, true),
            (100, 0, true, false),
            (20, 10, true, true),
            (20, 11, true, false),
            (95, 5, true, false),
        ] {
            let mut attempt = Attempt::new()
                .with_checkpoint(Duration::from_millis(10), || false)
                .with_grace(Duration::from_millis(100), || holds);
            let [cpu_time, step] = [millis, step_millis].map(Duration::from_millis);
            assert_eq!(
                attempt.may_take_step(cpu_time, step),
                goes_on,
                "{cpu_time:?} {step:?}"
            );
        }
    }
}
