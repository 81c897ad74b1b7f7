//! What a waiting operation holds, kept where both its caller and the supervisor can reach it.
//!
//! The supervisor takes it as it is about to start a child. Until then it is the caller's to drop,
//! so an operation that is cancelled makes room at once, and not when the supervisor next runs.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::OwnedSemaphorePermit;

pub(super) struct Admitted {
    pub(super) request: Vec<u8>,
    pub(super) admission: OwnedSemaphorePermit,
}

/// One of a pair. Dropping either drops the contents, unless they have been taken.
pub(super) struct Ticket(Arc<Mutex<Option<Admitted>>>);

impl Ticket {
    pub(super) fn pair(admitted: Admitted) -> (Self, Self) {
        let shared = Arc::new(Mutex::new(Some(admitted)));
        (Self(Arc::clone(&shared)), Self(shared))
    }

    pub(super) fn take(&self) -> Option<Admitted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.take();
    }
}
