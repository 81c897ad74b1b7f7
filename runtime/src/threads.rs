//! The renderer's own threads.
//!
//! An allocator keeps for each thread much of what that thread has freed: glibc's, about the peak of
//! its costliest clean. tokio's blocking pool passes work round all its threads, and so multiplies that
//! peak (the `flood` benchmark). Here a permit comes with a thread, which lasts as long as the renderer.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread::Builder;

use tokio::runtime::Handle;

type Work = Box<dyn FnOnce() + Send>;

/// A thread that ends when the last of these handles is dropped.
#[derive(Clone)]
pub(crate) struct Thread(mpsc::Sender<Work>);

impl Thread {
    pub(crate) fn start(name: &str) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel::<Work>();
        Builder::new().name(name.to_owned()).spawn(|| {
            for work in receiver {
                // The work's own guards tell its requesters.
                _ = catch_unwind(AssertUnwindSafe(work));
            }
        })?;
        Ok(Self(sender))
    }

    /// Has the thread do `work`, and does not wait for that.
    ///
    /// To `runtime` it counts as blocking work. So a shutdown waits for it, and the paused clock of a
    /// test does not skip ahead to the end of every timeout.
    pub(crate) fn run(&self, runtime: &Handle, work: impl FnOnce() + Send + 'static) {
        let (running, ended) = mpsc::channel::<()>();
        runtime.spawn_blocking(move || ended.recv());
        let sent = self.0.send(Box::new(move || {
            work();
            drop(running);
        }));
        debug_assert!(sent.is_ok(), "a thread outlives its handles");
    }
}
