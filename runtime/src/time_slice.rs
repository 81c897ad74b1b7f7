//! Work in place never waits, so a loop of renders could keep its thread from other tasks. Each piece
//! of it spends some of the 128 units after which tokio makes a task yield, at about 2 µs a unit.

use tokio::task::coop::consume_budget;

const HASHED_BYTES_PER_UNIT: usize = 256;
const UNITS_PER_CLEAN: usize = 32;
const UNITS_PER_SLICE: usize = 128;

pub(crate) async fn spend_on_hashing(bytes: usize) {
    spend(bytes / HASHED_BYTES_PER_UNIT).await;
}

pub(crate) async fn spend_on_cleaning() {
    spend(UNITS_PER_CLEAN).await;
}

async fn spend(units: usize) {
    for _ in 0..units.min(UNITS_PER_SLICE) {
        consume_budget().await;
    }
}
