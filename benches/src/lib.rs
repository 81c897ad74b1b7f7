//! What the benchmarks share.

pub mod cost;
mod plain_design;

pub use plain_design::plain_design;
