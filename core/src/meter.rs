//! Spends a [`Budget`]. Every stage of a clean reports to one meter, and stops when it says so.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::{Attempt, Budget, Limit};

/// Reading the thread's CPU clock is a system call. The wall clock is not, and runs no slower, so
/// it tells when another reading is worth taking.
const READING_INTERVAL: Duration = Duration::from_micros(200);

/// Why the work has to stop. One byte, so that the hot paths can return it for free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped: {self:?}")]
pub(crate) enum Stop {
    CpuTime,
    OutputBytes,
    TreeBytes,
    TreeDepth,
    HostSteps,
    Checkpoint,
}

impl Stop {
    /// The limit that was passed, if it was a limit that stopped the work.
    pub(crate) fn limit(self, budget: &Budget) -> Option<Limit> {
        match self {
            Self::CpuTime => Some(Limit::CpuTime(budget.cpu_time)),
            Self::OutputBytes => Some(Limit::OutputBytes(budget.output_bytes)),
            Self::TreeBytes => Some(Limit::TreeBytes(budget.tree_bytes)),
            Self::TreeDepth => Some(Limit::TreeDepth(budget.tree_depth)),
            Self::HostSteps => Some(Limit::HostSteps(budget.host_steps)),
            Self::Checkpoint => None,
        }
    }
}

pub(crate) struct Meter<'a> {
    pub(crate) budget: &'a Budget,
    attempt: Attempt<'a>,
    /// Set by the first reading, so that a short body costs no system call.
    started: Option<ThreadTime>,
    last_reading: Option<Instant>,
    host_steps: usize,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: &'a Budget, attempt: Attempt<'a>) -> Self {
        Self {
            budget,
            attempt,
            started: None,
            last_reading: None,
            host_steps: 0,
        }
    }

    /// The CPU time since the first reading.
    pub(crate) fn elapsed(&mut self) -> Duration {
        let now = ThreadTime::now();
        now.duration_since(*self.started.get_or_insert(now))
    }

    /// The CPU time that the budget still allows.
    pub(crate) fn remaining(&mut self) -> Duration {
        let used = self.attempt.spent().saturating_add(self.elapsed());
        self.budget.cpu_time.saturating_sub(used)
    }

    /// Whether nothing but the length of the input or output could stop the work.
    pub(crate) fn is_idle(&self) -> bool {
        let lengths_lifted = self.budget.with_input_bytes(None).with_output_bytes(None);
        lengths_lifted == Budget::UNLIMITED && !self.attempt.has_checkpoint()
    }

    pub(crate) fn check_clock(&mut self) -> Result<(), Stop> {
        self.check_clock_owing(|_| Duration::ZERO)
    }

    /// Checks the clock as if `owed(elapsed)` more had been spent: time that the work is certain to
    /// need before it can finish.
    pub(crate) fn check_clock_owing(
        &mut self,
        owed: impl FnOnce(Duration) -> Duration,
    ) -> Result<(), Stop> {
        let now = Instant::now();
        if self
            .last_reading
            .is_some_and(|last| now - last < READING_INTERVAL)
        {
            return Ok(());
        }
        self.last_reading = Some(now);
        let elapsed = self.elapsed();
        if self.attempt.spent().saturating_add(elapsed + owed(elapsed)) >= self.budget.cpu_time {
            return Err(Stop::CpuTime);
        }
        self.pass_checkpoint(elapsed)
    }

    /// Gives the checkpoint its say before a step that cannot be interrupted and may take `time`.
    pub(crate) fn announce(&mut self, time: Duration) -> Result<(), Stop> {
        let elapsed = self.elapsed();
        self.pass_checkpoint(elapsed.saturating_add(time))
    }

    fn pass_checkpoint(&mut self, cpu_time: Duration) -> Result<(), Stop> {
        self.attempt
            .may_continue(cpu_time)
            .then_some(())
            .ok_or(Stop::Checkpoint)
    }

    pub(crate) fn check_output(&self, bytes: usize) -> Result<(), Stop> {
        (bytes <= self.budget.output_bytes)
            .then_some(())
            .ok_or(Stop::OutputBytes)
    }

    /// Starts the count of host steps afresh, so that a body's count is the same whichever engines
    /// and stages it goes through.
    pub(crate) fn start_pass(&mut self) {
        self.host_steps = 0;
    }

    /// Pays for host names before they are parsed, since a parse cannot be interrupted.
    pub(crate) fn spend_host_steps(&mut self, steps: usize) -> Result<(), Stop> {
        if steps == 0 {
            return Ok(());
        }
        self.host_steps = self.host_steps.saturating_add(steps);
        if self.host_steps > self.budget.host_steps {
            return Err(Stop::HostSteps);
        }
        self.check_clock()?;
        self.announce(host_time(steps))
    }
}

/// About how long one parse of host names takes (the `many-hosts` benchmark).
pub(crate) fn host_time(steps: usize) -> Duration {
    Duration::from_nanos(steps as u64 / 2)
}
