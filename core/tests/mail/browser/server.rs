//! A server on loopback that serves one page, and notes every other request.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{mem, thread};

#[derive(Default)]
struct State {
    page: String,
    requests: Vec<String>,
    referers: usize,
}

pub(super) struct Server {
    pub(super) address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            state: Arc::default(),
        };
        let state = Arc::clone(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let state = Arc::clone(&state);
                thread::spawn(move || answer(&stream, &state));
            }
        });
        server
    }

    /// Gives the URL at which `page` is served, once.
    pub(super) fn serve(&self, page: String) -> String {
        self.state.lock().unwrap().page = page;
        format!("http://{}/page", self.address)
    }

    /// How many of the other requests have had a `Referer`.
    pub(super) fn referers(&self) -> usize {
        self.state.lock().unwrap().referers
    }

    /// The request lines since the last call.
    pub(super) fn take_requests(&self) -> Vec<String> {
        mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>) {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(request) = head.first() else { return };
    let mut state = state.lock().unwrap();
    let body = if request.starts_with("GET /page ") {
        mem::take(&mut state.page)
    } else {
        String::new()
    };
    if body.is_empty() {
        state.requests.push(request.clone());
        state.referers += head
            .iter()
            .filter(|line| line.starts_with("Referer:"))
            .count();
    }
    drop(state);
    _ = write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nCache-Control: no-store\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
}
