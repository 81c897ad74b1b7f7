//! Systems without seccomp, where the child is a separate process and no more.

use super::terms::{Confinement, Terms, Unconfined};

pub(crate) const STRONGEST: Confinement = Confinement::Process;

#[expect(
    clippy::unnecessary_wraps,
    reason = "it stands in for a function that can fail"
)]
pub(super) fn confine(_: &Terms) -> Result<Confinement, Unconfined> {
    Ok(Confinement::Process)
}
