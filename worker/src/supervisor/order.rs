//! One admitted operation, from the queue to the reaping of its child.

use std::{future, rc::Rc, time::Duration};

use tokio::{
    sync::{OwnedSemaphorePermit, SemaphorePermit, oneshot},
    task, time,
};

use super::{
    pool::Pool,
    process::Process,
    ticket::{Admitted, Ticket},
};
use crate::{
    Error, ErrorKind, Rendered,
    limits::KIB,
    protocol::{Expected, Transcript},
    telemetry::Operation,
};

/// A reply this small is decoded in microseconds, less than it takes to wake another thread.
const MAX_IN_PLACE_DECODE_BYTES: usize = 16 * KIB;

pub(super) type Answer = Result<Rendered<Vec<String>>, Error>;

pub(super) struct Order {
    pub(super) ticket: Ticket,
    pub(super) expected: Expected,
    pub(super) operation: Operation,
    pub(super) caller: oneshot::Sender<Answer>,
}

/// What an operation has come to hold. It is kept outside the future that gathers it, since that
/// future can be dropped at any await and the child must be reaped all the same.
#[derive(Default)]
struct Holdings<'pool> {
    admission: Option<OwnedSemaphorePermit>,
    place: Option<SemaphorePermit<'pool>>,
    process: Option<Process>,
    transcript: Transcript,
}

impl Order {
    pub(super) async fn serve(self, pool: Rc<Pool>) {
        let Self {
            ticket,
            expected,
            mut operation,
            mut caller,
        } = self;
        let allowed = pool.settings.deadline;
        let deadline = operation.called() + allowed;
        let mut held = Holdings::default();

        let exchanged = tokio::select! {
            biased;
            () = caller.closed() => None,
            () = pool.stopping() => Some(Err(Error::shut_down())),
            () = time::sleep_until(deadline.into()) => Some(Err(held.late(allowed, &expected))),
            result = held.exchange(&pool, &ticket, &expected, &mut operation) => Some(result),
        };
        drop(ticket);

        if let Some(exchanged) = exchanged {
            let answer = match exchanged {
                Ok(()) => decode(held.transcript, expected).await,
                Err(error) => Err(error),
            };
            operation.finish(answer.as_ref().err());
            // The caller does not wait for the reaping, and its next call must find room.
            drop(held.admission.take());
            caller.send(answer).ok();
        }
        if let Some(process) = &mut held.process {
            process.reap().await;
        }
        drop((held.place, held.admission));
    }
}

impl<'pool> Holdings<'pool> {
    /// Waits for a place, and has a child fill the transcript.
    async fn exchange(
        &mut self,
        pool: &'pool Pool,
        ticket: &Ticket,
        expected: &Expected,
        operation: &mut Operation,
    ) -> Result<(), Error> {
        let place = self.place.insert(pool.place().await);
        let Some(Admitted { request, admission }) = ticket.take() else {
            // The caller's future is being dropped, which `serve` is about to see.
            return future::pending().await;
        };
        self.admission = Some(admission);
        loop {
            let process = self.process.insert(pool.process(place)?);
            operation.started(process.pid);
            let result = process
                .exchange(&pool.settings, &request, expected, &mut self.transcript)
                .await;

            // A spare that never took in the request may have been dead long before it came.
            let was_dead = process.spare
                && !self.transcript.is_loaded()
                && result
                    .as_ref()
                    .is_err_and(|error| error.kind() != ErrorKind::Heap);
            if !was_dead {
                return result;
            }
            process.reap().await;
            self.transcript = Transcript::default();
        }
    }

    fn late(&self, allowed: Duration, expected: &Expected) -> Error {
        let why = match (&self.place, self.transcript.is_loaded()) {
            (None, _) => " while every child was busy",
            (Some(_), false) => "",
            (Some(_), true) => " before the template ended: give it less to do",
        };
        let message = format!("the deadline of {allowed:?} passed{why}");
        self.transcript
            .locate(Error::new(ErrorKind::Deadline, message), expected)
    }
}

async fn decode(transcript: Transcript, expected: Expected) -> Answer {
    if transcript.len_bytes() <= MAX_IN_PLACE_DECODE_BYTES {
        return transcript.decode(&expected);
    }
    task::spawn_blocking(move || transcript.decode(&expected))
        .await
        .unwrap_or_else(|_| {
            Err(Error::new(
                ErrorKind::Protocol,
                "the worker process's reply could not be decoded",
            ))
        })
}
