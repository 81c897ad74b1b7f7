//! Titles for entries that have none: an excerpt of the body.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use fumehood_runtime::{BodyRender, BodyRenderer, Context, SanitizedHtml};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tracing::{Instrument, info_span};

use crate::store::{Entry, Store};

const EXCERPT_MAX_CHARS: usize = 90;

/// Only this much of a body is cleaned, so that a hostile one cannot hold up its neighbours' list.
const OPENING_MAX_BYTES: u32 = 64 << 10;

/// Remembers each excerpt, since the renderer's cache is too small for an archive. Clones share them.
#[derive(Debug, Clone)]
pub(crate) struct Titles {
    store: Store,
    renderer: BodyRenderer,
    /// By entry id. `None` if the body gives no words.
    excerpts: Arc<Mutex<HashMap<i64, Option<String>>>>,
}

impl Titles {
    pub(crate) fn new(store: Store, renderer: BodyRenderer) -> Self {
        Self {
            store,
            renderer,
            excerpts: Arc::default(),
        }
    }

    /// Puts an excerpt in the place of each missing title.
    pub(crate) async fn fill_in(&self, entries: &mut [Entry]) -> Result<()> {
        // All at once, so that a busy renderer is waited for once and not for every row.
        let mut excerpts = JoinSet::new();
        for (index, entry) in entries.iter().enumerate() {
            if !entry.is_titled {
                let (titles, id, context) = (self.clone(), entry.id, entry.context());
                let excerpt = async move { (index, titles.excerpt(id, context).await) };
                excerpts.spawn(excerpt.instrument(info_span!("excerpt", id)));
            }
        }
        for (index, excerpt) in excerpts.join_all().await {
            if let Some(excerpt) = excerpt? {
                entries[index].title = excerpt;
            }
        }
        Ok(())
    }

    async fn excerpt(&self, id: i64, context: Context) -> Result<Option<String>> {
        if let Some(known) = self.excerpts.lock().get(&id) {
            return Ok(known.clone());
        }
        let opening = self.store.opening(id, OPENING_MAX_BYTES).await?;
        let excerpt = match self.renderer.render_with(opening, context).await? {
            BodyRender::Html(html) => one_line(&html),
            BodyRender::TooLarge | BodyRender::TooSlow => None,
            BodyRender::Unavailable => return Ok(None),
        };
        self.excerpts.lock().insert(id, excerpt.clone());
        Ok(excerpt)
    }
}

fn one_line(html: &SanitizedHtml) -> Option<String> {
    let excerpt = html.excerpt(EXCERPT_MAX_CHARS);
    let words: Vec<_> = excerpt.text().split_whitespace().collect();
    let ellipsis = if excerpt.is_cut() { "…" } else { "" };
    (!words.is_empty()).then(|| words.join(" ") + ellipsis)
}
