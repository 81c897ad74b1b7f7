//! Spends a [`Budget`]. Every stage of a clean reports to one meter, and stops when it says so.

use std::cell::Cell;
use std::time::Duration;

use fumehood_gate::Rejection;

use super::clock::Stopwatch;
use super::memo::UrlMemo;
use super::{Budget, Limit, Refusal};

// Work is counted in units of about a nanosecond. One count runs through all passes of a clean. It
// also tells when to look at the clock, and when a brief attempt has stopped being brief.
const WORK_PER_TOKEN: usize = 24;
/// With the tree, and then what a name that has to be hashed or a formatting element that has to be
/// compared with others adds (the `in_place` benchmark).
const WORK_PER_PARSED_TOKEN: usize = 80;
const WORK_PER_LOOK_UP: usize = 128;
const BYTES_PER_WORK: usize = 2;
const URL_STEPS_PER_WORK: usize = 2;
const WORK_PER_CLOCK_CHECK: usize = 65_536;
const ANNOUNCED_WORK_MIN: usize = 2_000_000;

/// A node of 36 bytes and an attribute of 20, in vectors that double, and a place on the stack.
const NODE_BYTES: usize = 96;
const ATTRIBUTE_BYTES: usize = 40;

/// Why the work has to stop. One byte, so that the hot paths can return it for free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped: {self:?}")]
pub(crate) enum Stop {
    CpuTime,
    OutputBytes,
    TreeBytes,
    TreeDepth,
    HostSteps,
    Work,
    DirectionChanges,
    /// The caller's checkpoint or allowance, which says nothing against the body.
    Interrupted,
    /// The gate has turned down what an engine gave it.
    Rejected,
    /// A stage has met what an earlier one must see first. Whoever skipped that one starts afresh.
    TooEarly,
}

impl From<Rejection> for Stop {
    fn from(_: Rejection) -> Self {
        Self::Rejected
    }
}

impl Stop {
    /// `None` if the work was only interrupted.
    pub(crate) fn refusal(self, budget: &Budget) -> Option<Refusal> {
        let limit = match self {
            Self::CpuTime => Limit::CpuTime(budget.cpu_time),
            Self::OutputBytes => Limit::OutputBytes(budget.output_bytes),
            Self::TreeBytes => Limit::TreeBytes(budget.tree_bytes),
            Self::TreeDepth => Limit::TreeDepth(budget.tree_depth),
            Self::HostSteps => Limit::HostSteps(budget.host_steps),
            Self::Work => Limit::Work(budget.work),
            Self::DirectionChanges => Limit::DirectionChanges(super::DIRECTION_CHANGES_MAX),
            Self::Interrupted => return None,
            Self::Rejected | Self::TooEarly => return Some(Refusal::Bug),
        };
        Some(Refusal::TooSlow { limit })
    }
}

/// Whether a run that has taken the first time may go on with a step of the second.
type MayTakeStep<'a> = &'a dyn Fn(Duration, Duration) -> bool;

pub(crate) struct Meter<'a> {
    pub(crate) budget: &'a Budget,
    pub(crate) input_bytes: usize,
    /// The CPU time of earlier attempts.
    spent: Duration,
    checkpoint: Option<MayTakeStep<'a>>,
    stopwatch: Stopwatch,
    allowance: usize,
    work_max: usize,
    work: Cell<usize>,
    next_check: Cell<usize>,
    tree_bytes: Cell<usize>,
    url_steps: Cell<usize>,
    pub(crate) urls: UrlMemo,
    used_tree: Cell<bool>,
    used_reference: Cell<bool>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: &'a Budget, input_bytes: usize) -> Self {
        let work_max = budget.work_for(input_bytes);
        Self {
            budget,
            input_bytes,
            spent: Duration::ZERO,
            checkpoint: None,
            stopwatch: Stopwatch::default(),
            allowance: usize::MAX,
            work_max,
            work: Cell::new(0),
            next_check: Cell::new(WORK_PER_CLOCK_CHECK.min(work_max)),
            tree_bytes: Cell::new(0),
            url_steps: Cell::new(0),
            urls: UrlMemo::default(),
            used_tree: Cell::new(false),
            used_reference: Cell::new(false),
        }
    }

    pub(crate) fn with_checkpoint(
        self,
        spent: Duration,
        checkpoint: Option<MayTakeStep<'a>>,
    ) -> Self {
        Self {
            spent,
            checkpoint,
            ..self
        }
    }

    /// Interrupts the clean once it has done this much work.
    pub(crate) fn with_allowance(self, allowance: usize) -> Self {
        self.next_check.set(allowance.min(self.work_max));
        Self { allowance, ..self }
    }

    /// The CPU time since the first reading.
    pub(crate) fn elapsed(&self) -> Duration {
        self.stopwatch.read()
    }

    /// The CPU time that the budget still allows.
    pub(crate) fn remaining(&self) -> Duration {
        (self.budget.cpu_time).saturating_sub(self.spent.saturating_add(self.elapsed()))
    }

    /// Whether nothing but the length of the input or output could stop the work.
    pub(crate) fn is_idle(&self) -> bool {
        let lengths_lifted = self.budget.with_input_bytes(None).with_output_bytes(None);
        lengths_lifted == Budget::UNLIMITED && self.checkpoint.is_none()
    }

    /// Forgets the last pass's tree, which has been freed. Its work stays spent.
    pub(crate) fn start_pass(&self) {
        self.tree_bytes.set(0);
    }

    pub(crate) fn work_done(&self) -> usize {
        self.work.get()
    }

    pub(crate) fn url_steps(&self) -> usize {
        self.url_steps.get()
    }

    pub(crate) fn note_tree(&self) {
        self.used_tree.set(true);
    }

    pub(crate) fn used_tree(&self) -> bool {
        self.used_tree.get()
    }

    pub(crate) fn note_reference(&self) {
        self.used_reference.set(true);
    }

    pub(crate) fn used_reference(&self) -> bool {
        self.used_reference.get()
    }

    /// Pays for about `nanoseconds` of work. A large amount is paid for before it is done, and the
    /// checkpoint takes it for one step.
    #[inline]
    pub(crate) fn work(&self, nanoseconds: usize) -> Result<(), Stop> {
        let work = add(&self.work, nanoseconds);
        if work < self.next_check.get() {
            return Ok(());
        }
        self.check_work(nanoseconds)
    }

    #[inline]
    pub(crate) fn work_on_tokens(&self, tokens: usize) -> Result<(), Stop> {
        self.work(tokens * WORK_PER_TOKEN)
    }

    /// For tokens and attributes as the parser reads them.
    #[inline]
    pub(crate) fn work_on_parsing(&self, tokens: usize) -> Result<(), Stop> {
        self.work(tokens * WORK_PER_PARSED_TOKEN)
    }

    /// For a token that needs a hash table.
    pub(crate) fn note_look_up(&self) {
        self.note_work(WORK_PER_LOOK_UP);
    }

    /// Counts work where the caller cannot stop. The next report does.
    #[inline]
    pub(crate) fn note_work(&self, nanoseconds: usize) {
        add(&self.work, nanoseconds);
    }

    #[inline]
    pub(crate) fn work_on_bytes(&self, bytes: usize) -> Result<(), Stop> {
        self.work(bytes / BYTES_PER_WORK)
    }

    /// Pays for reading `bytes` at a cost of `nanoseconds` each.
    #[inline]
    pub(crate) fn work_per_byte(&self, nanoseconds: usize, bytes: usize) -> Result<(), Stop> {
        self.work(bytes.saturating_mul(nanoseconds))
    }

    #[cold]
    fn check_work(&self, step: usize) -> Result<(), Stop> {
        if self.work.get() > self.work_max {
            return Err(Stop::Work);
        }
        if self.allowance < usize::MAX {
            return Err(Stop::Interrupted);
        }
        let next = self.work.get().saturating_add(WORK_PER_CLOCK_CHECK);
        self.next_check.set(next.min(self.work_max));
        self.check_clock()?;
        if step > ANNOUNCED_WORK_MIN {
            self.announce(Duration::from_nanos(step as u64))?;
        }
        Ok(())
    }

    pub(crate) fn check_clock(&self) -> Result<(), Stop> {
        self.check_clock_owing(|_| Duration::ZERO)
    }

    /// Checks the clock as if `owed(elapsed)` more had been spent: time that the work is certain to
    /// need before it can finish.
    pub(crate) fn check_clock_owing(
        &self,
        owed: impl FnOnce(Duration) -> Duration,
    ) -> Result<(), Stop> {
        if !self.stopwatch.is_due() {
            return Ok(());
        }
        let elapsed = self.elapsed();
        if self.spent.saturating_add(elapsed + owed(elapsed)) >= self.budget.cpu_time {
            return Err(Stop::CpuTime);
        }
        self.pass_checkpoint(|| elapsed, Duration::ZERO)
    }

    /// Gives the checkpoint its say before a step that cannot be interrupted and may take `time`.
    pub(crate) fn announce(&self, time: Duration) -> Result<(), Stop> {
        self.pass_checkpoint(|| self.elapsed(), time)
    }

    fn pass_checkpoint(
        &self,
        cpu_time: impl FnOnce() -> Duration,
        step: Duration,
    ) -> Result<(), Stop> {
        let may_continue = self.checkpoint.is_none_or(|ask| ask(cpu_time(), step));
        may_continue.then_some(()).ok_or(Stop::Interrupted)
    }

    #[inline]
    pub(crate) fn check_output(&self, bytes: usize) -> Result<(), Stop> {
        (bytes <= self.budget.output_bytes)
            .then_some(())
            .ok_or(Stop::OutputBytes)
    }

    #[inline]
    pub(crate) fn add_node(&self, attributes: usize) -> Result<(), Stop> {
        self.add_tree_bytes(NODE_BYTES + attributes * ATTRIBUTE_BYTES)
    }

    #[inline]
    pub(crate) fn add_tree_bytes(&self, bytes: usize) -> Result<(), Stop> {
        (add(&self.tree_bytes, bytes) <= self.budget.tree_bytes)
            .then_some(())
            .ok_or(Stop::TreeBytes)
    }

    /// Pays for reading a value on a copy of an element, which the input's length does not bound.
    pub(crate) fn add_copied_bytes(&self, bytes: usize) -> Result<(), Stop> {
        self.add_tree_bytes(bytes)?;
        self.work_on_bytes(bytes)
    }

    /// Pays for a costly URL before it is parsed, since a parse cannot be interrupted.
    pub(crate) fn add_url_steps(&self, steps: usize) -> Result<(), Stop> {
        if steps == 0 {
            return Ok(());
        }
        if add(&self.url_steps, steps) > self.budget.host_steps {
            return Err(Stop::HostSteps);
        }
        self.work(steps / URL_STEPS_PER_WORK)
    }
}

#[inline]
fn add(count: &Cell<usize>, more: usize) -> usize {
    count.set(count.get().saturating_add(more));
    count.get()
}

/// About how long one parse of costly URLs takes (the `many-hosts` benchmark).
pub(crate) fn url_time(steps: usize) -> Duration {
    Duration::from_nanos((steps / URL_STEPS_PER_WORK) as u64)
}
