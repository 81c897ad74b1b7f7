//! The list of entries, and one entry beside a page of the list.

use askama::Template;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse, Response};
use fumehood_runtime::BodyRender;
use tracing::{Instrument, info_span};

use super::{App, Failure, ListQuery, status};
use crate::paging::Page;
use crate::store::Entry;

const PAGE_ENTRIES: usize = 30;

#[derive(Template)]
#[template(path = "entries.html")]
struct ListPage {
    query: ListQuery,
    page: Page,
    list: Vec<Entry>,
}

pub(super) async fn list(State(app): State<App>, query: ListQuery) -> Result<Response, Failure> {
    let ids = listed_ids(&app, &query).await?;
    let page = query.page(PAGE_ENTRIES, ids.len(), 0)?;
    let list = app.list(page.of(&ids)).await?;
    Ok(Html(ListPage { query, page, list }.render()?).into_response())
}

async fn listed_ids(app: &App, query: &ListQuery) -> anyhow::Result<Vec<i64>> {
    match query.search.as_str() {
        "" => app.store.ids().await,
        search => app.store.search(search).await,
    }
}

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage {
    query: ListQuery,
    page: Page,
    list: Vec<Entry>,
    entry: Entry,
    /// Its neighbours in the list.
    previous_id: Option<i64>,
    next_id: Option<i64>,
    body: BodyRender,
}

pub(super) async fn show(
    State(app): State<App>,
    id: Result<Path<i64>, PathRejection>,
    query: ListQuery,
) -> Result<Response, Failure> {
    let Path(id) = id.map_err(|_| Failure::NotFound("entry"))?;
    let (entry, raw) = app.store.get(id).await?.ok_or(Failure::NotFound("entry"))?;
    let ids = listed_ids(&app, &query).await?;
    // A search from the sidebar need not find the entry that is open.
    let index = ids.iter().position(|own| *own == id);
    let page = query.page(PAGE_ENTRIES, ids.len(), index.unwrap_or(0))?;

    // The renderer never logs a body. This span is how its warnings lead to the row.
    let span = info_span!("entry", id);
    let body = app.renderer.render_with(raw, entry.context());
    // The entry itself comes last, so that it too gets an excerpt if it has no title.
    let titled = [page.of(&ids), &[id]].concat();
    let (body, list) = tokio::join!(body.instrument(span), app.list(&titled));
    let (body, mut list) = (body?, list?);

    let status = status(&body);
    let page = EntryPage {
        query,
        page,
        entry: list.pop().unwrap_or(entry),
        list,
        previous_id: index.and_then(|index| ids[..index].last().copied()),
        next_id: index.and_then(|index| ids.get(index + 1).copied()),
        body,
    };
    Ok((status, Html(page.render()?)).into_response())
}
