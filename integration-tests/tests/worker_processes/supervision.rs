//! Admission, cancellation and reaping.

use std::{
    env,
    pin::{Pin, pin},
    process::{Command, Stdio},
    task::{Context, Poll, Waker},
    time::Duration,
};

use fumehood_worker::{Entry, Error, ErrorKind, Template, Worker};
use tokio::task::JoinSet;

use crate::{
    procfs::{
        alone, children, children_of, eventually, is_dead, kill, open_descriptors,
        wait_for_children, wait_until_spinning,
    },
    support::{FILLS_HEAP, OVERFLOWS_STACK, SPINS, assert_fails, assert_works, builder, worker},
};

pub(crate) type Call = Pin<Box<dyn Future<Output = Result<String, Error>> + Send>>;

fn call(worker: &Worker, source: &'static str) -> Call {
    let worker = worker.clone();
    Box::pin(async move { Ok(worker.render(&Template::new(source), &()).await?.output) })
}

fn poll_once<F: Future + Unpin>(future: &mut F) -> Poll<F::Output> {
    Pin::new(future).poll(&mut Context::from_waker(Waker::noop()))
}

/// Submits an operation that cannot end yet. It goes on with no further polling.
#[track_caller]
pub(crate) fn admit(worker: &Worker, source: &'static str) -> Call {
    let mut call = call(worker, source);
    assert!(
        poll_once(&mut call).is_pending(),
        "the operation should be admitted"
    );
    call
}

#[track_caller]
fn assert_rejected_at_once(worker: &Worker, kind: ErrorKind) {
    let Poll::Ready(result) = poll_once(&mut call(worker, "")) else {
        panic!("it was admitted")
    };
    assert_fails(result, kind);
}

#[test]
fn four_run_sixteen_wait_and_the_next_is_rejected() {
    alone(async {
        let worker = worker();
        let running: Vec<_> = (0..4).map(|_| admit(&worker, SPINS)).collect();
        let mut waiting: Vec<_> = (0..16).map(|_| admit(&worker, "done")).collect();
        assert_rejected_at_once(&worker, ErrorKind::Overloaded);

        let pids = wait_for_children(4).await;
        wait_until_spinning(pids[3]).await;
        assert_eq!(children(), pids);
        assert!(waiting.iter_mut().all(|call| poll_once(call).is_pending()));

        drop(running);
        for call in waiting {
            assert_eq!(call.await.unwrap(), "done");
        }
    });
}

#[test]
fn one_caller_is_never_overloaded_by_its_own_last_call() {
    alone(async {
        let worker = builder().max_children(1).max_waiting(0).build().unwrap();
        for _ in 0..30 {
            assert_works(&worker).await;
        }
    });
}

#[test]
fn a_dropped_future_kills_its_child() {
    alone(async {
        let worker = worker();
        let call = admit(&worker, SPINS);
        wait_until_spinning(wait_for_children(1).await[0]).await;
        drop(call);
        wait_for_children(0).await;
        assert_works(&worker).await;
    });
}

#[test]
fn a_dropped_future_leaves_the_queue() {
    alone(async {
        let worker = builder().max_children(1).max_waiting(1).build().unwrap();
        let (_running, waiting) = (admit(&worker, SPINS), admit(&worker, ""));
        assert_rejected_at_once(&worker, ErrorKind::Overloaded);
        drop(waiting);
        drop(admit(&worker, ""));
    });
}

#[test]
fn dropped_operations_with_no_child_make_room_at_once() {
    alone(async {
        let worker = worker();
        let _running = [SPINS; 4].map(|source| admit(&worker, source));
        wait_for_children(4).await;
        for _ in 0..200 {
            let waiting = [""; 16].map(|source| admit(&worker, source));
            assert_rejected_at_once(&worker, ErrorKind::Overloaded);
            drop(waiting);
        }
    });
}

#[test]
fn twenty_dropped_operations_do_not_overload_the_next() {
    alone(async {
        let worker = worker();
        for _ in 0..20 {
            let mut calls = [SPINS; 20].map(|source| call(&worker, source));
            assert!(
                calls
                    .iter_mut()
                    .map(poll_once)
                    .filter(Poll::is_pending)
                    .count()
                    >= 16
            );
            drop(calls);
            assert_works(&worker).await;
            wait_for_children(0).await;
        }
    });
}

#[test]
fn the_deadline_counts_time_in_the_queue() {
    alone(async {
        let deadline = Duration::from_millis(300);
        let worker = builder()
            .max_children(1)
            .deadline(deadline)
            .build()
            .unwrap();
        // It is called first but is slow to serialize, so it queues behind the other.
        let blocker = std::cell::OnceCell::new();
        let context = Slow(|| {
            std::thread::sleep(deadline / 3);
            blocker.get_or_init(|| admit(&worker, SPINS));
        });
        let result = worker.render(&Template::new("quick"), &context).await;
        assert_eq!(assert_fails(result, ErrorKind::Deadline).entry(), None);
    });
}

/// An empty context that does something as it is serialized.
struct Slow<F>(F);

impl<F: Fn()> serde::Serialize for Slow<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0();
        serializer.serialize_unit()
    }
}

#[test]
fn a_child_killed_from_outside_is_an_error() {
    alone(async {
        let worker = worker();
        let call = admit(&worker, SPINS);
        let pid = wait_for_children(1).await[0];
        wait_until_spinning(pid).await;
        kill(pid);
        let error = assert_fails(call.await, ErrorKind::Crashed);
        assert!(error.to_string().contains("SIGKILL"), "{error}");
        assert_eq!(error.entry(), Some(Entry::Single));
        assert_works(&worker).await;
    });
}

#[test]
fn shutdown_returns_only_when_no_child_remains() {
    alone(async {
        let worker = builder().max_children(2).build().unwrap();
        let calls: Vec<_> = (0..3).map(|_| admit(&worker, SPINS)).collect();
        wait_for_children(2).await;

        worker.clone().shutdown().await;
        assert_eq!(children(), [0; 0]);
        for call in calls {
            assert_fails(call.await, ErrorKind::ShutDown);
        }
        assert_rejected_at_once(&worker, ErrorKind::ShutDown);
        worker.shutdown().await;
    });
}

#[test]
fn shutdown_waits_for_a_caller_who_is_still_serializing() {
    alone(async {
        let worker = worker();
        let context = Slow(|| {
            let mut shutdown = pin!(worker.shutdown());
            assert!(poll_once(&mut shutdown).is_pending());
            std::thread::sleep(Duration::from_millis(50));
            assert!(poll_once(&mut shutdown).is_pending());
        });
        assert_fails(
            worker.render(&Template::new(""), &context).await,
            ErrorKind::ShutDown,
        );
        worker.shutdown().await;
    });
}

#[test]
fn no_child_outlives_the_callers_runtime() {
    alone(async {
        let worker = worker();
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .build()
            .unwrap();
        runtime.spawn(call(&worker, SPINS));
        wait_for_children(1).await;
        runtime.shutdown_background();
        wait_for_children(0).await;
        assert_works(&worker).await;
    });
}

#[test]
fn no_child_outlives_its_parent() {
    const AS_PARENT: &str = "FUMEHOOD_TEST_PARENT";
    alone(async {
        if env::var_os(AS_PARENT).is_some() {
            call(&worker(), SPINS).await.unwrap();
        }
        let mut parent = Command::new(env::current_exe().unwrap())
            .args(["supervision::no_child_outlives_its_parent", "--exact"])
            .env(AS_PARENT, "1")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("it started a child", || {
            !children_of(parent.id()).is_empty()
        })
        .await;
        let orphan = children_of(parent.id())[0];
        // A spinning child would not notice its pipes closing.
        wait_until_spinning(orphan).await;

        parent.kill().unwrap();
        parent.wait().unwrap();
        eventually("the orphan died", || is_dead(orphan)).await;
    });
}

#[test]
fn a_thousand_mixed_operations_leak_nothing() {
    async fn operate(worker: &Worker, rng: &mut fastrand::Rng) {
        // A cancelled operation holds its admission until its child is reaped.
        async fn admitted(worker: &Worker, source: &'static str) -> Result<String, Error> {
            loop {
                match call(worker, source).await {
                    Err(error) if error.kind() == ErrorKind::Overloaded => {
                        tokio::time::sleep(Duration::from_millis(1)).await;
                    }
                    result => return result,
                }
            }
        }
        let hostile = [
            (FILLS_HEAP, ErrorKind::Heap),
            (OVERFLOWS_STACK, ErrorKind::Crashed),
            ("{{ 'x' * 99999999 }}", ErrorKind::Fuel),
            (
                "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
                ErrorKind::Recursion,
            ),
            ("{{", ErrorKind::Syntax),
        ];
        match rng.u8(..10) {
            0..5 => assert_eq!(admitted(worker, "{{ 1 + 1 }}").await.unwrap(), "2"),
            5..7 => {
                let (source, kind) = rng.choice(hostile).unwrap();
                assert_fails(admitted(worker, source).await, kind);
            }
            _ => {
                let mut abandoned = call(
                    worker,
                    if rng.bool() {
                        SPINS
                    } else {
                        "{{ 'x' * 99999 }}"
                    },
                );
                if poll_once(&mut abandoned).is_pending() {
                    tokio::time::sleep(Duration::from_millis(rng.u64(..6))).await;
                }
            }
        }
    }

    alone(async {
        // tokio keeps a few descriptors for signals from its first use on.
        let first = worker();
        assert_works(&first).await;
        first.shutdown().await;
        eventually("the supervisor's thread ended", || {
            !crate::procfs::has_supervisor()
        })
        .await;
        let descriptors = open_descriptors();

        let worker = builder().spares(1).max_heap_bytes(2 << 20).build().unwrap();
        let mut callers = JoinSet::new();
        for seed in 0..10 {
            let (worker, mut rng) = (worker.clone(), fastrand::Rng::with_seed(seed));
            callers.spawn(async move {
                for _ in 0..100 {
                    operate(&worker, &mut rng).await;
                }
            });
        }
        callers.join_all().await;

        // Every place is still there, and every admission.
        wait_for_children(1).await;
        let mut calls = Vec::new();
        eventually("twenty were admitted", || {
            let mut call = call(&worker, SPINS);
            if poll_once(&mut call).is_pending() {
                calls.push(call);
            }
            calls.len() == 20
        })
        .await;
        assert_rejected_at_once(&worker, ErrorKind::Overloaded);
        wait_for_children(4).await;

        drop(calls);
        wait_for_children(1).await;
        worker.shutdown().await;
        assert_eq!(children(), [0; 0]);
        eventually("every descriptor was closed", || {
            open_descriptors() == descriptors
        })
        .await;
    });
}
