//! The template worker that the tests start.

fumehood_worker::main!();
