//! The part that a template plays in its job.

use std::fmt;

use crate::limits;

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
    /// The text part of a [`Mail`](crate::Mail).
    Text,
}

impl Entry {
    /// The limit of an entry that must be one line; `None` for free text.
    pub(crate) fn max_line_bytes(self) -> Option<usize> {
        match self {
            Self::Subject => Some(limits::MAX_SUBJECT_BYTES),
            Self::Url => Some(limits::MAX_URL_BYTES),
            Self::Header(_) => Some(limits::MAX_HEADER_BYTES),
            Self::Single | Self::Index(_) | Self::Body | Self::Text => None,
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Single => f.write_str("the template"),
            Self::Index(index) => write!(f, "the template at index {index}"),
            Self::Subject => f.write_str("the subject"),
            Self::Body => f.write_str("the body"),
            Self::Text => f.write_str("the text part"),
            Self::Url => f.write_str("the URL"),
            Self::Header(index) => write!(f, "the header at index {index}"),
        }
    }
}
