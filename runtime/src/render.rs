//! What a service asks for, and what it gets.

use async_trait::async_trait;
use fumehood_core::{Context, SanitizedHtml};

/// How a render ended. A page shows the HTML, or a note in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BodyRender {
    /// The whole body, sanitized.
    Html(SanitizedHtml),
    /// The body is longer than the input cap.
    TooLarge,
    /// The renderer is too busy for this body. Nothing is remembered, so a later try may succeed.
    Unavailable,
    /// The body ran out of budget, or was slow to clean and its result has left the cache.
    TooSlow,
}

/// The work of a render could not run. The renderer itself is unharmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The task that was working on the body panicked.
    #[error("the task that was rendering the body panicked")]
    Panicked,
    /// The tokio runtime in which the render was awaited is shutting down.
    #[error("the runtime that was to render the body is shutting down")]
    ShuttingDown,
}

/// Renders bodies. A service holds an `Arc<dyn Render>`: a [`BodyRenderer`](crate::BodyRenderer)
/// in production, a fake in tests.
///
/// ```
/// use fumehood_runtime::{BodyRender, Context, Render, RenderError};
///
/// struct AlwaysBusy;
///
/// #[async_trait::async_trait]
/// impl Render for AlwaysBusy {
///     async fn render_with(&self, _: String, _: Context) -> Result<BodyRender, RenderError> {
///         Ok(BodyRender::Unavailable)
///     }
/// }
///
/// let renderer: std::sync::Arc<dyn Render> = std::sync::Arc::new(AlwaysBusy);
/// ```
#[async_trait]
pub trait Render: Send + Sync {
    /// Renders `raw` with the base URL, id prefix and other values in `context`.
    ///
    /// # Errors
    ///
    /// Only if the work could not run. What a body holds is never an error.
    async fn render_with(&self, raw: String, context: Context) -> Result<BodyRender, RenderError>;

    /// Renders `raw` with the default context.
    ///
    /// # Errors
    ///
    /// As for [`render_with`](Self::render_with).
    async fn render(&self, raw: String) -> Result<BodyRender, RenderError> {
        self.render_with(raw, Context::default()).await
    }
}
