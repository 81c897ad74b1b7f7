//! What stays in the output.

/// What stays in the output.
#[derive(Clone, Debug, Default)]
pub struct Policy(());

impl Policy {
    /// The policy for articles.
    #[must_use]
    pub fn article() -> Self {
        Self(())
    }
}
