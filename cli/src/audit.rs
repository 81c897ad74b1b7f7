//! `fumehood audit`: cleans every row of a JSONL file and reports on them, writing none back.

mod summary;
mod table;

use self::summary::{Finding, Tally};
use crate::console::{self, Console, Problem, Status};
use crate::input::{EncodingArg, InputError, Source};
use crate::lines::{self, Line};
use crate::ordered::{self, Weigh};
use crate::row::Row;
use crate::sanitizer::{ConfiguredSanitizer, SanitizerArgs};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// One JSON object a line, with "html" and optionally "id" and "base"; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: Source,

    /// Write one JSON object instead of a table
    #[arg(long)]
    json: bool,

    /// How many of the costliest rows to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    #[command(flatten)]
    sanitizer: SanitizerArgs,

    #[command(flatten)]
    input: EncodingArg,
}

enum Examined {
    Row(Finding, Option<Problem>),
    InvalidLine(Problem),
    UnreadableFile(Problem),
}

impl Weigh for Examined {
    fn heap_bytes(&self) -> usize {
        match self {
            Self::Row(finding, _) => finding.id.as_ref().map_or(0, |id| id.get().len()),
            Self::InvalidLine(_) | Self::UnreadableFile(_) => 0,
        }
    }
}

pub(crate) fn run(args: &Args) -> Status {
    let sanitizer = match args.sanitizer.configure(false) {
        Ok(sanitizer) => sanitizer,
        Err(problem) => return problem.report(),
    };
    let mut console = Console::with_progress(std::slice::from_ref(&args.file));
    let lines = lines::read(&args.file, args.input.encoding(), &console.progress());
    let mut tally = Tally::new(args.top);
    let record = |examined| {
        let problem = match examined {
            Examined::Row(finding, refusal) => {
                tally.add(finding);
                refusal
            }
            Examined::InvalidLine(problem) => {
                tally.add_invalid();
                Some(problem)
            }
            Examined::UnreadableFile(problem) => Some(problem),
        };
        if let Some(problem) = problem {
            console.report(&problem);
        }
        Ok(())
    };
    let examine = |line| examine(&sanitizer, line);
    ordered::for_each(args.sanitizer.jobs(), lines, examine, record)
        .expect("recording cannot fail");

    let status = console.finish();
    if status == Status::CannotRun {
        // A report on part of a file would pass for a report on all of it.
        return status;
    }
    let summary = tally.summary();
    if summary.rows == 0 {
        let cause =
            "no rows, so nothing was audited; if an export wrote this, check that it worked";
        Problem::warning(&args.file, cause).report();
    }
    let report = if args.json {
        serde_json::to_string(&summary).expect("a summary can be serialized") + "\n"
    } else {
        table::Table(&summary).to_string()
    };
    status.max(console::output_status(console::print(report.as_bytes())))
}

fn examine(sanitizer: &ConfiguredSanitizer, Line { place, text }: Line<'_>) -> Examined {
    let text = match text {
        Ok(text) => text,
        Err(error @ InputError::Unreadable(_)) => {
            return Examined::UnreadableFile(Problem::input(place.source, &error));
        }
        Err(error) => return Examined::InvalidLine(Problem::input(place.source, &error)),
    };
    match Row::parse(&text).and_then(|row| Ok((row.id(), sanitizer.clean_row(&row)?))) {
        Ok((id, row)) => {
            let finding = Finding::new(place.line, id, &row);
            let refusal = row.result.err();
            Examined::Row(finding, refusal.map(|it| Problem::bad_content(place, it)))
        }
        Err(error) => Examined::InvalidLine(Problem::bad_content(place, error)),
    }
}
