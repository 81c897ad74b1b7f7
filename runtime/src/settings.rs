//! Every setting of a renderer, and its default. Any value of any setting is legal.

use std::time::Duration;

use crate::scheduler::{Allowances, Rules};

/// The longest body that the default budget admits: 2 MiB.
pub const MAX_RENDER_HTML_BYTES: usize = 2 << 20;
/// How many bodies are cleaned at once.
pub const RENDER_PERMITS: usize = 2;
/// How long a body waits in all, to be hashed and for a permit.
pub const RENDER_WAIT: Duration = Duration::from_secs(2);
/// How many bytes of output the cache holds: 8 MiB.
pub const CACHE_MAX_BYTES: usize = 8 << 20;
/// How many results the cache holds.
pub const CACHE_MAX_ENTRIES: usize = 256;
/// From this much CPU time on, a clean is slow and is not repeated. It is the cleaning thread's own
/// time, so a busy host makes no ordinary body slow.
pub const SLOW_CLEAN: Duration = Duration::from_millis(500);
/// How many slow bodies are remembered.
pub const SLOW_KEYS_MAX: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) rules: Rules,
    pub(crate) wait: Duration,
    pub(crate) cache_bytes: usize,
    pub(crate) cache_entries: usize,
    pub(crate) slow_clean: Duration,
    pub(crate) slow_keys: usize,
    pub(crate) hash_in_place_bytes: usize,
    pub(crate) clean_in_place_bytes: usize,
}

impl Settings {
    pub(crate) const DEFAULT: Self = Self {
        rules: Rules {
            permits: RENDER_PERMITS,
            keep_permit: true,
            waiting_bytes: 32 << 20,
            allowances: Allowances::DEFAULT,
        },
        wait: RENDER_WAIT,
        cache_bytes: CACHE_MAX_BYTES,
        cache_entries: CACHE_MAX_ENTRIES,
        slow_clean: SLOW_CLEAN,
        slow_keys: SLOW_KEYS_MAX,
        hash_in_place_bytes: 16 << 10,
        clean_in_place_bytes: 16 << 10,
    };

    /// Whether a body of this length is tried in place. With no permits, nothing is cleaned at all.
    pub(crate) fn cleans_in_place(&self, bytes: usize) -> bool {
        self.rules.permits > 0
            && self.clean_in_place_bytes > 0
            && bytes <= self.clean_in_place_bytes
    }
}
