//! What the person at the terminal is told: messages, progress and the exit status.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::input::{InputError, Source};

/// How a run ended. The worst status of any part is the status of the whole.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Success = 0,
    /// Some content was refused or failed.
    BadContent = 1,
    /// A wrong call, or a file that cannot be read or written.
    CannotRun = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Something to say on standard error, and what it means for the exit status.
#[derive(Debug)]
pub(crate) struct Problem {
    status: Status,
    message: String,
}

impl Problem {
    /// Content at `place`, such as `rows.jsonl: line 7`, was refused or failed.
    pub(crate) fn bad_content(place: impl Display, cause: impl Display) -> Self {
        Self {
            status: Status::BadContent,
            message: format!("{place}: {cause}"),
        }
    }

    /// Something at `place` is worth knowing, but went through.
    pub(crate) fn warning(place: impl Display, cause: impl Display) -> Self {
        Self {
            status: Status::Success,
            message: format!("{place}: warning: {cause}"),
        }
    }

    pub(crate) fn wrong_call(message: impl Display) -> Self {
        Self {
            status: Status::CannotRun,
            message: message.to_string(),
        }
    }

    pub(crate) fn input(source: &Source, error: &InputError) -> Self {
        let status = match error {
            InputError::Unreadable(_) => Status::CannotRun,
            _ => Status::BadContent,
        };
        Self {
            status,
            message: format!("{source}: {error}"),
        }
    }

    pub(crate) fn is_warning(&self) -> bool {
        self.status == Status::Success
    }

    /// Says it, where no progress bar is in the way.
    pub(crate) fn report(&self) -> Status {
        // If standard error is gone there is nobody left to tell; the exit status still says it.
        let _ = writeln!(io::stderr(), "fumehood: {}", printable(&self.message));
        self.status
    }
}

/// Standard error during a batch: keeps messages clear of the progress bar, and the worst status.
#[derive(Debug)]
pub(crate) struct Console {
    progress: ProgressBar,
    status: Status,
}

impl Console {
    pub(crate) fn without_progress() -> Self {
        Self {
            progress: ProgressBar::hidden(),
            status: Status::Success,
        }
    }

    /// Shows how much of `sources` has been read, if standard error is a terminal.
    pub(crate) fn with_progress(sources: &[Source]) -> Self {
        let someone_is_typing = sources.contains(&Source::Stdin) && io::stdin().is_terminal();
        if someone_is_typing {
            return Self::without_progress();
        }
        let (progress, template) = match sources.iter().map(Source::size_bytes).sum() {
            Some(total) => (
                ProgressBar::new(total),
                "{bar:30} {percent:>3}%  {bytes} of {total_bytes}, {eta} left",
            ),
            None => (
                ProgressBar::no_length(),
                "{spinner} {bytes} read, {bytes_per_sec}",
            ),
        };
        let style = ProgressStyle::with_template(template).expect("both templates are valid");
        Self {
            progress: progress
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
            status: Status::Success,
        }
    }

    /// The bar, for a reader to advance.
    pub(crate) fn progress(&self) -> ProgressBar {
        self.progress.clone()
    }

    pub(crate) fn report(&mut self, problem: &Problem) {
        self.status = self.status.max(self.progress.suspend(|| problem.report()));
    }

    /// Takes the bar away and returns the worst status so far.
    pub(crate) fn finish(self) -> Status {
        self.progress.finish_and_clear();
        self.status
    }
}

/// Writes `bytes` to standard output at once, so that a program that waits for them gets them.
pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// What the result of [`print()`] means. A reader that has seen enough, as `head` does, is no failure.
pub(crate) fn output_status(written: io::Result<()>) -> Status {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Problem {
            status: Status::CannotRun,
            message: format!("cannot write the output: {error}"),
        }
        .report(),
        _ => Status::Success,
    }
}

/// `text` with everything that could drive a terminal or reorder a line spelled as an escape.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
