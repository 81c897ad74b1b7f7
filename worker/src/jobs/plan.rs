//! A job as a list of entries with every limit worked out.

use std::borrow::Cow;

use crate::{
    Entry, Error, ErrorKind, Escape, Template,
    limits::{
        MAX_ALL_HEADERS_BYTES, MAX_BATCH_OUTPUT_BYTES, MAX_CONTEXTS, MAX_RECURSION,
        MAX_TEMPLATE_OUTPUT_BYTES, default_fuel,
    },
    protocol::{Expected, Task},
};

pub(crate) struct Plan<'a> {
    /// What the child is told.
    pub(crate) tasks: Vec<Task<'a>>,
    /// What its reply is held to.
    pub(crate) expected: Expected,
}

impl<'a> Plan<'a> {
    pub(crate) fn new() -> Self {
        Self {
            tasks: Vec::new(),
            expected: Expected {
                entries: Vec::new(),
                contexts: None,
                max_output_bytes: MAX_BATCH_OUTPUT_BYTES,
                max_header_value_bytes: MAX_ALL_HEADERS_BYTES,
                is_rendered: true,
            },
        }
    }

    /// Adds an entry under the template's own output limit, or the entry's if that is lower.
    pub(crate) fn push(&mut self, entry: Entry, template: &'a Template<'_>) -> Result<(), Error> {
        let own = template.max_output_bytes;
        if own > MAX_TEMPLATE_OUTPUT_BYTES {
            let message = format!(
                "only an export may raise its output limit above {MAX_TEMPLATE_OUTPUT_BYTES} bytes"
            );
            return Err(Error::new(ErrorKind::InvalidJob, message).in_entry(entry));
        }
        self.push_with_limit(
            entry,
            template,
            entry.max_line_bytes().map_or(own, |max| max.min(own)),
        )
    }

    pub(super) fn push_with_limit(
        &mut self,
        entry: Entry,
        template: &'a Template<'_>,
        max_output_bytes: usize,
    ) -> Result<(), Error> {
        if template.recursion_limit > MAX_RECURSION {
            let message = format!("a recursion limit may be at most {MAX_RECURSION}");
            return Err(Error::new(ErrorKind::InvalidJob, message).in_entry(entry));
        }
        let task = Task {
            source: Cow::Borrowed(&template.source),
            includes: Cow::Borrowed(&template.includes),
            escape: if entry == Entry::Url {
                Escape::Url
            } else {
                template.escape.unwrap_or_default()
            },
            missing: template.missing,
            null_text: template.null_text.as_deref().map(Cow::Borrowed),
            // Editors end a file with a newline, which is no part of a subject or header.
            keep_trailing_newline: entry.max_line_bytes().is_none(),
            max_output_bytes,
            fuel: template
                .fuel
                .unwrap_or_else(|| default_fuel(max_output_bytes)),
            recursion_limit: template.recursion_limit,
        };
        self.expected.push(entry, &task);
        self.tasks.push(task);
        Ok(())
    }

    /// No escaping is safe for every body, and a forgotten one must not mean none.
    pub(super) fn require_escape(entry: Entry, template: &Template<'_>) -> Result<(), Error> {
        if template.escape.is_some() {
            return Ok(());
        }
        let message = "say what this template writes, with `Template::escape`: `Escape::Html`, \
                       `Escape::Json`, `Escape::Csv`, `Escape::Url`, or `Escape::None` for plain text";
        Err(Error::new(ErrorKind::InvalidJob, message).in_entry(entry))
    }

    /// Has every entry rendered once for each of `count` contexts.
    pub(crate) fn repeat(mut self, count: usize) -> Result<Self, Error> {
        if count > MAX_CONTEXTS {
            let message = format!("one operation may have at most {MAX_CONTEXTS} contexts");
            return Err(Error::new(ErrorKind::InvalidJob, message));
        }
        self.expected.contexts = Some(count);
        Ok(self)
    }

    /// Sets the limit on all entries' output together.
    pub(super) fn limit_output(&mut self, max_bytes: usize) -> Result<(), Error> {
        if max_bytes > MAX_BATCH_OUTPUT_BYTES {
            let message = format!("an output limit may be at most {MAX_BATCH_OUTPUT_BYTES} bytes");
            return Err(Error::new(ErrorKind::InvalidJob, message));
        }
        self.expected.max_output_bytes = max_bytes;
        Ok(())
    }
}
