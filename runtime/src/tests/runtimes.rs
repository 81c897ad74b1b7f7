//! Renders in runtimes that end, and the threads that they take.

use std::cell::Cell;
use std::pin::pin;
use std::sync::mpsc;
use std::task::Waker;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;

use super::rig::{FINISH, Rig, html, outcome};
use crate::{Attempt, BodyRenderer, Cleaner, Context, RenderError, Report, Sanitizer};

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
fn wait_in_a_runtime_that_has_shut_down_is_an_error() {
    let rig = Rig::new(BodyRenderer::builder().permits(1));
    let (gone, healthy) = (runtime().handle().clone(), runtime());
    healthy.block_on(rig.request("holds the permit"));
    let result = gone.block_on(rig.renderer.render("a".into()));
    assert_eq!(result, Err(RenderError::ShuttingDown));
    assert_eq!(
        (rig.renderer.in_flight(), rig.renderer.permits().load()),
        (1, (1, 0))
    );

    healthy.block_on(rig.step("holds the permit", FINISH));
    assert_eq!(healthy.block_on(rig.render("a", FINISH)), html("a"));
}

#[test]
fn runtime_that_nobody_drives_holds_no_permit() {
    let rig = Rig::new(BodyRenderer::builder().permits(1));
    let (idle, driven) = (runtime(), runtime());
    driven.block_on(rig.request("holds the permit"));
    idle.block_on(rig.request("a"));

    driven.block_on(async {
        rig.step("holds the permit", FINISH).await;
        rig.step("a", FINISH).await;
        assert_eq!(rig.answer("a").await, html("a"));
        assert_eq!(rig.render("b", FINISH).await, html("b"));
    });
}

#[tokio::test]
async fn crowd_of_callers_takes_one_thread_for_each_permit_and_turn() {
    let renderer = BodyRenderer::builder().wait(Duration::MAX).build();
    let mut callers = JoinSet::new();
    for n in 0..500 {
        let (renderer, raw) = (renderer.clone(), format!("{n:21000}"));
        callers.spawn(async move { renderer.render(raw.clone()).await == Ok(html(&raw)) });
    }
    assert!(
        callers
            .join_all()
            .await
            .into_iter()
            .all(|is_shown| is_shown)
    );
    assert!(matches!(renderer.permits().threads(), (1..=2, 1..=2)));
}

#[tokio::test]
async fn threads_end_with_the_renderer() {
    /// Leaves a sender in its thread, which is dropped when that ends.
    struct Marker(mpsc::Sender<()>);
    impl Cleaner for Marker {
        fn attempt(&self, raw: &str, context: &Context, attempt: Attempt<'_>) -> Report {
            thread_local!(static MARK: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) });
            MARK.set(Some(self.0.clone()));
            Sanitizer::new().attempt(raw, context, attempt)
        }
    }
    let (mark, ended) = mpsc::channel();
    let renderer = BodyRenderer::builder().cleaner(Marker(mark)).build();
    renderer.render("a".into()).await.unwrap();
    drop(renderer);
    assert_eq!(ended.recv(), Err(mpsc::RecvError));
}

#[tokio::test]
async fn requester_who_is_no_longer_polled_keeps_no_turn_to_hash() {
    let builder = BodyRenderer::builder().permits(1);
    let renderer = builder.wait(Duration::from_secs(30)).build();
    let raw = "x".repeat(100_000);
    let render = || renderer.render(raw.clone());
    let (mut first, mut second) = (pin!(render()), pin!(render()));
    for stalled in [first.as_mut(), second.as_mut()] {
        _ = stalled.poll(&mut std::task::Context::from_waker(Waker::noop()));
    }
    assert_eq!(render().await, Ok(html(&raw)));
}
