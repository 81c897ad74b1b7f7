//! `fumehood template`.

mod answer;
mod session;

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::{env, slice};

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use fumehood_worker::{Escape, Missing, Template};

use self::answer::{Answer, Failure, Place};
use self::session::{CHILDREN, Session};
use crate::console::{self, Console, Status};
use crate::input::{self, EncodingArg, Source};
use crate::{lines, ordered};

/// This program is its own worker, so that there is no second file to build or install.
const WORKER_ARG: &str = "--template-worker";

const MAX_INPUT_BYTES: usize = 16 << 20;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The template; - is standard input
    file: Source,

    /// A JSON object whose members are the template's variables
    #[arg(long, value_name = "FILE.json")]
    context: Option<Source>,

    /// Render once for each line of this file, which is a JSON object; - is standard input
    ///
    /// Each line is answered at once and in order, with one line as --json writes it. A row that
    /// fails does not stop the rest.
    #[arg(long, value_name = "FILE.jsonl", conflicts_with = "context")]
    contexts: Option<Source>,

    /// Render nothing: only check the syntax, and the names of filters, tests, functions and includes
    #[arg(long, conflicts_with_all = ["context", "contexts"])]
    validate: bool,

    /// Write one JSON object, with "output", "warnings" and "error"
    #[arg(long)]
    json: bool,

    /// Let the template include, import or extend FILE as NAME; may be repeated
    #[arg(long = "include", value_name = "NAME=FILE", value_parser = include)]
    includes: Vec<Include>,

    /// How printed values are escaped [default: by the template's name, as in page.html,
    /// page.html.j2, feed.xml, body.json or rows.csv; for any other, none]
    #[arg(long, value_enum, ignore_case = true)]
    escape: Option<EscapeName>,

    /// What a value that the context lacks does
    #[arg(long, value_enum, ignore_case = true, default_value = "error")]
    missing: MissingName,

    /// Print a null as this text, in place of None
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    null: Option<String>,

    /// Run without the seccomp filter, on a kernel or in a container where it cannot be installed
    #[arg(long)]
    no_seccomp: bool,

    /// Fail if the output is longer than this; at most 33554432 (32 MiB)
    #[arg(
        long,
        value_name = "BYTES",
        default_value_t = 1 << 20,
        value_parser = RangedU64ValueParser::<usize>::new().range(0..=32 << 20),
    )]
    max_output: usize,

    #[command(flatten)]
    input: EncodingArg,
}

#[derive(Debug, Clone)]
struct Include {
    name: String,
    file: Source,
}

fn include(argument: &str) -> Result<Include, &'static str> {
    match argument.split_once('=') {
        Some((name, file)) if !name.is_empty() && !file.is_empty() => Ok(Include {
            name: name.to_owned(),
            file: OsString::from(file).into(),
        }),
        _ => Err("expected NAME=FILE, such as footer=parts/footer.html"),
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum EscapeName {
    /// Not at all
    None,
    /// For HTML or XML text and quoted attributes
    Html,
    /// As whole JSON values, quotes included
    Json,
    /// Percent-encoded
    Url,
    /// As one CSV cell each, which a spreadsheet does not run
    Csv,
}

impl EscapeName {
    fn of_file(file: &Source) -> Self {
        let Source::File(path) = file else {
            return Self::None;
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.to_ascii_lowercase();
        let is_jinja =
            |extension: &&str| ["j2", "jinja", "jinja2", "njk", "tmpl", "tpl"].contains(extension);
        let extensions = name.split_once('.').unwrap_or_default().1;
        match extensions
            .rsplit('.')
            .find(|extension| !is_jinja(extension))
        {
            Some("html" | "htm" | "xhtml" | "xml" | "svg" | "rss" | "atom" | "mjml") => Self::Html,
            Some("json") => Self::Json,
            Some("csv") => Self::Csv,
            _ => Self::None,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum MissingName {
    /// Fail, unless the template only asks whether it is there
    Error,
    /// Fail, even in {% if value %}
    Strict,
    /// Print the empty string, and warn; fail on reading a field of it
    Lenient,
    /// Print the empty string, and warn
    Empty,
    /// Print null, and warn
    Null,
}

/// Never returns if this process was started as the worker.
pub(crate) fn serve_if_worker() {
    if env::args_os().nth(1).is_some_and(|arg| arg == WORKER_ARG) {
        fumehood_worker::serve();
    }
}

pub(crate) fn run(args: &Args) -> Status {
    let mut console = match &args.contexts {
        Some(rows) if !io::stdout().is_terminal() => Console::with_progress(slice::from_ref(rows)),
        _ => Console::without_progress(),
    };
    let progress = console.progress();
    let mut emit = |answer: Answer| {
        for problem in answer.problems() {
            console.report(&problem);
        }
        if args.json || args.contexts.is_some() {
            console::print(answer.to_json_line().as_bytes())
        } else {
            console::print(answer.output().as_bytes())
        }
    };
    let written = match (Session::start(args), &args.contexts) {
        (Err(failure), _) => emit(failure.into()),
        (Ok(session), None) => emit(session.answer_once().unwrap_or_else(Answer::from)),
        (Ok(session), Some(rows)) => {
            let rows = lines::read(rows, args.input.encoding(), &progress);
            ordered::for_each(CHILDREN, rows, |row| session.answer_row(row), emit)
        }
    };
    console.finish().max(console::output_status(written))
}

impl Args {
    /// Either repeat would lose a file's text without a word.
    fn check_repeats(&self) -> Result<(), Failure> {
        let includes = self.includes.iter().map(|include| &include.file);
        let files = includes
            .chain([&self.file])
            .chain(&self.context)
            .chain(&self.contexts);
        if files.filter(|&file| *file == Source::Stdin).count() > 1 {
            return Err(Failure::wrong_call("only one file can be standard input"));
        }
        let mut names = HashSet::new();
        match self
            .includes
            .iter()
            .find(|include| !names.insert(&include.name))
        {
            Some(Include { name, .. }) => Err(Failure::wrong_call(format_args!(
                "--include names {name} twice"
            ))),
            None => Ok(()),
        }
    }

    fn template(&self) -> Result<Template<'_>, Failure> {
        let escape = self
            .escape
            .unwrap_or_else(|| EscapeName::of_file(&self.file));
        let mut template = Template::new(self.read(&self.file)?)
            .escape(match escape {
                EscapeName::None => Escape::None,
                EscapeName::Html => Escape::Html,
                EscapeName::Json => Escape::Json,
                EscapeName::Url => Escape::Url,
                EscapeName::Csv => Escape::Csv,
            })
            .missing(match self.missing {
                MissingName::Error => Missing::Error,
                MissingName::Strict => Missing::Strict,
                MissingName::Lenient => Missing::Lenient,
                MissingName::Empty => Missing::Empty,
                MissingName::Null => Missing::Null,
            });
        if let Some(text) = &self.null {
            template = template.null_as(text);
        }
        for Include { name, file } in &self.includes {
            template = template.include(name, self.read(file)?);
        }
        Ok(template)
    }

    fn read(&self, file: &Source) -> Result<String, Failure> {
        input::read_text(file, self.input.encoding(), MAX_INPUT_BYTES)
            .map_err(|error| Failure::of_input(file, &error))
    }

    /// A line of the include of that name, or of the template itself.
    fn place(&self, include: Option<&str>, line: Option<u32>) -> Place {
        let included = self
            .includes
            .iter()
            .find(|it| Some(it.name.as_str()) == include);
        let file = included.map_or(&self.file, |include| &include.file);
        Place::new(file, line.map(|line| line as usize))
    }
}
