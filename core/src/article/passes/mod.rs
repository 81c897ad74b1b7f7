//! Edits to the finished draft. Each goes only by what will be in the output, takes linear time, and
//! finds nothing more to do in its own result.

mod bare_hosts;
mod bare_urls;
pub(super) mod blanks;
pub(super) mod direction;
pub(super) mod gutters;
pub(super) mod links;
pub(super) mod permalinks;
pub(super) mod plain_text;
