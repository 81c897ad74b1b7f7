//! One child process: starting it, talking to it and reaping it.

use std::{
    future, io,
    path::Path,
    pin::pin,
    process::{ExitStatus, Stdio},
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout, Command},
};

use super::death;
use crate::{
    Error, ErrorKind,
    confinement::Terms,
    protocol::{
        Broken, Expected, Setup, Transcript,
        frame::{Header, Tag},
        greeting,
    },
    settings::Settings,
    telemetry,
};

pub(super) struct Process {
    child: Child,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    pub(super) pid: Option<u32>,
    pub(super) spare: bool,
}

impl Process {
    pub(super) fn start(settings: &Settings, spare: bool) -> Result<Self, Error> {
        let start = |executable| Self::start_from(executable, settings, spare);
        match &settings.original {
            Some(original) => original.run(&settings.executable, start),
            None => start(&settings.executable),
        }
    }

    /// There is no `pre_exec` here: with one, std must `fork`, which copies the parent's page
    /// tables. The child confines itself instead.
    fn start_from(executable: &Path, settings: &Settings, spare: bool) -> Result<Self, Error> {
        let setup = Setup {
            terms: Terms {
                level: settings.confinement,
                max_heap_bytes: settings.max_heap_bytes,
                // Later than the deadline: it matters only if this process is too stalled to kill.
                max_cpu_seconds: settings.deadline.as_secs() + 2,
            },
            spare,
        };
        let mut command = Command::new(executable);
        command
            .args(&settings.args)
            .arg(serde_json::to_string(&setup).expect("numbers always serialize"))
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true);
        // A Ctrl-C is for the service, which may want to finish its operations first.
        #[cfg(unix)]
        command.process_group(0);

        let mut child = command
            .spawn()
            .map_err(|cause| not_started(settings, cause))?;
        Ok(Self {
            stdin: child.stdin.take().expect("stdin is piped"),
            stdout: BufReader::new(child.stdout.take().expect("stdout is piped")),
            pid: child.id(),
            child,
            spare,
        })
    }

    /// Sends `request` once the child has shown that it is confined, and reads its reply.
    pub(super) async fn exchange(
        &mut self,
        settings: &Settings,
        request: &[u8],
        expected: &Expected,
        transcript: &mut Transcript,
    ) -> Result<(), Error> {
        match greeting::read(&mut self.stdout, &settings.executable, settings.confinement).await {
            Ok(()) => {}
            Err(Broken::Failed(error)) => return Err(error),
            Err(Broken::Eof) => return Err(death::before_greeting(self.wait().await?, settings)),
        }

        // Reading goes on meanwhile, or a child that writes and never reads would block us both.
        let send = async {
            // A child that cannot be written to has died, which the reading side reports.
            write_request(&mut self.stdin, request).await.ok();
            future::pending().await
        };
        let read = tokio::select! {
            biased;
            never = send => never,
            read = transcript.read(&mut self.stdout, expected) => read,
        };
        match read {
            Ok(()) => Ok(()),
            Err(Broken::Failed(error)) => Err(error),
            Err(Broken::Eof) => {
                let error = death::explain(self.wait().await?, settings, transcript.is_loaded());
                Err(transcript.locate(error, expected))
            }
        }
    }

    async fn wait(&mut self) -> Result<ExitStatus, Error> {
        self.child.wait().await.map_err(|cause| {
            Error::new(ErrorKind::Crashed, "the worker process died").with_source(cause)
        })
    }

    /// Reaps the child if it has died. tokio keeps the state of a wait, waker included, in the
    /// `Child`, so the future need not outlive this call.
    pub(super) fn poll_death(&mut self, context: &mut Context<'_>) -> Poll<io::Result<ExitStatus>> {
        pin!(self.child.wait()).poll(context)
    }

    /// Kills the child, if it still lives, and waits until it is gone.
    pub(super) async fn reap(&mut self) {
        // Its only failure is a child that has already been waited for.
        self.child.start_kill().ok();
        if let Err(error) = self.child.wait().await {
            telemetry::not_reaped(self.pid, &error);
        }
    }
}

async fn write_request(stdin: &mut ChildStdin, request: &[u8]) -> io::Result<()> {
    stdin
        .write_all(&Header::encode(Tag::Request, request.len()))
        .await?;
    stdin.write_all(request).await?;
    stdin.flush().await
}

fn not_started(settings: &Settings, cause: io::Error) -> Error {
    let executable = &settings.executable;
    match cause.kind() {
        io::ErrorKind::NotFound => greeting::wrong_executable(executable, "does not exist"),
        io::ErrorKind::PermissionDenied => greeting::wrong_executable(executable, "may not be run"),
        _ => Error::new(
            ErrorKind::Spawn,
            format!("{} could not be started", executable.display()),
        ),
    }
    .with_source(cause)
}
