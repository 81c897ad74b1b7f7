//! The page for a request that cannot be served. It always has a way back.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

pub(super) enum Failure {
    /// There is no such thing as this word names.
    NotFound(&'static str),
    /// The request cannot be granted, for the reason that this sentence gives.
    Refused(StatusCode, String),
    /// A fault of ours, never of a body or a template: the log gets the cause, the client a 500.
    Internal(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Internal(error.into())
    }
}

#[derive(Template)]
#[template(path = "failure.html")]
struct FailurePage {
    message: String,
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, message) = match self {
            Self::NotFound(thing) => (StatusCode::NOT_FOUND, format!("There is no such {thing}.")),
            Self::Refused(status, message) => (status, message),
            Self::Internal(error) => {
                tracing::error!("{error:#}");
                let message = "Something went wrong.".into();
                (StatusCode::INTERNAL_SERVER_ERROR, message)
            }
        };
        (status, Html(FailurePage { message }.to_string())).into_response()
    }
}
