//! Blocks what would load from elsewhere, and counts it.

use std::cell::Cell;

use crate::policy::{Context, urls};

pub(crate) struct RemoteContent<'a> {
    context: &'a Context,
    /// The URLs that only the reader's consent is missing for.
    pub(crate) blocked: Cell<usize>,
}

impl<'a> RemoteContent<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        Self {
            context,
            blocked: Cell::new(0),
        }
    }

    /// Whether the resolved `url` may load.
    pub(crate) fn admit(&self, url: &str) -> bool {
        match urls::split_scheme(url).map(|(scheme, _)| scheme).as_deref() {
            Some("data") => true,
            None | Some("http" | "https") if self.context.loads_remote_content() => true,
            None | Some("http" | "https") => {
                self.blocked.set(self.blocked.get() + 1);
                false
            }
            Some(_) => false,
        }
    }
}
