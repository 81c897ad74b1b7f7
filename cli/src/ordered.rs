//! Work on several threads with results in input order, in bounded memory.
//!
//! Each thread takes the next item, works on it and hands in the result. Whoever hands in the
//! result that is due emits it, with all that waited behind it. So memory holds one item for each
//! thread and at most [`MAX_WAITING_BYTES`] more, however long the input is.

use std::collections::BTreeMap;
use std::{io, thread};

use parking_lot::{Condvar, Mutex};

/// How far the other threads may run ahead of one slow item, in bytes of their results.
const MAX_WAITING_BYTES: usize = 16 << 20;

/// Charged for each waiting result besides its own weight, so that empty ones are bounded too.
const OVERHEAD_BYTES: usize = 512;

/// A result that can say roughly how much heap it holds.
pub(crate) trait Weigh {
    fn heap_bytes(&self) -> usize;
}

/// Calls `emit(work(item))` for every item, in order, with `work` running on up to `jobs` threads.
/// The first error from `emit` ends the run.
pub(crate) fn for_each<I, R: Weigh + Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> R + Sync,
    emit: impl FnMut(R) -> io::Result<()> + Send,
) -> io::Result<()> {
    let items = Mutex::new(items.fuse().enumerate());
    let queue = Queue {
        state: Mutex::new(State {
            emit,
            due: 0,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            failure: None,
        }),
        changed: Condvar::new(),
    };
    let take_item = || items.lock().next();
    let run = || {
        let _guard = StopOnPanic(&queue);
        while queue.wait_for_room()
            && let Some((position, item)) = take_item()
        {
            queue.hand_in(position, work(item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..jobs {
            // If the system has no more threads to give, those that exist do the work.
            if thread::Builder::new().spawn_scoped(scope, run).is_err() {
                break;
            }
        }
        run();
    });
    queue.state.into_inner().failure.map_or(Ok(()), Err)
}

struct Queue<R, E> {
    state: Mutex<State<R, E>>,
    changed: Condvar,
}

struct State<R, E> {
    emit: E,
    /// The position of the next result to emit.
    due: usize,
    waiting: BTreeMap<usize, R>,
    waiting_bytes: usize,
    failure: Option<io::Error>,
}

impl<R: Weigh, E: FnMut(R) -> io::Result<()>> Queue<R, E> {
    /// Returns false if the run has failed. The thread that holds the due item is never here, so
    /// room always comes.
    fn wait_for_room(&self) -> bool {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| {
            state.failure.is_none() && state.waiting_bytes > MAX_WAITING_BYTES
        });
        state.failure.is_none()
    }

    fn hand_in(&self, position: usize, result: R) {
        let state = &mut *self.state.lock();
        state.waiting_bytes += result.heap_bytes() + OVERHEAD_BYTES;
        state.waiting.insert(position, result);
        while state.failure.is_none()
            && let Some(result) = state.waiting.remove(&state.due)
        {
            state.due += 1;
            state.waiting_bytes -= result.heap_bytes() + OVERHEAD_BYTES;
            state.failure = (state.emit)(result).err();
        }
        self.changed.notify_all();
    }
}

/// Releases the other threads if this one panics, since its result will never come.
struct StopOnPanic<'a, R, E>(&'a Queue<R, E>);

impl<R, E> Drop for StopOnPanic<'_, R, E> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.state.lock().failure = Some(io::ErrorKind::Other.into());
            self.0.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    /// Sixteen of these fill the queue.
    struct Heavy(usize);

    impl Weigh for Heavy {
        fn heap_bytes(&self) -> usize {
            MAX_WAITING_BYTES / 16
        }
    }

    #[test]
    fn a_slow_item_keeps_its_place_and_holds_back_the_input() {
        let taken = AtomicUsize::new(0);
        let items = (0..1000).inspect(|_| _ = taken.fetch_add(1, SeqCst));
        let work = |item| {
            if item == 0 {
                while taken.load(SeqCst) <= 16 {
                    thread::yield_now();
                }
                // Time for the others to overrun, if nothing stops them.
                thread::sleep(Duration::from_millis(50));
                assert!(taken.load(SeqCst) <= 16 + 4);
            }
            Heavy(item)
        };
        let mut emitted = Vec::new();
        let emit = |Heavy(item)| {
            emitted.push(item);
            Ok(())
        };
        for_each(4, items, work, emit).unwrap();
        assert_eq!(emitted, (0..1000).collect::<Vec<_>>());
    }

    #[test]
    fn a_failed_emit_ends_an_endless_run() {
        let result = for_each(4, 0.., Heavy, |_| Err(io::ErrorKind::BrokenPipe.into()));
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    }

    #[test]
    fn a_panic_strands_no_thread() {
        let work = |item| {
            assert_ne!(item, 3);
            Heavy(item)
        };
        assert!(std::panic::catch_unwind(|| for_each(4, 0.., work, |_| Ok(()))).is_err());
    }
}
