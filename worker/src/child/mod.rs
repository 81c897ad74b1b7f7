//! The child's life: count the heap, confine itself, serve one request, die.

mod allocator;
mod autoescape;
mod engine;
mod escape;
mod eval;
mod exercise;
mod exit;
mod extensions;
mod failure;
mod host;
mod library;
mod load;
mod names;
mod render;
mod syntax;
mod tasks;
mod value;

use std::{
    env,
    io::{self, BufWriter, Read, Write},
    panic,
};

pub use allocator::CountingAllocator;
pub use extensions::{Extensions, report_missing};
#[cfg(fuzzing)]
pub(crate) use load::load;

use crate::{
    confinement,
    protocol::{
        EXIT_PANIC, Setup,
        frame::{self, Tag},
        greeting::{BANNER, Readiness},
    },
};
use engine::Engine;
use exit::exit;

/// Makes a whole binary the worker's executable, by declaring its `main` and global allocator.
///
/// This is all of `src/bin/fumehood-template-worker.rs`:
///
/// ```no_run
/// fumehood_worker::main!();
/// ```
///
/// To add filters, functions, tests and globals, give it what [`serve_with`] takes:
///
/// ```no_run
/// fumehood_worker::main!(|extensions| {
///     extensions.filter("shout", |text: &str| text.to_uppercase() + "!");
/// });
/// ```
#[macro_export]
macro_rules! main {
    () => {
        $crate::main!(|_| {});
    };
    ($extend:expr $(,)?) => {
        #[global_allocator]
        static ALLOCATOR: $crate::CountingAllocator = $crate::CountingAllocator::new();

        fn main() {
            $crate::serve_with($extend)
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
    serve_with(|_| {})
}

/// As [`serve`], with the [`Extensions`] that `extend` adds.
///
/// `extend` runs in every child, before it is confined or sent anything. So it may read a file, and
/// must not write to standard output. What it allocates counts against the heap limit.
pub fn serve_with(extend: impl FnOnce(&mut Extensions)) -> ! {
    let mut parent = BufWriter::new(io::stdout().lock());
    // Before the setup is parsed, since a parent of another version may have sent another kind.
    let greeted = parent
        .write_all(BANNER.as_bytes())
        .and_then(|()| parent.flush());

    let setup = env::args_os()
        .last()
        .and_then(|arg| serde_json::from_str(arg.to_str()?).ok());
    let Some(setup): Option<Setup> = setup else {
        let advice = "This program renders templates for an application, which starts it itself.";
        writeln!(io::stderr(), "{advice}").ok();
        // So that whoever runs it by hand sees why it panics, if it does.
        Extensions::library(extend);
        exit(2);
    };
    // The default hook, and unwinding, make system calls that a confined process may not.
    panic::set_hook(Box::new(|_| exit(EXIT_PANIC)));

    if setup.spare {
        exercise::touch_heap();
    }
    let served =
        greeted.and_then(|()| converse(&setup, extend, &mut io::stdin().lock(), &mut parent));
    exit(i32::from(served.is_err()))
}

fn converse(
    setup: &Setup,
    extend: impl FnOnce(&mut Extensions),
    input: &mut impl Read,
    output: &mut impl Write,
) -> io::Result<()> {
    let engine = prepare(setup, extend);
    match &engine {
        Ok(engine) => frame::write_json(output, Tag::Ready, &Readiness::Confined(engine.level())),
        Err(refusal) => frame::write_json(output, Tag::Ready, refusal),
    }?;
    output.flush()?;
    let Ok(engine) = engine else {
        return Ok(());
    };

    if setup.spare {
        tasks::answer(
            &engine,
            setup,
            exercise::TYPICAL_REQUEST.into(),
            &mut io::sink(),
        )?;
    }
    allocator::forget_peak();
    tasks::answer(&engine, setup, frame::read_request(input)?, output)?;

    // Tearing down a process takes longer than a small render. Waiting to be killed keeps that
    // from competing with the delivery of the reply.
    input.read(&mut [0]).map(drop)
}

fn prepare(setup: &Setup, extend: impl FnOnce(&mut Extensions)) -> Result<Engine, Readiness> {
    if !allocator::start_counting(setup.terms.max_heap_bytes) {
        return Err(Readiness::HeapUncounted);
    }
    let library = Extensions::library(extend);
    exercise::before_confinement();
    let confined = confinement::confine(&setup.terms).map_err(Readiness::Unconfined)?;
    Ok(Engine::new(confined, library))
}
