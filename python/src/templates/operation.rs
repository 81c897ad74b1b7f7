//! A future that Python polls, so that the waiting is Python's own: a thread's or an event loop's.
//!
//! The worker's thread wakes Python through a socket. If it called Python instead, its deadlines
//! would wait for the GIL, and it would abort an interpreter that is exiting.

use std::io::{self, Write};
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
#[cfg(windows)]
use std::{net::TcpListener, net::TcpStream as Socket, os::windows::io::IntoRawSocket};
#[cfg(unix)]
use std::{os::fd::IntoRawFd, os::unix::net::UnixStream as Socket};

use fumehood_worker::Error;
use pyo3::prelude::*;

use super::answer::{Answer, failure};
use crate::guard;

type Pending = Pin<Box<dyn Future<Output = Result<Answer, Error>> + Send>>;

/// It starts at its first poll.
#[pyclass(module = "fumehood._native")]
pub(crate) struct Operation {
    /// The lock only makes it `Sync`.
    work: Mutex<Option<Pending>>,
    waker: Waker,
}

impl Operation {
    pub(super) fn new(work: impl Future<Output = Result<Answer, Error>> + Send + 'static) -> Self {
        Self {
            work: Mutex::new(Some(Box::pin(work))),
            waker: Waker::noop().clone(),
        }
    }
}

#[pymethods]
impl Operation {
    /// A socket for the caller to own. It gets a byte whenever another poll may have the answer.
    fn open_socket(&mut self) -> io::Result<i64> {
        let (ours, theirs) = socket_pair()?;
        self.waker = Arc::new(SocketWaker(ours)).into();
        Ok(theirs)
    }

    fn poll(&mut self, py: Python<'_>) -> PyResult<Option<Answer>> {
        let Some(work) = self.work.get_mut().unwrap_or_else(PoisonError::into_inner) else {
            return Ok(None);
        };
        let waker = &self.waker;
        match guard::run(py, 0, || {
            work.as_mut().poll(&mut Context::from_waker(waker))
        })? {
            Poll::Ready(answer) => answer.map(Some).map_err(|error| failure(py, &error)),
            Poll::Pending => Ok(None),
        }
    }

    /// Takes it off the queue or kills its child, unless it has ended.
    fn close(&mut self) {
        self.work = Mutex::new(None);
        self.waker.clone_from(Waker::noop());
    }
}

struct SocketWaker(Socket);

impl Wake for SocketWaker {
    fn wake(self: Arc<Self>) {
        // It fails only if the other end is closed, and then nobody waits.
        (&self.0).write_all(&[0]).ok();
    }
}

#[cfg(unix)]
fn socket_pair() -> io::Result<(Socket, i64)> {
    let (ours, theirs) = Socket::pair()?;
    Ok((ours, theirs.into_raw_fd().into()))
}

#[cfg(windows)]
fn socket_pair() -> io::Result<(Socket, i64)> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let theirs = Socket::connect(listener.local_addr()?)?;
    loop {
        let (ours, peer) = listener.accept()?;
        if peer == theirs.local_addr()? {
            return Ok((ours, theirs.into_raw_socket().cast_signed()));
        }
    }
}
