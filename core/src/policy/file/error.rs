//! Why a file makes no policy.

use super::node::Mistake;

/// Why [`Policy::from_toml`](crate::Policy::from_toml) or
/// [`Policy::from_json`](crate::Policy::from_json) made no policy. The message names the line, the key
/// and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct PolicyFileError {
    line: usize,
    message: String,
}

impl PolicyFileError {
    pub(super) fn new(line: usize, mistake: Mistake) -> Self {
        let message = mistake.message;
        Self { line, message }
    }

    pub(super) fn syntax(line: usize, format: &str, cause: &str) -> Self {
        let message = format!("not valid {format}: {cause}");
        Self { line, message }
    }

    /// The line of the mistake, counted from 1.
    #[must_use]
    pub fn line(&self) -> usize {
        self.line
    }
}
