//! A worker that outlives a fork, which its thread does not: each process starts its own.

use std::path::{self, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{mem, process};

use fumehood_worker::{Confinement, Error, Job, Worker, WorkerBuilder};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use serde_json::value::RawValue;

use super::Operation;
use super::answer::{Answer, Output, failure};
use super::jobs::AnyJob;
use crate::argument::{Pairs, Text, choose, invalid, named};

const CONFINEMENTS: &[(&str, Confinement)] = &[
    ("seccomp", Confinement::Seccomp),
    ("process", Confinement::Process),
];

#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct Supervisor {
    settings: WorkerBuilder,
    /// No Python runs while it is locked, and so no fork finds it locked.
    started: Mutex<Started>,
}

struct Started {
    worker: Worker,
    pid: u32,
}

impl Started {
    fn new(settings: &WorkerBuilder) -> Result<Self, Error> {
        Ok(Self {
            worker: settings.clone().build()?,
            pid: process::id(),
        })
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        // Stopping the parent's worker from here would take locks that its thread may have held.
        if self.pid != process::id() {
            mem::forget(self.worker.clone());
        }
    }
}

#[pymethods]
impl Supervisor {
    #[new]
    fn new(py: Python<'_>, keywords: Pairs<Option<Bound<'_, PyAny>>>) -> PyResult<Self> {
        let mut settings = Worker::builder();
        for (key, value) in keywords.0 {
            let Some(value) = value else { continue };
            settings = with(settings, &key, &value).map_err(|error| named(&*key, error))?;
        }
        let started = Started::new(&settings).map_err(|error| failure(py, &error))?;
        Ok(Self {
            settings,
            started: started.into(),
        })
    }

    fn render(&self, job: &Bound<'_, PyAny>, context: Json) -> PyResult<Operation> {
        self.start(job, Task::Render(context.0))
    }

    fn render_each(&self, job: &Bound<'_, PyAny>, contexts: Vec<Json>) -> PyResult<Operation> {
        let contexts = contexts.into_iter().map(|context| context.0);
        self.start(job, Task::RenderEach(contexts.collect()))
    }

    fn validate(&self, job: &Bound<'_, PyAny>) -> PyResult<Operation> {
        self.start(job, Task::Validate)
    }

    fn check(&self, py: Python<'_>) -> PyResult<Operation> {
        let worker = self.worker(py)?;
        Ok(Operation::new(async move {
            let confinement = worker.check().await?;
            Ok(Answer::of(&format!("{confinement:?}").to_lowercase()))
        }))
    }

    fn shutdown(&self, py: Python<'_>) -> PyResult<Operation> {
        let worker = self.worker(py)?;
        Ok(Operation::new(async move {
            worker.shutdown().await;
            Ok(Answer::default())
        }))
    }
}

impl Supervisor {
    fn worker(&self, py: Python<'_>) -> PyResult<Worker> {
        self.worker_of_this_process()
            .map_err(|error| failure(py, &error))
    }

    fn worker_of_this_process(&self) -> Result<Worker, Error> {
        let mut started = self.started.lock().unwrap_or_else(PoisonError::into_inner);
        if started.pid != process::id() {
            *started = Started::new(&self.settings)?;
        }
        Ok(started.worker.clone())
    }

    fn start(&self, job: &Bound<'_, PyAny>, task: Task) -> PyResult<Operation> {
        let (worker, job) = (self.worker(job.py())?, AnyJob::read(job)?);
        Ok(Operation::new(async move {
            match job {
                AnyJob::Template(job) => task.run(&worker, &job).await,
                AnyJob::Batch(job) => task.run(&worker, &job).await,
                AnyJob::Mail(job) => task.run(&worker, &*job).await,
                AnyJob::RemoteCall(job) => task.run(&worker, &*job).await,
                AnyJob::Export(job) => task.run(&worker, &job).await,
            }
        }))
    }
}

enum Task {
    Render(Box<RawValue>),
    RenderEach(Vec<Box<RawValue>>),
    Validate,
}

impl Task {
    async fn run(
        self,
        worker: &Worker,
        job: &impl Job<Output: Into<Output>>,
    ) -> Result<Answer, Error> {
        Ok(match self {
            Self::Render(context) => {
                Answer::new(worker.render(job, &context).await?, |output| vec![output])
            }
            Self::RenderEach(contexts) => {
                Answer::new(worker.render_each(job, &contexts).await?, |outputs| outputs)
            }
            Self::Validate => worker.validate(job).await.map(|()| Answer::default())?,
        })
    }
}

/// A context, which Python has serialized.
struct Json(Box<RawValue>);

impl FromPyObject<'_, '_> for Json {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let json = RawValue::from_string(value.extract::<Text>()?.to_owned());
        json.map(Self).map_err(invalid)
    }
}

fn with(settings: WorkerBuilder, key: &str, value: &Bound<'_, PyAny>) -> PyResult<WorkerBuilder> {
    Ok(match key {
        "executable" => {
            settings.executable(path::absolute(value.extract::<PathBuf>()?).map_err(invalid)?)
        }
        "max_children" => settings.max_children(value.extract()?),
        "max_waiting" => settings.max_waiting(value.extract()?),
        "spares" => settings.spares(value.extract()?),
        "deadline" => {
            settings.deadline(Duration::try_from_secs_f64(value.extract()?).map_err(invalid)?)
        }
        "max_heap_bytes" => settings.max_heap_bytes(value.extract()?),
        "max_input_bytes" => settings.max_input_bytes(value.extract()?),
        "confinement" => settings.confinement(choose(value.extract()?, CONFINEMENTS)?),
        _ => return Err(PyTypeError::new_err("no such setting")),
    })
}
