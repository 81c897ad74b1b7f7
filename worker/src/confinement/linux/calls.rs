//! What becomes of each system call.
//!
//! Which calls the child makes depends on the C library, the kernel and the crate features that the
//! service turns on. So a call that is not named here fails as on a kernel too old to have it, which
//! libraries are written to survive. Safety rests on the allowed calls alone: the fatal ones would
//! fail too, and are named so that an attempt to get out ends the process and is reported.

use libc::{c_int, c_long};

use super::filter::{
    Test,
    Verdict::{self, Allow, Fail, Kill},
};

pub(super) const OTHERWISE: Verdict = Fail(libc::ENOSYS);

/// These touch nothing outside the process.
const ALLOWED: &[c_long] = &[
    libc::SYS_brk,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_exit,
    libc::SYS_exit_group,
    // Seeds hash maps. Through the vDSO, glibc blocks signals around it.
    libc::SYS_getrandom,
    libc::SYS_rt_sigprocmask,
    // For `abort`.
    libc::SYS_getpid,
    libc::SYS_gettid,
    // A lock may back off.
    libc::SYS_sched_yield,
    libc::SYS_nanosleep,
    libc::SYS_restart_syscall,
];

const FATAL: &[c_long] = &[
    // Files
    libc::SYS_openat,
    libc::SYS_openat2,
    libc::SYS_open_by_handle_at,
    libc::SYS_name_to_handle_at,
    libc::SYS_newfstatat,
    libc::SYS_statx,
    libc::SYS_statfs,
    libc::SYS_faccessat,
    libc::SYS_faccessat2,
    libc::SYS_readlinkat,
    libc::SYS_mkdirat,
    libc::SYS_mknodat,
    libc::SYS_unlinkat,
    libc::SYS_linkat,
    libc::SYS_symlinkat,
    libc::SYS_renameat2,
    libc::SYS_fchmodat,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_truncate,
    libc::SYS_chdir,
    libc::SYS_chroot,
    libc::SYS_pivot_root,
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_open_tree,
    libc::SYS_move_mount,
    libc::SYS_fsopen,
    libc::SYS_memfd_create,
    libc::SYS_io_uring_setup,
    // Sockets
    libc::SYS_socket,
    libc::SYS_socketpair,
    libc::SYS_connect,
    libc::SYS_bind,
    libc::SYS_listen,
    libc::SYS_accept,
    libc::SYS_accept4,
    libc::SYS_sendto,
    libc::SYS_sendmsg,
    libc::SYS_sendmmsg,
    libc::SYS_recvfrom,
    libc::SYS_recvmsg,
    libc::SYS_recvmmsg,
    // Processes
    libc::SYS_clone,
    libc::SYS_clone3,
    libc::SYS_execve,
    libc::SYS_execveat,
    libc::SYS_kill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_open,
    libc::SYS_pidfd_getfd,
    libc::SYS_pidfd_send_signal,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_unshare,
    libc::SYS_setns,
    // Code, and memory that others can see
    libc::SYS_pkey_mprotect,
    libc::SYS_personality,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_bpf,
    libc::SYS_init_module,
    libc::SYS_finit_module,
];

/// Older forms of the calls above, which later architectures were not given.
#[cfg(target_arch = "x86_64")]
const FATAL_OLDER_FORMS: &[c_long] = &[
    libc::SYS_open,
    libc::SYS_creat,
    libc::SYS_stat,
    libc::SYS_lstat,
    libc::SYS_access,
    libc::SYS_readlink,
    libc::SYS_mkdir,
    libc::SYS_rmdir,
    libc::SYS_mknod,
    libc::SYS_unlink,
    libc::SYS_link,
    libc::SYS_symlink,
    libc::SYS_rename,
    libc::SYS_renameat,
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_fork,
    libc::SYS_vfork,
];
#[cfg(not(target_arch = "x86_64"))]
const FATAL_OLDER_FORMS: &[c_long] = &[];

/// The rules for the process whose id is `pid`.
pub(super) fn rules(pid: u32) -> Vec<(c_long, Verdict)> {
    let bits = |argument, mask: c_int, value| Test {
        argument,
        mask,
        value,
    };
    let equal = |argument, value| bits(argument, !0, value);
    let either =
        |first: Test, second: Test, otherwise| first.then(Allow, second.then(Allow, otherwise));

    let from_parent = equal(0, libc::STDIN_FILENO).then(Allow, Kill);
    let to_parent = equal(0, libc::STDOUT_FILENO).then(Allow, Kill);
    let to_itself = equal(0, pid.cast_signed()).then(Allow, Kill);
    let not_executable = bits(2, libc::PROT_EXEC, 0);
    // Shared and stack-like mappings would escape `RLIMIT_DATA`.
    let kind_of_mapping = libc::MAP_ANONYMOUS | libc::MAP_SHARED | libc::MAP_GROWSDOWN;
    let plain_memory = bits(3, kind_of_mapping, libc::MAP_ANONYMOUS).then(Allow, Kill);
    // The clocks with negative numbers are those of other processes, and of devices.
    let own_clock = bits(0, c_int::MIN, 0).then(Allow, Fail(libc::EINVAL));
    // Other advice, such as `MADV_HUGEPAGE`, is a hint, and a kernel may refuse it in this way.
    let freeing = either(
        equal(2, libc::MADV_DONTNEED),
        equal(2, libc::MADV_FREE),
        Fail(libc::EINVAL),
    );
    // Only locks that are private to the process.
    let futex = |operation: c_int| {
        bits(
            1,
            !libc::FUTEX_CLOCK_REALTIME,
            operation | libc::FUTEX_PRIVATE_FLAG,
        )
    };
    let locking = futex(libc::FUTEX_WAKE).then(
        Allow,
        either(
            futex(libc::FUTEX_WAIT),
            futex(libc::FUTEX_WAIT_BITSET),
            OTHERWISE,
        ),
    );

    let mut rules = vec![
        (libc::SYS_read, from_parent.clone()),
        (libc::SYS_readv, from_parent),
        (libc::SYS_write, to_parent.clone()),
        (libc::SYS_writev, to_parent),
        (libc::SYS_mmap, not_executable.then(plain_memory, Kill)),
        (libc::SYS_mprotect, not_executable.then(Allow, Kill)),
        (libc::SYS_madvise, freeing),
        (libc::SYS_futex, locking),
        (libc::SYS_clock_gettime, own_clock.clone()),
        (libc::SYS_clock_nanosleep, own_clock),
        (libc::SYS_tkill, to_itself.clone()),
        (libc::SYS_tgkill, to_itself),
    ];
    rules.extend(ALLOWED.iter().map(|&call| (call, Allow)));
    rules.extend(
        FATAL
            .iter()
            .chain(FATAL_OLDER_FORMS)
            .map(|&call| (call, Kill)),
    );
    rules
}
