//! One admitted operation, from the queue to the reaping of its child.

use std::{rc::Rc, time::Duration};

use tokio::{
    sync::{OwnedSemaphorePermit, SemaphorePermit, oneshot},
    task, time,
};

use super::{Answer, pool::Pool, process::Process};
use crate::{
    Confinement, Error, ErrorKind, Rendered,
    limits::KIB,
    protocol::{Expected, Transcript},
    telemetry::Operation,
};

/// A reply this small is decoded in microseconds, less than it takes to wake another thread.
const MAX_IN_PLACE_DECODE_BYTES: usize = 16 * KIB;

pub(super) struct Order {
    pub(super) request: Vec<u8>,
    pub(super) expected: Expected,
    pub(super) operation: Operation,
    pub(super) admission: OwnedSemaphorePermit,
    pub(super) caller: oneshot::Sender<Result<Answer, Error>>,
}

/// What an operation has come to hold. It is kept outside the future that gathers it, since that
/// future can be dropped at any await and the child must be reaped all the same.
#[derive(Default)]
struct Holdings<'pool> {
    place: Option<SemaphorePermit<'pool>>,
    process: Option<Process>,
    transcript: Transcript,
}

impl Order {
    pub(super) async fn serve(self, pool: Rc<Pool>) {
        let Self {
            request,
            expected,
            mut operation,
            admission,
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
            result = held.exchange(&pool, &request, &expected, &mut operation) => Some(result),
        };
        drop(request);

        if let Some(exchanged) = exchanged {
            let answer = match exchanged {
                Ok(confinement) => decode(held.transcript, expected)
                    .await
                    .map(|rendered| Answer {
                        rendered,
                        confinement,
                    }),
                Err(error) => Err(error),
            };
            operation.finish(answer.as_ref().err());
            // The caller does not wait for the reaping, and its next call must find room.
            drop(admission);
            caller.send(answer).ok();
        }
        if let Some(process) = &mut held.process {
            process.reap().await;
        }
        drop(held.place);
    }
}

impl<'pool> Holdings<'pool> {
    /// Waits for a place, and has a child fill the transcript.
    async fn exchange(
        &mut self,
        pool: &'pool Pool,
        request: &[u8],
        expected: &Expected,
        operation: &mut Operation,
    ) -> Result<Confinement, Error> {
        let place = self.place.insert(pool.place().await);
        loop {
            let process = self.process.insert(pool.process(place)?);
            operation.started(process.pid);
            let result = process
                .exchange(&pool.settings, request, expected, &mut self.transcript)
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
        let when = if self.place.is_some() {
            ""
        } else {
            " while every child was busy"
        };
        Error::new(
            ErrorKind::Deadline,
            format!("the deadline of {allowed:?} passed{when}"),
        )
        .in_entry(self.transcript.running(expected))
    }
}

async fn decode(
    transcript: Transcript,
    expected: Expected,
) -> Result<Rendered<Vec<String>>, Error> {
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
