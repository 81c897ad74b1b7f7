//! The sanitizers in `benches/peers`, each in a process of its own.
//!
//! A message is one line of JSON. The peer first sends its name and versions as a string. It
//! answers an array of bodies with an array of outputs, and `null` with a timed [`Pass`] over the
//! last array. It exits when its input ends.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use fumehood_fixtures::corpus::Article;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Result;
use crate::contender::{Contender, Pass};
use crate::machine::output_of;

const NODE_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/node");
const GO_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/go");
const GO_PEER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/bluemonday-peer");
const PYTHON_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/python");
const PYTHON_ENVIRONMENT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/python-peers");

pub(crate) struct Peer {
    child: Child,
    replies: BufReader<ChildStdout>,
}

/// Installs the pinned versions, and starts each peer. Returns them with their names.
pub(crate) fn start_all() -> Result<Vec<(String, Peer)>> {
    let commands = [python_peers()?, go_peers()?, node_peers()?];
    (commands.into_iter().flatten())
        .map(|mut command| Peer::start(&mut command))
        .collect()
}

fn python_peers() -> Result<Vec<Command>> {
    let python = format!("{PYTHON_ENVIRONMENT}/bin/python");
    output_of(Command::new("python3").args(["-m", "venv", PYTHON_ENVIRONMENT]))
        .map_err(|error| format!("two peers need Python 3.10 or later, with venv: {error}"))?;
    let install = ["-m", "pip", "install", "--requirement", "requirements.txt"];
    output_of(
        Command::new(&python)
            .args(install)
            .current_dir(PYTHON_FOLDER),
    )?;
    let script = format!("{PYTHON_FOLDER}/peer.py");
    Ok(scripted(&python, &script, ["nh3", "turbohtml"]))
}

fn go_peers() -> Result<Vec<Command>> {
    let build = ["build", "-buildvcs=false", "-o", GO_PEER];
    output_of(Command::new("go").args(build).current_dir(GO_FOLDER))
        .map_err(|error| format!("bluemonday needs Go (see peers/go/go.mod): {error}"))?;
    Ok(vec![Command::new(GO_PEER)])
}

fn node_peers() -> Result<Vec<Command>> {
    let install = ["ci", "--no-audit", "--no-fund"];
    output_of(Command::new("npm").args(install).current_dir(NODE_FOLDER)).map_err(|error| {
        format!("two peers need Node.js (see `engines` in peers/node/package.json): {error}")
    })?;
    let script = format!("{NODE_FOLDER}/peer.mjs");
    Ok(scripted("node", &script, ["sanitize-html", "dompurify"]))
}

/// A command for each of the sanitizers that `script` can run.
fn scripted(interpreter: &str, script: &str, names: [&str; 2]) -> Vec<Command> {
    let command = |name| {
        let mut command = Command::new(interpreter);
        command.args([script, name]);
        command
    };
    names.map(command).into()
}

impl Peer {
    fn start(command: &mut Command) -> Result<(String, Self)> {
        let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn())
            .map_err(|error| format!("cannot start {command:?}: {error}"))?;
        let replies = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let mut peer = Self { child, replies };
        Ok((peer.receive()?, peer))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T> {
        let requests = self.child.stdin.as_mut().expect("stdin is piped");
        requests.write_all(format!("{request}\n").as_bytes())?;
        self.receive()
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut line = String::new();
        if self.replies.read_line(&mut line)? == 0 {
            return Err(format!("a peer ended early with {}", self.child.wait()?).into());
        }
        Ok(serde_json::from_str(&line)?)
    }
}

impl Contender for Peer {
    fn load(&mut self, articles: &[Article]) -> Result<Option<Vec<String>>> {
        let bodies = articles.iter().map(|article| article.html.as_str());
        self.ask(&bodies.collect()).map(Some)
    }

    fn pass(&mut self) -> Result<Pass> {
        self.ask(&Value::Null)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting first closes the peer's input, which ends it.
        _ = self.child.wait();
    }
}
