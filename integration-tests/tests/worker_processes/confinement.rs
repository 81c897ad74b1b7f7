//! The state of a real worker process. The calls that it is refused are tested beside the filter.

use std::{fs, process::Command};

use fumehood_worker::{Confinement, Worker};

use crate::{
    procfs::{alone, children, eventually, is_confined, status, wait_for_children},
    support::{EXECUTABLE, assert_works, builder},
};

/// A worker with one spare, which `script` starts in place of `WORKER`.
fn started_by(script: &str) -> Worker {
    let script = script.replace("WORKER", &format!("'{EXECUTABLE}' \"$0\""));
    builder()
        .executable("/bin/sh")
        .arg("-c")
        .arg(script)
        .spares(1)
        .build()
        .unwrap()
}

#[test]
fn a_child_is_confined_before_it_is_sent_anything() {
    alone(async {
        let worker = builder().spares(1).build().unwrap();
        let pid = wait_for_children(1).await[0];
        assert_eq!(status(pid, "NoNewPrivs").unwrap(), "1");

        let limits = fs::read_to_string(format!("/proc/{pid}/limits")).unwrap();
        let hard_limit = |name| {
            let line = limits
                .lines()
                .find_map(|line| line.strip_prefix(name))
                .unwrap();
            line.split_whitespace().nth(1).unwrap()
        };
        for name in [
            "Max core file size",
            "Max file size",
            "Max open files",
            "Max processes",
        ] {
            assert_eq!(hard_limit(name), "0", "{name}");
        }
        assert_eq!(hard_limit("Max cpu time"), "62");
        assert_eq!(hard_limit("Max data size"), (448 << 20).to_string());
        assert_eq!(worker.check().await.unwrap(), Confinement::Seccomp);
    });
}

#[test]
fn a_child_gets_no_environment() {
    alone(async {
        assert!(std::env::var_os("PATH").is_some());
        let folder = tempfile::tempdir().unwrap();
        let dump = folder.path().join("environment");
        let worker = started_by(&format!(
            "cat /proc/$$/environ > '{}'; exec WORKER",
            dump.display()
        ));
        assert_works(&worker).await;
        worker.shutdown().await;
        assert_eq!(fs::read(dump).unwrap(), b"");
    });
}

#[test]
fn a_child_closes_the_descriptors_it_inherits() {
    alone(async {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pipe");
        assert!(
            Command::new("mkfifo")
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        let _worker = started_by(&format!("exec WORKER 7> '{}'", path.display()));

        // A pipe ends for its reader when the last writer closes it.
        let reader = std::thread::spawn(|| fs::read(path).unwrap());
        eventually("the pipe was closed", || reader.is_finished()).await;
        let pid = wait_for_children(1).await[0];
        assert!(!crate::procfs::is_dead(pid));
    });
}

#[test]
fn a_worker_run_by_hand_says_what_it_is() {
    alone(async {
        let output = Command::new(EXECUTABLE).arg("--version").output().unwrap();
        let banner = concat!("fumehood-template-worker ", env!("CARGO_PKG_VERSION"), "\n");
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(2), banner.as_bytes())
        );
    });
}

#[test]
fn with_the_process_limits_alone_there_is_no_filter_but_the_limits_stay() {
    alone(async {
        let _worker = builder()
            .confinement(Confinement::Process)
            .spares(1)
            .build()
            .unwrap();
        eventually("it limited its CPU time", || {
            let limits = |pid| fs::read_to_string(format!("/proc/{pid}/limits")).ok();
            (children().pop().and_then(limits)).is_some_and(|limits| limits.contains(" 62 "))
        })
        .await;
        assert!(!is_confined(children()[0]));
    });
}

#[test]
fn the_check_passes_under_glibcs_huge_page_settings() {
    alone(async {
        for setting in [1, 2] {
            let tunable = format!("GLIBC_TUNABLES=glibc.malloc.hugetlb={setting}");
            started_by(&format!("{tunable} exec WORKER"))
                .check()
                .await
                .unwrap();
        }
    });
}
