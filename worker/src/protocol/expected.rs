//! What the parent remembers of a request, so that it need not take the child's word for a limit.

use super::{
    broken::garbled,
    output_rules,
    reply::{Failure, Fault},
    request::Task,
    room::Room,
};
use crate::{
    Entry, Error, ErrorKind,
    limits::{MAX_ALL_HEADERS_BYTES, MAX_BATCH_OUTPUT_BYTES, MAX_CONTEXT_DEPTH},
};

#[derive(Debug)]
pub(crate) struct Expected {
    pub(crate) entries: Vec<ExpectedEntry>,
    /// How many times the entries are rendered, if the caller gave a list of contexts.
    pub(crate) contexts: Option<usize>,
    /// For the entries of one context together.
    pub(crate) max_output_bytes: usize,
    /// What the headers' names leave for their values.
    pub(crate) max_header_value_bytes: usize,
    /// If not, each output is empty, and so no URL.
    pub(crate) is_rendered: bool,
}

#[derive(Debug)]
pub(crate) struct ExpectedEntry {
    pub(super) entry: Entry,
    pub(super) max_output_bytes: usize,
    fuel: u64,
    recursion_limit: usize,
}

impl Expected {
    pub(crate) fn push(&mut self, entry: Entry, task: &Task<'_>) {
        self.entries.push(ExpectedEntry {
            entry,
            max_output_bytes: task.max_output_bytes,
            fuel: task.fuel,
            recursion_limit: task.recursion_limit,
        });
    }

    fn outputs(&self) -> usize {
        self.entries.len() * self.contexts.unwrap_or(1)
    }

    /// The entry that the output at `index` belongs to, if there is such an output.
    pub(super) fn entry(&self, index: usize) -> Option<&ExpectedEntry> {
        (index < self.outputs()).then(|| &self.entries[index % self.entries.len()])
    }

    /// The context that the output at `index` belongs to, if the caller gave a list.
    pub(super) fn context_index(&self, index: usize) -> Option<usize> {
        let context = index.checked_div(self.entries.len())?;
        (context < self.contexts?).then_some(context)
    }

    /// Whether the output at `index` is the first of its context.
    pub(super) fn opens_context(&self, index: usize) -> bool {
        index.is_multiple_of(self.entries.len())
    }

    /// Says in `error` that it concerns the output at `index`.
    pub(super) fn locate(&self, error: Error, index: usize) -> Error {
        error
            .in_entry(self.entry(index).map(|expected| expected.entry))
            .in_context(self.context_index(index))
    }

    /// Holds each output to the rules of its entry. Its length was checked as it was read.
    pub(super) fn accept(&self, outputs: Vec<Vec<u8>>) -> Result<Vec<String>, Error> {
        if outputs.len() != self.outputs() {
            return Err(garbled("too few outputs"));
        }
        let mut header_bytes = 0;
        let accept = |((index, bytes), &ExpectedEntry { entry, .. })| {
            let text = String::from_utf8(bytes).map_err(|_| garbled("output that is not UTF-8"))?;
            if self.is_rendered {
                output_rules::check(entry, &text).map_err(|error| self.locate(error, index))?;
            }
            if self.opens_context(index) {
                header_bytes = 0;
            }
            if let Entry::Header(_) = entry {
                header_bytes += text.len();
            }
            if header_bytes > self.max_header_value_bytes {
                let message =
                    format!("the headers and their names are over {MAX_ALL_HEADERS_BYTES} bytes");
                return Err(self.locate(Error::new(ErrorKind::OutputTooLarge, message), index));
            }
            Ok(text)
        };
        let entries = self.entries.iter().cycle();
        outputs
            .into_iter()
            .enumerate()
            .zip(entries)
            .map(accept)
            .collect()
    }

    /// Puts into our own words why there is no output at `index`, which had `room` left.
    pub(super) fn explain(&self, failure: Failure, index: usize, room: Room) -> Error {
        let Failure {
            fault,
            place,
            detail,
        } = failure;
        let error = match (fault, self.entry(index)) {
            (Fault::Context, _) => {
                let message = format!(
                    "the context must be a JSON object, nested at most {MAX_CONTEXT_DEPTH} deep"
                );
                return Error::new(ErrorKind::InvalidContext, message)
                    .in_context(self.context_index(index))
                    .with_detail(detail);
            }
            (Fault::Check, _) => Error::new(
                ErrorKind::Executable,
                "the worker process runs, but renders its own test template wrongly",
            ),
            (_, None) => return garbled("a failure of no entry"),
            (Fault::Syntax, _) => Error::new(ErrorKind::Syntax, "syntax error"),
            (Fault::MissingValue, _) => Error::new(ErrorKind::MissingValue, "a value is missing"),
            (Fault::Evaluation, _) => Error::new(ErrorKind::Evaluation, "evaluation failed"),
            (Fault::Host, _) => Error::new(
                ErrorKind::UnsafeOutput,
                "a value would change the host that the URL's template writes out: put a `/` \
                 after the host and a `.` between a value and the domain, and no `|safe` value before it",
            ),
            (Fault::Fuel, Some(running)) => Error::new(
                ErrorKind::Fuel,
                "the template does too much work: loop over fewer items, nest fewer loops, or \
                 build less text",
            )
            .because(format!("all {} units of fuel were used", running.fuel)),
            (Fault::Recursion, Some(running)) => {
                let message = format!(
                    "the recursion limit of {} was passed: make sure that each macro, include or \
                     loop that calls itself comes to an end",
                    running.recursion_limit
                );
                Error::new(ErrorKind::Recursion, message)
            }
            (Fault::Output, Some(running)) => {
                Error::new(ErrorKind::OutputTooLarge, self.overflow(running, room))
            }
        };
        self.locate(error, index)
            .at(place.include, place.line)
            .with_detail(detail)
    }

    /// Names the limit that left the least room.
    fn overflow(&self, running: &ExpectedEntry, room: Room) -> String {
        let own = running.max_output_bytes;
        if own <= room.bytes() {
            format!("the output is over {own} bytes")
        } else if room.in_context <= room.in_operation {
            format!("the batch's output is over {} bytes", self.max_output_bytes)
        } else {
            format!(
                "the output for all contexts is over {MAX_BATCH_OUTPUT_BYTES} bytes: send fewer \
                 at a time"
            )
        }
    }
}
