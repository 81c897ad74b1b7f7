//! A user's template, rendered in the worker with the entries as its context.

use askama::Template;
use axum::extract::rejection::FormRejection;
use axum::extract::{Form, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use fumehood_runtime::BodyRender;
use fumehood_worker::{ErrorKind, Escape};
use serde::Deserialize;

use super::{App, Failure, status};
use crate::paging::Page;

/// This many of the longest titles and URLs are still well within the worker's limits.
const DIGEST_ENTRIES: usize = 500;

const SAMPLE: &str = include_str!("../../samples/digest.jinja");

#[derive(Template)]
#[template(path = "digest.html")]
struct DigestPage {
    page: Page,
    template: String,
    /// Whether this request has saved it, so that the browser can forget its draft.
    is_just_saved: bool,
    preview: Result<BodyRender, String>,
}

#[derive(Deserialize)]
pub(super) struct DigestForm {
    template: Option<String>,
    /// Text, so that the template is saved even if this is no number.
    page: Option<String>,
}

pub(super) async fn show(
    State(app): State<App>,
    method: Method,
    headers: HeaderMap,
    form: Result<Form<DigestForm>, FormRejection>,
) -> Result<Response, Failure> {
    let Form(form) = form.map_err(|rejection| {
        let message = match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                "The template is too long. The form takes up to 2 MiB."
            }
            _ => "The form could not be read.",
        };
        Failure::Refused(rejection.status(), message.into())
    })?;
    let posted = form.template.filter(|_| method == Method::POST);
    // Any site that the user visits can have the browser post a form here.
    if posted.is_some() && (headers.get("sec-fetch-site")).is_some_and(|site| site != "same-origin")
    {
        let message = "Another site cannot change your template.";
        return Err(Failure::Refused(StatusCode::FORBIDDEN, message.into()));
    }
    let own = match &posted {
        Some(posted) => Some(posted.clone()),
        None => app.store.digest_template().await?,
    };
    let source = (own.filter(|own| !own.trim().is_empty())).unwrap_or_else(|| SAMPLE.into());
    let template = fumehood_worker::Template::new(&source)
        .escape(Escape::Html)
        .null_as("");
    // One that does not compile must not replace one that works.
    let is_just_saved = posted.is_some() && app.worker.validate(&template).await.is_ok();
    if let Some(posted) = posted.filter(|_| is_just_saved) {
        app.store.save_digest_template(posted).await?;
    }

    let ids = app.store.ids().await?;
    let page = (form.page.map_or(Some(1), |number| number.parse().ok()))
        .and_then(|number| Page::numbered(number, DIGEST_ENTRIES, ids.len()))
        .ok_or(Failure::NotFound("page"))?;

    let context = serde_json::json!({
        "entries": app.list(page.of(&ids)).await?,
        "first": page.skipped() + 1,
        "total": page.total(),
    });
    let (status, preview) = match app.worker.render(&template, &context).await {
        // The worker kept the template from harming this process. Its output is still a stranger's.
        Ok(rendered) => {
            let body = app.digest_renderer.render(rendered.output).await?;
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
        is_just_saved,
        preview,
    };
    Ok((status, Html(page.render()?)).into_response())
}
