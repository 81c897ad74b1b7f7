//! What the parent asks for: borrowed as it is written, owned once it is read.

use std::{borrow::Cow, io::Write};

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Escape, Missing, bounded::BoundedBuffer, template::Includes};

/// Its contexts follow it, each after a newline, so that the child can load one at a time.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Request<'a> {
    pub(crate) mode: Mode,
    /// For the tasks of one context together.
    pub(crate) max_output_bytes: usize,
    pub(crate) tasks: Vec<Task<'a>>,
    pub(crate) contexts: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    Render,
    /// Compile only, and answer each task with an empty output.
    Validate,
    /// Render templates of the child's own, to show that it survives doing so.
    Check,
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

impl Request<'_> {
    /// Serializes the request, and stops as soon as it is longer than `max_bytes`. An error about a
    /// context goes through `locate`, with the context's index.
    pub(crate) fn encode<C: Serialize>(
        &self,
        contexts: &[C],
        max_bytes: usize,
        locate: impl FnOnce(Error, usize) -> Error,
    ) -> Result<Vec<u8>, Error> {
        let mut buffer = BoundedBuffer::new(max_bytes);
        // Our own types fail only by filling the buffer, which remembers that.
        serde_json::to_writer(&mut buffer, self).ok();
        let written = contexts
            .iter()
            .enumerate()
            .try_for_each(|(index, context)| {
                (buffer.write_all(b"\n").map_err(serde_json::Error::io))
                    .and_then(|()| serde_json::to_writer(&mut buffer, context))
                    .map_err(|cause| (index, cause))
            });
        let bytes = buffer.finish().ok_or_else(|| {
            let message = format!("the templates and context are over {max_bytes} bytes as JSON");
            Error::new(ErrorKind::InputTooLarge, message)
        })?;
        written.map_err(|(index, cause)| {
            let message = "the context cannot be serialized as JSON";
            let error = Error::new(ErrorKind::InvalidContext, message);
            locate(error.with_detail(cause.to_string()), index)
        })?;
        Ok(bytes)
    }
}
