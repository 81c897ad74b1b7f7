//! What the clones of a renderer, and its leaders, have in common.

use std::sync::atomic::AtomicUsize;

use crate::flights::Flights;
use crate::permits::Permits;
use crate::settings::Settings;

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) flights: Flights,
    pub(crate) permits: Permits,
    pub(crate) cleans: AtomicUsize,
}

impl Shared {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            flights: Flights::new(&settings),
            permits: Permits::new(&settings),
            cleans: AtomicUsize::new(0),
        }
    }
}
