//! The part that a template plays in its job, and what that part may render.

use std::fmt;

use crate::{Error, ErrorKind, limits};

/// Which of a job's templates an error or warning is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Entry {
    /// A template rendered alone, or that of an [`Export`](crate::Export).
    Single,
    /// A template of a [`Batch`](crate::Batch), counted from 0.
    Index(usize),
    /// The subject of a [`Mail`](crate::Mail).
    Subject,
    /// The body of a [`Mail`](crate::Mail) or [`RemoteCall`](crate::RemoteCall).
    Body,
    /// The URL of a [`RemoteCall`](crate::RemoteCall).
    Url,
    /// A header of a [`RemoteCall`](crate::RemoteCall), counted from 0.
    Header(usize),
}

impl Entry {
    /// The limit of an entry that must be one line; `None` for free text.
    pub(crate) fn max_line_bytes(self) -> Option<usize> {
        match self {
            Self::Subject => Some(limits::MAX_SUBJECT_BYTES),
            Self::Url => Some(limits::MAX_URL_BYTES),
            Self::Header(_) => Some(limits::MAX_HEADER_BYTES),
            Self::Single | Self::Index(_) | Self::Body => None,
        }
    }

    /// Refuses output that whatever carries it would read as more than text.
    pub(crate) fn check_output(self, text: &str) -> Result<(), Error> {
        let fault = if self.max_line_bytes().is_some() && text.contains(['\r', '\n', '\0']) {
            "the output holds a CR, LF or NUL, and must be one line"
        } else if self == Self::Url && has_dot_segment(text) {
            "the path holds a `.` or `..` segment"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::UnsafeOutput, fault).in_entry(self))
    }
}

/// No encoding keeps `..` in `/users/{{ id }}/posts` as text: URL parsers resolve `%2E%2E` too.
fn has_dot_segment(url: &str) -> bool {
    let path = url.find(['?', '#']).map_or(url, |end| &url[..end]);
    path.split(['/', '\\'])
        .any(|segment| matches!(segment, "." | ".."))
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Single => f.write_str("the template"),
            Self::Index(index) => write!(f, "the template at index {index}"),
            Self::Subject => f.write_str("the subject"),
            Self::Body => f.write_str("the body"),
            Self::Url => f.write_str("the URL"),
            Self::Header(index) => write!(f, "the header at index {index}"),
        }
    }
}
