//! Children started ahead of need.

use std::time::Duration;

use crate::{
    procfs::{alone, children, eventually, is_dead, kill, wait_for_children, wait_until_spinning},
    supervision::admit,
    support::{SPINS, assert_works, builder, worker},
};

#[test]
fn there_are_none_by_default() {
    alone(async {
        let worker = worker();
        assert_works(&worker).await;
        wait_for_children(0).await;
        tokio::time::sleep(Duration::from_millis(50)).await;
        assert_eq!(children(), [0; 0]);
    });
}

#[test]
fn spares_are_taken_first_and_count_among_the_children() {
    alone(async {
        let worker = builder().max_children(2).spares(2).build().unwrap();
        let spares = wait_for_children(2).await;
        let _calls = [SPINS; 3].map(|source| admit(&worker, source));
        for &spare in &spares {
            wait_until_spinning(spare).await;
        }
        assert_eq!(children(), spares);
    });
}

#[test]
fn a_spare_serves_once_and_is_replaced() {
    alone(async {
        let worker = builder().spares(1).build().unwrap();
        let first = wait_for_children(1).await;
        assert_works(&worker).await;
        eventually(
            "it was replaced",
            || matches!(children()[..], [pid] if pid != first[0]),
        )
        .await;
        worker.shutdown().await;
        assert_eq!(children(), [0; 0]);
    });
}

#[test]
fn dead_spares_fail_no_operation() {
    alone(async {
        let worker = builder().spares(2).build().unwrap();
        let spares = wait_for_children(2).await;
        spares.iter().copied().for_each(kill);
        eventually("they died", || spares.iter().copied().all(is_dead)).await;

        assert_works(&worker).await;
        eventually("they were reaped", || {
            children().iter().all(|pid| !spares.contains(pid))
        })
        .await;
        wait_for_children(2).await;
    });
}

#[test]
fn a_spare_that_is_killed_is_reaped_and_replaced_with_no_operation() {
    alone(async {
        let _worker = builder().spares(1).build().unwrap();
        let first = wait_for_children(1).await[0];
        kill(first);
        eventually(
            "it was replaced",
            || matches!(children()[..], [pid] if pid != first),
        )
        .await;

        // One that keeps dying is not started again and again.
        kill(wait_for_children(1).await[0]);
        wait_for_children(0).await;
        tokio::time::sleep(Duration::from_millis(50)).await;
        assert_eq!(children(), [0; 0]);
    });
}
