//! A user's template, rendered in the worker with the entries as its context.

use askama::Template;
use axum::extract::{Form, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use fumehood_runtime::BodyRender;
use fumehood_worker::{ErrorKind, Escape};
use serde::Deserialize;

use super::{App, Failure, status};
use crate::paging::Page;

/// This many of the longest titles and URLs are still well within the worker's limits.
const DIGEST_ENTRIES: u32 = 500;

#[derive(Template)]
#[template(path = "digest.html")]
struct DigestPage {
    page: Page,
    template: String,
    preview: Result<BodyRender, String>,
}

#[derive(Deserialize)]
pub(super) struct DigestForm {
    template: Option<String>,
    page: Option<u32>,
}

pub(super) async fn show(
    State(app): State<App>,
    Form(form): Form<DigestForm>,
) -> Result<Response, Failure> {
    let source = form
        .template
        .unwrap_or_else(|| include_str!("../../samples/digest.jinja").into());
    let total = app.store.count().await?;
    let page = Page::numbered(form.page.unwrap_or(1), DIGEST_ENTRIES, total)
        .ok_or(Failure::NotFound("page"))?;

    let template = fumehood_worker::Template::new(&source)
        .escape(Escape::Html)
        .null_as("");
    let context = serde_json::json!({
        "entries": app.list(page).await?,
        "first": page.skipped() + 1,
        "total": page.total(),
    });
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
        page,
        template: source,
        preview,
    };
    Ok((status, Html(page.render()?)).into_response())
}
