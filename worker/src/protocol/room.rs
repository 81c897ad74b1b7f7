//! How much more output an operation may have. Both processes keep this count.

use crate::limits::MAX_BATCH_OUTPUT_BYTES;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Room {
    pub(super) in_context: usize,
    pub(super) in_operation: usize,
}

impl Default for Room {
    fn default() -> Self {
        Self {
            in_context: 0,
            in_operation: MAX_BATCH_OUTPUT_BYTES,
        }
    }
}

impl Room {
    pub(crate) fn open_context(&mut self, max_bytes: usize) {
        self.in_context = max_bytes;
    }

    pub(crate) fn bytes(self) -> usize {
        self.in_context.min(self.in_operation)
    }

    /// `bytes` must be at most [`bytes()`](Self::bytes).
    pub(crate) fn take(&mut self, bytes: usize) {
        self.in_context -= bytes;
        self.in_operation -= bytes;
    }
}
