//! The child's last word: a summary, or why it stopped.

use serde::{Deserialize, Serialize};

use crate::limits::{KIB, MAX_WARNINGS};

/// The longest name, expression or message that a child quotes.
const MAX_QUOTE_BYTES: usize = 512;

/// Room for every warning's two quotes, were JSON to spend six bytes on each of their bytes.
pub(super) const MAX_ENDING_BYTES: usize = MAX_WARNINGS * (2 * 6 * MAX_QUOTE_BYTES + KIB);

pub(crate) type Ending = Result<Summary, Failure>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// Each with the index of its output.
    pub(crate) warnings: Vec<(usize, MissingValue)>,
    #[serde(default)]
    pub(crate) omitted_warnings: usize,
    pub(crate) peak_heap_bytes: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct MissingValue {
    pub(crate) place: Place,
    pub(crate) expression: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) include: Option<String>,
    pub(crate) line: Option<u32>,
}

/// It concerns the first task that has sent no output.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) fault: Fault,
    pub(crate) place: Place,
    pub(crate) detail: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Fault {
    Context,
    Syntax,
    MissingValue,
    Evaluation,
    Fuel,
    Recursion,
    Output,
    /// A value extends the host of a URL.
    Host,
    /// The exercise of [`Mode::Check`](super::Mode::Check) went wrong.
    Check,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self {
            fault,
            place: Place::default(),
            detail: None,
        }
    }
}

/// Shortens a quote, so that an honest ending always fits in its frame.
pub(crate) fn clip(text: &str) -> String {
    let start = (0..=MAX_QUOTE_BYTES.min(text.len()))
        .rev()
        .find_map(|end| text.get(..end));
    start.unwrap_or_default().to_owned()
}
