//! What one render asks for.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fumehood_cache::Key;
use fumehood_core::{Context, Report, Sanitizer};

use crate::cleaner::Cleaner;

/// Markup, with all else that its output depends on.
pub(crate) struct Body {
    pub(crate) raw: String,
    pub(crate) context: Context,
    pub(crate) cleaning: Arc<Cleaning>,
}

impl Body {
    /// What the output depends on besides the markup, as bytes to hash.
    pub(crate) fn terms(&self) -> Vec<u8> {
        bytes_of(&(self.cleaning.settings, &self.context))
    }
}

/// One way to clean. A renderer may serve several, and keeps their results apart by their settings.
pub(crate) struct Cleaning {
    /// `None` for the caller's own cleaner, of which a cache sees only one.
    settings: Option<Key>,
    by: CleanedBy,
}

enum CleanedBy {
    Sanitizer(Sanitizer),
    /// Nothing bounds what this may do, so it never runs in place.
    Caller(Box<dyn Cleaner>),
}

impl Cleaning {
    pub(crate) fn by_sanitizer(sanitizer: Sanitizer) -> Arc<Self> {
        Arc::new(Self {
            settings: Some(Key::of([bytes_of(&sanitizer)])),
            by: CleanedBy::Sanitizer(sanitizer),
        })
    }

    pub(crate) fn by_caller(cleaner: impl Cleaner) -> Arc<Self> {
        Arc::new(Self {
            settings: None,
            by: CleanedBy::Caller(Box::new(cleaner)),
        })
    }

    pub(crate) fn cleaner(&self) -> &dyn Cleaner {
        match &self.by {
            CleanedBy::Sanitizer(sanitizer) => sanitizer,
            CleanedBy::Caller(cleaner) => &**cleaner,
        }
    }

    /// `None` for the caller's own cleaner.
    #[cfg(feature = "mail")]
    pub(crate) fn sanitizer(&self) -> Option<&Sanitizer> {
        match &self.by {
            CleanedBy::Sanitizer(sanitizer) => Some(sanitizer),
            CleanedBy::Caller(_) => None,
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

/// What a value's [`Hash`] writes, so that a new field is in the key at once. `Hash` is
/// [prefix-free]: values that differ write different bytes.
///
/// [prefix-free]: Hash#prefix-collisions
fn bytes_of(value: &impl Hash) -> Vec<u8> {
    struct Collector(Vec<u8>);

    impl Hasher for Collector {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("`Hash` only writes")
        }
    }

    let mut collector = Collector(Vec::with_capacity(256));
    value.hash(&mut collector);
    collector.0
}
