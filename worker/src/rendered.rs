//! What a successful operation returns.

use crate::Entry;

/// A job's output, with what was noticed on the way.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rendered<T> {
    /// The rendered text, in the shape of the [`Job`](crate::Job). It is untrusted.
    pub output: T,
    /// One warning for each place that printed a missing value, by context, entry and line: the
    /// first 1,024.
    pub warnings: Vec<Warning>,
    /// How many more warnings there were.
    pub omitted_warnings: usize,
    /// The most live heap that the child held, over the whole job.
    pub peak_heap_bytes: usize,
}

impl<T> Rendered<T> {
    pub(crate) fn map<U>(self, f: impl FnOnce(T) -> U) -> Rendered<U> {
        Rendered {
            output: f(self.output),
            warnings: self.warnings,
            omitted_warnings: self.omitted_warnings,
            peak_heap_bytes: self.peak_heap_bytes,
        }
    }
}

/// A missing value was printed, under [`Missing::Empty`](crate::Missing::Empty) or
/// [`Missing::Null`](crate::Missing::Null).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The entry that printed it.
    pub entry: Entry,
    /// Which of the contexts of [`render_each`](crate::Worker::render_each) lacks it, from 0.
    pub context_index: Option<usize>,
    /// The include that looked it up, if it was not the entry's own source. Untrusted text.
    pub include: Option<String>,
    /// The line that looked it up, from 1, if that is known.
    pub line: Option<u32>,
    /// What was missing, such as `user.nmae`, if that is known. Untrusted text.
    pub expression: Option<String>,
}
