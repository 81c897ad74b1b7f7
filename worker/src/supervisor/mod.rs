//! The thread that starts and reaps every child.
//!
//! It has a runtime of its own, so children are reaped whatever becomes of the callers' runtimes.
//! It must be one long-lived thread, too: Linux sends a child its parent-death signal when the
//! *thread* that started it ends.

mod order;
mod pool;
mod process;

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

use crate::{
    Confinement, Error, ErrorKind, Rendered, builder::Settings, protocol::Expected,
    telemetry::Operation,
};
use order::Order;
use pool::Pool;

pub(crate) struct Answer {
    pub(crate) rendered: Rendered<Vec<String>>,
    pub(crate) confinement: Confinement,
}

/// The callers' handle on the thread. Dropping it stops the thread.
#[derive(Debug)]
pub(crate) struct Supervisor {
    /// One permit for each operation that may run or wait.
    admission: Arc<Semaphore>,
    orders: mpsc::Sender<Order>,
    /// The thread holds every receiver, so this closes when the thread has done its last work.
    stop: watch::Sender<bool>,
}

impl Supervisor {
    pub(crate) fn start(settings: Settings) -> Result<Self, Error> {
        let capacity = settings.max_children + settings.max_waiting;
        let (orders, inbox) = mpsc::channel(capacity);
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
    ) -> Result<impl Future<Output = Result<Answer, Error>> + use<F>, Error> {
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
        slot.send(Order {
            request,
            expected,
            operation,
            admission,
            caller,
        });
        Ok(async {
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
                        let capacity = self.orders.max_capacity();
                        let message = format!(
                            "{capacity} template operations are already running or waiting"
                        );
                        Error::new(ErrorKind::Overloaded, message)
                    }
                })?;
        // There is a slot for every admission, so the channel can only be closed, never full.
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
