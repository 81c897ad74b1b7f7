//! The places for children, and the spares that fill the free ones.
//!
//! An operation holds a place from before its child starts until that child is reaped. Spares
//! hold none, but never outnumber the free places, and no operation starts a child while there is
//! a spare. So there are never more children than places.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    future,
    task::Poll,
};

use tokio::sync::{Semaphore, SemaphorePermit, watch};

use super::process::Process;
use crate::{Error, settings::Settings, telemetry};

pub(super) struct Pool {
    pub(super) settings: Settings,
    places: Semaphore,
    /// Oldest first, as the likeliest to be ready.
    spares: RefCell<VecDeque<Process>>,
    /// How many more dead spares are replaced before the next operation ends.
    replacements: Cell<usize>,
    stopping: watch::Receiver<bool>,
}

impl Pool {
    pub(super) fn new(settings: Settings, stopping: watch::Receiver<bool>) -> Self {
        Self {
            places: Semaphore::new(settings.max_children),
            spares: RefCell::default(),
            replacements: Cell::new(0),
            settings,
            stopping,
        }
    }

    /// Waits for a place, in order of arrival.
    pub(super) async fn place(&self) -> SemaphorePermit<'_> {
        self.places
            .acquire()
            .await
            .expect("the places are never closed")
    }

    /// A spare if there is one, or else a new child, for the holder of a place.
    pub(super) fn process(&self, _place: &SemaphorePermit<'_>) -> Result<Process, Error> {
        let spare = self.spares.borrow_mut().pop_front();
        spare.map_or_else(|| Process::start(&self.settings, false), Ok)
    }

    /// Called as each operation ends, so that a broken executable costs a few starts for each
    /// operation and never a loop of them.
    pub(super) fn refill(&self) {
        self.replacements.set(self.settings.spares);
        self.start_spares();
    }

    /// Returns when a spare has died, and has been reaped.
    pub(super) async fn spare_died(&self) {
        future::poll_fn(|context| {
            let mut spares = self.spares.borrow_mut();
            let before = spares.len();
            spares.retain_mut(|spare| {
                let death = spare.poll_death(context);
                death
                    .map(|status| telemetry::spare_died(spare.pid, &status))
                    .is_pending()
            });
            if spares.len() < before {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
    }

    pub(super) fn replace_spare(&self) {
        if let Some(left) = self.replacements.get().checked_sub(1) {
            self.replacements.set(left);
            self.start_spares();
        }
    }

    fn start_spares(&self) {
        let mut spares = self.spares.borrow_mut();
        while spares.len() < self.settings.spares.min(self.places.available_permits()) {
            match Process::start(&self.settings, true) {
                Ok(spare) => spares.push_back(spare),
                Err(error) => return telemetry::spare_not_started(&error),
            }
        }
    }

    /// Returns once the worker is shut down or its last clone is dropped.
    pub(super) async fn stopping(&self) {
        self.stopping.clone().wait_for(|&stop| stop).await.ok();
    }

    pub(super) async fn reap_spares(&self) {
        for mut spare in self.spares.take() {
            spare.reap().await;
        }
    }
}
