//! A worker's settings, their defaults and their ranges.

use std::{
    env, ffi::OsString, fmt::Debug, ops::RangeInclusive, path::PathBuf, sync::Arc, time::Duration,
};

use crate::{
    Confinement, Error, ErrorKind, Event, Worker, confinement::STRONGEST, event::Listener,
    executable::Original, limits::MIB, settings::Settings, telemetry,
};

/// The settings of a [`Worker`].
///
/// ```
/// use std::time::Duration;
///
/// let worker = fumehood_worker::Worker::builder()
///     .max_children(8)
///     .deadline(Duration::from_secs(2))
///     .build()?;
/// # Ok::<(), fumehood_worker::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct WorkerBuilder(Settings);

impl Default for WorkerBuilder {
    fn default() -> Self {
        Self(Settings {
            executable: format!("fumehood-template-worker{}", env::consts::EXE_SUFFIX).into(),
            original: None,
            args: Vec::new(),
            max_children: 4,
            max_waiting: 16,
            spares: 0,
            deadline: Duration::from_secs(5),
            max_heap_bytes: 128 * MIB,
            max_input_bytes: 16 * MIB,
            confinement: STRONGEST,
            listener: None,
        })
    }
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
}

impl WorkerBuilder {
    /// The child's executable. A relative path starts from the folder of the application's own
    /// executable, never from the working directory or `PATH`.
    /// Default: `fumehood-template-worker`.
    ///
    /// The worker keeps using the file as it was at [`build`](Self::build), whatever replaces it.
    pub fn executable(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.executable = path.into();
        self
    }

    /// Adds a leading argument for the executable, by which an application that is its own worker
    /// knows to call [`serve`](crate::serve).
    pub fn arg(mut self, arg: impl Into<OsString>) -> Self {
        self.0.args.push(arg.into());
        self
    }

    /// How many children may exist at once, spares included: 1 to 1,024. Default: 4.
    pub fn max_children(mut self, children: usize) -> Self {
        self.0.max_children = children;
        self
    }

    /// How many operations may wait for a child, up to 65,536; one more is
    /// [`Overloaded`](ErrorKind::Overloaded). Each holds its serialized input. Default: 16.
    pub fn max_waiting(mut self, operations: usize) -> Self {
        self.0.max_waiting = operations;
        self
    }

    /// How many children to start ahead of need, up to [`max_children`](Self::max_children). A
    /// spare still serves one operation only, and is replaced when that ends. Default: 0.
    pub fn spares(mut self, spares: usize) -> Self {
        self.0.spares = spares;
        self
    }

    /// The time that one operation may take, from the call to the last byte of the reply: 1 ms to
    /// 24 hours. Default: 5 s.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.0.deadline = deadline;
        self
    }

    /// The live heap that a child may hold, from 1 MiB. It is what the child's allocator hands
    /// out, not its resident memory. Default: 128 MiB.
    pub fn max_heap_bytes(mut self, bytes: usize) -> Self {
        self.0.max_heap_bytes = bytes;
        self
    }

    /// The size of one operation's sources, settings and contexts as JSON, up to 1 GiB.
    /// Default: 16 MiB.
    pub fn max_input_bytes(mut self, bytes: usize) -> Self {
        self.0.max_input_bytes = bytes;
        self
    }

    /// How the child is confined. Default: [`Confinement::Seccomp`] on the systems that have it,
    /// and there a child that cannot confine itself renders nothing.
    ///
    /// Choose [`Confinement::Process`] only for a kernel or container where that fails. A template
    /// that exploits a bug in the engine can then do whatever the service's user can.
    pub fn confinement(mut self, confinement: Confinement) -> Self {
        self.0.confinement = confinement;
        self
    }

    /// Calls `listener` with each step and outcome of every operation, in place of any earlier
    /// listener. It runs on the caller's thread or the supervisor's, so it must not block. If it
    /// panics, the operation goes on.
    ///
    /// ```
    /// let builder = fumehood_worker::Worker::builder()
    ///     .on_event(|event| println!("{} after {:?}", event.kind.name(), event.elapsed));
    /// ```
    pub fn on_event(mut self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.0.listener = Some(Listener::new(listener));
        self
    }

    /// Starts the supervisor's thread, and the spares if any. Whether the executable works is
    /// first seen by an operation: call [`Worker::check`] to know at start-up.
    ///
    /// # Errors
    ///
    /// [`InvalidSetting`](ErrorKind::InvalidSetting) if a setting is out of range, and
    /// [`Spawn`](ErrorKind::Spawn) if the system refuses the thread or cannot say where the
    /// application's executable is.
    pub fn build(self) -> Result<Worker, Error> {
        let mut settings = self.0;
        let deadlines = Duration::from_millis(1)..=Duration::from_secs(24 * 60 * 60);
        in_range("deadline", &settings.deadline, deadlines)?;
        in_range("max_children", &settings.max_children, 1..=1024)?;
        in_range("max_waiting", &settings.max_waiting, 0..=65_536)?;
        in_range("spares", &settings.spares, 0..=settings.max_children)?;
        in_range("max_heap_bytes", &settings.max_heap_bytes, MIB..=usize::MAX)?;
        in_range("max_input_bytes", &settings.max_input_bytes, 1..=1024 * MIB)?;
        if ![Confinement::Process, STRONGEST].contains(&settings.confinement) {
            let message = "`confinement` cannot be `Seccomp` on this system";
            return Err(Error::new(ErrorKind::InvalidSetting, message));
        }

        if settings.executable.is_relative() {
            let application = env::current_exe().map_err(|cause| {
                let message = "the application's own executable cannot be found: \
                               give `WorkerBuilder::executable` an absolute path";
                Error::new(ErrorKind::Spawn, message).with_source(cause)
            })?;
            settings.executable = application.with_file_name(settings.executable);
        }
        settings.original = (Original::keep(&settings.executable)
            .inspect_err(telemetry::executable_not_kept))
        .ok()
        .map(Arc::new);
        Worker::start(settings)
    }
}

fn in_range<T: PartialOrd + Debug>(
    name: &str,
    value: &T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    let message = format!("`{name}` must be from {min:?} to {max:?}, not {value:?}");
    Err(Error::new(ErrorKind::InvalidSetting, message))
}
