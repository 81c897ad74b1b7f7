//! What came of one context, for a person on standard error and for a program as JSON. The field names
//! of [`Answer`] are the keys of `--json`.

use std::fmt::{self, Display};

use fumehood_worker::{Error, ErrorKind, Rendered};
use serde::Serialize;

use super::Args;
use crate::console::Problem;
use crate::input::{InputError, Source};
use crate::ordered::Weigh;
use crate::row::without_position;

#[derive(Debug, Default, Serialize)]
pub(super) struct Answer {
    /// Where its context stands in `--contexts`.
    #[serde(skip)]
    row: Option<Place>,
    output: Option<String>,
    warnings: Vec<Note>,
    error: Option<Failure>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(super) struct Place {
    file: Option<String>,
    line: Option<usize>,
}

#[derive(Debug, Serialize)]
struct Note {
    message: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(Debug, Serialize)]
pub(super) struct Failure {
    kind: FailureKind,
    #[serde(flatten)]
    note: Note,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum FailureKind {
    Syntax,
    MissingValue,
    Evaluation,
    /// The template passed a limit, or crashed its process.
    Limit,
    /// A file or a row is not what it should be.
    InvalidInput,
    /// Neither the template nor its context is at fault.
    CannotRun,
}

impl Place {
    pub(super) fn new(file: &Source, line: Option<usize>) -> Self {
        let file = Some(file.to_string());
        Self { file, line }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file.as_deref().unwrap_or_default())?;
        self.line.map_or(Ok(()), |line| write!(f, ": line {line}"))
    }
}

impl Answer {
    pub(super) fn rendered(rendered: Rendered<String>, args: &Args) -> Self {
        let mut warnings = Vec::new();
        for warning in rendered.warnings {
            let value = (warning.expression).map_or("a value".into(), |name| format!("`{name}`"));
            warnings.push(Note {
                message: format!("{value} is missing"),
                place: args.place(warning.include.as_deref(), warning.line),
            });
        }
        if let more @ 1.. = rendered.omitted_warnings {
            warnings.push(Note {
                message: format!("values are missing at {more} more places"),
                place: args.place(None, None),
            });
        }
        Self {
            output: Some(rendered.output),
            warnings,
            ..Self::default()
        }
    }

    pub(super) fn for_row(self, row: Place) -> Self {
        let row = Some(row);
        Self { row, ..self }
    }

    pub(super) fn output(&self) -> &str {
        self.output.as_deref().unwrap_or_default()
    }

    pub(super) fn to_json_line(&self) -> String {
        serde_json::to_string(self).expect("an answer can be serialized") + "\n"
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = Problem> {
        // A line of the template does not say which row it failed for.
        let place = |note: &Note| match &self.row {
            Some(row) if row.file != note.place.file => format!("{row}: {}", note.place),
            _ => note.place.to_string(),
        };
        let error = (self.error.iter()).map(move |Failure { kind, note }| match kind {
            _ if note.place.file.is_none() => Problem::wrong_call(&note.message),
            FailureKind::CannotRun => {
                Problem::wrong_call(format_args!("{}: {}", note.place, note.message))
            }
            _ => Problem::bad_content(place(note), &note.message),
        });
        let warning = move |note| Problem::warning(place(note), &note.message);
        self.warnings.iter().map(warning).chain(error)
    }
}

impl From<Failure> for Answer {
    fn from(failure: Failure) -> Self {
        Self {
            error: Some(failure),
            ..Self::default()
        }
    }
}

impl Weigh for Answer {
    fn heap_bytes(&self) -> usize {
        let warnings = self.warnings.iter().map(|note| note.message.len());
        self.output().len() + warnings.sum::<usize>()
    }
}

impl Failure {
    fn new(kind: FailureKind, place: Place, message: impl Display) -> Self {
        let message = message.to_string();
        let note = Note { message, place };
        Self { kind, note }
    }

    pub(super) fn wrong_call(message: impl Display) -> Self {
        Self::new(FailureKind::CannotRun, Place::default(), message)
    }

    pub(super) fn of_input(file: &Source, error: &InputError) -> Self {
        let kind = match error {
            InputError::Unreadable(_) => FailureKind::CannotRun,
            _ => FailureKind::InvalidInput,
        };
        Self::new(kind, Place::new(file, None), error)
    }

    pub(super) fn not_json(error: &serde_json::Error, context: Option<Place>) -> Self {
        let place = context.unwrap_or_default();
        let message = match place.line {
            Some(_) => format!("{} at column {}", without_position(error), error.column()),
            None => error.to_string(),
        };
        let message = format_args!("not JSON: {message}");
        Self::new(FailureKind::InvalidInput, place, message)
    }

    pub(super) fn of_worker(error: &Error, args: &Args, context: Option<Place>) -> Self {
        let kind = match error.kind() {
            ErrorKind::Syntax => FailureKind::Syntax,
            ErrorKind::MissingValue => FailureKind::MissingValue,
            ErrorKind::Evaluation | ErrorKind::UnsafeOutput => FailureKind::Evaluation,
            ErrorKind::InvalidContext | ErrorKind::InvalidJob => FailureKind::InvalidInput,
            ErrorKind::Spawn | ErrorKind::Executable | ErrorKind::Confinement => {
                FailureKind::CannotRun
            }
            _ => FailureKind::Limit,
        };
        let mut cause = error.message().to_owned();
        // A signal or a count of fuel would mean nothing to a template's author.
        let source = std::error::Error::source(error).filter(|_| kind == FailureKind::CannotRun);
        if let Some(more) = error
            .detail()
            .or(source.map(ToString::to_string).as_deref())
        {
            cause = format!("{cause}: {more}");
        }
        match (error.kind(), error.entry(), context) {
            (ErrorKind::Confinement, ..) => Self::wrong_call(format_args!(
                "{cause} (for this command, that is --no-seccomp)"
            )),
            _ if kind == FailureKind::CannotRun => Self::wrong_call(cause),
            (ErrorKind::InvalidContext | ErrorKind::Heap, None, Some(context)) => {
                Self::new(kind, context, cause)
            }
            _ => Self::new(kind, args.place(error.include(), error.line()), cause),
        }
    }
}
