//! The key of a render, and where it is computed.
//!
//! A short input is hashed in place. A longer one waits for its turn as it would for a permit, within
//! the same `wait` and `waiting_bytes`.

use std::sync::Arc;

use fumehood_cache::Key;
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::body::Body;
use crate::permits::Permit;
use crate::render::RenderError;
use crate::scheduler::Task;
use crate::shared::Shared;

/// Covers all that the output depends on: the cleaner, the whole context and the markup. `None` if the
/// body was turned away.
pub(crate) async fn of(
    shared: &Shared,
    body: &Arc<Body>,
    arrived: Instant,
) -> Result<Option<Key>, RenderError> {
    let terms = body.terms();
    let bytes = body.raw.len().max(terms.len());
    let hash = move |body: &Body| Key::of([body.raw.as_bytes(), &terms]);
    if bytes <= shared.settings.hash_in_place_bytes {
        return Ok(Some(hash(body)));
    }

    // Weak, so that a requester who leaves takes the body along.
    let body = Arc::downgrade(body);
    let (sender, key) = oneshot::channel();
    let then = move |turn: Option<Permit>| {
        let key = turn.and_then(|_turn| body.upgrade().map(|body| hash(&body)));
        _ = sender.send(key);
    };
    shared.permits.request(Task::Hash, bytes, arrived, then);
    key.await.map_err(|_| RenderError::ShuttingDown)
}
