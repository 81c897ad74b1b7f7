//! What a child's death meant, in the words of whoever must act on it.

use std::process::ExitStatus;

use crate::{
    Error, ErrorKind,
    protocol::{EXIT_HEAP, EXIT_PANIC, greeting},
    settings::Settings,
};

/// The child ended before it had finished its greeting.
pub(super) fn before_greeting(status: ExitStatus, settings: &Settings) -> Error {
    let fault = match status.code() {
        None => return explain(status, settings, false),
        Some(EXIT_HEAP) => {
            let message = format!(
                "the worker process reached its heap limit of {} bytes as it started: raise \
                 `WorkerBuilder::max_heap_bytes`, or give its extensions less to hold",
                settings.max_heap_bytes
            );
            return Error::new(ErrorKind::Executable, message);
        }
        Some(EXIT_PANIC) => {
            let message = "the worker process panicked as it started, as when the function that \
                           adds its extensions fails: run its executable by hand to see why";
            return Error::new(ErrorKind::Executable, message);
        }
        Some(_) => format!("ended ({status}) without greeting as a template worker"),
    };
    greeting::wrong_executable(&settings.executable, &fault)
}

/// `loaded` says whether the child had got as far as a template.
pub(super) fn explain(status: ExitStatus, settings: &Settings, loaded: bool) -> Error {
    let heap = settings.max_heap_bytes;
    let died = || format!("the worker process died ({status})");
    match status.code() {
        Some(EXIT_HEAP) if loaded => Error::new(
            ErrorKind::Heap,
            format!(
                "the template needs more than the {heap} bytes of memory that it may use: make \
                 it, and the lists and strings that it builds, smaller"
            ),
        ),
        Some(EXIT_HEAP) => Error::new(
            ErrorKind::Heap,
            format!(
                "the heap limit of {heap} bytes was reached while loading the context, in which \
                 small records take about 6 times their size as JSON"
            ),
        ),
        Some(0) => Error::new(
            ErrorKind::Protocol,
            "the worker process left its reply unfinished",
        ),
        Some(EXIT_PANIC) => Error::new(
            ErrorKind::Crashed,
            "the template did something that the engine or a filter cannot handle: look for an \
             unusual value or argument",
        )
        .because("the worker process panicked".into()),
        _ if made_forbidden_call(status) => Error::new(
            ErrorKind::Confinement,
            format!(
                "the worker process was killed (SIGSYS) for a forbidden system call. That is the \
                 deployment's fault, not the template's: look for a filter of the service's own, \
                 a C library or a crate feature that uses a file, socket or process, or for a \
                 container that forbids confinement; {}",
                greeting::LESS_CONFINEMENT
            ),
        ),
        _ if loaded && overflowed_stack(status) => Error::new(
            ErrorKind::Crashed,
            "the template nests too deeply: look for a value that contains itself, or a very \
             long chain of operators",
        )
        .because(format!("{}, as when its stack overflows", died())),
        _ => Error::new(ErrorKind::Crashed, died()),
    }
}

#[cfg(unix)]
fn made_forbidden_call(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGSYS)
}

#[cfg(not(unix))]
fn made_forbidden_call(_: ExitStatus) -> bool {
    false
}

#[cfg(unix)]
fn overflowed_stack(status: ExitStatus) -> bool {
    // Unless the child has removed std's handler, that aborts.
    let signal = match crate::confinement::STRONGEST {
        crate::Confinement::Seccomp => libc::SIGSEGV,
        crate::Confinement::Process => libc::SIGABRT,
    };
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(signal)
}

#[cfg(not(unix))]
fn overflowed_stack(status: ExitStatus) -> bool {
    const STATUS_STACK_OVERFLOW: u32 = 0xC000_00FD;
    status.code() == Some(STATUS_STACK_OVERFLOW.cast_signed())
}
