//! One run of the sanitizer as a scheduler sees it: it can be stopped, and it reports its cost.

use std::fmt;
use std::time::Duration;

use crate::{Refusal, SanitizedHtml};

/// The terms of one [`Sanitizer::attempt`](crate::Sanitizer::attempt).
#[derive(Debug, Default)]
pub struct Attempt<'a> {
    spent: Duration,
    checkpoint: Option<Checkpoint<'a>>,
}

struct Checkpoint<'a> {
    after: Duration,
    carry_on: Box<dyn FnOnce() -> bool + 'a>,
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

    /// The CPU time of earlier attempts.
    #[must_use]
    pub fn spent(&self) -> Duration {
        self.spent
    }

    /// Whether a run that has taken `cpu_time` may go on; asks the checkpoint if it is due.
    ///
    /// The sanitizer calls this as it works, and so should a stand-in for it.
    pub fn may_continue(&mut self, cpu_time: Duration) -> bool {
        self.checkpoint
            .take_if(|checkpoint| cpu_time >= checkpoint.after)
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

/// How an attempt ended, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How it ended.
    pub outcome: Outcome,
    /// Whether the reference engine ran, which it does only if it was asked for.
    pub used_reference: bool,
    /// Whether any stage went to the tree engine, because the linear pass declined or is off.
    pub used_tree: bool,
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
