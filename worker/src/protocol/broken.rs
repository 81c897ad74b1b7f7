//! How a conversation goes wrong.

use crate::{Error, ErrorKind};

/// Why a conversation stopped short.
#[derive(Debug)]
pub(crate) enum Broken {
    /// The child's output ended. Its exit status will say why.
    Eof,
    Failed(Error),
}

impl From<Error> for Broken {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) fn garbled(how: &str) -> Error {
    Error::new(
        ErrorKind::Protocol,
        format!("the worker process sent {how}"),
    )
}
