//! An HTTP request's URL, headers and body, as for a webhook.

use std::borrow::Cow;

use super::{
    job::{Job, Planned},
    plan::Plan,
};
use crate::{
    Entry, Error, ErrorKind, Template,
    limits::{MAX_ALL_HEADERS_BYTES, MAX_HEADERS},
};

/// A URL, up to 128 headers and an optional body, rendered by one process to a [`RenderedCall`].
///
/// The templates' author chooses the URL, so check where it points before you call it.
///
/// ```
/// use fumehood_worker::{Escape, RemoteCall, Template};
///
/// let call = RemoteCall::new(Template::new("https://example.org/hooks/{{ channel }}"))
///     .header("X-Event", Template::new("{{ event }}"))
///     .body(Template::new(r#"{"text": {{ text }}}"#).escape(Escape::Json));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct RemoteCall<'a> {
    url: Template<'a>,
    headers: Vec<(Cow<'a, str>, Template<'a>)>,
    body: Option<Template<'a>>,
}

/// The output of a [`RemoteCall`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderedCall {
    /// Absolute and at most 8 KiB, with no line break, and no `.` or `..` segment in its path. No
    /// value has extended a host that the template writes out.
    pub url: String,
    /// Names and values, in order. A value is at most 8 KiB, with no control character but tab; all
    /// names and values together are at most 64 KiB.
    pub headers: Vec<(String, String)>,
    /// The body, if the call has one.
    pub body: Option<String>,
}

impl<'a> RemoteCall<'a> {
    /// A call to `url`, which renders under [`Escape::Url`](crate::Escape::Url) whatever its own
    /// setting. A newline that ends the source of the URL or of a header is dropped.
    pub fn new(url: Template<'a>) -> Self {
        Self {
            url,
            headers: Vec::new(),
            body: None,
        }
    }

    /// Adds a header. Its name is plain text; one that is not an HTTP token is an
    /// [`InvalidJob`](ErrorKind::InvalidJob), and so is a 129th header. So are `Host`,
    /// `Content-Length` and `Transfer-Encoding`, which say where a request goes and where it ends.
    pub fn header(mut self, name: impl Into<Cow<'a, str>>, value: Template<'a>) -> Self {
        self.headers.push((name.into(), value));
        self
    }

    /// Sets the body, which must say [how it is escaped](Template::escape), or the call is an
    /// [`InvalidJob`](ErrorKind::InvalidJob). Default: none.
    pub fn body(mut self, body: Template<'a>) -> Self {
        self.body = Some(body);
        self
    }
}

impl Job for RemoteCall<'_> {
    type Output = RenderedCall;
}

impl Planned for RemoteCall<'_> {
    fn plan(&self) -> Result<Plan<'_>, Error> {
        let invalid = |message: String| Error::new(ErrorKind::InvalidJob, message);
        if self.headers.len() > MAX_HEADERS {
            return Err(invalid(format!(
                "a remote call may have at most {MAX_HEADERS} headers"
            )));
        }
        let mut plan = Plan::new();
        let name_bytes = self.headers.iter().map(|(name, _)| name.len()).sum();
        plan.expected.max_header_value_bytes = MAX_ALL_HEADERS_BYTES
            .checked_sub(name_bytes)
            .ok_or_else(|| {
                invalid(format!(
                    "the header names are longer than {MAX_ALL_HEADERS_BYTES} bytes"
                ))
            })?;

        plan.push(Entry::Url, &self.url)?;
        for (index, (name, value)) in self.headers.iter().enumerate() {
            let entry = Entry::Header(index);
            if !is_token(name) {
                let message = format!("a header name must be letters, digits or {TOKEN_MARKS}");
                return Err(invalid(message).in_entry(entry));
            }
            if let Some(own) = CLIENT_HEADERS
                .iter()
                .find(|own| own.eq_ignore_ascii_case(name))
            {
                let message = format!("the `{own}` header is set when the call is sent: remove it");
                return Err(invalid(message).in_entry(entry));
            }
            plan.push(entry, value)?;
        }
        if let Some(body) = &self.body {
            Plan::require_escape(Entry::Body, body)?;
            plan.push(Entry::Body, body)?;
        }
        Ok(plan)
    }

    fn assemble(&self, mut outputs: Vec<String>) -> <Self as Job>::Output {
        let url = outputs.remove(0);
        let body = self.body.as_ref().and_then(|_| outputs.pop());
        let names = self.headers.iter().map(|(name, _)| name.to_string());
        RenderedCall {
            url,
            headers: names.zip(outputs).collect(),
            body,
        }
    }
}

const CLIENT_HEADERS: [&str; 3] = ["Host", "Content-Length", "Transfer-Encoding"];

const TOKEN_MARKS: &str = "!#$%&'*+-.^_`|~";

fn is_token(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || TOKEN_MARKS.contains(c))
}
