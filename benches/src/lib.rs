//! What the benchmarks share.

mod plain_design;

pub use plain_design::plain_design;
