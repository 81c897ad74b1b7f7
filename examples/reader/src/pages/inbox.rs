//! The inbox: mails under the mail policy, inside the reader's own page.

use anyhow::Result;
use askama::Template;
use axum::extract::{Path, RawQuery, State};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use fumehood_runtime::{BodyRender, Context};

use super::{App, Failure, status};
use crate::mails::{MAILS, Mail};

/// The second line of defence. `{remote}` is where other hosts are let in.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:{remote}; media-src 'self'{remote}; base-uri 'none'; form-action 'self'";

#[derive(Template)]
#[template(path = "inbox.html")]
struct InboxPage {
    /// Each mail and its snippet.
    list: Vec<(&'static Mail, String)>,
    open: Option<(usize, &'static Mail, BodyRender)>,
}

impl InboxPage {
    fn is_open(&self, id: usize) -> bool {
        self.open.as_ref().is_some_and(|open| open.0 == id)
    }
}

pub(super) async fn list(State(app): State<App>) -> Result<Response, Failure> {
    let page = InboxPage {
        list: snippets(&app).await?,
        open: None,
    };
    Ok(Html(page.render()?).into_response())
}

pub(super) async fn show(
    State(app): State<App>,
    Path(id): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Response, Failure> {
    let (id, mail) = find(&id)?;
    let loads_images = query.as_deref() == Some("images=load");
    let body = render(&app, id, loads_images).await?;
    let remote = if loads_images { " https: http:" } else { "" };
    let headers = [
        (
            header::CONTENT_SECURITY_POLICY,
            CONTENT_SECURITY_POLICY.replace("{remote}", remote),
        ),
        (header::REFERRER_POLICY, "no-referrer".to_owned()),
        (header::X_DNS_PREFETCH_CONTROL, "off".to_owned()),
    ];
    let status = status(&body);
    let page = InboxPage {
        list: snippets(&app).await?,
        open: Some((id, mail, body)),
    };
    Ok((status, headers, Html(page.render()?)).into_response())
}

pub(super) async fn attachment(
    Path((id, number)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let attachments = find(&id)?.1.attachments;
    let found = number
        .parse()
        .ok()
        .and_then(|number: usize| attachments.get(number));
    let (_, bytes) = found.ok_or(Failure::NotFound("attachment"))?;
    let headers = [
        (header::CONTENT_TYPE, "image/png"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, *bytes).into_response())
}

fn find(id: &str) -> Result<(usize, &'static Mail), Failure> {
    let found = id
        .parse()
        .ok()
        .and_then(|id: usize| Some((id, MAILS.get(id)?)));
    found.ok_or(Failure::NotFound("mail"))
}

async fn render(app: &App, id: usize, loads_images: bool) -> Result<BodyRender> {
    let mut context = Context::new()
        .with_id_prefix(&format!("mail-{id}-"))?
        .with_remote_content(loads_images);
    for (number, (content_id, _)) in MAILS[id].attachments.iter().enumerate() {
        context =
            context.with_attachment(content_id, &format!("/inbox/{id}/attachments/{number}"))?;
    }
    Ok(app
        .mail_renderer
        .render_with(MAILS[id].html(), context)
        .await?)
}

async fn snippets(app: &App) -> Result<Vec<(&'static Mail, String)>> {
    let mut list = Vec::new();
    for (id, mail) in MAILS.iter().enumerate() {
        list.push(match render(app, id, false).await? {
            BodyRender::Html(html) => (mail, html.snippet()),
            _ => (mail, String::new()),
        });
    }
    Ok(list)
}
