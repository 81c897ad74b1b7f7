//! `fumehood clean`.

use std::io::{self, IsTerminal};
use std::mem;

use fumehood_core::SanitizedHtml;

use crate::cleaner::{Cleaner, CleanerArgs, outcome_name};
use crate::console::{self, Console, Problem, Status};
use crate::input::{self, EncodingArg, InputError, Source};
use crate::lines::{self, Line};
use crate::ordered::{self, Weigh};
use crate::row::Row;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Files to clean; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<Source>,

    /// Read one JSON object a line, with "html" and optionally "base"
    ///
    /// Each comes back in order with its other keys, "html" replaced (null if refused) and
    /// "outcome": `html`, `too_large`, `too_slow` or `invalid`.
    #[arg(long)]
    jsonl: bool,

    /// Write plain text, for previews and search; escape it before it goes into a page
    #[arg(long)]
    text: bool,

    #[command(flatten)]
    cleaner: CleanerArgs,

    #[command(flatten)]
    input: EncodingArg,
}

/// What one file or row adds to standard output and standard error.
#[derive(Debug)]
struct Piece {
    output: String,
    problem: Option<Problem>,
}

impl Piece {
    fn nothing(problem: Problem) -> Self {
        Self {
            output: String::new(),
            problem: Some(problem),
        }
    }

    fn invalid(row: &Row<'_>, problem: Problem) -> Self {
        Self {
            output: row.to_line(None, "invalid"),
            problem: Some(problem),
        }
    }
}

impl Weigh for Piece {
    fn heap_bytes(&self) -> usize {
        self.output.capacity()
    }
}

pub(crate) fn run(args: &Args) -> Status {
    let cleaner = match args
        .check_file_names()
        .and_then(|()| args.cleaner.cleaner())
    {
        Ok(cleaner) => cleaner,
        Err(problem) => return problem.report(),
    };
    // Output on the terminal shows progress by itself, and a bar would be drawn over it.
    let is_batch = args.jsonl || args.files.len() > 1;
    let mut console = if is_batch && !io::stdout().is_terminal() {
        Console::with_progress(&args.files)
    } else {
        Console::without_progress()
    };
    let progress = console.progress();
    let mut has_written = false;
    let emit = |piece: Piece| {
        if let Some(problem) = &piece.problem {
            console.report(problem);
        }
        // Or one file's last word would run into the next one's first.
        let is_text_file = args.text && !args.jsonl && !piece.output.is_empty();
        if is_text_file && mem::replace(&mut has_written, true) {
            console::print(b"\n\n")?;
        }
        console::print(piece.output.as_bytes())
    };

    let (jobs, encoding) = (args.cleaner.jobs(), args.input.encoding);
    let written = if args.jsonl {
        let read = |source| lines::read(source, encoding, &progress);
        let clean = |line| args.clean_line(&cleaner, line);
        ordered::for_each(jobs, args.files.iter().flat_map(read), clean, emit)
    } else {
        let documents = args.files.iter().map(|source| {
            let raw = input::read_text(source, encoding, cleaner.max_input_bytes());
            progress.inc(source.size_bytes().unwrap_or(0));
            (source, raw)
        });
        let clean = |(source, raw)| args.clean_document(&cleaner, source, raw);
        ordered::for_each(jobs.min(args.files.len()), documents, clean, emit)
    };
    console.finish().max(console::output_status(written))
}

impl Args {
    /// Any text passes for HTML, so a forgotten `--jsonl` would mangle the rows without a word.
    fn check_file_names(&self) -> Result<(), Problem> {
        match self.files.iter().find(|file| file.is_named_jsonl()) {
            Some(file) if !self.jsonl => Err(Problem::wrong_call(format_args!(
                "{file}: pass --jsonl to clean its rows, or pipe it in if it really is HTML"
            ))),
            _ => Ok(()),
        }
    }

    fn clean_document(
        &self,
        cleaner: &Cleaner,
        source: &Source,
        raw: Result<String, InputError>,
    ) -> Piece {
        match raw.map(|raw| cleaner.clean(&raw)) {
            Ok(Ok(html)) => Piece {
                output: self.format(&html),
                problem: None,
            },
            Ok(Err(refusal)) => Piece::nothing(Problem::bad_content(source, refusal)),
            Err(error) => Piece::nothing(Problem::input(source, &error)),
        }
    }

    fn clean_line(&self, cleaner: &Cleaner, Line { place, text }: Line<'_>) -> Piece {
        let text = match text {
            Ok(text) => text,
            Err(error @ InputError::Unreadable(_)) => {
                return Piece::nothing(Problem::input(place.source, &error));
            }
            Err(error) => {
                return Piece::invalid(&Row::default(), Problem::input(place.source, &error));
            }
        };
        let row = match Row::parse(&text) {
            Ok(row) => row,
            Err(error) => {
                return Piece::invalid(&Row::default(), Problem::bad_content(place, error));
            }
        };
        let result = match cleaner.clean_row(&row) {
            Ok(row) => row.result,
            Err(error) => return Piece::invalid(&row, Problem::bad_content(place, error)),
        };
        let html = result.as_ref().ok().map(|html| self.format(html));
        Piece {
            output: row.to_line(html.as_deref(), outcome_name(&result)),
            problem: result
                .err()
                .map(|refusal| Problem::bad_content(place, refusal)),
        }
    }

    fn format(&self, html: &SanitizedHtml) -> String {
        if self.text {
            html.to_text()
        } else {
            html.as_str().to_owned()
        }
    }
}
