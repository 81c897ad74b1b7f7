//! Confinement on Linux. The parent has already withheld the environment.

#![expect(unsafe_code, reason = "system calls that std does not wrap")]

mod calls;
mod filter;
#[cfg(test)]
mod tests;

use std::{io, process};

use libc::{c_int, c_long, c_uint, c_ulong};

use super::terms::{Confinement, Step, Terms, Unconfined};
use crate::limits::MIB;

pub(crate) const STRONGEST: Confinement = Confinement::Seccomp;

pub(super) fn confine(terms: &Terms) -> Result<Confinement, Unconfined> {
    let during = |step| {
        move |error: io::Error| Unconfined {
            step,
            errno: error.raw_os_error().unwrap_or(libc::EINVAL),
        }
    };
    // Each of these is taken, whether or not those before it succeed.
    let housekeeping = [
        // A parent that died before this has sent no request, and the child ends on reading none.
        prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL).map_err(during(Step::ParentDeath)),
        lower_limits(terms).map_err(during(Step::Limits)),
        // `RLIMIT_CORE` alone does not stop a dump that the system pipes to a program.
        prctl(libc::PR_SET_DUMPABLE, 0).map_err(during(Step::CoreDumps)),
        reset_stack_overflow_handler().map_err(during(Step::Signals)),
    ];
    match terms.level {
        Confinement::Process => {}
        Confinement::Seccomp => {
            housekeeping.into_iter().collect::<Result<(), _>>()?;
            close_inherited_descriptors().map_err(during(Step::Descriptors))?;
            install_filter().map_err(during(Step::Seccomp))?;
        }
    }
    Ok(terms.level)
}

fn checked(returned: impl Into<c_long>) -> io::Result<()> {
    if returned.into() == -1 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

fn prctl(option: c_int, value: c_int) -> io::Result<()> {
    let (value, unused) = (c_ulong::from(value.cast_unsigned()), c_ulong::MIN);
    // SAFETY: both options used in `confine` take a number, and read no memory.
    checked(unsafe { libc::prctl(option, value, unused, unused, unused) })
}

fn close_inherited_descriptors() -> io::Result<()> {
    let (first, last, flags): (c_uint, c_uint, c_uint) = (3, c_uint::MAX, 0);
    // SAFETY: the call reads no memory. Code that still owns one of these descriptors cannot reach
    // another file through it, since the process can open none that would reuse its number.
    checked(unsafe { libc::syscall(libc::SYS_close_range, first, last, flags) })
}

fn lower_limits(terms: &Terms) -> io::Result<()> {
    // The allocator is the heap limit. These hold if a bug gets round it, and so leave room for
    // malloc's overhead and, in the address space, for a large application's own code.
    let data_bytes = terms
        .max_heap_bytes
        .saturating_mul(3)
        .saturating_add(64 * MIB);
    let limits = [
        (libc::RLIMIT_DATA, data_bytes as u64),
        (
            libc::RLIMIT_AS,
            data_bytes.saturating_add(2048 * MIB) as u64,
        ),
        (libc::RLIMIT_STACK, 8 * MIB as u64),
        (libc::RLIMIT_CPU, terms.max_cpu_seconds),
        (libc::RLIMIT_CORE, 0),
    ];
    let denied = [libc::RLIMIT_FSIZE, libc::RLIMIT_NOFILE, libc::RLIMIT_NPROC]
        .into_iter()
        .filter(|_| terms.level == Confinement::Seccomp)
        .map(|resource| (resource, 0));
    for (resource, wanted) in limits.into_iter().chain(denied) {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: `limit` is a live `rlimit` for the call to fill.
        checked(unsafe { libc::getrlimit(resource, &raw mut limit) })?;
        // A hard limit that is already lower stays; raising it would be refused.
        limit.rlim_max = limit.rlim_max.min(wanted);
        limit.rlim_cur = limit.rlim_max;
        // SAFETY: `limit` is a live, initialised `rlimit`.
        checked(unsafe { libc::setrlimit(resource, &raw const limit) })?;
    }
    Ok(())
}

/// std's handler makes forbidden calls, so a stack overflow would look like an attempt to escape.
fn reset_stack_overflow_handler() -> io::Result<()> {
    // SAFETY: the default action runs none of our code.
    match unsafe { libc::signal(libc::SIGSEGV, libc::SIG_DFL) } {
        libc::SIG_ERR => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn install_filter() -> io::Result<()> {
    let filter = filter::compile(&calls::rules(process::id()), &calls::OTHERWISE);
    seccompiler::apply_filter_all_threads(&filter).map_err(|error| match error {
        seccompiler::Error::Prctl(cause) | seccompiler::Error::Seccomp(cause) => cause,
        other => io::Error::other(other),
    })
}
