//! The caller's side of an operation: admission, serializing, and waiting for the answer.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    Confinement, Error, Job, Rendered, WorkerBuilder,
    builder::Settings,
    jobs::Plan,
    protocol::{Mode, Request},
    supervisor::{Answer, Supervisor},
    telemetry::{self, Operation},
};

/// Renders each job in a fresh, confined child process.
///
/// Clones share their children and queue. The futures need no particular async runtime, and
/// dropping one takes its operation off the queue or kills its child. Dropping the last clone
/// ends the spares too, without waiting; [`shutdown`](Self::shutdown) waits.
#[derive(Debug, Clone)]
pub struct Worker(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    supervisor: Supervisor,
    max_input_bytes: usize,
}

impl Worker {
    /// A worker with the default settings, which looks for `fumehood-template-worker` beside the
    /// application's own executable.
    ///
    /// # Errors
    ///
    /// As for [`WorkerBuilder::build`].
    pub fn new() -> Result<Self, Error> {
        Self::builder().build()
    }

    /// The default settings, to change.
    pub fn builder() -> WorkerBuilder {
        WorkerBuilder::default()
    }

    pub(crate) fn start(settings: Settings) -> Result<Self, Error> {
        telemetry::describe_metrics();
        Ok(Self(Arc::new(Shared {
            max_input_bytes: settings.max_input_bytes,
            supervisor: Supervisor::start(settings)?,
        })))
    }

    /// Renders `job` with the fields of `context` as its variables; `&()` gives it none.
    ///
    /// The context is serialized as JSON, once, in the first poll.
    ///
    /// # Errors
    ///
    /// Whatever goes wrong in any entry, or with the child, fails the whole job with no output.
    /// See [`ErrorKind`](crate::ErrorKind). The worker stays usable.
    pub async fn render<J, C>(&self, job: &J, context: &C) -> Result<Rendered<J::Output>, Error>
    where
        J: Job,
        C: Serialize + ?Sized,
    {
        let answer = self.run(Mode::Render, || job.plan(), context).await?;
        Ok(answer.rendered.map(|outputs| job.assemble(outputs)))
    }

    /// Checks the shape of `job` and compiles its templates and includes, rendering nothing.
    ///
    /// An unknown filter, include or variable shows only when a template runs.
    ///
    /// # Errors
    ///
    /// [`Syntax`](crate::ErrorKind::Syntax) or [`InvalidJob`](crate::ErrorKind::InvalidJob) for
    /// the first fault. Compiling is as risky as rendering, so it has the same limits and errors.
    pub async fn validate(&self, job: &impl Job) -> Result<(), Error> {
        self.run(Mode::Validate, || job.plan(), &()).await.map(drop)
    }

    /// Runs an empty operation, and returns the confinement that its child was under. Call it at
    /// start-up, so that a bad deployment fails there.
    ///
    /// # Errors
    ///
    /// Above all [`Executable`](crate::ErrorKind::Executable) and
    /// [`Confinement`](crate::ErrorKind::Confinement), whose messages name the cause.
    pub async fn check(&self) -> Result<Confinement, Error> {
        Ok(self
            .run(Mode::Validate, || Ok(Plan::new()), &())
            .await?
            .confinement)
    }

    /// Closes admission for every clone, ends what is outstanding with
    /// [`ShutDown`](crate::ErrorKind::ShutDown), and returns once every child is reaped and every
    /// admitted operation has reported its telemetry.
    pub async fn shutdown(&self) {
        self.0.supervisor.shutdown().await;
    }

    async fn run<'a, C: Serialize + ?Sized>(
        &self,
        mode: Mode,
        plan: impl FnOnce() -> Result<Plan<'a>, Error>,
        context: &C,
    ) -> Result<Answer, Error> {
        let answer = self.0.supervisor.submit(Operation::begin(), || {
            let Plan { tasks, expected } = plan()?;
            let max_output_bytes = expected.max_output_bytes;
            let request = Request {
                mode,
                max_output_bytes,
                tasks,
                context,
            };
            Ok((request.encode(self.0.max_input_bytes)?, expected))
        });
        answer?.await
    }
}
