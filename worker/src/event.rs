//! The steps of an operation, for a service that listens to them itself.

use std::{
    fmt,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    time::Duration,
};

use crate::ErrorKind;

/// A step or the outcome of one operation, as [`on_event`](crate::WorkerBuilder::on_event) gets it.
/// It holds nothing of the job, so it is fit for a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The operation's number, as in the log. It is unique in this process.
    pub operation: u64,
    /// The time since the call.
    pub elapsed: Duration,
    /// The child's process id, once there is a child.
    pub pid: Option<u32>,
    /// The error that the caller gets, if the operation ends in one.
    pub error: Option<ErrorKind>,
}

/// The kinds of [`Event`]. Every operation has exactly one that [is terminal](Self::is_terminal).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It may run or wait.
    Admission,
    /// It has a child.
    Start,
    /// It succeeded.
    Completion,
    /// It failed, in a way that has no kind of its own here.
    Failure,
    /// Its deadline passed.
    Deadline,
    /// It was rejected, since the queue was full.
    Overload,
    /// Its future was dropped.
    Cancellation,
    /// The worker was shut down.
    Shutdown,
}

impl EventKind {
    /// The value of the metrics' `event` label, such as `completion`.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Admission => "admission",
            Self::Start => "start",
            Self::Completion => "completion",
            Self::Failure => "failure",
            Self::Deadline => "deadline",
            Self::Overload => "overload",
            Self::Cancellation => "cancellation",
            Self::Shutdown => "shutdown",
        }
    }

    /// Whether it is the operation's last event.
    #[must_use]
    pub fn is_terminal(self) -> bool {
        !matches!(self, Self::Admission | Self::Start)
    }
}

type Callback = dyn Fn(&Event) + Send + Sync;

/// The assertion keeps the types that hold a listener `UnwindSafe`.
#[derive(Clone)]
pub(crate) struct Listener(Arc<AssertUnwindSafe<Box<Callback>>>);

impl Listener {
    pub(crate) fn new(callback: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(AssertUnwindSafe(Box::new(callback))))
    }

    /// A panic would otherwise unwind the task that has a child to reap. The hook has reported it.
    pub(crate) fn tell(&self, event: &Event) {
        panic::catch_unwind(AssertUnwindSafe(|| (self.0.0)(event))).ok();
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").finish_non_exhaustive()
    }
}
