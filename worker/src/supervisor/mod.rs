//! The thread that starts and reaps every child.
//!
//! It has a runtime of its own, so children are reaped whatever becomes of the callers' runtimes.
//! It must be one long-lived thread, too: Linux sends a child its parent-death signal when the
//! *thread* that started it ends.

mod death;
mod order;
mod pool;
mod process;
mod ticket;

use std::{io, rc::Rc, sync::Arc, thread};

use tokio::{
    runtime::{self, Runtime},
    sync::{
        OwnedSemaphorePermit, Semaphore, TryAcquireError,
        mpsc::{self, Permit},
        oneshot, watch,
    },
    task::{JoinSet, LocalSet},
};

use crate::{Error, ErrorKind, protocol::Expected, settings::Settings, telemetry::Operation};
use order::{Answer, Order};
use pool::Pool;
use ticket::{Admitted, Ticket};

/// The callers' handle on the thread. Dropping it stops the thread.
#[derive(Debug)]
pub(crate) struct Supervisor {
    /// One permit for each operation that may run or wait.
    admission: Arc<Semaphore>,
    capacity: usize,
    orders: mpsc::Sender<Order>,
    /// The thread holds every receiver, so this closes when the thread has done its last work.
    stop: watch::Sender<bool>,
}

impl Supervisor {
    pub(crate) fn start(settings: Settings) -> Result<Self, Error> {
        let capacity = settings.max_children + settings.max_waiting;
        // Admission is the bound. A cancelled order is still in here, emptied, after it gives up its own.
        let (orders, inbox) = mpsc::channel(Semaphore::MAX_PERMITS);
        let (stop, stopping) = watch::channel(false);
        let max_decoders = settings.max_children;
        spawn_thread(max_decoders, move |runtime| {
            LocalSet::new().block_on(runtime, supervise(settings, inbox, stopping));
        })
        .map_err(|cause| {
            Error::new(
                ErrorKind::Spawn,
                "the template supervisor's thread could not be started",
            )
            .with_source(cause)
        })?;
        Ok(Self {
            admission: Arc::new(Semaphore::new(capacity)),
            capacity,
            orders,
            stop,
        })
    }

    /// Admits the operation or rejects it at once; only an admitted one pays for `prepare`.
    /// Dropping the returned future cancels the operation.
    pub(crate) fn submit<F: FnOnce() -> Result<(Vec<u8>, Expected), Error>>(
        &self,
        operation: Operation,
        prepare: F,
    ) -> Result<impl Future<Output = Answer> + use<F>, Error> {
        let fail = |operation: Operation, error| {
            operation.finish(Some(&error));
            Err(error)
        };
        let (admission, slot) = match self.admit() {
            Ok(admitted) => admitted,
            Err(error) => return fail(operation, error),
        };
        operation.admitted();
        let (request, expected) = match prepare() {
            Ok(prepared) => prepared,
            Err(error) => return fail(operation, error),
        };
        let (caller, answer) = oneshot::channel();
        let (ticket, callers_ticket) = Ticket::pair(Admitted { request, admission });
        slot.send(Order {
            ticket,
            expected,
            operation,
            caller,
        });
        Ok(async move {
            let _dropped_with_this_future = callers_ticket;
            answer.await.unwrap_or_else(|_| {
                Err(Error::new(
                    ErrorKind::Crashed,
                    "the template supervisor's task panicked",
                ))
            })
        })
    }

    /// The slot is reserved here because a shutdown waits for reserved slots, and so for callers
    /// who are still serializing.
    fn admit(&self) -> Result<(OwnedSemaphorePermit, Permit<'_, Order>), Error> {
        let admission =
            Arc::clone(&self.admission)
                .try_acquire_owned()
                .map_err(|why| match why {
                    TryAcquireError::Closed => Error::shut_down(),
                    TryAcquireError::NoPermits => {
                        let capacity = self.capacity;
                        let message = format!(
                            "{capacity} template operations are already running or waiting"
                        );
                        Error::new(ErrorKind::Overloaded, message)
                    }
                })?;
        // The channel can only be closed, never full.
        let slot = self.orders.try_reserve().map_err(|_| Error::shut_down())?;
        Ok((admission, slot))
    }

    pub(crate) async fn shutdown(&self) {
        self.admission.close();
        self.stop.send_replace(true);
        self.stop.closed().await;
    }
}

/// The runtime is made on its thread, since dropping one on a caller's async thread would panic.
fn spawn_thread(
    max_blocking_threads: usize,
    work: impl FnOnce(&Runtime) + Send + 'static,
) -> io::Result<()> {
    let (report, started) = std::sync::mpsc::channel();
    thread::Builder::new()
        .name("fumehood-worker".into())
        .spawn(move || {
            let built = runtime::Builder::new_current_thread()
                .enable_all()
                .max_blocking_threads(max_blocking_threads)
                .thread_name("fumehood-decode")
                .build();
            match built {
                Ok(runtime) => {
                    report.send(Ok(())).ok();
                    work(&runtime);
                }
                Err(error) => drop(report.send(Err(error))),
            }
        })?;
    started.recv().map_err(io::Error::other)?
}

async fn supervise(
    settings: Settings,
    mut inbox: mpsc::Receiver<Order>,
    stopping: watch::Receiver<bool>,
) {
    let pool = Rc::new(Pool::new(settings, stopping));
    let mut tasks = JoinSet::new();
    pool.refill();
    loop {
        tokio::select! {
            Some(order) = inbox.recv() => drop(tasks.spawn_local(order.serve(Rc::clone(&pool)))),
            Some(_) = tasks.join_next() => pool.refill(),
            () = pool.spare_died() => pool.replace_spare(),
            () = pool.stopping() => break,
        }
    }

    inbox.close();
    while let Some(order) = inbox.recv().await {
        tasks.spawn_local(order.serve(Rc::clone(&pool)));
    }
    while tasks.join_next().await.is_some() {}
    pool.reap_spares().await;
}
