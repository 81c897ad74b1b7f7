//! Each test starts this test binary again, to confine itself and attempt one thing.

use std::{
    env,
    fs::File,
    io::Write,
    net::UdpSocket,
    os::unix::process::ExitStatusExt,
    process::{Command, ExitStatus, Stdio},
    ptr,
    sync::{Condvar, Mutex},
    thread,
    time::{Duration, Instant},
};

use super::*;

const ACTION: &str = "FUMEHOOD_TEST_ACTION";
const CONFINE: &str = "FUMEHOOD_TEST_CONFINE";
/// Printed just before the attempt, so that an earlier death is not taken for a refusal.
const ATTEMPTING: &str = "attempting";
const SUCCEEDED: i32 = 42;

fn map(protection: c_int, flags: c_int) -> bool {
    let flags = flags | libc::MAP_ANONYMOUS;
    // SAFETY: a new mapping at an address of the kernel's choice, which is never touched.
    unsafe { libc::mmap(ptr::null_mut(), 4096, protection, flags, -1, 0) != libc::MAP_FAILED }
}

/// Makes a call whose arguments are numbers, and returns its `errno` if it fails.
fn call(number: c_long, [a, b, c]: [c_long; 3]) -> Option<c_int> {
    // SAFETY: each use passes no pointer but null, and changes no memory that is in use.
    let returned = unsafe { libc::syscall(number, a, b, c, c_long::from(8)) };
    checked(returned).err()?.raw_os_error()
}

fn attempt(action: &str) -> bool {
    match action {
        "allocate" => std::hint::black_box(vec![1_u8; 8 * MIB]).len() == 8 * MIB,
        "open a file" => File::open("/dev/null").is_ok(),
        "create a socket" => UdpSocket::bind("127.0.0.1:0").is_ok(),
        "start a process" => Command::new("true").status().is_ok(),
        "fork" => {
            // SAFETY: the new process goes straight on to `_exit`.
            unsafe { libc::fork() >= 0 }
        }
        "signal its parent" => {
            // SAFETY: signal 0 only checks permission.
            unsafe { libc::kill(libc::getppid(), 0) == 0 }
        }
        "write to stderr" => io::stderr().write(b"x").is_ok(),
        "map code" => map(libc::PROT_EXEC, libc::MAP_PRIVATE),
        "map shared memory" => map(libc::PROT_WRITE, libc::MAP_SHARED),
        "make memory executable" => {
            call(libc::SYS_mprotect, [0, 0, libc::PROT_EXEC.into()]).is_none()
        }
        "look at a file" => std::fs::metadata("/dev/null").is_ok(),
        "block signals" => call(libc::SYS_rt_sigprocmask, [0; 3]).is_none(),
        "advise huge pages" => {
            call(libc::SYS_madvise, [0, 0, libc::MADV_HUGEPAGE.into()]) == Some(libc::EINVAL)
        }
        "make a call that is not named" => call(libc::SYS_getuid, [0; 3]) == Some(libc::ENOSYS),
        "outlive its parent" => prctl(libc::PR_SET_PDEATHSIG, 0).is_ok(),
        "wait a moment" => {
            let (began, moment) = (Instant::now(), Duration::from_millis(1));
            thread::sleep(moment);
            let lock = Mutex::new(());
            drop(Condvar::new().wait_timeout(lock.lock().unwrap(), moment));
            began.elapsed() >= moment
        }
        "abort" => process::abort(),
        _ => unreachable!("no action is called {action}"),
    }
}

/// In the child this never returns. In the parent it does nothing.
fn act_if_child() {
    let Ok(action) = env::var(ACTION) else { return };
    if env::var_os(CONFINE).is_some() {
        confine(&Terms {
            level: Confinement::Seccomp,
            max_heap_bytes: 128 * MIB,
            max_cpu_seconds: 10,
        })
        .unwrap();
    }
    println!("{ATTEMPTING}");
    let status = if attempt(&action) { SUCCEEDED } else { 1 };
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

fn run(test: &str, action: &str, confined: bool) -> ExitStatus {
    let (_crate, module) = module_path!().split_once("::").unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args([
            &format!("{module}::{test}"),
            "--exact",
            "--nocapture",
            "--test-threads=1",
        ])
        .env(ACTION, action)
        .envs(confined.then_some((CONFINE, "1")))
        .stderr(Stdio::null())
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains(ATTEMPTING),
        "{action}: {output:?}"
    );
    output.status
}

#[test]
fn a_confined_child_can_allocate_and_reply() {
    act_if_child();
    let status = run("a_confined_child_can_allocate_and_reply", "allocate", true);
    assert_eq!(status.code(), Some(SUCCEEDED));
}

#[test]
fn a_confined_child_is_refused_what_a_free_one_can_do() {
    act_if_child();
    let test = "a_confined_child_is_refused_what_a_free_one_can_do";
    for action in [
        "open a file",
        "create a socket",
        "start a process",
        "fork",
        "signal its parent",
        "write to stderr",
        "map code",
        "map shared memory",
        "make memory executable",
        "look at a file",
    ] {
        assert_eq!(
            run(test, action, false).code(),
            Some(SUCCEEDED),
            "free to {action}"
        );
        assert_eq!(
            run(test, action, true).signal(),
            Some(libc::SIGSYS),
            "refused to {action}"
        );
    }
}

#[test]
fn a_harmless_call_succeeds_or_fails_and_the_child_lives() {
    act_if_child();
    let run = |action| {
        let test = "a_harmless_call_succeeds_or_fails_and_the_child_lives";
        run(test, action, true)
    };
    for action in [
        "block signals",
        "advise huge pages",
        "make a call that is not named",
        "wait a moment",
    ] {
        assert_eq!(run(action).code(), Some(SUCCEEDED), "{action}");
    }
    assert_eq!(run("outlive its parent").code(), Some(1));
    assert_eq!(run("abort").signal(), Some(libc::SIGABRT));
}

/// What `program` returns for the 32-bit words of a `seccomp_data`.
fn interpret(program: &[seccompiler::sock_filter], words: &[u32; 16]) -> u32 {
    let (mut next, mut accumulator) = (0, 0);
    loop {
        let step = &program[next];
        let skip = |holds| usize::from(if holds { step.jt } else { step.jf });
        next += 1;
        match step.code {
            0x20 => accumulator = words[step.k as usize / 4],
            0x54 => accumulator &= step.k,
            0x15 => next += skip(accumulator == step.k),
            0x35 => next += skip(accumulator >= step.k),
            0x06 => return step.k,
            code => panic!("opcode {code:#x}"),
        }
    }
}

#[test]
fn the_program_gives_every_call_the_verdict_of_its_rule() {
    use filter::Verdict;

    fn expected(verdict: &Verdict, argument: c_int) -> u32 {
        match verdict {
            Verdict::Allow => libc::SECCOMP_RET_ALLOW,
            Verdict::Fail(errno) => libc::SECCOMP_RET_ERRNO + errno.cast_unsigned(),
            Verdict::Kill => libc::SECCOMP_RET_KILL_PROCESS,
            Verdict::If(test, arms) => expected(
                &arms[usize::from(argument & test.mask != test.value)],
                argument,
            ),
        }
    }
    let rules = calls::rules(7);
    let program = filter::compile(&rules, &calls::OTHERWISE);
    // The kernel checks this constant in the tests above.
    let architecture = program[1].k;
    let verdict = |number, architecture, argument: c_int| {
        let mut words = [argument.cast_unsigned(); 16];
        words[..2].copy_from_slice(&[number, architecture]);
        interpret(&program, &words)
    };
    for number in 0..1024_u32 {
        let named: Vec<_> = rules
            .iter()
            .filter(|rule| rule.0 == c_long::from(number))
            .collect();
        assert!(named.len() <= 1, "call {number} has two rules");
        let rule = named
            .first()
            .map_or(calls::OTHERWISE, |rule| rule.1.clone());
        for argument in -1..300 {
            assert_eq!(
                verdict(number, architecture, argument),
                expected(&rule, argument)
            );
        }
        let killed = libc::SECCOMP_RET_KILL_PROCESS;
        assert_eq!(verdict(number | 1 << 30, architecture, 0), killed);
        assert_eq!(verdict(number, architecture ^ 1, 0), killed);
    }
}
