//! A future that Python polls, so that the waiting is Python's own: a thread's or an event loop's.

use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use fumehood_worker::Error;
use pyo3::prelude::*;

use super::answer::{Answer, failure};
use crate::guard;

type Pending = Pin<Box<dyn Future<Output = Result<Answer, Error>> + Send>>;

/// It starts at its first poll. The lock only makes it `Sync`.
#[pyclass(module = "fumehood._native")]
pub(crate) struct Operation(Mutex<Option<Pending>>);

impl Operation {
    pub(super) fn new(work: impl Future<Output = Result<Answer, Error>> + Send + 'static) -> Self {
        Self(Mutex::new(Some(Box::pin(work))))
    }

    fn work(&mut self) -> &mut Option<Pending> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Operation {
    /// The answer, or else `None`, and then another thread calls `wake` when there may be one.
    fn poll(&mut self, py: Python<'_>, wake: Py<PyAny>) -> PyResult<Option<Answer>> {
        let Some(work) = self.work() else {
            return Ok(None);
        };
        let waker = Waker::from(Arc::new(PythonWaker(wake)));
        match guard::run(py, 0, || {
            work.as_mut().poll(&mut Context::from_waker(&waker))
        })? {
            Poll::Ready(answer) => answer.map(Some).map_err(|error| failure(py, &error)),
            Poll::Pending => Ok(None),
        }
    }

    /// Takes it off the queue or kills its child, unless it has ended.
    fn close(&mut self) {
        *self.work() = None;
    }
}

struct PythonWaker(Py<PyAny>);

impl Wake for PythonWaker {
    fn wake(self: Arc<Self>) {
        // It fails only if the event loop or the interpreter has closed, and then nobody waits.
        Python::try_attach(|py| self.0.call0(py).is_ok());
    }
}
