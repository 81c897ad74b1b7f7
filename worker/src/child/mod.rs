//! The child's life: count the heap, confine itself, serve one request, die.

mod allocator;
mod engine;
mod load;
mod missing;
mod print;

use std::{
    env,
    io::{self, BufWriter, Read, Write},
    panic,
};

pub use allocator::CountingAllocator;
pub(crate) use load::load;

use crate::{
    confinement::{self, Confined},
    limits::MAX_WARNINGS,
    protocol::{
        EXIT_PANIC, Ending, Mode, Setup, Summary,
        frame::{self, Tag},
        greeting::{BANNER, Readiness},
    },
};
use engine::Room;

/// Makes a whole binary the worker's executable, by declaring its `main` and global allocator.
///
/// This is all of `src/bin/fumehood-template-worker.rs`:
///
/// ```no_run
/// fumehood_worker::main!();
/// ```
#[macro_export]
macro_rules! main {
    () => {
        #[global_allocator]
        static ALLOCATOR: $crate::CountingAllocator = $crate::CountingAllocator::new();

        fn main() {
            $crate::serve()
        }
    };
}

/// Turns this process into a worker's child, which serves one operation and exits.
///
/// [`main!`](crate::main) calls it for you. An application that would sooner ship one file can be
/// its own worker: it declares the allocator, and calls this before it starts a thread or reads a
/// secret.
///
/// ```no_run
/// use fumehood_worker::{CountingAllocator, Worker};
///
/// #[global_allocator]
/// static ALLOCATOR: CountingAllocator = CountingAllocator::new();
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     if std::env::args_os().nth(1).is_some_and(|arg| arg == "--template-worker") {
///         fumehood_worker::serve();
///     }
///     let worker = Worker::builder()
///         .executable(std::env::current_exe()?)
///         .arg("--template-worker")
///         .build()?;
///     Ok(())
/// }
/// ```
pub fn serve() -> ! {
    let mut parent = BufWriter::new(io::stdout().lock());
    // Before the setup is parsed, since a parent of another version may have sent another kind.
    let greeted = parent
        .write_all(BANNER.as_bytes())
        .and_then(|()| parent.flush());

    let setup = env::args_os()
        .last()
        .and_then(|arg| serde_json::from_str(arg.to_str()?).ok());
    let Some(setup) = setup else {
        let advice = "This program renders templates for an application, which starts it itself.";
        writeln!(io::stderr(), "{advice}").ok();
        exit(2);
    };
    // The default hook, and unwinding, make system calls that a confined process may not.
    panic::set_hook(Box::new(|_| exit(EXIT_PANIC)));

    let served = greeted.and_then(|()| converse(&setup, &mut io::stdin().lock(), &mut parent));
    exit(i32::from(served.is_err()))
}

fn converse(setup: &Setup, input: &mut impl Read, output: &mut impl Write) -> io::Result<()> {
    let confined = prepare(setup);
    match &confined {
        Ok(confined) => {
            frame::write_json(output, Tag::Ready, &Readiness::Confined(confined.level()))
        }
        Err(refusal) => frame::write_json(output, Tag::Ready, refusal),
    }?;
    output.flush()?;
    let Ok(confined) = confined else {
        return Ok(());
    };

    if setup.spare {
        warm_up(&confined)?;
    }
    answer(&confined, frame::read_request(input)?, output)?;

    // Tearing down a process takes longer than a small render. Waiting to be killed keeps that
    // from competing with the delivery of the reply.
    input.read(&mut [0]).map(drop)
}

fn prepare(setup: &Setup) -> Result<Confined, Readiness> {
    if !allocator::start_counting(setup.max_heap_bytes) {
        return Err(Readiness::HeapUncounted);
    }
    confinement::confine(setup).map_err(Readiness::Unconfined)
}

/// Pages in the code that a request will need, and builds the engine's tables of built-ins
/// (`spare` in the `worker` benchmark).
fn warm_up(confined: &Confined) -> io::Result<()> {
    const REQUEST: &str = r#"{
        "mode": "Render", "max_output_bytes": 1024,
        "context": {"rows": [{"name": "a <b>", "count": 1, "price": 0.5}]},
        "tasks": [{
            "source": "{% for r in rows %}{% if r.count > 0 %}{{ r.name|upper }} {{ r.count }}{% endif %}{% endfor %}",
            "includes": {}, "escape": "Html", "missing": "Error", "keep_trailing_newline": true,
            "max_output_bytes": 1024, "fuel": 1000, "recursion_limit": 16
        }]
    }"#;
    answer(confined, REQUEST.into(), &mut io::sink())?;
    allocator::forget_peak();
    Ok(())
}

/// Not generic over its output, so that a warm-up runs the very code that the request will.
fn answer(confined: &Confined, request: Vec<u8>, mut output: &mut dyn Write) -> io::Result<()> {
    let ending = run_tasks(confined, request, &mut output)?;
    frame::write_json(&mut output, Tag::End, &ending)?;
    output.flush()
}

fn run_tasks(confined: &Confined, request: Vec<u8>, output: &mut impl Write) -> io::Result<Ending> {
    let request = match load(request) {
        Ok(request) => request,
        Err(failure) => return Ok(Err(failure)),
    };
    frame::write(output, Tag::Loaded, &[])?;

    let mut room = Room {
        output_bytes: request.max_output_bytes,
        warnings: MAX_WARNINGS,
    };
    let mut warnings = Vec::new();
    for (index, task) in request.tasks.into_iter().enumerate() {
        // The parent must know how far we got, should this task be the death of us.
        output.flush()?;
        let result = match request.mode {
            Mode::Render => engine::render(confined, &task, &request.context, &mut room),
            Mode::Validate => engine::validate(confined, &task),
        };
        match result {
            Ok(rendered) => {
                frame::write(output, Tag::Output, &rendered.text)?;
                warnings.extend(rendered.missing.into_iter().map(|missing| (index, missing)));
            }
            Err(failure) => return Ok(Err(failure)),
        }
    }
    Ok(Ok(Summary {
        warnings,
        peak_heap_bytes: allocator::peak_bytes(),
    }))
}

/// Ends the process with no clean-up, which could allocate or make a forbidden system call.
#[expect(unsafe_code, reason = "std has no exit that skips its clean-up")]
pub(crate) fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions, and runs none of this process's code.
    unsafe { libc::_exit(status) }
}
