//! What the parent asks of a child's confinement, and how the child can fall short.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What stands between a template and the host. [`Worker::check`](crate::Worker::check) reports it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Confinement {
    /// A process of its own, with no environment, under the heap limit and the deadline. That
    /// contains a costly or crashing template, but not one that exploits a bug in the engine.
    Process,
    /// That, with no inherited descriptors, resource limits, no core dump, death with its parent,
    /// and a seccomp filter that allows no file, socket or new process. On Linux for x86-64,
    /// `AArch64` and 64-bit RISC-V, a child renders under this or not at all, unless
    /// [`WorkerBuilder::confinement`](crate::WorkerBuilder::confinement) asks for less.
    Seccomp,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) level: Confinement,
    pub(crate) max_heap_bytes: usize,
    pub(crate) max_cpu_seconds: u64,
}

/// Numbers only, so that the parent can log it without trusting the child's words.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Unconfined {
    pub(crate) step: Step,
    pub(crate) errno: i32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Step {
    ParentDeath,
    Descriptors,
    Limits,
    CoreDumps,
    Signals,
    Seccomp,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ParentDeath => "arrange to die with its parent",
            Self::Descriptors => "call `close_range` (Linux 5.9 or later)",
            Self::Limits => "lower its resource limits",
            Self::CoreDumps => "turn off core dumps",
            Self::Signals => "reset its signal handler",
            Self::Seccomp => "install its seccomp filter",
        })
    }
}
