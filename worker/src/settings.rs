//! A worker's settings, once the builder has checked them.

use std::{ffi::OsString, path::PathBuf, sync::Arc, time::Duration};

use crate::{Confinement, event::Listener, executable::Original};

#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub(crate) executable: PathBuf,
    /// Taken when the worker is built, if the executable can be read then.
    pub(crate) original: Option<Arc<Original>>,
    pub(crate) args: Vec<OsString>,
    pub(crate) max_children: usize,
    pub(crate) max_waiting: usize,
    pub(crate) spares: usize,
    pub(crate) deadline: Duration,
    pub(crate) max_heap_bytes: usize,
    pub(crate) max_input_bytes: usize,
    pub(crate) confinement: Confinement,
    pub(crate) listener: Option<Listener>,
}
