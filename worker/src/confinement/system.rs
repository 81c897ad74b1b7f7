//! Systems without seccomp, where the child is a separate process and no more.

use super::{Confinement, Unconfined};
use crate::protocol::Setup;

#[expect(
    clippy::unnecessary_wraps,
    reason = "it stands in for a function that can fail"
)]
pub(super) fn confine(_: &Setup) -> Result<Confinement, Unconfined> {
    Ok(Confinement::Process)
}
