//! Looking at, signalling and waiting for child processes.

use std::{
    fs,
    process::{self, Command},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use crate::support::PATIENCE;

/// Runs a test while no other does, and checks that it leaves no child behind.
pub(crate) fn alone(test: impl Future<Output = ()>) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .unwrap();
    runtime.block_on(async {
        wait_for_children(0).await;
        test.await;
        wait_for_children(0).await;
    });
}

/// A field of `/proc/PID/status`, or `None` if the process has been reaped.
pub(crate) fn status(pid: u32, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let value = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(value.trim().to_owned())
}

pub(crate) fn is_dead(pid: u32) -> bool {
    status(pid, "State").is_none_or(|state| state.starts_with('Z'))
}

/// Zombies included.
pub(crate) fn children_of(parent: u32) -> Vec<u32> {
    let parent = parent.to_string();
    let entries = fs::read_dir("/proc").unwrap();
    let pids = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    pids.filter(|&pid| status(pid, "PPid").as_ref() == Some(&parent))
        .collect()
}

pub(crate) fn children() -> Vec<u32> {
    children_of(process::id())
}

pub(crate) fn open_descriptors() -> usize {
    fs::read_dir("/proc/self/fd").unwrap().count()
}

pub(crate) fn kill(pid: u32) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -9 {pid}")])
            .status()
            .unwrap()
            .success()
    );
}

pub(crate) async fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(
            began.elapsed() < PATIENCE / 2,
            "it never happened that {what}"
        );
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
}

/// Waits until there are exactly `count` children, all of them confined.
pub(crate) async fn wait_for_children(count: usize) -> Vec<u32> {
    let mut pids = Vec::new();
    eventually(&format!("there were {count} children"), || {
        pids = children();
        pids.len() == count && pids.iter().all(|&pid| is_confined(pid))
    })
    .await;
    pids
}

/// Counts filters, since in a container this process has one too.
pub(crate) fn is_confined(pid: u32) -> bool {
    let filters = |pid| status(pid, "Seccomp_filters")?.parse::<u32>().ok();
    filters(pid) > filters(process::id())
}

/// Waits until the child has had 50 ms of CPU time, so that it must be running its template.
pub(crate) async fn wait_until_spinning(pid: u32) {
    eventually("the child was spinning", || {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
        let user_ticks = stat
            .rsplit_once(") ")
            .unwrap()
            .1
            .split(' ')
            .nth(11)
            .unwrap();
        user_ticks.parse::<u32>().unwrap() >= 5
    })
    .await;
}

/// Whether any worker's thread, and so its runtime's descriptors, is still there.
pub(crate) fn has_supervisor() -> bool {
    fs::read_dir("/proc/self/task")
        .unwrap()
        .flatten()
        .any(|thread| {
            fs::read_to_string(thread.path().join("comm"))
                .is_ok_and(|name| name.starts_with("fumehood"))
        })
}
