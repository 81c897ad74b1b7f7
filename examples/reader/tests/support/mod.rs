//! Starts the real reader on a loopback port of its own, and talks HTTP to it.

#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// The ids of the rows that a new database starts with. Imported rows follow them.
pub(crate) mod id {
    pub(crate) const PENDULUM: usize = 1;
    pub(crate) const SCRIPTS: usize = 4;
    pub(crate) const TOO_LARGE: usize = 5;
    pub(crate) const TOO_SLOW: usize = 6;
    pub(crate) const FIRST_IMPORTED: usize = 7;
}

pub(crate) const TOO_LARGE_NOTE: &str = "too large to show";
pub(crate) const TOO_SLOW_NOTE: &str = "takes too long";
pub(crate) const UNAVAILABLE_NOTE: &str = "The reader is busy";

/// How long a test waits for anything before it fails.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub(crate) fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "no {expected} in {text}");
}

fn encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

pub(crate) struct Reader {
    process: Child,
    address: SocketAddr,
    folder: TempDir,
}

pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) headers: String,
    /// With replacement characters, if it is not text.
    pub(crate) body: String,
}

/// The command that starts a reader in `folder` and imports `jsonl`.
pub(crate) fn command(folder: &TempDir, jsonl: &str) -> Command {
    fs::write(folder.path().join("rows.jsonl"), jsonl).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fumehood-reader"));
    command.current_dir(folder);
    command.args(["--port", "0", "--import", "rows.jsonl"]);
    command
}

impl Reader {
    pub(crate) fn start(args: &[&str], rows: impl IntoIterator<Item = Value>) -> Self {
        Self::start_in(TempDir::new().unwrap(), args, rows)
    }

    /// Starts on the `reader.sqlite` of `folder`, if it has one.
    pub(crate) fn start_in(
        folder: TempDir,
        args: &[&str],
        rows: impl IntoIterator<Item = Value>,
    ) -> Self {
        let jsonl: String = rows.into_iter().map(|row| row.to_string() + "\n").collect();
        let mut process = command(&folder, &jsonl)
            .args(args)
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let mut greeting = String::new();
        let mut stdout = BufReader::new(process.stdout.take().unwrap());
        stdout.read_line(&mut greeting).unwrap();
        let address = greeting.trim_end().strip_prefix("Listening on http://");
        Self {
            address: address.expect("the reader starts").parse().unwrap(),
            process,
            folder,
        }
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.folder.path().join("reader.sqlite")
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub(crate) fn entry_url(&self, id: usize) -> String {
        self.url(&format!("/entries/{id}"))
    }

    pub(crate) fn get(&self, path: &str) -> Response {
        self.send(&format!("GET {path} HTTP/1.0\r\n\r\n"))
    }

    pub(crate) fn entry(&self, id: usize) -> Response {
        self.get(&format!("/entries/{id}"))
    }

    /// The ids on the first page of what `search` finds.
    #[track_caller]
    pub(crate) fn search(&self, search: &str) -> Vec<usize> {
        let page = self.get(&format!("/entries?q={}", encoded(search)));
        assert_eq!(page.status, 200, "{search}");
        page.listed_ids()
    }

    /// The ids of the mails that stand for the threads that `search` finds.
    #[track_caller]
    pub(crate) fn search_mail(&self, search: &str) -> Vec<usize> {
        let page = self.get(&format!("/inbox?q={}", encoded(search)));
        assert_eq!(page.status, 200, "{search}");
        let items = page.body.split(r#"class="item" href="/inbox/"#).skip(1);
        items
            .map(|item| item.split('?').next().unwrap().parse().unwrap())
            .collect()
    }

    pub(crate) fn digest(&self, template: &str) -> Response {
        self.post_digest("same-origin", &format!("template={}", encoded(template)))
    }

    /// `site` is what a browser says of the page that the form was on.
    pub(crate) fn post_digest(&self, site: &str, form: &str) -> Response {
        self.send(&format!(
            "POST /digest HTTP/1.0\r\nContent-Type: application/x-www-form-urlencoded\r\n\
             Sec-Fetch-Site: {site}\r\nContent-Length: {}\r\n\r\n{form}",
            form.len()
        ))
    }

    /// Ends this reader, and starts another on the same files.
    pub(crate) fn restart(mut self) -> Self {
        let folder = std::mem::replace(&mut self.folder, TempDir::new().unwrap());
        drop(self);
        Self::start_in(folder, &[], [])
    }

    /// With HTTP/1.0 a response is all that arrives before the connection closes.
    fn send(&self, request: &str) -> Response {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let response = String::from_utf8_lossy(&response);
        let (headers, body) = response.split_once("\r\n\r\n").unwrap();
        Response {
            status: headers.split(' ').nth(1).unwrap().parse().unwrap(),
            headers: headers.to_lowercase(),
            body: body.to_owned(),
        }
    }

    #[cfg(unix)]
    pub(crate) fn send_sigterm(&self) {
        let kill = format!("kill -TERM {}", self.process.id());
        let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(status.success());
    }

    pub(crate) fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Response {
    pub(crate) fn listed_ids(&self) -> Vec<usize> {
        let items = self.body.split(r#"<li id="entry-"#).skip(1);
        items
            .map(|item| item.split('"').next().unwrap().parse().unwrap())
            .collect()
    }

    /// What the page shows in place of a body.
    pub(crate) fn note(&self) -> Option<&str> {
        let (_, rest) = self.body.split_once(r#"<p class="note" role="status">"#)?;
        Some(rest.split_once("</p>")?.0)
    }

    pub(crate) fn article(&self) -> Option<&str> {
        let (_, rest) = self.body.split_once("<article>")?;
        Some(rest.rsplit_once("</article>")?.0)
    }
}
