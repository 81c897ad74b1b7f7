//! `fumehood clean`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::mem;

use fumehood_core::{LeadImage, SanitizedHtml};

use crate::cleaner::{Cleaner, CleanerArgs, outcome_name};
use crate::console::{self, Console, Problem, Status};
use crate::eml::{self, Message};
use crate::input::{self, EncodingArg, InputError, Source};
use crate::lines::{self, Line};
use crate::ordered::{self, Weigh};
use crate::row::{OutputRow, Row};

/// A longer row is written straight from its line, so that memory never holds it twice. A shorter one
/// is put together beforehand, on every core.
const COPIED_ROW_MAX_BYTES: usize = 1 << 20;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Files to clean; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<Source>,

    /// Read one JSON object a line, with "html" and optionally "base"
    ///
    /// Each comes back in order with its other keys, "html" replaced (null if refused) and
    /// "outcome": `html`, `too_large`, `too_slow` or `invalid`. Under the mail policy it
    /// also has "blocked", the number of remote resources that were left out.
    #[arg(long)]
    jsonl: bool,

    /// Write plain text, for previews and search; escape it before it goes into a page
    #[arg(long)]
    text: bool,

    /// Write only the first N characters of each body's text, cut at a word
    ///
    /// With --jsonl, each row also gets "cut" (whether anything was left off) and `lead_image` (the
    /// URL of its first real picture, or null).
    #[arg(long, value_name = "N")]
    excerpt: Option<usize>,

    #[command(flatten)]
    cleaner: CleanerArgs,

    #[command(flatten)]
    input: EncodingArg,
}

/// What one file or row adds to standard output and standard error.
#[derive(Debug)]
struct Piece {
    output: Output,
    problem: Option<Problem>,
}

#[derive(Debug)]
enum Output {
    Bytes(Vec<u8>),
    LongRow(OutputRow),
}

impl Piece {
    fn nothing(problem: Problem) -> Self {
        Self {
            output: Output::Bytes(Vec::new()),
            problem: Some(problem),
        }
    }
}

impl Output {
    fn row(row: OutputRow) -> Self {
        if row.line.len() > COPIED_ROW_MAX_BYTES {
            return Self::LongRow(row);
        }
        let mut bytes = Vec::with_capacity(row.line.len());
        row.write(&mut bytes).expect("the line was parsed before");
        Self::Bytes(bytes)
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.is_empty())
    }

    fn print(&self) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => console::print(bytes),
            Self::LongRow(row) => {
                let mut stdout = BufWriter::new(io::stdout().lock());
                row.write(&mut stdout)?;
                stdout.flush()
            }
        }
    }
}

impl Weigh for Piece {
    fn heap_bytes(&self) -> usize {
        match &self.output {
            Output::Bytes(bytes) => bytes.capacity(),
            Output::LongRow(row) => row.line.len() + row.html.as_ref().map_or(0, String::len),
        }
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
        piece.output.print()
    };

    let (jobs, encoding) = (args.cleaner.jobs(), args.input.encoding());
    let written = if args.jsonl {
        let read = |source| lines::read(source, encoding, &progress);
        let clean = |line| args.clean_line(&cleaner, line);
        ordered::for_each(jobs, args.files.iter().flat_map(read), clean, emit)
    } else {
        let documents = args.files.iter().map(|source| {
            let raw = if cleaner.reads_messages && source.is_named_eml() {
                eml::read(source, args.input)
            } else {
                input::read_page(source, args.input, cleaner.max_input_bytes())
                    .map(Message::from)
                    .map_err(|error| Problem::input(source, &error))
            };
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
        raw: Result<Message, Problem>,
    ) -> Piece {
        match raw.map(|raw| cleaner.clean_message(&raw)) {
            Ok(Ok(html)) => Piece {
                output: Output::Bytes(self.format(&html).0.into()),
                problem: (source.is_named_eml() && !cleaner.reads_messages).then(|| {
                    Problem::warning(source, "read as HTML; --policy mail reads it as a message")
                }),
            },
            Ok(Err(refusal)) => Piece::nothing(Problem::bad_content(source, refusal)),
            Err(problem) => Piece::nothing(problem),
        }
    }

    fn clean_line(&self, cleaner: &Cleaner, Line { place, text }: Line<'_>) -> Piece {
        let invalid = |line, problem| self.row(cleaner, line, None, "invalid", Some(problem));
        let line = match text {
            Ok(line) => line,
            Err(error @ InputError::Unreadable(_)) => {
                return Piece::nothing(Problem::input(place.source, &error));
            }
            Err(error) => return invalid("{}".into(), Problem::input(place.source, &error)),
        };
        let result = match Row::parse(&line).map(|row| cleaner.clean_row(&row)) {
            Ok(Ok(row)) => row.result,
            Ok(Err(error)) => return invalid(line, Problem::bad_content(place, error)),
            Err(error) => return invalid("{}".into(), Problem::bad_content(place, error)),
        };
        let problem = (result.as_ref().err()).map(|refusal| Problem::bad_content(place, refusal));
        self.row(
            cleaner,
            line,
            result.as_ref().ok(),
            outcome_name(&result),
            problem,
        )
    }

    fn row(
        &self,
        cleaner: &Cleaner,
        line: String,
        body: Option<&SanitizedHtml>,
        outcome: &str,
        problem: Option<Problem>,
    ) -> Piece {
        let (html, is_cut) = body.map(|body| self.format(body)).unzip();
        let mut added = Vec::new();
        if self.excerpt.is_some() {
            let image = body.and_then(SanitizedHtml::lead_image);
            added.push(("cut", is_cut.into()));
            added.push(("lead_image", image.as_ref().map(LeadImage::url).into()));
        }
        if cleaner.blocks_remote_content {
            added.push(("blocked", body.map(SanitizedHtml::blocked_resources).into()));
        }
        added.push(("outcome", outcome.into()));
        Piece {
            output: Output::row(OutputRow { line, html, added }),
            problem,
        }
    }

    /// What is written for `body`, and whether that is less than all of it.
    fn format(&self, body: &SanitizedHtml) -> (String, bool) {
        let excerpt = self.excerpt.map(|max_chars| body.excerpt(max_chars));
        let (html, is_cut) =
            (excerpt.as_ref()).map_or((body, false), |it| (it.html(), it.is_cut()));
        let written = if self.text {
            html.to_text()
        } else {
            html.as_str().to_owned()
        };
        (written, is_cut)
    }
}
