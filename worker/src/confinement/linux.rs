//! Confinement on Linux. The parent has already withheld the environment.

#![expect(unsafe_code, reason = "system calls that std does not wrap")]

use std::{collections::BTreeMap, io};

use libc::{c_int, c_long, c_uint, c_ulong};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::{Confinement, Step, Unconfined};
use crate::{limits::MIB, protocol::Setup};

pub(super) fn confine(setup: &Setup) -> Result<Confinement, Unconfined> {
    let during = |step| {
        move |error: io::Error| Unconfined {
            step,
            errno: error.raw_os_error().unwrap_or(libc::EINVAL),
        }
    };
    // A parent that died before this has sent no request, and the child ends on reading none.
    prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL).map_err(during(Step::ParentDeath))?;
    close_inherited_descriptors().map_err(during(Step::Descriptors))?;
    lower_limits(setup).map_err(during(Step::Limits))?;
    // `RLIMIT_CORE` alone does not stop a dump that the system pipes to a program.
    prctl(libc::PR_SET_DUMPABLE, 0).map_err(during(Step::CoreDumps))?;
    reset_stack_overflow_handler().map_err(during(Step::Signals))?;
    install_filter().map_err(during(Step::Seccomp))?;
    Ok(Confinement::Seccomp)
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
    // SAFETY: the call reads no memory. `serve` never returns to code that may own a descriptor,
    // and once confined the process can open no other that would reuse its number.
    checked(unsafe { libc::syscall(libc::SYS_close_range, first, last, flags) })
}

fn lower_limits(setup: &Setup) -> io::Result<()> {
    // The allocator is the heap limit. These hold if a bug gets round it, and so leave room for
    // malloc's overhead and, in the address space, for a large application's own code.
    let data_bytes = setup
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
        (libc::RLIMIT_CPU, setup.max_cpu_seconds),
        (libc::RLIMIT_CORE, 0),
        (libc::RLIMIT_FSIZE, 0),
        (libc::RLIMIT_NOFILE, 0),
        (libc::RLIMIT_NPROC, 0),
    ];
    for (resource, wanted) in limits {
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
    let filter = filter().map_err(io::Error::other)?;
    seccompiler::apply_filter_all_threads(&filter).map_err(|error| match error {
        seccompiler::Error::Prctl(cause) | seccompiler::Error::Seccomp(cause) => cause,
        other => io::Error::other(other),
    })
}

/// Any call that is not listed kills the process.
fn filter() -> Result<BpfProgram, BackendError> {
    let bits = |argument, mask: c_int, value: c_int| {
        let mask = SeccompCmpOp::MaskedEq(mask.cast_unsigned().into());
        SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            mask,
            value.cast_unsigned().into(),
        )
    };
    let only = |conditions| SeccompRule::new(conditions).map(|rule| vec![rule]);
    let always = Vec::new;

    let not_executable = bits(2, libc::PROT_EXEC, 0)?;
    // Shared and stack-like mappings would escape `RLIMIT_DATA`.
    let private = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    let plain_memory = bits(3, private | libc::MAP_SHARED | libc::MAP_GROWSDOWN, private)?;

    let rules = BTreeMap::from([
        (
            libc::SYS_read,
            only(vec![bits(0, !0, libc::STDIN_FILENO)?])?,
        ),
        (
            libc::SYS_write,
            only(vec![bits(0, !0, libc::STDOUT_FILENO)?])?,
        ),
        (
            libc::SYS_mmap,
            only(vec![not_executable.clone(), plain_memory])?,
        ),
        (libc::SYS_mprotect, only(vec![not_executable])?),
        (
            libc::SYS_madvise,
            [libc::MADV_DONTNEED, libc::MADV_FREE]
                .into_iter()
                .map(|advice| SeccompRule::new(vec![bits(2, !0, advice)?]))
                .collect::<Result<_, _>>()?,
        ),
        (libc::SYS_brk, always()),
        (libc::SYS_mremap, always()),
        (libc::SYS_munmap, always()),
        // Seeds hash maps.
        (libc::SYS_getrandom, always()),
        (libc::SYS_exit_group, always()),
    ]);
    let arch = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(
        rules,
        SeccompAction::KillProcess,
        SeccompAction::Allow,
        arch,
    )?
    .try_into()
}

#[cfg(test)]
#[path = "linux_tests.rs"]
mod tests;
