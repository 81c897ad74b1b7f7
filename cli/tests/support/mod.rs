//! Runs the real `fumehood` binary in a folder of its own.

#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// The default cap on one body.
pub(crate) const MAX_BODY_BYTES: usize = 2 << 20;

/// Misnested, so that the linear pass declines it, and then a long tag to copy into every paragraph.
pub(crate) fn too_slow_body() -> String {
    format!(
        "<b><p></b><i title={}>{}",
        "t".repeat(50_000),
        "<p>x".repeat(1000)
    )
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    /// The output of a run that went through without a word.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self.stdout
    }

    /// The output of a run that ended with `status` and said `message`.
    #[track_caller]
    pub(crate) fn failure(self, status: i32, message: &str) -> String {
        assert_eq!(self.status, status, "{}", self.stderr);
        assert!(self.stderr.contains(message), "{}", self.stderr);
        self.stdout
    }
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Starts the command as a service does, which keeps it running.
    pub(crate) fn serve(&self, args: &[&str]) -> Service {
        let mut child = self.command(args).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
        Service { child, answers }
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fumehood"));
        command.args(args).current_dir(&self.0);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
        let output = thread::scope(|scope| {
            // The command may rightly exit without reading it all.
            scope.spawn(move || pipe.write_all(stdin).ok());
            child.wait_with_output().unwrap()
        });
        Run {
            status: output.status.code().expect("no signal ended the command"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub(crate) struct Service {
    child: Child,
    answers: Receiver<String>,
}

impl Service {
    /// Writes one line, and waits for one with the input still open.
    #[track_caller]
    pub(crate) fn ask(&mut self, row: impl AsRef<[u8]>) -> Value {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(&[row.as_ref(), b"\n"].concat()).unwrap();
        let answer = self.answers.recv_timeout(Duration::from_secs(60));
        serde_json::from_str(&answer.expect("the row is answered")).unwrap()
    }

    /// Closes the input, and gives the exit status.
    pub(crate) fn finish(mut self) -> i32 {
        let status = self.child.wait().unwrap();
        assert_eq!(self.answers.recv().ok(), None, "an answer too many");
        status.code().unwrap()
    }
}

pub(crate) fn fumehood(args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    Folder::new().run(args, stdin)
}

pub(crate) fn to_jsonl(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| row.to_string() + "\n").collect()
}

pub(crate) fn from_jsonl(lines: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap();
    lines.lines().map(parse).collect()
}

pub(crate) fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}
