//! The places for children, and the spares that fill the free ones.
//!
//! An operation holds a place from before its child starts until that child is reaped. Spares
//! hold none, but never outnumber the free places, and no operation starts a child while there is
//! a spare. So there are never more children than places.

use std::{cell::RefCell, collections::VecDeque};

use tokio::sync::{Semaphore, SemaphorePermit, watch};

use super::process::Process;
use crate::{Error, builder::Settings, telemetry};

pub(super) struct Pool {
    pub(super) settings: Settings,
    places: Semaphore,
    /// Oldest first, as the likeliest to be ready.
    spares: RefCell<VecDeque<Process>>,
    stopping: watch::Receiver<bool>,
}

impl Pool {
    pub(super) fn new(settings: Settings, stopping: watch::Receiver<bool>) -> Self {
        Self {
            places: Semaphore::new(settings.max_children),
            spares: RefCell::default(),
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
