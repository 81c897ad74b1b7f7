//! The limits that are the same for every worker. The adjustable ones are in `builder`.

pub(crate) const KIB: usize = 1 << 10;
pub(crate) const MIB: usize = 1 << 20;

/// Room for a remote call: its URL, every header and its body.
pub(crate) const MAX_TEMPLATES: usize = MAX_HEADERS + 2;
pub(crate) const MAX_CONTEXTS: usize = 1000;
pub(crate) const MAX_CONTEXT_DEPTH: usize = 126;
pub(crate) const MAX_WARNINGS: usize = 1024;

pub(crate) const MAX_TEMPLATE_OUTPUT_BYTES: usize = MIB;
pub(crate) const MAX_BATCH_OUTPUT_BYTES: usize = 32 * MIB;

pub(crate) const MAX_SUBJECT_BYTES: usize = 4 * KIB;
pub(crate) const MAX_URL_BYTES: usize = 8 * KIB;
pub(crate) const MAX_HEADERS: usize = 128;
pub(crate) const MAX_HEADER_BYTES: usize = 8 * KIB;
pub(crate) const MAX_ALL_HEADERS_BYTES: usize = 64 * KIB;

pub(crate) const DEFAULT_RECURSION: usize = 256;
/// Without its `stacker` feature, minijinja silently lowers a higher limit to this one.
pub(crate) const MAX_RECURSION: usize = 500;

/// Fuel pays for the bytes written too, so a template that may write more gets more.
pub(crate) fn default_fuel(max_output_bytes: usize) -> u64 {
    1_000_000 + max_output_bytes as u64 / 8
}
