//! Whole messages, through the public API.

mod decoding;
mod headers;
mod limits;
mod pictures;
mod structure;
mod support;
mod trees;
