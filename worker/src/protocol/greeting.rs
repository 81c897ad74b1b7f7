//! How a child shows that it is a worker of this version, and confined, before it is sent
//! anyone's data.

use std::{io, path::Path};

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

use super::{
    broken::{Broken, garbled},
    frame::{Header, Tag},
};
use crate::{Confinement, Error, ErrorKind, confinement::Unconfined};

/// The child's first line. Every version must begin it with [`NAME`].
pub(crate) const BANNER: &str =
    concat!("fumehood-template-worker ", env!("CARGO_PKG_VERSION"), "\n");
const NAME: &str = "fumehood-template-worker ";

/// The last resort, where confinement does not work.
pub(crate) const LESS_CONFINEMENT: &str = "if the kernel or container cannot be changed, \
    `WorkerBuilder::confinement(Confinement::Process)` runs with the process and heap limits alone";

const MAX_BANNER_BYTES: u64 = 128;
const MAX_READY_BYTES: usize = 256;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Readiness {
    Confined(Confinement),
    Unconfined(Unconfined),
    /// The executable's global allocator is not ours, so no heap limit would hold.
    HeapUncounted,
}

/// Succeeds only if the child is confined as `asked`.
pub(crate) async fn read(
    child: &mut (impl AsyncBufRead + Unpin),
    executable: &Path,
    asked: Confinement,
) -> Result<(), Broken> {
    let mut banner = Vec::new();
    let mut line = (&mut *child).take(MAX_BANNER_BYTES);
    if !matches!(line.read_until(b'\n', &mut banner).await, Ok(1..)) {
        return Err(Broken::Eof);
    }
    if banner != BANNER.as_bytes() {
        let fault = if banner.starts_with(NAME.as_bytes()) {
            "is of another version"
        } else {
            "is not a template worker"
        };
        return Err(wrong_executable(executable, fault).into());
    }

    let header = Header::read(child).await?;
    if !header.is(Tag::Ready) || header.len > MAX_READY_BYTES {
        return Err(garbled("a garbled greeting").into());
    }
    let error = match serde_json::from_slice(&header.read_payload(child).await?) {
        Ok(Readiness::Confined(level)) if level == asked => return Ok(()),
        Ok(Readiness::Confined(_)) => wrong_executable(executable, "is not confined as asked"),
        Ok(Readiness::Unconfined(Unconfined { step, errno })) => Error::new(
            ErrorKind::Confinement,
            format!(
                "the worker process could not {step}, so it renders nothing: {LESS_CONFINEMENT}"
            ),
        )
        .with_source(io::Error::from_raw_os_error(errno)),
        Ok(Readiness::HeapUncounted) => wrong_executable(
            executable,
            "lacks `CountingAllocator` as its global allocator",
        ),
        Err(_) => garbled("a garbled greeting"),
    };
    Err(error.into())
}

/// The remedy is the same whatever is wrong with the executable.
pub(crate) fn wrong_executable(executable: &Path, fault: &str) -> Error {
    let message = format!(
        "{} {fault}: put `fumehood_worker::main!();` in the application's \
         src/bin/fumehood-template-worker.rs, build it with the application (fumehood-worker {}) \
         and ship the two side by side, or name its place with `WorkerBuilder::executable`",
        executable.display(),
        env!("CARGO_PKG_VERSION"),
    );
    Error::new(ErrorKind::Executable, message)
}
