//! Drives headless Chromium by its debugging protocol, over a pipe.
//!
//! The browser is `chromium` on the `PATH`, or what `FUMEHOOD_CHROMIUM` names. It can resolve no
//! host but loopback.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::PATIENCE;

/// Chromium reads commands from descriptor 3 and writes to 4. It will not start as root with its
/// sandbox on, so only root turns that off.
const LAUNCH: &str = r#"
    [ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
    exec "$0" "$@" 3<&0 4>&1 </dev/null >&2
"#;

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--window-size=1200,800",
];

/// Has `alert` report to the test, in every frame. A real dialog would block the page, and Chromium
/// refuses to close one that opens while a navigation is under way.
const REPORT_ALERTS: &str = "alert = () => reportAlert('')";

/// A browser with one tab.
pub(crate) struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    last_id: u64,
    alerts: usize,
    folder: TempDir,
}

impl Chromium {
    pub(crate) fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH])
            .arg(env::var_os("FUMEHOOD_CHROMIUM").unwrap_or("chromium".into()))
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", folder.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            for message in output.split(0).map_while(Result::ok) {
                _ = sender.send(serde_json::from_slice(&message).unwrap());
            }
        });
        let mut browser = Self {
            process,
            messages,
            session: None,
            last_id: 0,
            alerts: 0,
            folder,
        };
        let tab = browser.call("Target.createTarget", &json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", &attach)["sessionId"].take());
        browser.call("Page.enable", &json!({}));
        browser.call("Runtime.enable", &json!({}));
        browser.call("Runtime.addBinding", &json!({"name": "reportAlert"}));
        let script = json!({"source": REPORT_ALERTS});
        browser.call("Page.addScriptToEvaluateOnNewDocument", &script);
        browser
    }

    /// Goes to `url` and waits for its load event.
    pub(crate) fn open(&mut self, url: &str) {
        self.alerts = 0;
        let result = self.call("Page.navigate", &json!({"url": url}));
        assert!(result["errorText"].is_null(), "{url}: {result}");
        let has_loaded = "new Promise(done => document.readyState == 'complete' \
                          ? done() : addEventListener('load', () => done()))";
        self.evaluate(has_loaded);
    }

    /// Has the tab show pages as a phone does.
    pub(crate) fn become_phone(&mut self) {
        let screen = json!({"width": 375, "height": 667, "deviceScaleFactor": 1, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", &screen);
    }

    /// How many times the page has called `alert` since [`open`](Self::open).
    pub(crate) fn alerts(&self) -> usize {
        self.alerts
    }

    /// The value of a JavaScript expression, awaited if it is a promise.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut result = self.call("Runtime.evaluate", &params);
        assert!(result["exceptionDetails"].is_null(), "{result}");
        result["result"]["value"].take()
    }

    fn call(&mut self, method: &str, params: &Value) -> Value {
        let id = self.send(method, params);
        let started = Instant::now();
        loop {
            let mut message = self
                .messages
                .recv_timeout(PATIENCE.saturating_sub(started.elapsed()))
                .unwrap_or_else(|error| {
                    let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
                    panic!("Chromium did not answer {method}: {error}\n{log}")
                });
            if message["id"] == id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            if message["method"] == "Runtime.bindingCalled" {
                self.alerts += 1;
            }
        }
    }

    fn send(&mut self, method: &str, params: &Value) -> u64 {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        // If the browser has gone, waiting for its answer says so, with its log.
        let input = self.process.stdin.as_mut().unwrap();
        _ = input.write_all(format!("{command}\0").as_bytes());
        self.last_id
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // `wait` closes the pipe, at which Chromium exits and takes its children with it.
        if thread::panicking() {
            _ = self.process.kill();
        }
        _ = self.process.wait();
    }
}
