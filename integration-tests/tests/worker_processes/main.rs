//! The template worker's child processes, watched through `/proc`.
//!
//! These tests count the children and descriptors of the whole process, so they have a binary to
//! themselves and run one at a time.

#![cfg(target_os = "linux")]

mod confinement;
mod impostors;
mod procfs;
mod spares;
mod supervision;
#[path = "../worker/support.rs"]
mod support;
mod upgrade;
