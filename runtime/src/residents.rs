//! A few threads that stay, for the runs that may take much memory.
//!
//! glibc's allocator keeps up to 64 MiB of what each thread has freed, and the blocking pool uses its
//! threads in turn. Left there, a flood would raise resident memory once for every thread in the pool
//! (`benches/benches/flood.rs`). Here it rises once for every permit.

use std::sync::mpsc::{self, Sender};
use std::thread;

use parking_lot::Mutex;
use tokio::runtime::Handle;

pub(crate) const THREAD_NAME: &str = "fumehood-clean";

type Work = Box<dyn FnOnce() + Send>;

/// Never more threads than there have been callers at once. They end when this is dropped.
#[derive(Default)]
pub(crate) struct Residents {
    idle: Mutex<Vec<Sender<Work>>>,
}

impl Residents {
    /// Blocks while a resident thread does `work` in the caller's runtime context. A panic in `work`
    /// ends that thread, and gives `None`.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let idle = self.idle.lock().pop();
        let resident = idle.unwrap_or_else(start_thread);
        let (runtime, (done, result)) = (Handle::current(), mpsc::channel());
        let work = move || {
            let _context = runtime.enter();
            _ = done.send(work());
        };
        resident.send(Box::new(work)).ok()?;
        let value = result.recv().ok()?;
        self.idle.lock().push(resident);
        Some(value)
    }
}

fn start_thread() -> Sender<Work> {
    let (resident, inbox) = mpsc::channel::<Work>();
    thread::Builder::new()
        .name(THREAD_NAME.into())
        .spawn(|| inbox.into_iter().for_each(|work| work()))
        .expect("the system has no thread to spare");
    resident
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn thread_id() -> thread::ThreadId {
        thread::current().id()
    }

    #[tokio::test]
    async fn one_caller_at_a_time_gets_the_same_thread() {
        let residents = Residents::default();
        let first = residents.run(thread_id).unwrap();
        assert_ne!(first, thread_id());
        assert_eq!(residents.run(thread_id), Some(first));
    }

    #[tokio::test]
    async fn busy_thread_holds_up_no_other_caller() {
        let residents = Arc::new(Residents::default());
        let inner = Arc::clone(&residents);
        let both = residents.run(move || (thread_id(), inner.run(thread_id).unwrap()));
        let (outer, inner) = both.unwrap();
        assert_ne!(outer, inner);
        assert_eq!(residents.idle.lock().len(), 2);
    }

    #[tokio::test]
    async fn panic_costs_only_its_own_run() {
        let residents = Residents::default();
        let panic = || -> u8 { std::panic::resume_unwind(Box::new(())) };
        assert_eq!(residents.run(panic), None);
        assert_eq!(residents.run(|| 7), Some(7));
    }
}
