//! Where a template's text goes: to the reply, or into a capture.

use std::io::Write;

use minijinja::{ErrorKind, State, Value};

use crate::{
    Escape,
    bounded::BoundedBuffer,
    child::{
        escape,
        render::{Result, invalid, pay_for},
    },
};

pub(in crate::child) struct Sink {
    buffer: BoundedBuffer,
    /// Whether the author's own text has opened a JSON string or a quoted cell on this line.
    in_quotes: bool,
}

impl Sink {
    pub(in crate::child) fn new(max_bytes: usize) -> Self {
        Self {
            buffer: BoundedBuffer::new(max_bytes),
            in_quotes: false,
        }
    }

    /// Only fuel and the heap limit a capture.
    pub(super) fn capture(write: impl FnOnce(&mut Self) -> Result<()>) -> Result<String> {
        let mut output = Self::new(usize::MAX);
        write(&mut output)?;
        Ok(output.finish())
    }

    pub(in crate::child) fn finish(self) -> String {
        String::from_utf8(self.buffer.finish().unwrap_or_default()).expect("only text is written")
    }

    pub(super) fn write(&mut self, state: &State, text: &str) -> Result<()> {
        pay_for(state, text.len(), 1)?;
        (self.buffer.write_all(text.as_bytes())).map_err(|_| ErrorKind::WriteFailure.into())
    }

    pub(super) fn write_source(&mut self, state: &State, escape: Escape, text: &str) -> Result<()> {
        if let Escape::Json | Escape::Csv = escape {
            let mut bytes = text.bytes();
            while let Some(byte) = bytes.next() {
                match byte {
                    b'"' => self.in_quotes = !self.in_quotes,
                    b'\n' => self.in_quotes = false,
                    b'\\' if escape == Escape::Json => drop(bytes.next()),
                    _ => {}
                }
            }
        }
        self.write(state, text)
    }

    pub(super) fn print(&mut self, state: &State, escape: Escape, value: &Value) -> Result<()> {
        let text = escape::printed(state, escape, value)?;
        // In `"{{ v }}"` the value's own quotes would close the author's, and leave its text bare.
        let has_bare_quote = || match escape {
            Escape::Json => text.replace(r"\\", "").replace("\\\"", "").contains('"'),
            Escape::Csv if value.is_safe() => text.replace("\"\"", "").contains('"'),
            Escape::Csv => text.contains('"'),
            _ => false,
        };
        if self.in_quotes && has_bare_quote() {
            return Err(invalid(
                "a value brings its own quotes here: write `{{ v }}` for `\"{{ v }}\"`, and \
                 `{{ 'Hi ' ~ v }}` for `\"Hi {{ v }}\"`",
            ));
        }
        self.write(state, &text)
    }
}
