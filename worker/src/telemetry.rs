//! Every log line, span, metric and event of this crate. Nothing here is given a stranger's text: an
//! [`Error`] is logged only through its `Display` and its source, which have none.

use std::{
    error::Error as _,
    io,
    process::ExitStatus,
    sync::atomic::{AtomicU64, Ordering},
    time::Instant,
};

use metrics::Unit;
use tracing::{Dispatch, Span, dispatcher, field};

use crate::{Error, ErrorKind, Event, EventKind, event::Listener};

const EVENTS: &str = "fumehood_template_worker_events";
const DURATION: &str = "fumehood_template_worker_duration";

pub(crate) fn describe_metrics() {
    metrics::describe_counter!(
        EVENTS,
        Unit::Count,
        "Steps and outcomes of template operations"
    );
    metrics::describe_histogram!(
        DURATION,
        Unit::Seconds,
        "Time from the call of a template operation to its outcome"
    );
}

pub(crate) fn executable_not_kept(error: &io::Error) {
    tracing::warn!(%error, "the template worker's executable could not be copied, so replacing it will affect this service");
}

pub(crate) fn spare_not_started(error: &Error) {
    tracing::warn!(%error, "a spare template worker could not be started");
}

pub(crate) fn spare_died(pid: Option<u32>, status: &io::Result<ExitStatus>) {
    let status = status.as_ref().ok().map(field::display);
    tracing::warn!(pid, status, "a spare template worker died");
}

pub(crate) fn not_reaped(pid: Option<u32>, error: &io::Error) {
    tracing::warn!(pid, %error, "a template worker could not be reaped");
}

/// One operation's story. It ends in exactly one terminal event: `finish`, or else a cancellation.
pub(crate) struct Operation {
    id: u64,
    called: Instant,
    pid: Option<u32>,
    finished: bool,
    span: Span,
    /// The caller's subscriber, which the supervisor's thread may not have as its own.
    dispatch: Dispatch,
    listener: Option<Listener>,
}

impl Operation {
    pub(crate) fn begin(listener: Option<Listener>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self {
            id,
            called: Instant::now(),
            pid: None,
            finished: false,
            span: tracing::info_span!("template_operation", operation = id),
            dispatch: dispatcher::get_default(Dispatch::clone),
            listener,
        }
    }

    pub(crate) fn called(&self) -> Instant {
        self.called
    }

    pub(crate) fn admitted(&self) {
        self.record(EventKind::Admission, None);
    }

    /// A dead spare's successor changes the pid, but the operation starts only once.
    pub(crate) fn started(&mut self, pid: Option<u32>) {
        if std::mem::replace(&mut self.pid, pid).is_none() {
            self.record(EventKind::Start, None);
        } else {
            self.log("restart", None);
        }
    }

    pub(crate) fn finish(mut self, error: Option<&Error>) {
        let kind = match error.map(Error::kind) {
            None => EventKind::Completion,
            Some(ErrorKind::Overloaded) => EventKind::Overload,
            Some(ErrorKind::ShutDown) => EventKind::Shutdown,
            Some(ErrorKind::Deadline) => EventKind::Deadline,
            Some(_) => EventKind::Failure,
        };
        self.finished = true;
        self.record(kind, error);
    }

    fn record(&self, kind: EventKind, error: Option<&Error>) {
        let elapsed = self.called.elapsed();
        if kind.is_terminal() {
            metrics::histogram!(DURATION, "event" => kind.name()).record(elapsed);
        }
        metrics::counter!(EVENTS, "event" => kind.name()).increment(1);
        self.log(kind.name(), error.filter(|_| kind != EventKind::Shutdown));
        if let Some(listener) = &self.listener {
            listener.tell(&Event {
                kind,
                operation: self.id,
                elapsed,
                pid: self.pid,
                error: error.map(Error::kind),
            });
        }
    }

    fn log(&self, event: &'static str, failure: Option<&Error>) {
        let (operation, pid) = (self.id, self.pid);
        dispatcher::with_default(&self.dispatch, || {
            let _entered = self.span.enter();
            if let Some(error) = failure {
                let (kind, cause) = (error.kind(), error.source().map(field::display));
                tracing::warn!(operation, pid, event, ?kind, %error, cause, "template operation failed");
            } else {
                tracing::debug!(operation, pid, event, "template operation");
            }
        });
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        if !self.finished {
            self.record(EventKind::Cancellation, None);
        }
    }
}
