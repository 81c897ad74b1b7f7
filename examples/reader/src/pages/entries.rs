//! The list of entries, and one entry beside its page of the list.

use askama::Template;
use axum::extract::rejection::{FormRejection, PathRejection};
use axum::extract::{Form, Path, State};
use axum::response::{Html, IntoResponse, Response};
use fumehood_runtime::BodyRender;
use serde::Deserialize;
use tracing::{Instrument, info_span};

use super::{App, Failure, status};
use crate::paging::Page;
use crate::store::{Entry, Position};

const PAGE_ENTRIES: u32 = 30;

#[derive(Template)]
#[template(path = "entries.html")]
struct ListPage {
    page: Page,
    list: Vec<Entry>,
}

#[derive(Deserialize)]
pub(super) struct ListQuery {
    page: Option<u32>,
}

pub(super) async fn list(
    State(app): State<App>,
    query: Result<Form<ListQuery>, FormRejection>,
) -> Result<Response, Failure> {
    let total = app.store.count().await?;
    let page = query
        .ok()
        .and_then(|query| Page::numbered(query.page.unwrap_or(1), PAGE_ENTRIES, total))
        .ok_or(Failure::NotFound("page"))?;
    let list = app.list(page).await?;
    Ok(Html(ListPage { page, list }.render()?).into_response())
}

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage<'a> {
    page: Page,
    list: &'a [Entry],
    entry: &'a Entry,
    position: Position,
    body: BodyRender,
}

pub(super) async fn show(
    State(app): State<App>,
    id: Result<Path<i64>, PathRejection>,
) -> Result<Response, Failure> {
    let Path(id) = id.map_err(|_| Failure::NotFound("entry"))?;
    let (entry, raw) = app.store.get(id).await?.ok_or(Failure::NotFound("entry"))?;
    let position = app.store.position(id).await?;
    let page = Page::holding(position.index, PAGE_ENTRIES, app.store.count().await?);

    // The renderer never logs a body. This span is how its warnings lead to the row.
    let span = info_span!("entry", id);
    let body = app.renderer.render_with(raw, entry.context());
    let (body, list) = tokio::join!(body.instrument(span), app.list(page));
    let (body, list) = (body?, list?);

    let status = status(&body);
    let page = EntryPage {
        page,
        list: &list,
        // The copy in the list has its excerpt for a title.
        entry: list.iter().find(|item| item.id == id).unwrap_or(&entry),
        position,
        body,
    };
    Ok((status, Html(page.render()?)).into_response())
}
