//! What a clean may cost ([`limits`]), how the cost is counted as it is spent ([`meter`]), and what the
//! caller is told when it runs out ([`refusal`]). The [`memo`] keeps what is too costly to do twice.

mod clock;
mod limits;
mod memo;
mod meter;
mod refusal;

pub(crate) use clock::thread_cpu_time;
pub use limits::Budget;
pub(crate) use meter::{Meter, Stop, url_time};
pub(crate) use refusal::DIRECTION_CHANGES_MAX;
pub use refusal::{Limit, Refusal};
