//! How the child gives up its rights. Only success yields the [`Confined`] that rendering needs.

// The architectures are those that `linux/calls.rs` has the system calls of.
#[cfg_attr(
    all(
        target_os = "linux",
        target_pointer_width = "64",
        target_endian = "little",
        any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_arch = "riscv64"
        )
    ),
    path = "linux/mod.rs"
)]
mod system;
mod terms;

pub(crate) use system::STRONGEST;
pub use terms::Confinement;
#[cfg(test)]
pub(crate) use terms::Step;
pub(crate) use terms::{Terms, Unconfined};

/// Proof that this process is as confined as its parent asked.
pub(crate) struct Confined(Confinement);

impl Confined {
    pub(crate) fn level(&self) -> Confinement {
        self.0
    }
}

/// Confines this process for good.
pub(crate) fn confine(terms: &Terms) -> Result<Confined, Unconfined> {
    system::confine(terms).map(Confined)
}
