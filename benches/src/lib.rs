//! What the benchmarks share.

pub mod cost;
mod plain_design;
mod rounds;

pub use plain_design::plain_design;
pub use rounds::print_ratio;
