//! Every log line, span and metric of this crate. Nothing here is given a stranger's text: an
//! [`Error`] is logged only through its `Display`, which has none.

use std::{
    io,
    sync::atomic::{AtomicU64, Ordering},
    time::Instant,
};

use metrics::Unit;
use tracing::{Dispatch, Span, dispatcher};

use crate::{Error, ErrorKind};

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

pub(crate) fn spare_not_started(error: &Error) {
    tracing::warn!(%error, "a spare template worker could not be started");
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
}

impl Operation {
    pub(crate) fn begin() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self {
            id,
            called: Instant::now(),
            pid: None,
            finished: false,
            span: tracing::info_span!("template_operation", operation = id),
            dispatch: dispatcher::get_default(Dispatch::clone),
        }
    }

    pub(crate) fn called(&self) -> Instant {
        self.called
    }

    pub(crate) fn admitted(&self) {
        self.record("admission", None);
    }

    /// A dead spare's successor changes the pid, but the operation starts only once.
    pub(crate) fn started(&mut self, pid: Option<u32>) {
        if std::mem::replace(&mut self.pid, pid).is_none() {
            self.record("start", None);
        } else {
            self.log("restart", None);
        }
    }

    pub(crate) fn finish(mut self, error: Option<&Error>) {
        let event = match error.map(Error::kind) {
            None => "completion",
            Some(ErrorKind::Overloaded) => "overload",
            Some(ErrorKind::ShutDown) => "shutdown",
            Some(ErrorKind::Deadline) => "deadline",
            Some(_) => "failure",
        };
        self.end(
            event,
            error.filter(|error| error.kind() != ErrorKind::ShutDown),
        );
    }

    fn end(&mut self, event: &'static str, failure: Option<&Error>) {
        self.finished = true;
        metrics::histogram!(DURATION, "event" => event).record(self.called.elapsed());
        self.record(event, failure);
    }

    fn record(&self, event: &'static str, failure: Option<&Error>) {
        metrics::counter!(EVENTS, "event" => event).increment(1);
        self.log(event, failure);
    }

    fn log(&self, event: &'static str, failure: Option<&Error>) {
        let (operation, pid) = (self.id, self.pid);
        dispatcher::with_default(&self.dispatch, || {
            let _entered = self.span.enter();
            if let Some(error) = failure {
                let kind = error.kind();
                tracing::warn!(operation, pid, event, ?kind, %error, "template operation failed");
            } else {
                tracing::debug!(operation, pid, event, "template operation");
            }
        });
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        if !self.finished {
            self.end("cancellation", None);
        }
    }
}
