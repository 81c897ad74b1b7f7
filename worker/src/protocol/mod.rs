//! The bytes between parent and child. One conversation goes:
//!
//! | From | What |
//! |---|---|
//! | parent | The [`Setup`], as the child's last argument |
//! | child | A line with its version, then a `Ready` frame once it is confined |
//! | parent | A `Request` frame |
//! | child | `Loaded`, then one `Output` for each task as it ends, then `End` |
//!
//! Because outputs come one by one, the parent can name the entry that was running when a child
//! dies. It trusts none of this: every length is checked before anything is allocated for it.

mod expected;
pub(crate) mod frame;
pub(crate) mod greeting;
mod reply;
mod request;
#[cfg(test)]
mod tests;
mod transcript;

use serde::{Deserialize, Serialize};

pub(crate) use expected::Expected;
pub(crate) use reply::{Ending, Failure, Fault, MissingValue, Place, Summary, clip};
pub(crate) use request::{Mode, Request, Task};
pub(crate) use transcript::Transcript;

use crate::{Error, ErrorKind};

/// The exit status of a child whose heap is full, and which so cannot build a reply.
pub(crate) const EXIT_HEAP: i32 = 86;
/// The exit status of a child that panicked.
pub(crate) const EXIT_PANIC: i32 = 101;

/// What the child must know before it confines itself, and so before it may read.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) max_heap_bytes: usize,
    pub(crate) max_cpu_seconds: u64,
    /// Whether the child has time to warm up before its request comes.
    pub(crate) spare: bool,
}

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

fn garbled(how: &str) -> Error {
    Error::new(
        ErrorKind::Protocol,
        format!("the worker process sent {how}"),
    )
}
