//! The routes. A stranger's markup reaches a page only as a `SanitizedHtml` inside a
//! [`BodyRender`] or a message; askama escapes everything else.

mod digest;
mod entries;
mod failure;
mod inbox;
mod list_query;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::Redirect;
use axum::{Router, routing::get};
use fumehood_runtime::{BodyRender, BodyRenderer, SanitizedHtml};
use fumehood_worker::Worker;
use metrics_exporter_prometheus::PrometheusHandle;

use self::failure::Failure;
use self::list_query::ListQuery;
use crate::mailbox::Mailbox;
use crate::store::{Entry, Store};
use crate::titles::Titles;

/// What every request shares. Clones are cheap, and share one cache, one queue and the databases.
#[derive(Debug, Clone)]
pub(crate) struct App {
    pub(crate) store: Store,
    pub(crate) mailbox: Mailbox,
    pub(crate) titles: Titles,
    pub(crate) renderer: BodyRenderer,
    /// These two share the cache and the permits of `renderer`.
    pub(crate) mail_renderer: BodyRenderer,
    pub(crate) digest_renderer: BodyRenderer,
    pub(crate) worker: Worker,
    pub(crate) metrics: PrometheusHandle,
}

impl App {
    /// The entries with these ids, each with a title.
    async fn list(&self, ids: &[i64]) -> anyhow::Result<Vec<Entry>> {
        let mut entries = self.store.list(ids.into()).await?;
        self.titles.fill_in(&mut entries).await?;
        Ok(entries)
    }
}

pub(crate) fn routes(app: App) -> Router {
    let style = (
        [(header::CONTENT_TYPE, "text/css")],
        include_str!("../../templates/style.css"),
    );
    let draft = (
        [(header::CONTENT_TYPE, "text/javascript")],
        include_str!("../../templates/draft.js"),
    );
    Router::new()
        .route("/", get(Redirect::to("/entries/1")))
        .route("/entries", get(entries::list))
        .route("/entries/{id}", get(entries::show))
        .route("/inbox", get(inbox::list))
        .route("/inbox/{id}", get(inbox::show))
        .route("/inbox/{id}/attachments/{number}", get(inbox::attachment))
        .route("/digest", get(digest::show).post(digest::show))
        .route("/metrics", get(metrics))
        .route("/style.css", get(style))
        .route("/draft.js", get(draft))
        .fallback(async || Failure::NotFound("page"))
        .with_state(app)
}

/// Only `Unavailable` can pass by itself, so only it asks the client to try again.
fn status(body: &BodyRender) -> StatusCode {
    match body {
        BodyRender::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        BodyRender::Html(_) | BodyRender::TooLarge | BodyRender::TooSlow => StatusCode::OK,
    }
}

/// Whether a body has no words, and nothing that loads, such as a picture or a player.
fn is_blank(html: &SanitizedHtml) -> bool {
    let start = html.excerpt(1);
    start.text().trim().is_empty() && !start.is_cut() && !html.as_str().contains(" src")
}

async fn metrics(State(app): State<App>) -> String {
    app.metrics.render()
}
