//! The one error type. Its own words are kept apart from text that a stranger had a hand in.

use std::{borrow::Cow, fmt, io};

use crate::Entry;

/// Why an operation failed, and where.
///
/// `Display` and `Debug` quote no template, name, context or output, so both are fit for a log.
/// Where a template is at fault they speak to its author, who also needs [`detail`](Self::detail) and
/// [`include`](Self::include). The technical cause, such as a signal, is the `source()`.
pub struct Error(Box<Inner>);

struct Inner {
    kind: ErrorKind,
    message: Cow<'static, str>,
    entry: Option<Entry>,
    context_index: Option<usize>,
    include: Option<String>,
    line: Option<u32>,
    detail: Option<String>,
    source: Option<io::Error>,
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A template does not compile.
    Syntax,
    /// A template used a value that the context lacks, in a way that its [`Missing`](crate::Missing)
    /// forbids.
    MissingValue,
    /// A template did something else that cannot be done, such as calling an unknown filter.
    Evaluation,
    /// A template used up its fuel.
    Fuel,
    /// A template nested macros, includes or loops past its recursion limit.
    Recursion,
    /// A template, a remote call's headers or the whole batch rendered too much.
    OutputTooLarge,
    /// A subject, header or URL rendered a line break or a control character; or a URL is not
    /// absolute, has a `.` or `..` path segment, or has a host that a value extends.
    UnsafeOutput,
    /// The child's live heap reached its limit.
    Heap,
    /// The deadline passed, in the queue or in the child.
    Deadline,
    /// The child died: of a stack overflow, a panic or a signal.
    Crashed,
    /// The sources and the context are too large, once serialized.
    InputTooLarge,
    /// The context does not serialize to a JSON object or `null`, or nests too deeply.
    InvalidContext,
    /// The job cannot be run as it stands: too many entries or contexts, a bad header name, a bad
    /// limit, or a body that does not say how it is escaped.
    InvalidJob,
    /// Every child is busy and the queue is full. Trying later may succeed.
    Overloaded,
    /// The worker has been shut down.
    ShutDown,
    /// A setting of the [`WorkerBuilder`](crate::WorkerBuilder) is out of range.
    InvalidSetting,
    /// The system would not start the child or the supervisor's thread.
    Spawn,
    /// The executable is missing, is not a worker, or is of another version.
    Executable,
    /// The child could not confine itself, or was killed for a system call that is forbidden to it.
    Confinement,
    /// The child's reply was garbled, cut short or too long.
    Protocol,
}

impl Error {
    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What `Display` says, without the place, for a caller who words the place itself.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The entry that failed, or that was running when the child died or the deadline passed.
    #[must_use]
    pub fn entry(&self) -> Option<Entry> {
        self.0.entry
    }

    /// Which of the contexts of [`render_each`](crate::Worker::render_each) it concerns, from 0.
    #[must_use]
    pub fn context_index(&self) -> Option<usize> {
        self.0.context_index
    }

    /// The name of the include at fault, if it was not the entry's own source. Untrusted text.
    #[must_use]
    pub fn include(&self) -> Option<&str> {
        self.0.include.as_deref()
    }

    /// The line at fault, from 1, if the engine could tell.
    #[must_use]
    pub fn line(&self) -> Option<u32> {
        self.0.line
    }

    /// The explanation of the engine or the serializer, such as `` `user.nmae` is undefined ``.
    ///
    /// This is untrusted text that may quote the template and the context. Show it, escaped, to
    /// the template's author, and keep it out of logs.
    #[must_use]
    pub fn detail(&self) -> Option<&str> {
        self.0.detail.as_deref()
    }

    /// `message` reaches logs, so it must hold nothing from a job, a context or a child.
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new(Inner {
            kind,
            message: message.into(),
            entry: None,
            context_index: None,
            include: None,
            line: None,
            detail: None,
            source: None,
        }))
    }

    pub(crate) fn shut_down() -> Self {
        Self::new(
            ErrorKind::ShutDown,
            "the template worker has been shut down",
        )
    }

    pub(crate) fn in_entry(mut self, entry: impl Into<Option<Entry>>) -> Self {
        self.0.entry = entry.into();
        self
    }

    pub(crate) fn in_context(mut self, index: Option<usize>) -> Self {
        self.0.context_index = index;
        self
    }

    pub(crate) fn at(mut self, include: Option<String>, line: Option<u32>) -> Self {
        self.0.include = include;
        self.0.line = line;
        self
    }

    pub(crate) fn with_detail(mut self, detail: impl Into<Option<String>>) -> Self {
        self.0.detail = detail.into();
        self
    }

    pub(crate) fn with_source(mut self, source: io::Error) -> Self {
        self.0.source = Some(source);
        self
    }

    /// The technical cause, for the log. As with the message, no stranger's text may be in it.
    pub(crate) fn because(self, cause: String) -> Self {
        self.with_source(io::Error::other(cause))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        let Some(entry) = self.0.entry else {
            return (self.0.context_index).map_or(Ok(()), |index| {
                write!(f, " (in the context at index {index})")
            });
        };
        f.write_str(" (")?;
        if let Some(line) = self.0.line {
            write!(f, "line {line} of ")?;
        } else {
            f.write_str("in ")?;
        }
        if self.0.include.is_some() {
            f.write_str("an include of ")?;
        }
        match self.0.context_index {
            Some(index) => write!(f, "{entry}, with the context at index {index})"),
            None => write!(f, "{entry})"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("kind", &self.0.kind)
            .field("message", &self.0.message)
            .field("entry", &self.0.entry)
            .field("context_index", &self.0.context_index)
            .field("line", &self.0.line)
            .field("source", &self.0.source)
            .finish_non_exhaustive()
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}
