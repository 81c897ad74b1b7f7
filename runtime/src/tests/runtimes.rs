//! Renders in runtimes that end, and the threads that they take.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Waker;

use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;

use super::rig::{FINISH, Rig, html, outcome};
use crate::{BodyRender, BodyRenderer, RenderError};

pub(super) fn runtime() -> Runtime {
    let mut builder = Builder::new_current_thread();
    builder.enable_time().start_paused(true).build().unwrap()
}

#[test]
fn waiter_leads_when_its_leaders_runtime_ends() {
    let ways_to_end: [fn(Runtime); 2] = [drop, |doomed| {
        let owner = std::thread::spawn(move || {
            let _dropped_in_the_panic = doomed;
            std::panic::resume_unwind(Box::new(()));
        });
        owner.join().unwrap_err();
    }];
    for end in ways_to_end {
        let rig = Rig::new(BodyRenderer::builder().permits(1));
        let (doomed, survivor) = (runtime(), runtime());
        survivor.block_on(rig.request("holds the permit"));
        doomed.block_on(rig.request("a"));
        let waiters = [(); 2].map(|()| survivor.block_on(rig.request("a")));

        end(doomed);
        survivor.block_on(async {
            rig.step("holds the permit", FINISH).await;
            rig.step("a", FINISH).await;
            for waiter in waiters {
                assert_eq!(outcome(waiter).await, html("a"));
            }
        });
        assert_eq!((rig.renderer.cleans(), rig.renderer.in_flight()), (2, 0));
    }
}

#[test]
fn render_in_a_runtime_that_has_shut_down_is_an_error() {
    let renderer = BodyRenderer::builder()
        .permits(1)
        .clean_in_place_bytes(0)
        .build();
    let gone = runtime().handle().clone();
    for bytes in [1, 1 << 20] {
        let result = gone.block_on(renderer.render("x".repeat(bytes)));
        assert_eq!(result, Err(RenderError::ShuttingDown));
    }
    assert_eq!((renderer.in_flight(), renderer.load()), (0, (0, 0)));
    let long = "x".repeat(1 << 20);
    assert_eq!(
        runtime().block_on(renderer.render(long.clone())),
        Ok(html(&long))
    );
}

#[test]
fn crowd_of_callers_takes_few_threads() {
    let threads = Arc::new(AtomicUsize::new(0));
    let started = Arc::clone(&threads);
    let runtime = Builder::new_current_thread()
        .enable_time()
        .on_thread_start(move || _ = started.fetch_add(1, Ordering::Relaxed))
        .build()
        .unwrap();
    let renderer = BodyRenderer::builder().build();
    let raw = "x".repeat(21_000);
    let mut callers = JoinSet::new();
    for _ in 0..2_000 {
        let (renderer, raw) = (renderer.clone(), raw.clone());
        callers.spawn_on(async move { renderer.render(raw).await }, runtime.handle());
    }
    let expected = Ok(html(&raw));
    assert!(
        runtime
            .block_on(callers.join_all())
            .iter()
            .all(|render| *render == expected)
    );
    // Two hash and one cleans. The pool starts another if one of them is slow to report back.
    let threads = threads.load(Ordering::Relaxed);
    assert!(threads <= 24, "{threads} threads");
}

#[tokio::test]
async fn requester_who_is_no_longer_polled_keeps_no_turn_to_hash() {
    let renderer = BodyRenderer::builder().permits(0).build();
    let render = || renderer.render("x".repeat(100_000));
    let (mut first, mut second) = (pin!(render()), pin!(render()));
    for stalled in [first.as_mut(), second.as_mut()] {
        _ = stalled.poll(&mut std::task::Context::from_waker(Waker::noop()));
    }
    let third = tokio::time::timeout(std::time::Duration::from_secs(30), render());
    assert_eq!(third.await, Ok(Ok(BodyRender::Unavailable)));
}
