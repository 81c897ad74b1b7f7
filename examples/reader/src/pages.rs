//! The routes. A stranger's markup reaches a page only as a `SanitizedHtml` inside a
//! [`BodyRender`]; askama escapes everything else.

use askama::Template;
use axum::extract::{Form, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Router, routing::get};
use fumehood_runtime::{BodyRender, BodyRenderer, Context};
use fumehood_worker::{ErrorKind, Escape, Worker};
use metrics_exporter_prometheus::PrometheusHandle;
use serde::Deserialize;
use tracing::{Instrument, info_span};

use crate::store::{Entry, Store};

/// What every request shares. Clones are cheap, and share one cache, one queue and one database.
#[derive(Debug, Clone)]
pub(crate) struct App {
    pub(crate) store: Store,
    pub(crate) renderer: BodyRenderer,
    pub(crate) worker: Worker,
    pub(crate) metrics: PrometheusHandle,
}

pub(crate) fn routes(app: App) -> Router {
    let style = (
        [(header::CONTENT_TYPE, "text/css")],
        include_str!("../templates/style.css"),
    );
    Router::new()
        .route("/", get(Redirect::to("/entries/1")))
        .route("/entries/{id}", get(entry))
        .route("/digest", get(digest).post(digest))
        .route("/metrics", get(metrics))
        .route("/style.css", get(style))
        .with_state(app)
}

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage {
    sidebar: Vec<Entry>,
    entry: Entry,
    body: BodyRender,
}

async fn entry(State(app): State<App>, Path(id): Path<i64>) -> Result<Response, InternalError> {
    let Some((entry, raw)) = app.store.get(id).await? else {
        return Ok((StatusCode::NOT_FOUND, "There is no such entry.").into_response());
    };
    let context = match &entry.original {
        Some(url) => Context::new().with_base(url).unwrap_or_default(),
        None => Context::new(),
    };
    // The renderer never logs a body. This span is how its warnings lead to the row.
    let span = info_span!("entry", id);
    let body = app
        .renderer
        .render_with(raw, context)
        .instrument(span)
        .await?;

    let status = status(&body);
    let sidebar = app.store.near(id).await?;
    let page = EntryPage {
        sidebar,
        entry,
        body,
    };
    Ok((status, Html(page.render()?)).into_response())
}

#[derive(Template)]
#[template(path = "digest.html")]
struct DigestPage {
    sidebar: Vec<Entry>,
    template: String,
    preview: Result<BodyRender, String>,
}

#[derive(Deserialize)]
struct DigestForm {
    template: Option<String>,
}

async fn digest(
    State(app): State<App>,
    Form(form): Form<DigestForm>,
) -> Result<Response, InternalError> {
    let source = form
        .template
        .unwrap_or_else(|| include_str!("../samples/digest.jinja").into());
    let entries = app.store.near(0).await?;

    let template = fumehood_worker::Template::new(&source).escape(Escape::Html);
    let context = serde_json::json!({ "entries": entries });
    let (status, preview) = match app.worker.render(&template, &context).await {
        // The worker kept the template from harming this process. Its output is still a stranger's.
        Ok(rendered) => {
            let body = app.renderer.render(rendered.output).await?;
            (status(&body), Ok(body))
        }
        Err(error) if error.kind() == ErrorKind::Overloaded => {
            (StatusCode::SERVICE_UNAVAILABLE, Ok(BodyRender::Unavailable))
        }
        Err(error) => {
            let detail = error.detail().unwrap_or_default();
            let note = format!("No digest: {error}. {detail}");
            (StatusCode::UNPROCESSABLE_ENTITY, Err(note))
        }
    };
    let page = DigestPage {
        sidebar: entries,
        template: source,
        preview,
    };
    Ok((status, Html(page.render()?)).into_response())
}

/// Only `Unavailable` can pass by itself, so only it asks the client to try again.
fn status(body: &BodyRender) -> StatusCode {
    match body {
        BodyRender::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        BodyRender::Html(_) | BodyRender::TooLarge | BodyRender::TooSlow => StatusCode::OK,
    }
}

async fn metrics(State(app): State<App>) -> String {
    app.metrics.render()
}

/// A fault of ours, never of a body or a template: the log gets the cause, the client a 500.
struct InternalError(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for InternalError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for InternalError {
    fn into_response(self) -> Response {
        tracing::error!("{:#}", self.0);
        (StatusCode::INTERNAL_SERVER_ERROR, "Something went wrong.").into_response()
    }
}
