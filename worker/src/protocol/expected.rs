//! What the parent remembers of a request, so that it need not take the child's word for a limit.

use super::{Failure, Fault, Task, garbled};
use crate::{
    Entry, Error, ErrorKind,
    limits::{MAX_ALL_HEADERS_BYTES, MAX_WARNINGS},
};

#[derive(Debug)]
pub(crate) struct Expected {
    pub(crate) entries: Vec<ExpectedEntry>,
    pub(crate) max_output_bytes: usize,
    /// What the headers' names leave for their values.
    pub(crate) max_header_value_bytes: usize,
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

    /// Holds each output to the rules of its entry. Its length was checked as it was read.
    pub(super) fn accept(&self, outputs: Vec<Vec<u8>>) -> Result<Vec<String>, Error> {
        if outputs.len() != self.entries.len() {
            return Err(garbled("too few outputs"));
        }
        let mut header_bytes = 0;
        let accept = |(bytes, &ExpectedEntry { entry, .. })| {
            let text = String::from_utf8(bytes).map_err(|_| garbled("output that is not UTF-8"))?;
            entry.check_output(&text)?;
            if let Entry::Header(_) = entry {
                header_bytes += text.len();
            }
            if header_bytes > self.max_header_value_bytes {
                let message =
                    format!("the headers and their names are over {MAX_ALL_HEADERS_BYTES} bytes");
                return Err(Error::new(ErrorKind::OutputTooLarge, message).in_entry(entry));
            }
            Ok(text)
        };
        outputs.into_iter().zip(&self.entries).map(accept).collect()
    }

    /// Puts into our own words the failure of the task at `index`, which had `room_bytes` of the
    /// batch's output left.
    pub(super) fn explain(&self, failure: Failure, index: usize, room_bytes: usize) -> Error {
        let Failure {
            fault,
            place,
            detail,
        } = failure;
        let running = self.entries.get(index);
        let (kind, message) = match (fault, running) {
            (Fault::Context, _) => {
                let message = "the context must be a JSON object, nested at most 126 deep";
                return Error::new(ErrorKind::InvalidContext, message).with_detail(detail);
            }
            (_, None) => return garbled("a failure of no entry"),
            (Fault::Syntax, _) => (ErrorKind::Syntax, "syntax error".into()),
            (Fault::MissingValue, _) => (ErrorKind::MissingValue, "a value is missing".into()),
            (Fault::Evaluation, _) => (ErrorKind::Evaluation, "evaluation failed".into()),
            (Fault::Fuel, Some(ExpectedEntry { fuel, .. })) => (
                ErrorKind::Fuel,
                format!("all {fuel} units of fuel were used"),
            ),
            (
                Fault::Recursion,
                Some(ExpectedEntry {
                    recursion_limit: limit,
                    ..
                }),
            ) => (
                ErrorKind::Recursion,
                format!("the recursion limit of {limit} was passed"),
            ),
            (
                Fault::Output,
                Some(&ExpectedEntry {
                    max_output_bytes: own,
                    ..
                }),
            ) => {
                let message = if own <= room_bytes {
                    format!("the output is over {own} bytes")
                } else {
                    format!("the batch's output is over {} bytes", self.max_output_bytes)
                };
                (ErrorKind::OutputTooLarge, message)
            }
            (Fault::Warnings, _) => (
                ErrorKind::TooManyWarnings,
                format!("values are missing at more than {MAX_WARNINGS} places"),
            ),
        };
        Error::new(kind, message)
            .in_entry(running.map(|running| running.entry))
            .at(place.include, place.line)
            .with_detail(detail)
    }
}
