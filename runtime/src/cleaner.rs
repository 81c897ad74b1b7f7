//! The seam between the renderer and the sanitizer.

use fumehood_core::{Attempt, Context, Report, Sanitizer};

use crate::settings::MAX_RENDER_HTML_BYTES;

/// Cleans bodies for a renderer. In production this is a [`Sanitizer`]; a test can supply one that
/// reports any cost, blocks or panics.
///
/// ```
/// use fumehood_runtime::{Attempt, BodyRenderer, Cleaner, Context, Report, SLOW_CLEAN, Sanitizer};
///
/// /// Makes every body look slow.
/// struct Sluggish;
///
/// impl Cleaner for Sluggish {
///     fn attempt(&self, raw: &str, context: &Context, attempt: Attempt<'_>) -> Report {
///         let report = Sanitizer::new().attempt(raw, context, attempt);
///         Report::new(report.outcome, SLOW_CLEAN)
///     }
/// }
///
/// let renderer = BodyRenderer::builder().cleaner(Sluggish).build();
/// ```
pub trait Cleaner: Send + Sync + 'static {
    /// Makes one run at `raw`, on a thread that may block.
    ///
    /// It reports [`Outcome::Stopped`](crate::Outcome::Stopped) only if [`Attempt::may_continue`]
    /// said no, and may then be called for the same body again.
    fn attempt(&self, raw: &str, context: &Context, attempt: Attempt<'_>) -> Report;

    /// The length of the longest body that is worth hashing, if there is a limit.
    /// The default is [`MAX_RENDER_HTML_BYTES`].
    fn input_bytes(&self) -> Option<usize> {
        Some(MAX_RENDER_HTML_BYTES)
    }
}

impl Cleaner for Sanitizer {
    fn attempt(&self, raw: &str, context: &Context, attempt: Attempt<'_>) -> Report {
        Sanitizer::attempt(self, raw, context, attempt)
    }

    fn input_bytes(&self) -> Option<usize> {
        self.budget().input_bytes()
    }
}
