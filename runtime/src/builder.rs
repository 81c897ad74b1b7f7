//! Every setting of a renderer, and its default. Any value of any setting is legal.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use fumehood_core::Sanitizer;

use crate::scheduler::{Allowances, Rules};
use crate::{BodyRenderer, Cleaner};

/// The longest body that the default budget admits: 2 MiB.
pub const MAX_RENDER_HTML_BYTES: usize = 2 << 20;
/// How many bodies are cleaned at once.
pub const RENDER_PERMITS: usize = 2;
/// How long a body waits for a permit.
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

/// Sets up a [`BodyRenderer`]. Start from [`BodyRenderer::builder`].
///
/// ```
/// use std::time::Duration;
/// use fumehood_runtime::{BodyRenderer, Budget, Sanitizer};
///
/// let budget = Budget::DEFAULT.with_cpu_time(Some(Duration::from_secs(1)));
/// let renderer = BodyRenderer::builder()
///     .sanitizer(Sanitizer::new().with_budget(budget))
///     .permits(4)
///     .cache_bytes(64 << 20)
///     .build();
/// ```
#[derive(Clone)]
#[must_use]
pub struct BodyRendererBuilder {
    settings: Settings,
    cleaner: Arc<dyn Cleaner>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) rules: Rules,
    pub(crate) wait: Duration,
    pub(crate) cache_bytes: usize,
    pub(crate) cache_entries: usize,
    pub(crate) slow_clean: Duration,
    pub(crate) slow_keys: usize,
    pub(crate) hash_in_place_bytes: usize,
}

impl Default for BodyRendererBuilder {
    fn default() -> Self {
        let settings = Settings {
            rules: Rules {
                permits: RENDER_PERMITS,
                keep_permit: true,
                waiting_bytes: 128 << 20,
                allowances: Allowances::DEFAULT,
            },
            wait: RENDER_WAIT,
            cache_bytes: CACHE_MAX_BYTES,
            cache_entries: CACHE_MAX_ENTRIES,
            slow_clean: SLOW_CLEAN,
            slow_keys: SLOW_KEYS_MAX,
            hash_in_place_bytes: 16 << 10,
        };
        let cleaner = Arc::new(Sanitizer::new());
        Self { settings, cleaner }
    }
}

impl BodyRendererBuilder {
    /// The policy, budget and engine to clean with. The budget's input limit is the renderer's cap.
    /// The default is [`Sanitizer::new`].
    pub fn sanitizer(self, sanitizer: Sanitizer) -> Self {
        self.cleaner(sanitizer)
    }

    /// Cleans with `cleaner` in place of a [`sanitizer`](Self::sanitizer).
    pub fn cleaner(mut self, cleaner: impl Cleaner) -> Self {
        self.cleaner = Arc::new(cleaner);
        self
    }

    /// How many bodies are cleaned at once. With zero, every miss is unavailable at once.
    /// The default is [`RENDER_PERMITS`].
    pub fn permits(mut self, permits: usize) -> Self {
        self.settings.rules.permits = permits;
        self
    }

    /// How long after its arrival a body stops waiting for a permit. The default is [`RENDER_WAIT`].
    pub fn wait(mut self, wait: Duration) -> Self {
        self.settings.wait = wait;
        self
    }

    /// How many bytes of input may wait for a permit. Past that, the longest body is unavailable
    /// at once. The default is 128 MiB.
    pub fn waiting_bytes(mut self, bytes: usize) -> Self {
        self.settings.rules.waiting_bytes = bytes;
        self
    }

    /// Whether costly work leaves the last of two or more permits to other bodies. If not, there
    /// are no attempts, and every clean runs to its end. The default is `true`.
    pub fn keep_permit(mut self, keep: bool) -> Self {
        self.settings.rules.keep_permit = keep;
        self
    }

    /// The CPU time that a first attempt gets for each KiB of the body, on top of 1 ms. A second
    /// attempt gets ten times the first. The default is 40 µs.
    pub fn attempt_per_kib(mut self, cpu_time: Duration) -> Self {
        self.settings.rules.allowances.per_kib = cpu_time;
        self
    }

    /// The most CPU time that any attempt gets, and so the longest that a costly body can hold the
    /// kept permit at a time. The default is 100 ms.
    pub fn attempt_max(mut self, cpu_time: Duration) -> Self {
        self.settings.rules.allowances.max = cpu_time;
        self
    }

    /// How many bytes of output the cache holds. Zero turns it off.
    /// The default is [`CACHE_MAX_BYTES`].
    pub fn cache_bytes(mut self, bytes: usize) -> Self {
        self.settings.cache_bytes = bytes;
        self
    }

    /// How many results the cache holds. Zero turns it off. The default is [`CACHE_MAX_ENTRIES`].
    pub fn cache_entries(mut self, entries: usize) -> Self {
        self.settings.cache_entries = entries;
        self
    }

    /// The CPU time from which a clean is slow: its result is served and cached, but the body is
    /// not cleaned again. The default is [`SLOW_CLEAN`].
    pub fn slow_clean(mut self, cpu_time: Duration) -> Self {
        self.settings.slow_clean = cpu_time;
        self
    }

    /// How many slow or refused bodies are remembered. The default is [`SLOW_KEYS_MAX`].
    pub fn slow_keys(mut self, keys: usize) -> Self {
        self.settings.slow_keys = keys;
        self
    }

    /// The longest body that is hashed on the caller's thread, where that costs less than a
    /// hand-off to the blocking pool. Zero turns it off. The default is 16 KiB.
    pub fn hash_in_place_bytes(mut self, bytes: usize) -> Self {
        self.settings.hash_in_place_bytes = bytes;
        self
    }

    /// Makes a renderer with permits and a cache of its own. This needs no tokio runtime.
    #[must_use]
    pub fn build(self) -> BodyRenderer {
        BodyRenderer::from_parts(self.settings, self.cleaner)
    }
}

impl fmt::Debug for BodyRendererBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BodyRendererBuilder")
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
