//! `fumehood clean`.

mod batch;
mod piece;

use std::io::{self, IsTerminal};
use std::mem;

use fumehood_core::{Excerpt, SanitizedHtml};
use fumehood_mail::RawMessage;

use self::piece::{Output, Piece};
use crate::console::{self, Console, Problem, Status};
use crate::input::{self, EncodingArg, Source};
use crate::sanitizer::{ConfiguredSanitizer, SanitizerArgs};
use crate::{eml, lines, ordered};

/// Between the texts of two files, or of two parts of a message.
const TEXT_GAP: &str = "\n\n";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Files to clean; FILE.eml is a mail message, and - is standard input
    ///
    /// If there are several, the HTML of each follows a comment with its name.
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<Source>,

    /// Read one JSON object a line, and answer each with one line
    ///
    /// A row has "html", or else a whole mail in `raw_message` or `raw_message_base64`. It may have
    /// its own "base", `id_prefix`, "attachments" and `remote_content`.
    ///
    /// Each comes back at once and in order, with its other keys, with "html" replaced, and with
    /// "outcome": `html`, `too_large`, `too_slow`, `invalid` or `bug`. If it failed, "html" is null
    /// and "error" says why.
    #[arg(long)]
    jsonl: bool,

    /// Read every file as a whole mail message, whatever its name, and standard input too
    #[arg(long, conflicts_with = "jsonl")]
    message: bool,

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

pub(crate) fn run(args: &Args) -> Status {
    let may_read_messages = args.jsonl || args.files.iter().any(|file| args.is_message(file));
    let sanitizer = match args
        .check_file_names()
        .and_then(|()| args.sanitizer.configure(may_read_messages))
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
        let clean = |line| batch::answer(args, &sanitizer, line);
        ordered::for_each(jobs, args.files.iter().flat_map(read), clean, emit)
    } else {
        let documents = args.files.iter().map(|source| {
            let raw = if args.is_message(source) {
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
    fn is_message(&self, file: &Source) -> bool {
        self.message || file.is_named_eml()
    }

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
                let message = sanitizer.clean_message(*raw, None, self.input);
                (message.parts().to_vec(), eml::left_out(source, &message))
            }
            Err(problem) => return Piece::nothing(problem),
        };
        let (mut written, _) = self.format(&parts);
        if self.files.len() > 1 && !self.text {
            // Sanitized HTML holds no comment, so no file can forge this line. With no `>` in it, a
            // name cannot end the comment.
            let name = console::printable(&source.to_string()).replace('>', "&gt;");
            written = format!("<!-- {name} -->\n{written}\n");
        }
        Piece {
            output: Output::Bytes(written.into()),
            problems,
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
