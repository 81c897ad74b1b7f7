//! The machine that measures, and the programs on it.

use std::process::{Command, Stdio};
use std::{fs, thread};

use crate::Result;

/// The hardware, the compiler and the date, in one line.
pub(crate) fn describe() -> Result<String> {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo")?;
    let field = |name| {
        let line = cpuinfo.lines().find(|line| line.starts_with(name))?;
        Some(line.split_once(':')?.1.trim())
    };
    let processor = field("model name").unwrap_or("an unnamed processor");
    let is_virtual = field("flags").is_some_and(|flags| flags.contains("hypervisor"));
    let kind = if is_virtual { "virtual cores" } else { "cores" };
    let cores = thread::available_parallelism()?;
    let system = output_of(Command::new("uname").arg("-sm"))?;
    let rustc = output_of(Command::new("rustc").arg("--version"))?;
    let rust = rustc.split(' ').nth(1).ok_or("rustc gave no version")?;
    let date = output_of(Command::new("date").args(["-u", "+%F"]))?;
    Ok(format!(
        "Measured on {date}: {processor}, {cores} {kind}, {system}, Rust {rust}."
    ))
}

/// The version of a crate in `Cargo.lock`.
pub(crate) fn locked_version(name: &str) -> Result<String> {
    let id = output_of(Command::new(env!("CARGO")).args(["pkgid", name]))?;
    let (_, version) = id.rsplit_once('@').ok_or("cargo gave no version")?;
    Ok(version.to_owned())
}

/// What `command` prints, if it succeeds.
pub(crate) fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = (command.stderr(Stdio::inherit()).output())
        .map_err(|error| format!("cannot start `{program}`; is it on PATH? {error}"))?;
    if !output.status.success() {
        return Err(format!("`{program}` failed with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
