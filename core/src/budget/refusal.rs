//! Why a body was not cleaned.

use std::fmt;
use std::time::Duration;

pub(crate) const DIRECTION_CHANGES_MAX: usize = 30_000;

/// Why a body was not cleaned. Short of a bug, it passed a limit of its [`Budget`](crate::Budget). There is no partial output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The input is too long. Nothing but its length was looked at.
    #[error("the body is longer than the limit of {limit_bytes} bytes")]
    TooLarge {
        /// The longest input that the budget admits.
        limit_bytes: usize,
    },
    /// Cleaning ran out of budget.
    #[error("cleaning the body passed the limit of {limit}")]
    TooSlow {
        /// The limit that was passed.
        limit: Limit,
    },
    /// The last check did not find the cleaned body safe, which no input should bring about.
    #[error(
        "the cleaned body failed fumehood's last safety check; this is a bug in fumehood, so please report it"
    )]
    Bug,
}

/// One limit of a [`Budget`](crate::Budget), with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// See [`Budget::with_cpu_time`](crate::Budget::with_cpu_time).
    CpuTime(Duration),
    /// See [`Budget::with_output_bytes`](crate::Budget::with_output_bytes).
    OutputBytes(usize),
    /// See [`Budget::with_tree_bytes`](crate::Budget::with_tree_bytes).
    TreeBytes(usize),
    /// See [`Budget::with_tree_depth`](crate::Budget::with_tree_depth).
    TreeDepth(usize),
    /// See [`Budget::with_host_steps`](crate::Budget::with_host_steps).
    HostSteps(usize),
    /// See [`Budget::with_work`](crate::Budget::with_work).
    Work(usize),
    /// Changes between left-to-right and right-to-left text in one block, which freeze a browser. Several
    /// blocks may come to as much in the sum of their squares. No setting lifts it.
    DirectionChanges(usize),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CpuTime(time) => write!(f, "{time:?} of CPU time"),
            Self::OutputBytes(bytes) => write!(f, "{bytes} bytes of output"),
            Self::TreeBytes(bytes) => write!(f, "{bytes} bytes of parse tree"),
            Self::TreeDepth(depth) => write!(f, "{depth} nested elements"),
            Self::HostSteps(steps) => write!(
                f,
                "{steps} steps on international host names and long URL paths"
            ),
            Self::DirectionChanges(changes) => {
                write!(f, "{changes} changes of writing direction in one paragraph")
            }
            Self::Work(steps) => write!(f, "{steps} steps of work"),
        }
    }
}
