//! The contents of a list or a map, which a template may change until its render ends.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use minijinja::State;
use parking_lot::{Mutex, MutexGuard};

use crate::child::render::Render;

pub(in crate::child) struct Changeable<T> {
    contents: Mutex<T>,
    /// In this render. Fuel runs out long before the count does.
    changes: AtomicU32,
}

impl<T: Clone + Send + 'static> Changeable<T> {
    pub(in crate::child) fn new(contents: T) -> Self {
        Self {
            contents: Mutex::new(contents),
            changes: AtomicU32::new(0),
        }
    }

    /// `read` must not look into the items, one of which may be this very list or map.
    pub(in crate::child) fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        read(&self.contents.lock())
    }

    pub(super) fn changes(&self) -> u32 {
        self.changes.load(Relaxed)
    }

    pub(in crate::child) fn change(self: &Arc<Self>, state: &State) -> MutexGuard<'_, T> {
        if self.changes.fetch_add(1, Relaxed) == 0 {
            let (shared, original) = (Arc::downgrade(self), self.read(T::clone));
            Render::of(state).at_end(move || {
                if let Some(shared) = shared.upgrade() {
                    *shared.contents.lock() = original;
                    shared.changes.store(0, Relaxed);
                }
            });
        }
        self.contents.lock()
    }
}

impl<T> fmt::Debug for Changeable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Changeable").finish_non_exhaustive()
    }
}
