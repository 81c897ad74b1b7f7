//! The child process that a `fumehood_worker::Worker` starts for each operation.

fumehood_worker::main!();
