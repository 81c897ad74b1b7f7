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

use crate::body::Body;
use crate::render::{BodyRender, RenderError};
use crate::settings::Settings;

#[derive(Clone)]
pub(crate) struct Flights(Arc<Mutex<Known>>);

struct Known {
    cache: Lru<SanitizedHtml>,
    slow: SlowSet,
    in_flight: HashMap<Key, Arc<Flight>>,
}

/// The work on one body, however many ask for it.
pub(crate) struct Flight {
    /// The only copy: waiters drop theirs, and take this one if they have to lead.
    pub(crate) body: Arc<Body>,
    ending: SetOnce<Ending>,
}

#[derive(Clone)]
pub(crate) enum Ending {
    /// The answer for everyone on the flight.
    Answer(Result<BodyRender, RenderError>),
    /// The leader's runtime could not run it, which says nothing about the waiters' runtimes.
    Abandoned(RenderError),
}

pub(crate) enum Lookup {
    Hit(SanitizedHtml),
    /// The body is in the slow set, and its result is not in the cache.
    Slow,
    /// The body has a leader.
    Joined(Arc<Flight>),
    /// The caller is now the leader.
    Miss(FlightGuard),
}

impl Flights {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self(Arc::new(Mutex::new(Known {
            cache: Lru::new(settings.cache_entries, settings.cache_bytes),
            slow: SlowSet::new(settings.slow_keys),
            in_flight: HashMap::new(),
        })))
    }

    pub(crate) fn look_up(&self, key: Key, body: Arc<Body>) -> Lookup {
        let mut known = self.0.lock();
        if let Some(html) = known.cache.get(&key) {
            return Lookup::Hit(html.clone());
        }
        if known.slow.contains(&key) {
            return Lookup::Slow;
        }
        match known.in_flight.entry(key) {
            Entry::Occupied(flight) => Lookup::Joined(Arc::clone(flight.get())),
            Entry::Vacant(free) => {
                let ending = SetOnce::new();
                Lookup::Miss(FlightGuard {
                    flights: self.clone(),
                    key,
                    flight: Arc::clone(free.insert(Arc::new(Flight { body, ending }))),
                    answer: None,
                    is_slow: false,
                })
            }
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

impl Flight {
    pub(crate) async fn ending(&self) -> Ending {
        self.ending.wait().await.clone()
    }
}

/// A leader's duty to those who wait. Dropping it ends the flight, with or without an answer, so a
/// leader that is cancelled strands nobody.
pub(crate) struct FlightGuard {
    flights: Flights,
    key: Key,
    flight: Arc<Flight>,
    answer: Option<Result<BodyRender, RenderError>>,
    is_slow: bool,
}

impl FlightGuard {
    pub(crate) fn flight(&self) -> &Arc<Flight> {
        &self.flight
    }

    /// Publishes `render`, and caches it if it is HTML.
    pub(crate) fn end(mut self, render: BodyRender) {
        self.answer = Some(Ok(render));
    }

    /// Like [`Self::end`], and the body joins the slow set.
    pub(crate) fn end_slow(mut self, render: BodyRender) {
        self.is_slow = true;
        self.end(render);
    }

    /// The cleaner panicked on this body, as it would for any other leader.
    pub(crate) fn end_panicked(mut self) {
        self.answer = Some(Err(RenderError::Panicked));
    }
}

impl Drop for FlightGuard {
    fn drop(&mut self) {
        let mut known = self.flights.0.lock();
        if let Some(Ok(BodyRender::Html(html))) = &self.answer {
            known
                .cache
                .insert(self.key, html.clone(), html.as_str().len());
        }
        if self.is_slow {
            known.slow.insert(self.key);
        }
        known.in_flight.remove(&self.key);
        drop(known);

        // Nobody holds a handle to abort a leader, so only its runtime can drop it unfinished.
        let ending = match self.answer.take() {
            Some(answer) => Ending::Answer(answer),
            None if thread::panicking() => Ending::Abandoned(RenderError::Panicked),
            None => Ending::Abandoned(RenderError::ShuttingDown),
        };
        let published = self.flight.ending.set(ending);
        debug_assert!(published.is_ok(), "a flight ends once");
    }
}
