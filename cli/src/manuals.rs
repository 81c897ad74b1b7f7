//! `fumehood completions` and `fumehood man`. Both are made from the definitions that `--help` shows.

use std::fs;
use std::path::Path;

use clap::Command;
use clap_complete::Shell;

use crate::console::{self, Problem, Status};

pub(crate) fn print_completions(mut command: Command, shell: Shell) -> Status {
    // `generate` panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "fumehood", &mut script);
    console::output_status(console::print(&script))
}

/// Writes `fumehood.1`, and a page such as `fumehood-clean.1` for each subcommand.
pub(crate) fn write_man_pages(command: Command, folder: &Path) -> Status {
    match fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder)) {
        Ok(()) => Status::Success,
        Err(error) => {
            let folder = folder.display();
            Problem::wrong_call(format_args!("{folder}: cannot be written: {error}")).report()
        }
    }
}
