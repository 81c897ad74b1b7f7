//! What the tests across crates and processes share.
