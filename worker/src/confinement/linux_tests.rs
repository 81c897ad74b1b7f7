//! Each test starts this test binary again, to confine itself and attempt one thing.

use std::{
    env,
    fs::File,
    io::Write,
    net::UdpSocket,
    os::unix::process::ExitStatusExt,
    process::{Command, ExitStatus, Stdio},
    ptr,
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
        _ => unreachable!("no action is called {action}"),
    }
}

/// In the child this never returns. In the parent it does nothing.
fn act_if_child() {
    let Ok(action) = env::var(ACTION) else { return };
    if env::var_os(CONFINE).is_some() {
        confine(&Setup {
            max_heap_bytes: 128 * MIB,
            max_cpu_seconds: 10,
            spare: false,
        })
        .unwrap();
    }
    println!("{ATTEMPTING}");
    crate::child::exit(if attempt(&action) { SUCCEEDED } else { 1 });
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
