//! The template worker that the benchmarks start.

fumehood_worker::main!();
