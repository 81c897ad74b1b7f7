//! The requester's side of a render: the size cap, hashing, the look-up and the wait for a leader.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use fumehood_cache::Key;
use fumehood_core::{Context, Refusal};
use tokio::sync::Semaphore;

use crate::builder::Settings;
use crate::flights::{Flights, Lookup};
use crate::leader::Leader;
use crate::permits::Permits;
use crate::residents::Residents;
use crate::{BodyRender, BodyRendererBuilder, Cleaner, Render, RenderError, telemetry};

/// Bodies over this length take turns to be hashed, since a crowd of them would take the cores from
/// the cleans, and are cleaned by [`Residents`]. Tuned with `benches/benches/flood.rs`.
pub(crate) const LONG_BODY_BYTES: usize = 256 << 10;

/// Turns stored bodies into HTML that a page may print. Clones share permits and cache.
///
/// Each distinct body is cleaned once however many ask for it at a time, on tokio's blocking pool
/// and within a budget. Costly bodies never hold the last permit. A renderer belongs to no
/// runtime, and may be used from several.
#[derive(Clone)]
pub struct BodyRenderer {
    shared: Arc<Shared>,
}

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) cleaner: Arc<dyn Cleaner>,
    pub(crate) permits: Permits,
    pub(crate) residents: Residents,
    pub(crate) cleans: AtomicUsize,
    flights: Flights,
    long_hashes: Arc<Semaphore>,
}

impl BodyRenderer {
    /// Makes a renderer with these four settings, and the defaults of [`BodyRendererBuilder`].
    #[must_use]
    pub fn new(permits: usize, wait: Duration, cache_bytes: usize, cache_entries: usize) -> Self {
        Self::builder()
            .permits(permits)
            .wait(wait)
            .cache_bytes(cache_bytes)
            .cache_entries(cache_entries)
            .build()
    }

    /// Starts from the default of every setting.
    pub fn builder() -> BodyRendererBuilder {
        BodyRendererBuilder::default()
    }

    /// The process's own renderer, with the default of every setting.
    #[must_use]
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<BodyRenderer> = LazyLock::new(|| BodyRenderer::builder().build());
        &SHARED
    }

    pub(crate) fn from_parts(settings: Settings, cleaner: Arc<dyn Cleaner>) -> Self {
        let hashers = (settings.rules.permits / 2).clamp(1, Semaphore::MAX_PERMITS);
        let shared = Arc::new(Shared {
            settings,
            cleaner,
            permits: Permits::new(settings.rules),
            residents: Residents::default(),
            cleans: AtomicUsize::new(0),
            flights: Flights::new(&settings),
            long_hashes: Arc::new(Semaphore::new(hashers)),
        });
        Self { shared }
    }

    /// Renders `raw` with the default context. See [`render_with`](Self::render_with).
    ///
    /// # Errors
    ///
    /// Only if the work could not run.
    pub async fn render(&self, raw: String) -> Result<BodyRender, RenderError> {
        self.render_with(raw, Context::default()).await
    }

    /// Renders `raw` with the base URL and id prefix in `context`, which are part of the cache key.
    ///
    /// It must be awaited in a tokio runtime whose timer is enabled. Dropping the future is safe:
    /// a clean that was queued or running goes on, for the other requesters and the cache.
    ///
    /// # Errors
    ///
    /// Only if the work could not run: it panicked, or its runtime is shutting down. What a body
    /// holds is never an error.
    pub async fn render_with(
        &self,
        raw: String,
        context: Context,
    ) -> Result<BodyRender, RenderError> {
        // A hit never waits, so without this a loop of hits would keep its thread from other tasks.
        tokio::task::coop::consume_budget().await;
        let result = self.resolve(raw, context).await;
        telemetry::outcome(&result);
        result
    }

    async fn resolve(&self, raw: String, context: Context) -> Result<BodyRender, RenderError> {
        if let Some(limit_bytes) = self.shared.cleaner.input_bytes()
            && raw.len() > limit_bytes
        {
            telemetry::warn_refused(raw.len(), &Refusal::TooLarge { limit_bytes });
            return Ok(BodyRender::TooLarge);
        }

        let (key, raw, context) = self.hash(raw, context).await?;
        let lookup = self.shared.flights.look_up(key);
        telemetry::lookup(&lookup);
        let arrival = match lookup {
            Lookup::Hit(html) => return Ok(BodyRender::Html(html)),
            Lookup::Slow => return Ok(BodyRender::TooSlow),
            Lookup::Joined(arrival) => {
                // Only the leader's copy counts among the waiting bytes.
                drop(raw);
                arrival
            }
            Lookup::Miss(flight) => {
                let arrival = flight.arrival();
                Leader::start(Arc::clone(&self.shared), raw, context, flight);
                arrival
            }
        };
        arrival.wait().await.clone()
    }

    async fn hash(
        &self,
        raw: String,
        context: Context,
    ) -> Result<(Key, String, Context), RenderError> {
        if raw.len() <= self.shared.settings.hash_in_place_bytes {
            return Ok((key(&raw, &context), raw, context));
        }
        let turn = if raw.len() > LONG_BODY_BYTES {
            Arc::clone(&self.shared.long_hashes)
                .acquire_owned()
                .await
                .ok()
        } else {
            None
        };
        let hashing = tokio::task::spawn_blocking(move || {
            // The turn lasts as long as the work, even if the requester leaves.
            let _turn = turn;
            (key(&raw, &context), raw, context)
        });
        // Hashing does not panic, so it can only have been cancelled.
        hashing.await.map_err(|_| RenderError::ShuttingDown)
    }

    /// How many flights have reached the sanitizer. A body that is stopped and run again counts once.
    #[must_use]
    pub fn cleans(&self) -> usize {
        self.shared.cleans.load(Ordering::Relaxed)
    }

    /// How many bodies have a leader now, waiting or cleaning.
    #[must_use]
    pub fn in_flight(&self) -> usize {
        self.shared.flights.len()
    }

    /// The cache's entries, and their bytes of output.
    #[must_use]
    pub fn cache_size(&self) -> (usize, usize) {
        self.shared.flights.cache_size()
    }

    /// How many bodies hold a permit, and how many wait for one.
    #[cfg(test)]
    pub(crate) fn load(&self) -> (usize, usize) {
        self.shared.permits.load()
    }
}

/// Covers all that the output depends on, but for the policy, of which a renderer has only one.
fn key(raw: &str, context: &Context) -> Key {
    Key::of([raw, context.id_prefix()].into_iter().chain(context.base()))
}

#[async_trait]
impl Render for BodyRenderer {
    async fn render_with(&self, raw: String, context: Context) -> Result<BodyRender, RenderError> {
        BodyRenderer::render_with(self, raw, context).await
    }
}

impl fmt::Debug for BodyRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BodyRenderer")
            .field("settings", &self.shared.settings)
            .finish_non_exhaustive()
    }
}
