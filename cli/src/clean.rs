//! `fumehood clean`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::{mem, slice};

use fumehood_core::{Excerpt, LeadImage, SanitizedHtml};
use fumehood_mail::RawMessage;

use crate::console::{self, Console, Problem, Status};
use crate::eml;
use crate::input::{self, EncodingArg, InputError, Source};
use crate::lines::{self, Line};
use crate::ordered::{self, Weigh};
use crate::row::{OutputRow, Row};
use crate::sanitizer::{ConfiguredSanitizer, SanitizerArgs, outcome_name};

/// A longer row is written straight from its line, so that memory never holds it twice. A shorter one
/// is put together beforehand, on every core.
const COPIED_ROW_MAX_BYTES: usize = 1 << 20;
/// Between the texts of two files, or of two parts of a message.
const TEXT_GAP: &str = "\n\n";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Files to clean; FILE.eml is a mail message, and - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<Source>,

    /// Read one JSON object a line, with "html" and optionally "base"
    ///
    /// Each comes back in order with its other keys, "html" replaced (null if refused) and
    /// "outcome": `html`, `too_large`, `too_slow`, `invalid` or `bug`. One that lost some of
    /// its look for a browser's sake has "simplified": true. Under the mail policy each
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
    sanitizer: SanitizerArgs,

    #[command(flatten)]
    input: EncodingArg,
}

/// A whole file, not yet cleaned.
enum Document {
    Page(String),
    Message(Box<RawMessage>),
}

/// What one file or row adds to standard output and standard error.
#[derive(Debug)]
struct Piece {
    output: Output,
    problems: Vec<Problem>,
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
            problems: vec![problem],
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
    let sanitizer = match args
        .check_file_names()
        .and_then(|()| args.sanitizer.configure())
    {
        Ok(sanitizer) => sanitizer,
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
        for problem in &piece.problems {
            console.report(problem);
        }
        // Or one file's last word would run into the next one's first.
        let is_text_file = args.text && !args.jsonl && !piece.output.is_empty();
        if is_text_file && mem::replace(&mut has_written, true) {
            console::print(TEXT_GAP.as_bytes())?;
        }
        piece.output.print()
    };

    let (jobs, encoding) = (args.sanitizer.jobs(), args.input.encoding());
    let written = if args.jsonl {
        let read = |source| lines::read(source, encoding, &progress);
        let clean = |line| args.clean_line(&sanitizer, line);
        ordered::for_each(jobs, args.files.iter().flat_map(read), clean, emit)
    } else {
        let documents = args.files.iter().map(|source| {
            let raw = if source.is_named_eml() {
                eml::read(source).map(|raw| Document::Message(raw.into()))
            } else {
                input::read_page(source, args.input, sanitizer.max_input_bytes())
                    .map(Document::Page)
                    .map_err(|error| Problem::input(source, &error))
            };
            progress.inc(source.size_bytes().unwrap_or(0));
            (source, raw)
        });
        let clean = |(source, raw)| args.clean_document(&sanitizer, source, raw);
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
        sanitizer: &ConfiguredSanitizer,
        source: &Source,
        document: Result<Document, Problem>,
    ) -> Piece {
        let (parts, problems) = match document {
            Ok(Document::Page(raw)) => match sanitizer.clean_page(&raw) {
                Ok(html) => (vec![html], Vec::new()),
                Err(refusal) => return Piece::nothing(Problem::bad_content(source, refusal)),
            },
            Ok(Document::Message(raw)) => {
                let message = sanitizer.clean_message(*raw, self.input);
                (message.parts().to_vec(), eml::left_out(source, &message))
            }
            Err(problem) => return Piece::nothing(problem),
        };
        Piece {
            output: Output::Bytes(self.format(&parts).0.into()),
            problems,
        }
    }

    fn clean_line(&self, sanitizer: &ConfiguredSanitizer, Line { place, text }: Line<'_>) -> Piece {
        let invalid = |line, problem| self.row(sanitizer, line, None, "invalid", Some(problem));
        let line = match text {
            Ok(line) => line,
            Err(error @ InputError::Unreadable(_)) => {
                return Piece::nothing(Problem::input(place.source, &error));
            }
            Err(error) => return invalid("{}".into(), Problem::input(place.source, &error)),
        };
        let result = match Row::parse(&line).map(|row| sanitizer.clean_row(&row)) {
            Ok(Ok(row)) => row.result,
            Ok(Err(error)) => return invalid(line, Problem::bad_content(place, error)),
            Err(error) => return invalid("{}".into(), Problem::bad_content(place, error)),
        };
        let problem = (result.as_ref().err()).map(|refusal| Problem::bad_content(place, refusal));
        self.row(
            sanitizer,
            line,
            result.as_ref().ok(),
            outcome_name(&result),
            problem,
        )
    }

    fn row(
        &self,
        sanitizer: &ConfiguredSanitizer,
        line: String,
        body: Option<&SanitizedHtml>,
        outcome: &str,
        problem: Option<Problem>,
    ) -> Piece {
        let (html, is_cut) = body.map(|body| self.format(slice::from_ref(body))).unzip();
        let mut added = Vec::new();
        if self.excerpt.is_some() {
            let image = body.and_then(SanitizedHtml::lead_image);
            added.push(("cut", is_cut.into()));
            added.push(("lead_image", image.as_ref().map(LeadImage::url).into()));
        }
        if sanitizer.blocks_remote_content {
            added.push(("blocked", body.map(SanitizedHtml::blocked_resources).into()));
        }
        if body.is_some_and(SanitizedHtml::is_simplified) {
            added.push(("simplified", true.into()));
        }
        added.push(("outcome", outcome.into()));
        Piece {
            output: Output::row(OutputRow { line, html, added }),
            problems: problem.into_iter().collect(),
        }
    }

    /// What is written for the `parts` of one body, and whether that is less than all of it.
    fn format(&self, parts: &[SanitizedHtml]) -> (String, bool) {
        let (mut written, mut spare_chars) = (String::new(), self.excerpt);
        for part in parts {
            let excerpt = spare_chars.map(|max_chars| part.excerpt(max_chars));
            let html = excerpt.as_ref().map_or(part, Excerpt::html);
            if self.text {
                let text = html.to_text();
                if !written.is_empty() && !text.is_empty() {
                    written.push_str(TEXT_GAP);
                }
                written.push_str(&text);
            } else {
                written.push_str(html.as_str());
            }
            if excerpt.as_ref().is_some_and(Excerpt::is_cut) {
                return (written, true);
            }
            if let Some(used) = excerpt.filter(|own| !own.text().is_empty()) {
                let used_chars = used.text().chars().count() + TEXT_GAP.len();
                spare_chars = spare_chars.map(|chars| chars.saturating_sub(used_chars));
            }
        }
        (written, false)
    }
}
