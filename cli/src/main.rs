//! The `fumehood` command. It parses arguments, calls the libraries and prints.
//!
//! | Module | Job |
//! |---|---|
//! | `clean`, `audit`, `template` | One subcommand each |
//! | `manuals` | The subcommands that write shell completions and man pages |
//! | `sanitizer` | The options that `clean` and `audit` share, and the sanitizer that they describe |
//! | `policy_file`, `eml` | From a file to a policy, and to a message |
//! | `input`, `lines`, `row` | From a file to text, to lines, to the members of a JSON object |
//! | `declaration` | The encoding that a page declares |
//! | `ordered` | Work on every core, results in input order, in bounded memory |
//! | `console` | Messages, progress and the exit status |

#![forbid(unsafe_code)]

mod audit;
mod clean;
mod console;
mod declaration;
mod eml;
mod input;
mod lines;
mod manuals;
mod ordered;
mod policy_file;
mod row;
mod sanitizer;
mod template;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// For when this program is its own template worker. Otherwise it is the system allocator.
#[global_allocator]
static ALLOCATOR: fumehood_worker::CountingAllocator = fumehood_worker::CountingAllocator::new();

/// Show strangers' content safely.
#[derive(Debug, Parser)]
#[command(name = "fumehood", version, after_help = EXIT_STATUS_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS_HELP: &str = "\
Exit status:
  0  Everything went through
  1  Some content was refused or failed; standard error says why
  2  A wrong call, or a file that cannot be read or written";

const CLEAN_EXAMPLES: &str = "\
Examples:
  fumehood clean comment.html
  fumehood clean --policy article --base https://example.com/post/ article.html
  fumehood clean --policy mail message.eml
  fumehood clean --jsonl < rows.jsonl";

const AUDIT_EXAMPLES: &str = "\
Example:
  fumehood audit --policy article rows.jsonl";

const TEMPLATE_EXAMPLES: &str = "\
Examples:
  fumehood template --validate digest.html
  fumehood template --context user.json digest.html
  fumehood template --contexts users.jsonl digest.html";

#[derive(Debug, Subcommand)]
enum Command {
    /// Sanitize HTML from files or standard input
    #[command(after_long_help = CLEAN_EXAMPLES)]
    Clean(clean::Args),
    /// Report which stored rows are costly, refused, or changed by cleaning
    #[command(after_long_help = AUDIT_EXAMPLES)]
    Audit(audit::Args),
    /// Render an untrusted Jinja template in a confined process
    #[command(after_long_help = TEMPLATE_EXAMPLES)]
    Template(template::Args),
    /// Write the script that completes this command in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
    /// Write the man pages into a folder
    Man {
        /// It is created if it does not exist
        folder: PathBuf,
    },
}

fn main() -> ExitCode {
    template::serve_if_worker();
    let status = match Cli::parse().command {
        Command::Clean(args) => clean::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Template(args) => template::run(&args),
        Command::Completions { shell } => manuals::print_completions(Cli::command(), shell),
        Command::Man { folder } => manuals::write_man_pages(Cli::command(), &folder),
    };
    status.into()
}
