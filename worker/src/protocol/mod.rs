//! The bytes between parent and child. One conversation goes:
//!
//! | From | What |
//! |---|---|
//! | parent | The [`Setup`], as the child's last argument |
//! | child | A line with its version, then a `Ready` frame once it is confined |
//! | parent | A `Request` frame, with its contexts |
//! | child | `Loaded`, then one `Output` for each task of each context as it ends, then `End` |
//!
//! Because outputs come one by one, the parent can name the entry that was running when a child
//! dies. It trusts none of this: every length is checked before anything is allocated for it.

mod broken;
mod expected;
pub(crate) mod frame;
pub(crate) mod greeting;
mod output_rules;
mod reply;
mod request;
mod room;
#[cfg(test)]
mod tests;
mod transcript;

use serde::{Deserialize, Serialize};

pub(crate) use broken::Broken;
pub(crate) use expected::Expected;
pub(crate) use reply::{Failure, Fault, MissingValue, Place, Summary, clip};
pub(crate) use request::{Mode, Request, Task};
pub(crate) use room::Room;
pub(crate) use transcript::Transcript;

use crate::confinement::Terms;

/// The exit status of a child whose heap is full, and which so cannot build a reply.
pub(crate) const EXIT_HEAP: i32 = 86;
/// The exit status of a child that panicked.
pub(crate) const EXIT_PANIC: i32 = 101;

/// What the child must know before it confines itself, and so before it may read.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) terms: Terms,
    /// Whether the child has time to warm up before its request comes.
    pub(crate) spare: bool,
}
