//! Keeps the child's executable as it was when the worker was built, so that a service which is
//! upgraded in place goes on starting the worker of its own version.
//!
//! Holding the file open would not do: `cp` writes over it, whenever no child happens to run.

use std::{
    fs::{self, Metadata},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

#[derive(Debug)]
pub(crate) struct Original {
    stamp: Stamp,
    copy: PathBuf,
    /// The copy lasts as long as this does.
    _holder: Holder,
}

impl Original {
    pub(crate) fn keep(path: &Path) -> io::Result<Self> {
        let file = fs::metadata(path)?;
        if !file.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let stamp = Stamp::of(&file);
        let (copy, holder) = copy(path, &stamp)?;
        Ok(Self {
            stamp,
            copy,
            _holder: holder,
        })
    }

    /// Runs the file at `path` for as long as that is the original, since some systems refuse to run
    /// a copy, and a copy finds no library beside itself.
    pub(crate) fn run<'a, T>(&'a self, path: &'a Path, start: impl Fn(&'a Path) -> T) -> T {
        let is_intact = || fs::metadata(path).is_ok_and(|now| Stamp::of(&now) == self.stamp);
        // It may also be replaced while it is being started.
        let started = is_intact().then(|| start(path)).filter(|_| is_intact());
        started.unwrap_or_else(|| start(&self.copy))
    }
}

#[derive(Debug, PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    /// An archive may give each release the same time, but cannot give it the same inode and change time.
    #[cfg(unix)]
    inode: (u64, u64, i64, i64),
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            len: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.dev(), file.ino(), file.ctime(), file.ctime_nsec()),
        }
    }
}

#[cfg(target_os = "linux")]
type Holder = Option<fs::File>;

/// Into memory, since a container may have no folder that can be both written and run from.
#[cfg(target_os = "linux")]
fn copy(path: &Path, stamp: &Stamp) -> io::Result<(PathBuf, Holder)> {
    use std::os::fd::AsRawFd;

    use rustix::{
        fs::{MemfdFlags, memfd_create},
        process::{Resource, getrlimit},
    };

    // The kernel keeps a running program's own file, and lets nobody write to it.
    let own = Path::new("/proc/self/exe");
    if Stamp::of(&fs::metadata(own)?) == *stamp {
        return Ok((own.into(), None));
    }
    // Writing past this limit would raise a signal that ends the service.
    if (getrlimit(Resource::Fsize).current).is_some_and(|max_bytes| max_bytes < stamp.len) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let name = |file: &fs::File| PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
    let mut writable = fs::File::from(memfd_create(
        "fumehood-template-worker",
        MemfdFlags::CLOEXEC,
    )?);
    io::copy(&mut fs::File::open(path)?, &mut writable)?;
    // Some kernels run no file that is open for writing.
    let copy = fs::File::open(name(&writable))?;
    Ok((name(&copy), Some(copy)))
}

#[cfg(not(target_os = "linux"))]
type Holder = tempfile::TempDir;

#[cfg(not(target_os = "linux"))]
fn copy(path: &Path, _: &Stamp) -> io::Result<(PathBuf, Holder)> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join(path.file_name().unwrap_or_default());
    fs::copy(path, &copy)?;
    Ok((copy, folder))
}
