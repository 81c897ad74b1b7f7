//! `fumehood template`.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::fmt::Display;

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use fumehood_worker::{
    Confinement, Error, ErrorKind, Escape, Export, Missing, Rendered, Template, Worker,
};
use serde_json::value::RawValue;

use crate::console::{self, Problem, Status};
use crate::input::{self, EncodingArg, Source};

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
    let rendered = match args.render() {
        Ok(rendered) => rendered,
        Err(problem) => return problem.report(),
    };
    for warning in &rendered.warnings {
        let place = args.place(warning.include.as_deref(), warning.line);
        let value =
            (warning.expression.as_ref()).map_or("a value".into(), |name| format!("`{name}`"));
        Problem::warning(place, format_args!("{value} is missing")).report();
    }
    if rendered.omitted_warnings > 0 {
        let more = rendered.omitted_warnings;
        Problem::warning(
            &args.file,
            format_args!("values are missing at {more} more places"),
        )
        .report();
    }
    console::output_status(console::print(rendered.output.as_bytes()))
}

impl Args {
    fn render(&self) -> Result<Rendered<String>, Problem> {
        self.check_repeats()?;
        let export = Export::new(self.template()?, self.max_output);
        let context = self
            .context
            .as_ref()
            .map(|file| self.json(file))
            .transpose()?;

        let cannot_start = |cause: &dyn Display| {
            Problem::wrong_call(format_args!("cannot start the template worker: {cause}"))
        };
        let runtime = (tokio::runtime::Builder::new_current_thread().build())
            .map_err(|error| cannot_start(&error))?;
        let mut builder = Worker::builder();
        if self.no_seccomp {
            builder = builder.confinement(Confinement::Process);
        }
        let worker = builder
            .executable(env::current_exe().map_err(|error| cannot_start(&error))?)
            .arg(WORKER_ARG)
            .max_input_bytes(MAX_INPUT_BYTES)
            .build()
            .map_err(|error| self.problem(&error))?;

        let rendered = runtime.block_on(worker.render(&export, &context));
        runtime.block_on(worker.shutdown());
        rendered.map_err(|error| self.problem(&error))
    }

    /// Either repeat would lose a file's text without a word.
    fn check_repeats(&self) -> Result<(), Problem> {
        let includes = self.includes.iter().map(|include| &include.file);
        let files = includes.chain([&self.file]).chain(&self.context);
        if files.filter(|&file| *file == Source::Stdin).count() > 1 {
            return Err(Problem::wrong_call("only one file can be standard input"));
        }
        let mut names = HashSet::new();
        match self
            .includes
            .iter()
            .find(|include| !names.insert(&include.name))
        {
            Some(Include { name, .. }) => Err(Problem::wrong_call(format_args!(
                "--include names {name} twice"
            ))),
            None => Ok(()),
        }
    }

    fn template(&self) -> Result<Template<'_>, Problem> {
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

    fn read(&self, file: &Source) -> Result<String, Problem> {
        input::read_text(file, self.input.encoding(), MAX_INPUT_BYTES)
            .map_err(|error| Problem::input(file, &error))
    }

    /// Checked but not built: a tree of values could take far more memory than the worker may.
    fn json(&self, file: &Source) -> Result<Box<RawValue>, Problem> {
        RawValue::from_string(self.read(file)?)
            .map_err(|error| Problem::bad_content(file, format_args!("not JSON: {error}")))
    }

    fn place(&self, include: Option<&str>, line: Option<u32>) -> String {
        let included = self
            .includes
            .iter()
            .find(|it| Some(it.name.as_str()) == include);
        let file = included.map_or(&self.file, |include| &include.file);
        line.map_or_else(|| file.to_string(), |line| format!("{file}: line {line}"))
    }

    fn problem(&self, error: &Error) -> Problem {
        let is_deployments = matches!(
            error.kind(),
            ErrorKind::Spawn | ErrorKind::Executable | ErrorKind::Confinement
        );
        let mut cause = error.message().to_owned();
        // A signal or a count of fuel would mean nothing to a template's author.
        let source = std::error::Error::source(error).filter(|_| is_deployments);
        if let Some(more) = error
            .detail()
            .or(source.map(ToString::to_string).as_deref())
        {
            cause = format!("{cause}: {more}");
        }
        match (error.kind(), error.entry(), &self.context) {
            (ErrorKind::Confinement, ..) => Problem::wrong_call(format_args!(
                "{cause} (for this command, that is --no-seccomp)"
            )),
            _ if is_deployments => Problem::wrong_call(cause),
            (ErrorKind::InvalidContext | ErrorKind::Heap, None, Some(context)) => {
                Problem::bad_content(context, cause)
            }
            _ => Problem::bad_content(self.place(error.include(), error.line()), cause),
        }
    }
}
