//! What the parent asks for: borrowed as it is written, owned once it is read.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Escape, Missing, bounded::BoundedBuffer, template::Includes};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Request<'a, C> {
    pub(crate) mode: Mode,
    pub(crate) max_output_bytes: usize,
    pub(crate) tasks: Vec<Task<'a>>,
    pub(crate) context: C,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    Render,
    /// Compile only, and answer each task with an empty output.
    Validate,
}

/// One template with all of its environment.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Task<'a> {
    pub(crate) source: Cow<'a, str>,
    pub(crate) includes: Cow<'a, Includes<'a>>,
    pub(crate) escape: Escape,
    pub(crate) missing: Missing,
    pub(crate) null_text: Option<Cow<'a, str>>,
    pub(crate) keep_trailing_newline: bool,
    pub(crate) max_output_bytes: usize,
    pub(crate) fuel: u64,
    pub(crate) recursion_limit: usize,
}

impl<C: Serialize> Request<'_, C> {
    /// Serializes the request, and stops as soon as it is longer than `max_bytes`.
    pub(crate) fn encode(&self, max_bytes: usize) -> Result<Vec<u8>, Error> {
        let mut buffer = BoundedBuffer::new(max_bytes);
        let written = serde_json::to_writer(&mut buffer, self);
        let bytes = buffer.finish().ok_or_else(|| {
            let message = format!("the templates and context are over {max_bytes} bytes as JSON");
            Error::new(ErrorKind::InputTooLarge, message)
        })?;
        written.map_err(|cause| {
            Error::new(
                ErrorKind::InvalidContext,
                "the context cannot be serialized as JSON",
            )
            .with_detail(cause.to_string())
        })?;
        Ok(bytes)
    }
}
