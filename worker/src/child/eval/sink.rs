//! Where a template's text goes: to the reply, or into a capture.

use std::io::Write;

use minijinja::{ErrorKind, State, Value};

use super::{Module, position::Position};
use crate::{
    Escape,
    bounded::BoundedBuffer,
    child::{
        escape,
        host::{Origin, Values},
        render::{Render, Result, pay_for},
        value::{Undefined, as_undefined},
    },
};

pub(in crate::child) struct Sink {
    buffer: BoundedBuffer,
    /// The template's setting, which `{% autoescape %}` does not change.
    language: Escape,
    position: Position,
    values: Values,
    /// Whether an `x if false` has just printed nothing in JSON.
    has_gap: bool,
    /// Whether JSON's escaping has put quotes around a value.
    has_quoted: bool,
}

impl Sink {
    pub(in crate::child) fn new(state: &State, max_bytes: usize) -> Self {
        Self {
            buffer: BoundedBuffer::new(max_bytes),
            language: Render::of(state).default_escape,
            position: Position::default(),
            values: Values::default(),
            has_gap: false,
            has_quoted: false,
        }
    }

    /// The text that `write` writes, and what it returns. Only fuel and the heap limit a capture.
    pub(super) fn capture<T>(
        state: &mut State,
        write: impl FnOnce(&mut State, &mut Self) -> Result<T>,
    ) -> Result<(String, T)> {
        let mut output = Self::new(state, usize::MAX);
        let result = write(state, &mut output)?;
        let has_quoted = output.has_quoted;
        let (text, values) = output.finish();
        if has_quoted && !text.trim_start().starts_with('{') {
            Render::of(state).has_quoted_capture.set(true);
        }
        values.note(state, &text);
        Ok((text, result))
    }

    pub(in crate::child) fn finish(self) -> (String, Values) {
        let text = String::from_utf8(self.buffer.finish().unwrap_or_default());
        (text.expect("only text is written"), self.values)
    }

    pub(super) fn write_source(&mut self, state: &State, escape: Escape, text: &str) -> Result<()> {
        self.fill_gap(state, text)?;
        let language = match self.language {
            Escape::Json | Escape::Csv => self.language,
            _ => escape,
        };
        self.position.pass(language, text);
        self.write(state, text)
    }

    pub(super) fn print(
        &mut self,
        state: &State,
        escape: Escape,
        value: &Value,
        origin: Origin,
    ) -> Result<()> {
        let text = escape::printed(state, escape, value)?;
        self.values.add(state, self.buffer.len(), &text, origin);
        if !matches!(escape, Escape::Json | Escape::Csv) {
            return self.write_source(state, escape, &text);
        }
        if as_undefined(value).is_some_and(Undefined::is_omitted) {
            self.has_gap = escape == Escape::Json;
            return Ok(());
        }
        let is_safe = value.is_safe() || Module::text(value).is_some();
        self.has_quoted |= escape == Escape::Json && !is_safe && text.contains('"');
        self.fill_gap(state, &text)?;
        self.position.pass_value(escape, &text, is_safe)?;
        self.write(state, &text)
    }

    /// Keeps `{"a": {{ x if false }}}` JSON.
    fn fill_gap(&mut self, state: &State, next: &str) -> Result<()> {
        if self.has_gap
            && let Some(next) = next.trim_start().bytes().next()
        {
            self.has_gap = false;
            if self.position.needs_value_before(next) {
                self.write(state, "null")?;
            }
        }
        Ok(())
    }

    fn write(&mut self, state: &State, text: &str) -> Result<()> {
        pay_for(state, text.len(), 1)?;
        (self.buffer.write_all(text.as_bytes())).map_err(|_| ErrorKind::WriteFailure.into())
    }
}
