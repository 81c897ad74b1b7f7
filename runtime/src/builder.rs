//! The ways to make a renderer.

use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use fumehood_core::Sanitizer;

use crate::body::Cleaning;
use crate::cleaner::Cleaner;
use crate::renderer::BodyRenderer;
use crate::settings::Settings;
#[cfg(doc)]
use crate::settings::{
    CACHE_MAX_BYTES, CACHE_MAX_ENTRIES, RENDER_PERMITS, RENDER_WAIT, SLOW_CLEAN, SLOW_KEYS_MAX,
};
use crate::telemetry::describe_metrics;

impl BodyRenderer {
    /// Makes a renderer with these four settings, and the defaults of [`BodyRendererBuilder`].
    #[must_use]
    pub fn new(permits: usize, wait: Duration, cache_bytes: usize, cache_entries: usize) -> Self {
        Self::builder()
            .permits(permits)
            .wait(wait)
            .cache_bytes(cache_bytes)
            .cache_entries(cache_entries)
            .build()
    }

    /// Starts from the default of every setting.
    pub fn builder() -> BodyRendererBuilder {
        BodyRendererBuilder::default()
    }

    /// The process's own renderer, with the default of every setting.
    #[must_use]
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<BodyRenderer> = LazyLock::new(|| BodyRenderer::builder().build());
        &SHARED
    }
}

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
    cleaning: Arc<Cleaning>,
}

impl Default for BodyRendererBuilder {
    fn default() -> Self {
        Self {
            settings: Settings::DEFAULT,
            cleaning: Cleaning::by_sanitizer(Sanitizer::new()),
        }
    }
}

impl BodyRendererBuilder {
    /// The policy, budget and engine to clean with. The budget's input limit is the renderer's cap.
    /// The default is [`Sanitizer::new`].
    ///
    /// [`BodyRenderer::with_sanitizer`] adds others.
    pub fn sanitizer(mut self, sanitizer: Sanitizer) -> Self {
        self.cleaning = Cleaning::by_sanitizer(sanitizer);
        self
    }

    /// Cleans with `cleaner` instead of a [`sanitizer`](Self::sanitizer), never in place.
    pub fn cleaner(mut self, cleaner: impl Cleaner) -> Self {
        self.cleaning = Cleaning::by_caller(cleaner);
        self
    }

    /// How many bodies are cleaned at once. With zero, every miss is unavailable at once.
    /// The default is [`RENDER_PERMITS`].
    pub fn permits(mut self, permits: usize) -> Self {
        self.settings.rules.permits = permits;
        self
    }

    /// How long after its arrival a body stops waiting, to be hashed or for a permit. The default is
    /// [`RENDER_WAIT`].
    pub fn wait(mut self, wait: Duration) -> Self {
        self.settings.wait = wait;
        self
    }

    /// How many bytes of input may wait, to be hashed or for a permit. Past that, the longest body is
    /// unavailable at once. Bodies that have proved costly get half of it. The default is 32 MiB.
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

    /// The CPU time that an attempt gets for each KiB of the body, on top of 1 ms. The default is
    /// 100 µs.
    pub fn attempt_per_kib(mut self, cpu_time: Duration) -> Self {
        self.settings.rules.allowances.per_kib = cpu_time;
        self
    }

    /// The most CPU time that any attempt gets while another body waits for one, and so the longest
    /// that a costly body can keep it waiting. The default is 15 ms. While none waits, an attempt may go
    /// on for up to 100 ms.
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
    /// hand-off to another. Zero turns it off. The default is 16 KiB.
    pub fn hash_in_place_bytes(mut self, bytes: usize) -> Self {
        self.settings.hash_in_place_bytes = bytes;
        self
    }

    /// The longest body that is first tried on the caller's thread, with no permit. The try stops
    /// after about 100 µs of counted work, and the body then takes the usual way. Hooks, a
    /// [`cleaner`](Self::cleaner) and the reference engine never run there. Zero turns it off.
    /// The default is 16 KiB.
    pub fn clean_in_place_bytes(mut self, bytes: usize) -> Self {
        self.settings.clean_in_place_bytes = bytes;
        self
    }

    /// Makes a renderer with permits and a cache of its own. This needs no tokio runtime. Its threads
    /// start when they are first needed, and end with its last clone.
    #[must_use]
    pub fn build(self) -> BodyRenderer {
        describe_metrics();
        BodyRenderer::from_parts(self.settings, self.cleaning)
    }
}

impl fmt::Debug for BodyRendererBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BodyRendererBuilder")
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
