//! The caller's side of an operation: admission, serializing, and waiting for the answer.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    Confinement, Error, Job, Rendered,
    event::Listener,
    jobs::Plan,
    protocol::{Mode, Request},
    settings::Settings,
    supervisor::Supervisor,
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
    confinement: Confinement,
    listener: Option<Listener>,
}

impl Worker {
    pub(crate) fn start(settings: Settings) -> Result<Self, Error> {
        telemetry::describe_metrics();
        Ok(Self(Arc::new(Shared {
            max_input_bytes: settings.max_input_bytes,
            confinement: settings.confinement,
            listener: settings.listener.clone(),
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
        let rendered = self.run(Mode::Render, || job.plan(), &[context]).await?;
        Ok(rendered.map(|outputs| job.assemble(outputs)))
    }

    /// Renders `job` once for each of up to 1,000 `contexts`, in order, in one operation and one
    /// process. Each template compiles once.
    ///
    /// The job's own limits, on fuel and output, hold for each context. The deadline, the heap and
    /// the input limit are for the whole operation, and so is a limit of 32 MiB of output.
    ///
    /// ```no_run
    /// # use fumehood_worker::{Error, Escape, Mail, Template, Worker};
    /// # async fn send(worker: &Worker, readers: &[serde_json::Value]) -> Result<(), Error> {
    /// let body = Template::new("<p>Dear {{ name }}").escape(Escape::Html);
    /// let mail = Mail::new(Template::new("For {{ name }}"), body);
    /// for mail in worker.render_each(&mail, readers).await?.output {
    ///     println!("{}", mail.subject);
    /// }
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`render`](Self::render). One context that fails fails them all, with no output, and
    /// [`Error::context_index`] says which it was.
    pub async fn render_each<J: Job, C: Serialize>(
        &self,
        job: &J,
        contexts: &[C],
    ) -> Result<Rendered<Vec<J::Output>>, Error> {
        let plan = || job.plan()?.repeat(contexts.len());
        let rendered = self.run(Mode::Render, plan, contexts).await?;
        Ok(rendered.map(|outputs| {
            let entries = outputs.len() / contexts.len().max(1);
            let mut outputs = outputs.into_iter();
            let next = |_| job.assemble(outputs.by_ref().take(entries).collect());
            contexts.iter().map(next).collect()
        }))
    }

    /// Checks the shape of `job` and compiles its templates and all their includes, rendering
    /// nothing. It also looks up the filters, tests, functions and includes that they name.
    ///
    /// A missing variable, an unknown method and a name that is computed show only in a render.
    ///
    /// # Errors
    ///
    /// [`InvalidJob`](crate::ErrorKind::InvalidJob), [`Syntax`](crate::ErrorKind::Syntax) or, for an
    /// unknown name, [`Evaluation`](crate::ErrorKind::Evaluation), for the first fault. Compiling is
    /// as risky as rendering, so it has the same limits and errors.
    pub async fn validate(&self, job: &impl Job) -> Result<(), Error> {
        self.run(Mode::Validate, || job.plan(), &[()])
            .await
            .map(drop)
    }

    /// Has a child render templates that use maps, a large allocation and an error, and returns the
    /// confinement that it was under. Call it at start-up, so that a bad deployment fails there.
    ///
    /// # Errors
    ///
    /// Above all [`Executable`](crate::ErrorKind::Executable) and
    /// [`Confinement`](crate::ErrorKind::Confinement), whose messages name the cause.
    pub async fn check(&self) -> Result<Confinement, Error> {
        self.run(Mode::Check, || Ok(Plan::new()), &[()]).await?;
        Ok(self.0.confinement)
    }

    /// Closes admission for every clone, ends what is outstanding with
    /// [`ShutDown`](crate::ErrorKind::ShutDown), and returns once every child is reaped and every
    /// admitted operation has reported its telemetry.
    pub async fn shutdown(&self) {
        self.0.supervisor.shutdown().await;
    }

    async fn run<'a, C: Serialize>(
        &self,
        mode: Mode,
        plan: impl FnOnce() -> Result<Plan<'a>, Error>,
        contexts: &[C],
    ) -> Result<Rendered<Vec<String>>, Error> {
        let operation = Operation::begin(self.0.listener.clone());
        let answer = self.0.supervisor.submit(operation, || {
            let Plan {
                tasks,
                mut expected,
            } = plan()?;
            expected.is_rendered = mode == Mode::Render;
            let request = Request {
                mode,
                max_output_bytes: expected.max_output_bytes,
                tasks,
                contexts: contexts.len(),
            };
            let locate = |error: Error, index| error.in_context(expected.contexts.and(Some(index)));
            let bytes = request.encode(contexts, self.0.max_input_bytes, locate)?;
            Ok((bytes, expected))
        });
        answer?.await
    }
}
