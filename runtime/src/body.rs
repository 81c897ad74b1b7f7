//! What one render asks for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fumehood_core::{Context, Report, Sanitizer};

use crate::cleaner::Cleaner;

/// Markup, with all else that its output depends on.
pub(crate) struct Body {
    pub(crate) raw: String,
    pub(crate) context: Context,
    pub(crate) cleaning: Arc<Cleaning>,
}

/// One way to clean. A renderer may serve several, and keeps their results apart by id.
pub(crate) struct Cleaning {
    id: u64,
    by: CleanedBy,
}

enum CleanedBy {
    Sanitizer(Sanitizer),
    /// Nothing bounds what this may do, so it never runs in place.
    Caller(Box<dyn Cleaner>),
}

impl Cleaning {
    pub(crate) fn by_sanitizer(sanitizer: Sanitizer) -> Arc<Self> {
        Self::new(CleanedBy::Sanitizer(sanitizer))
    }

    pub(crate) fn by_caller(cleaner: impl Cleaner) -> Arc<Self> {
        Self::new(CleanedBy::Caller(Box::new(cleaner)))
    }

    fn new(by: CleanedBy) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self { id, by })
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(crate) fn cleaner(&self) -> &dyn Cleaner {
        match &self.by {
            CleanedBy::Sanitizer(sanitizer) => sanitizer,
            CleanedBy::Caller(cleaner) => &**cleaner,
        }
    }

    /// A run that is short enough for an async thread, if that gets to the end.
    pub(crate) fn attempt_briefly(&self, raw: &str, context: &Context) -> Option<Report> {
        match &self.by {
            CleanedBy::Sanitizer(sanitizer) => sanitizer.attempt_briefly(raw, context),
            CleanedBy::Caller(_) => None,
        }
    }
}
