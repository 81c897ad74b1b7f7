//! The inbox: threads of whole messages, inside the reader's own page.

use anyhow::Result;
use askama::Template;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use fumehood_runtime::{Context, MessageContext, MessageRender, RawMessage};
use tracing::{Instrument, info_span};

use super::{App, Failure, ListQuery};
use crate::mailbox::Summary;
use crate::paging::Page;

const PAGE_THREADS: usize = 30;
/// A longer thread has several pages.
const PAGE_MAILS: usize = 10;

/// The second line of defence. `{remote}` is where other hosts are let in.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:{remote}; media-src 'self'{remote}; base-uri 'none'; form-action 'self'";

#[derive(Template)]
#[template(path = "inbox.html")]
struct InboxPage {
    query: ListQuery,
    page: Page,
    list: Vec<Summary>,
    /// The ids of the open thread.
    thread: Vec<i64>,
}

pub(super) async fn list(State(app): State<App>, query: ListQuery) -> Result<Response, Failure> {
    Ok(Html(inbox(&app, query, Vec::new()).await?.render()?).into_response())
}

async fn inbox(app: &App, query: ListQuery, thread: Vec<i64>) -> Result<InboxPage, Failure> {
    let ids = app.mailbox.threads(&query.search).await?;
    let page = query.page(PAGE_THREADS, ids.len(), 0)?;
    let list = app.mailbox.list(page.of(&ids).into()).await?;
    Ok(InboxPage {
        query,
        page,
        list,
        thread,
    })
}

#[derive(Template)]
#[template(path = "thread.html")]
struct ThreadPage {
    inbox: InboxPage,
    mails: Vec<(i64, MessageRender)>,
    /// The nearest mails on other pages of the thread.
    earlier: Option<i64>,
    later: Option<i64>,
}

impl ThreadPage {
    fn subject(&self) -> &str {
        match self.mails.first() {
            Some((_, MessageRender::Message(first))) if !first.headers().subject().is_empty() => {
                first.headers().subject()
            }
            _ => "No subject",
        }
    }
}

/// The thread of the mail `id`. Only that mail loads its images, if the reader asks.
pub(super) async fn show(
    State(app): State<App>,
    id: Result<Path<i64>, PathRejection>,
    query: ListQuery,
) -> Result<Response, Failure> {
    let Path(id) = id.map_err(|_| Failure::NotFound("mail"))?;
    let loads_images = query.images.as_deref() == Some("load");
    let thread = app.mailbox.thread_of(id).await?;
    let place = thread.iter().position(|own| *own == id);
    let first = place.ok_or(Failure::NotFound("mail"))? / PAGE_MAILS * PAGE_MAILS;
    let mut mails = Vec::new();
    for &own in thread.iter().skip(first).take(PAGE_MAILS) {
        mails.push((own, render(&app, own, loads_images && own == id).await?));
    }

    let is_busy = (mails.iter()).any(|(_, mail)| matches!(mail, MessageRender::Unavailable));
    let status = if is_busy {
        StatusCode::SERVICE_UNAVAILABLE
    } else {
        StatusCode::OK
    };
    let remote = if loads_images { " https: http:" } else { "" };
    let headers = [
        (
            header::CONTENT_SECURITY_POLICY,
            CONTENT_SECURITY_POLICY.replace("{remote}", remote),
        ),
        (header::REFERRER_POLICY, "no-referrer".to_owned()),
        (header::X_DNS_PREFETCH_CONTROL, "off".to_owned()),
    ];
    let page = ThreadPage {
        mails,
        earlier: thread[..first].last().copied(),
        later: thread.get(first + PAGE_MAILS).copied(),
        inbox: inbox(&app, query, thread).await?,
    };
    Ok((status, headers, Html(page.render()?)).into_response())
}

async fn render(app: &App, id: i64, loads_images: bool) -> Result<MessageRender> {
    let bytes = app.mailbox.bytes(id).await?.unwrap_or_default();
    let context = MessageContext::from(Context::new().with_remote_content(loads_images))
        .with_attachment_urls(&format!("/inbox/{id}/attachments/"))?;
    let render = app.mail_renderer.render_message(bytes, context);
    Ok(render.instrument(info_span!("mail", id)).await?)
}

pub(super) async fn attachment(
    State(app): State<App>,
    path: Result<Path<(i64, usize)>, PathRejection>,
) -> Result<Response, Failure> {
    let Path((id, number)) = path.map_err(|_| Failure::NotFound("attachment"))?;
    let bytes = app.mailbox.bytes(id).await?;
    let bytes = bytes.ok_or(Failure::NotFound("mail"))?;
    let response = tokio::task::spawn_blocking(move || {
        let file = RawMessage::read(bytes).ok()?.attachment(number)?;
        Some((file.http_headers(), file.bytes().into_owned()).into_response())
    });
    response.await?.ok_or(Failure::NotFound("attachment"))
}
