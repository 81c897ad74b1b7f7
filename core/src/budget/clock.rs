//! The thread's CPU clock. Where the platform has none, no time ever passes.

use std::cell::Cell;
use std::time::{Duration, Instant};

const HAS_CLOCK: bool = cfg!(any(unix, windows));

/// Reading the CPU clock is a system call. The wall clock is not, and runs no slower, so it tells
/// when another reading is worth taking.
const READING_INTERVAL: Duration = Duration::from_micros(200);

#[cfg(any(unix, windows))]
pub(crate) fn thread_cpu_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

#[cfg(not(any(unix, windows)))]
pub(crate) fn thread_cpu_time() -> Duration {
    Duration::ZERO
}

/// Starts at its first reading, so that a short body costs no system call.
#[derive(Default)]
pub(super) struct Stopwatch {
    started: Cell<Option<Duration>>,
    last_due: Cell<Option<Instant>>,
}

impl Stopwatch {
    pub(super) fn read(&self) -> Duration {
        let now = thread_cpu_time();
        let started = self.started.get().unwrap_or(now);
        self.started.set(Some(started));
        now.saturating_sub(started)
    }

    /// Whether enough time may have passed since this last said so.
    pub(super) fn is_due(&self) -> bool {
        if !HAS_CLOCK {
            return false;
        }
        let now = Instant::now();
        let is_due = (self.last_due.get()).is_none_or(|last| now - last >= READING_INTERVAL);
        if is_due {
            self.last_due.set(Some(now));
        }
        is_due
    }
}
