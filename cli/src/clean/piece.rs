//! The result of one file or row, while it waits for its turn to be written.

use std::io::{self, BufWriter, Write};

use crate::console::{self, Problem};
use crate::ordered::Weigh;
use crate::row::OutputRow;

/// A longer row is written straight from its line, so that memory never holds it twice. A shorter one
/// is put together beforehand, on every core.
const COPIED_ROW_MAX_BYTES: usize = 1 << 20;

/// What one file or row adds to standard output and standard error.
#[derive(Debug)]
pub(super) struct Piece {
    pub(super) output: Output,
    pub(super) problems: Vec<Problem>,
}

#[derive(Debug)]
pub(super) enum Output {
    Bytes(Vec<u8>),
    LongRow(OutputRow),
}

impl Piece {
    pub(super) fn nothing(problem: Problem) -> Self {
        Self {
            output: Output::Bytes(Vec::new()),
            problems: vec![problem],
        }
    }
}

impl Output {
    pub(super) fn row(row: OutputRow) -> Self {
        if row.line.len() > COPIED_ROW_MAX_BYTES {
            return Self::LongRow(row);
        }
        let mut bytes = Vec::with_capacity(row.line.len());
        row.write(&mut bytes).expect("the line was parsed before");
        Self::Bytes(bytes)
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.is_empty())
    }

    pub(super) fn print(&self) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => console::print(bytes),
            Self::LongRow(row) => {
                let mut stdout = BufWriter::new(io::stdout().lock());
                row.write(&mut stdout)?;
                stdout.flush()
            }
        }
    }
}

impl Weigh for Piece {
    fn heap_bytes(&self) -> usize {
        match &self.output {
            Output::Bytes(bytes) => bytes.capacity(),
            Output::LongRow(row) => row.line.len() + row.html.as_ref().map_or(0, String::len),
        }
    }
}
