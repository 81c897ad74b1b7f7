//! The requester's side of a render: the size cap, hashing, the look-up and the wait for a leader.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use async_trait::async_trait;
use fumehood_core::{Context, Refusal, Sanitizer};
use tokio::time::Instant;

use crate::body::{Body, Cleaning};
use crate::flights::{Ending, Lookup};
use crate::render::{BodyRender, Render, RenderError};
use crate::settings::Settings;
use crate::shared::Shared;
use crate::{key, leader, telemetry};

/// Turns stored bodies into HTML that a page may print. Clones share permits and cache.
///
/// Each distinct body is cleaned once however many ask for it at a time, within a budget: in place if
/// that takes only microseconds, and otherwise on a thread of the renderer's own, of which each permit
/// has one. Costly bodies never hold the last permit. A renderer belongs to no runtime, and may be used
/// from several.
#[derive(Clone)]
pub struct BodyRenderer {
    pub(crate) shared: Arc<Shared>,
    pub(crate) cleaning: Arc<Cleaning>,
}

impl BodyRenderer {
    pub(crate) fn from_parts(settings: Settings, cleaning: Arc<Cleaning>) -> Self {
        let shared = Arc::new(Shared::new(settings));
        Self { shared, cleaning }
    }

    /// A renderer that cleans with another policy, budget or engine, and shares this one's permits,
    /// cache and counters.
    ///
    /// Renderers with equal sanitizers share their results and slow keys, so one may be made for each
    /// request. [`Policy`](crate::Policy) says which policies are equal.
    ///
    /// ```
    /// use fumehood_runtime::{BodyRenderer, Policy, Sanitizer};
    ///
    /// let comments = BodyRenderer::builder().permits(4).build();
    /// let articles = comments.with_sanitizer(Sanitizer::new().with_policy(Policy::article()));
    /// ```
    #[must_use]
    pub fn with_sanitizer(&self, sanitizer: Sanitizer) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            cleaning: Cleaning::by_sanitizer(sanitizer),
        }
    }

    /// Renders `raw` with the default context. See [`render_with`](Self::render_with).
    ///
    /// # Errors
    ///
    /// Only if the work could not run.
    pub async fn render(&self, raw: String) -> Result<BodyRender, RenderError> {
        self.render_with(raw, Context::default()).await
    }

    /// Renders `raw` with `context`, all of which is part of the cache key.
    ///
    /// It must be awaited in a tokio runtime whose timer is enabled. Dropping the future is safe:
    /// a clean that was queued or running goes on, for the other requesters and the cache.
    ///
    /// # Errors
    ///
    /// Only if the work could not run: it panicked, or the caller's runtime is shutting down. What
    /// a body holds is never an error.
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
        if let Some(limit_bytes) = self.cleaning.cleaner().input_bytes()
            && raw.len() > limit_bytes
        {
            telemetry::warn_refused(raw.len(), &Refusal::TooLarge { limit_bytes });
            return Ok(BodyRender::TooLarge);
        }

        let mut body = Arc::new(Body {
            raw,
            context,
            cleaning: Arc::clone(&self.cleaning),
        });
        let mut arrived = Instant::now();
        let Some(key) = key::of(&self.shared, &body, arrived).await? else {
            return Ok(BodyRender::Unavailable);
        };
        loop {
            let lookup = self.shared.flights.look_up(key, body);
            telemetry::lookup(&lookup);
            let (flight, has_led) = match lookup {
                Lookup::Hit(html) => return Ok(BodyRender::Html(html)),
                Lookup::Slow => return Ok(BodyRender::TooSlow),
                Lookup::Joined(flight) => (flight, false),
                Lookup::Miss(guard) => {
                    let flight = Arc::clone(guard.flight());
                    leader::lead(&self.shared, guard, arrived).await;
                    (flight, true)
                }
            };
            match flight.ending().await {
                Ending::Answer(answer) => return answer,
                Ending::Abandoned(error) if has_led => return Err(error),
                // That was another requester's runtime. Ours may be healthy, so start again.
                Ending::Abandoned(_) => {
                    (body, arrived) = (Arc::clone(&flight.body), Instant::now());
                }
            }
        }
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

    #[cfg(test)]
    pub(crate) fn permits(&self) -> &crate::permits::Permits {
        &self.shared.permits
    }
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
