//! The lines of JSONL files, one at a time. A bad line is an item like any other, and the rest follow.

use std::fmt;
use std::io::{BufRead, Read};
use std::iter;

use encoding_rs::Encoding;
use indicatif::ProgressBar;

use crate::input::{Decoded, InputError, Source};

/// The longest line that is read, in bytes of UTF-8 and without its line end.
const MAX_LINE_BYTES: usize = 64 << 20;

/// A line that is not blank.
#[derive(Debug)]
pub(crate) struct Line<'a> {
    pub(crate) place: Place<'a>,
    /// [`InputError::Unreadable`] is about the file, and is the last item from it.
    pub(crate) text: Result<String, InputError>,
}

/// Where a line is. Numbers start at 1 and count blank lines, as an editor's do.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) source: &'a Source,
    pub(crate) line: usize,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: line {}", self.source, self.line)
    }
}

/// The lines of `source`. What is read advances `progress`.
pub(crate) fn read<'a>(
    source: &'a Source,
    encoding: &'static Encoding,
    progress: &ProgressBar,
) -> Box<dyn Iterator<Item = Line<'a>> + Send + 'a> {
    let mut place = Place { source, line: 0 };
    let mut input = match source.open() {
        Ok(file) => Some(Decoded::new(progress.wrap_read(file), encoding)),
        Err(error) => {
            let text = Err(error.into());
            return Box::new(iter::once(Line { place, text }));
        }
    };
    Box::new(iter::from_fn(move || {
        loop {
            place.line += 1;
            let text = next_line(input.as_mut()?, place.line).transpose()?;
            match &text {
                Ok(text) if text.trim().is_empty() => continue,
                Err(InputError::Unreadable(_)) => input = None,
                _ => {}
            }
            return Some(Line { place, text });
        }
    }))
}

fn next_line(input: &mut Decoded<impl Read>, line: usize) -> Result<Option<String>, InputError> {
    let mut bytes = Vec::new();
    let with_line_end = (MAX_LINE_BYTES + "\r\n".len()) as u64;
    if input.take(with_line_end).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let reached_end = bytes.pop_if(|byte| *byte == b'\n').is_some();
    bytes.pop_if(|byte| *byte == b'\r');
    if bytes.len() > MAX_LINE_BYTES {
        if !reached_end {
            input.skip_until(b'\n')?;
        }
        let limit_bytes = MAX_LINE_BYTES;
        return Err(InputError::LineTooLong { line, limit_bytes });
    }
    let mut text = input.text(bytes, line)?;
    // Files joined with `cat` have a byte order mark at the start of each part.
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(Some(text))
}
