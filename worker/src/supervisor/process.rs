//! One child process: starting it, talking to it, and saying what its death meant.

use std::{
    future, io,
    process::{ExitStatus, Stdio},
};

use tokio::{
    io::{AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout, Command},
};

use crate::{
    Confinement, Error, ErrorKind,
    builder::Settings,
    protocol::{
        Broken, EXIT_HEAP, EXIT_PANIC, Expected, Setup, Transcript,
        frame::{Header, Tag},
        greeting,
    },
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
    /// There is no `pre_exec` here: with one, std must `fork`, which copies the parent's page
    /// tables. The child confines itself instead.
    pub(super) fn start(settings: &Settings, spare: bool) -> Result<Self, Error> {
        let setup = Setup {
            max_heap_bytes: settings.max_heap_bytes,
            // Later than the deadline: it matters only if this process is too stalled to kill.
            max_cpu_seconds: settings.deadline.as_secs() + 2,
            spare,
        };
        let mut command = Command::new(&settings.executable);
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
    ) -> Result<Confinement, Error> {
        let confinement = match greeting::read(&mut self.stdout, &settings.executable).await {
            Ok(confinement) => confinement,
            Err(Broken::Failed(error)) => return Err(error),
            Err(Broken::Eof) => return Err(silent_death(self.wait().await?, settings)),
        };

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
            Ok(()) => Ok(confinement),
            Err(Broken::Failed(error)) => Err(error),
            Err(Broken::Eof) => {
                let error = death(self.wait().await?, settings, transcript.is_loaded());
                Err(error.in_entry(transcript.running(expected)))
            }
        }
    }

    async fn wait(&mut self) -> Result<ExitStatus, Error> {
        self.child.wait().await.map_err(|cause| {
            Error::new(ErrorKind::Crashed, "the worker process died").with_source(cause)
        })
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

/// The child ended before it had finished its greeting.
fn silent_death(status: ExitStatus, settings: &Settings) -> Error {
    if status.code().is_none() {
        return death(status, settings, false);
    }
    let fault = format!("ended ({status}) without greeting as a template worker");
    greeting::wrong_executable(&settings.executable, &fault)
}

fn death(status: ExitStatus, settings: &Settings, loaded: bool) -> Error {
    let heap = settings.max_heap_bytes;
    let (kind, message) = match status.code() {
        Some(EXIT_HEAP) if loaded => (
            ErrorKind::Heap,
            format!("the heap limit of {heap} bytes was reached"),
        ),
        Some(EXIT_HEAP) => (
            ErrorKind::Heap,
            format!(
                "the heap limit of {heap} bytes was reached while loading the context, in which \
                 small records take about 15 times their size as JSON"
            ),
        ),
        Some(0) => (
            ErrorKind::Protocol,
            "the worker process left its reply unfinished".into(),
        ),
        Some(EXIT_PANIC) => (ErrorKind::Crashed, "the template engine panicked".into()),
        _ if overflowed_stack(status) => (
            ErrorKind::Crashed,
            format!("the worker process died ({status}), as when nesting overflows its stack"),
        ),
        _ => (
            ErrorKind::Crashed,
            format!("the worker process died ({status})"),
        ),
    };
    Error::new(kind, message)
}

#[cfg(unix)]
fn overflowed_stack(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGSEGV)
}

#[cfg(not(unix))]
fn overflowed_stack(_: ExitStatus) -> bool {
    false
}
