//! The part of a URL that says which page of a list is shown, and of which search.

use std::fmt::Display;

use axum::extract::{Form, FromRequest, Request};
use axum::http::StatusCode;
use serde::Deserialize;
use url::form_urlencoded;

use super::Failure;
use crate::paging::Page;

pub(super) const SEARCH_MAX_CHARS: usize = 200;

#[derive(Deserialize)]
pub(super) struct ListQuery {
    page: Option<usize>,
    #[serde(default, rename = "q")]
    pub(super) search: String,
    /// `load`, on the page of a mail whose remote images are to load.
    pub(super) images: Option<String>,
}

impl ListQuery {
    /// The page that is asked for, or else the one that holds the item at `index`.
    pub(super) fn page(&self, size: usize, total: usize, index: usize) -> Result<Page, Failure> {
        let number = self.page.unwrap_or(index / size + 1);
        Page::numbered(number, size, total).ok_or(Failure::NotFound("page"))
    }

    /// A link to that page of the same list. It has no path, so what is open beside the list stays open.
    pub(super) fn link(&self, page: impl Display) -> String {
        format!("?page={page}{}", self.search_after("&"))
    }

    /// The search as part of a URL, after `separator`. It is empty if there is no search.
    pub(super) fn search_after(&self, separator: &str) -> String {
        if self.search.is_empty() {
            return String::new();
        }
        let encoded: String = form_urlencoded::byte_serialize(self.search.as_bytes()).collect();
        format!("{separator}q={encoded}")
    }
}

impl<S: Send + Sync> FromRequest<S> for ListQuery {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let query = Form::<Self>::from_request(request, state).await;
        let Form(mut query) = query.map_err(|_| Failure::NotFound("page"))?;
        query.search = query.search.trim().into();
        if query.search.chars().count() > SEARCH_MAX_CHARS {
            let message = format!("A search may have up to {SEARCH_MAX_CHARS} characters.");
            return Err(Failure::Refused(StatusCode::BAD_REQUEST, message));
        }
        Ok(query)
    }
}
