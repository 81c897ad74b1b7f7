//! The key of a render, and where it is computed.
//!
//! Hashing comes before the permits, so it has bounds of its own: short inputs are hashed in place,
//! and the rest take turns on a few threads of the blocking pool.

use std::sync::Arc;

use fumehood_cache::Key;
use tokio::sync::Semaphore;
use tokio::task::{JoinSet, spawn_blocking};

use crate::body::Body;
use crate::render::RenderError;
use crate::settings::Settings;

/// Inputs over this length have turns of their own, so that a crowd of them holds up no article
/// (the `flood` benchmark).
const LONG_BYTES: usize = 256 << 10;

pub(crate) struct Hashers {
    in_place_bytes: usize,
    short_turns: Arc<Semaphore>,
    long_turns: Arc<Semaphore>,
}

impl Hashers {
    pub(crate) fn new(settings: &Settings) -> Self {
        let turns = |count: usize| Arc::new(Semaphore::new(count.clamp(1, Semaphore::MAX_PERMITS)));
        Self {
            in_place_bytes: settings.hash_in_place_bytes,
            short_turns: turns(settings.rules.permits),
            long_turns: turns(settings.rules.permits / 2),
        }
    }

    /// Covers all that the output depends on: the cleaner, the whole context and the markup.
    pub(crate) async fn key(&self, body: &Arc<Body>) -> Result<Key, RenderError> {
        let terms = body.terms();
        let longest = body.raw.len().max(terms.len());
        let body = Arc::clone(body);
        let hash = move || Key::of([body.raw.as_bytes(), &terms]);
        if longest <= self.in_place_bytes {
            return Ok(hash());
        }

        let turns = Arc::clone(if longest > LONG_BYTES {
            &self.long_turns
        } else {
            &self.short_turns
        });
        // A task waits for the turn, since a requester who is no longer polled would keep it for
        // ever. The set aborts the task if the requester leaves.
        let mut task = JoinSet::new();
        task.spawn(async move {
            let turn = turns.acquire_owned().await;
            let hashing = spawn_blocking(move || {
                let _turn = turn;
                hash()
            });
            hashing.await
        });
        match task.join_next().await {
            Some(Ok(Ok(key))) => Ok(key),
            // Hashing does not panic, so it can only have been cancelled.
            _ => Err(RenderError::ShuttingDown),
        }
    }
}
