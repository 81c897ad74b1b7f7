//! What is known of each body: its result, that it is slow, or that a leader is working on it.
//!
//! One lock covers all three, and a flight's result is remembered in the same step that ends the
//! flight. So a look-up cannot fall between the two and start a needless second clean.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::thread;

use fumehood_cache::{Key, Lru, SlowSet};
use fumehood_core::SanitizedHtml;
use parking_lot::Mutex;
use tokio::sync::SetOnce;

use crate::builder::Settings;
use crate::{BodyRender, RenderError};

/// Where everyone on a flight gets its result.
pub(crate) type Arrival = Arc<SetOnce<Result<BodyRender, RenderError>>>;

#[derive(Clone)]
pub(crate) struct Flights(Arc<Mutex<Known>>);

struct Known {
    cache: Lru<SanitizedHtml>,
    slow: SlowSet,
    in_flight: HashMap<Key, Arrival>,
}

pub(crate) enum Lookup {
    Hit(SanitizedHtml),
    /// The body is in the slow set, and its result is not in the cache.
    Slow,
    /// The body has a leader.
    Joined(Arrival),
    /// The caller is now the leader.
    Miss(Flight),
}

impl Flights {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self(Arc::new(Mutex::new(Known {
            cache: Lru::new(settings.cache_entries, settings.cache_bytes),
            slow: SlowSet::new(settings.slow_keys),
            in_flight: HashMap::new(),
        })))
    }

    pub(crate) fn look_up(&self, key: Key) -> Lookup {
        let mut known = self.0.lock();
        if let Some(html) = known.cache.get(&key) {
            return Lookup::Hit(html.clone());
        }
        if known.slow.contains(&key) {
            return Lookup::Slow;
        }
        match known.in_flight.entry(key) {
            Entry::Occupied(flight) => Lookup::Joined(Arc::clone(flight.get())),
            Entry::Vacant(free) => Lookup::Miss(Flight {
                flights: self.clone(),
                key,
                arrival: Arc::clone(free.insert(Arrival::default())),
                render: None,
                slow: false,
            }),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.lock().in_flight.len()
    }

    pub(crate) fn cache_size(&self) -> (usize, usize) {
        let known = self.0.lock();
        (known.cache.len(), known.cache.bytes())
    }
}

/// A leader's duty to those who wait. Dropping it ends the flight, with an error if there is no
/// result, so a leader that panics or is cancelled strands nobody.
pub(crate) struct Flight {
    flights: Flights,
    key: Key,
    arrival: Arrival,
    render: Option<BodyRender>,
    slow: bool,
}

impl Flight {
    pub(crate) fn arrival(&self) -> Arrival {
        Arc::clone(&self.arrival)
    }

    /// Publishes `render`, and caches it if it is HTML.
    pub(crate) fn end(mut self, render: BodyRender) {
        self.render = Some(render);
    }

    /// Like [`Self::end`], and the body joins the slow set.
    pub(crate) fn end_slow(mut self, render: BodyRender) {
        self.slow = true;
        self.end(render);
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        let mut known = self.flights.0.lock();
        if let Some(BodyRender::Html(html)) = &self.render {
            known
                .cache
                .insert(self.key, html.clone(), html.as_str().len());
        }
        if self.slow {
            known.slow.insert(self.key);
        }
        known.in_flight.remove(&self.key);
        drop(known);

        // Nobody holds a handle to abort a leader, so only its runtime can drop it unfinished.
        let error = if thread::panicking() {
            RenderError::Panicked
        } else {
            RenderError::ShuttingDown
        };
        let published = self.arrival.set(self.render.take().ok_or(error));
        debug_assert!(published.is_ok(), "a flight ends once");
    }
}
