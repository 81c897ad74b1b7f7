//! How far the output has got in JSON or CSV. A value is written whole, with its own quotes, and
//! those keep it one value only where one can start.

use crate::{
    Escape,
    child::render::{Result, invalid},
};

#[derive(Default)]
pub(super) struct Position {
    in_quotes: bool,
    /// In JSON, the last byte that is neither a space nor inside a string.
    last: Option<u8>,
    open_brackets: usize,
    /// What has come before the quoted cells so far.
    separator: Option<u8>,
    has_stray_quote: bool,
}

impl Position {
    pub(super) fn pass(&mut self, language: Escape, text: &str) {
        match language {
            Escape::Json => self.pass_json(text),
            Escape::Csv => self.pass_csv(text.trim_start_matches('\u{feff}')),
            _ => *self = Self::default(),
        }
    }

    /// As [`pass`](Self::pass), for the `text` of a value that was printed under `language`.
    pub(super) fn pass_value(&mut self, language: Escape, text: &str, is_safe: bool) -> Result<()> {
        // In `"{{ v }}"` the value's own quotes would close the author's, and leave its text bare.
        let has_bare_quote = || match language {
            Escape::Json => text.replace(r"\\", "").replace("\\\"", "").contains('"'),
            _ if is_safe => text.replace("\"\"", "").contains('"'),
            _ => text.contains('"'),
        };
        if self.in_quotes && has_bare_quote() {
            return Err(invalid(
                "a value brings its own quotes here: write `{{ v }}` for `\"{{ v }}\"`, and \
                 `{{ 'Hi ' ~ v }}` for `\"Hi {{ v }}\"`",
            ));
        }
        let ends_value = |last: u8| b"\"]}".contains(&last) || last.is_ascii_alphanumeric();
        if language == Escape::Json
            && !is_safe
            && !self.in_quotes
            && self.last.is_some_and(ends_value)
        {
            return Err(invalid(
                "this prints a whole JSON value, and none can start here: write `{{ ','|safe }}` \
                 for a comma, and `{{ 'Hi ' ~ v }}` for `Hi {{ v }}`",
            ));
        }
        self.has_stray_quote = false;
        self.pass(language, text);
        if self.has_stray_quote {
            return Err(invalid(
                "this prints a whole cell, which must start a line or come right after the file's \
                 separator: write `{{ 'Mr ' ~ v }}` for `Mr {{ v }}`, and `{{ ','|safe }}` for a comma",
            ));
        }
        Ok(())
    }

    /// Whether JSON needs a value between here and `next`.
    pub(super) fn needs_value_before(&self, next: u8) -> bool {
        !self.in_quotes
            && matches!(
                (self.last, next),
                (Some(b':' | b','), b',' | b']' | b'}') | (Some(b'['), b',')
            )
    }

    fn pass_json(&mut self, text: &str) {
        let mut bytes = text.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                // As in JSON Lines.
                b'\n' if self.open_brackets == 0 => *self = Self::default(),
                b'\n' => self.in_quotes = false,
                b'"' => self.in_quotes = !self.in_quotes,
                b'\\' => drop(bytes.next()),
                _ if self.in_quotes => {}
                b'[' | b'{' => self.open_brackets += 1,
                b']' | b'}' => self.open_brackets = self.open_brackets.saturating_sub(1),
                _ => {}
            }
            if !self.in_quotes && !byte.is_ascii_whitespace() {
                self.last = Some(byte);
            }
        }
    }

    fn pass_csv(&mut self, text: &str) {
        for (at, byte) in text.bytes().enumerate() {
            let last = self.last.replace(byte).unwrap_or(b'\n');
            if byte != b'"' {
                continue;
            }
            self.has_stray_quote |= match last {
                _ if self.in_quotes => false,
                b'\n' | b'\r' => false,
                b',' | b';' | b'\t' | b'|' => *self.separator.get_or_insert(last) != last,
                b'"' => at == 0,
                _ => true,
            };
            // No reader takes the quote of `5" nail` for the start of a cell.
            self.in_quotes = !self.in_quotes && !last.is_ascii_alphanumeric();
        }
    }
}
