//! What the clones of a renderer, and its leaders, have in common.

use std::sync::atomic::AtomicUsize;

use crate::flights::Flights;
use crate::key::Hashers;
use crate::permits::Permits;
use crate::settings::Settings;

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) hashers: Hashers,
    pub(crate) flights: Flights,
    pub(crate) permits: Permits,
    pub(crate) cleans: AtomicUsize,
}

impl Shared {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            hashers: Hashers::new(&settings),
            flights: Flights::new(&settings),
            permits: Permits::new(settings.rules),
            cleans: AtomicUsize::new(0),
        }
    }
}
