//! A body that waits to be hashed is waiting, in time and in bytes.

use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::{JoinHandle, yield_now};
use tokio::time::{Instant, advance};

use crate::permits::Permit;
use crate::scheduler::Task;
use crate::{BodyRender, BodyRenderer, BodyRendererBuilder, RENDER_WAIT};

fn one_permit() -> BodyRendererBuilder {
    let builder = BodyRenderer::builder().permits(1);
    builder.hash_in_place_bytes(0).clean_in_place_bytes(0)
}

/// Takes the only place for `task`.
async fn hold(renderer: &BodyRenderer, task: Task) -> Permit {
    let (sender, permit) = oneshot::channel();
    let then = |permit| _ = sender.send(permit);
    renderer.permits().request(task, 0, Instant::now(), then);
    permit.await.unwrap().unwrap()
}

/// Starts a render, and returns when `load` jobs run and wait.
async fn request(
    renderer: &BodyRenderer,
    bytes: usize,
    load: (usize, usize),
) -> JoinHandle<BodyRender> {
    let (own, raw) = (renderer.clone(), "x".repeat(bytes));
    let request = tokio::spawn(async move { own.render(raw).await.unwrap() });
    yield_now().await;
    assert_eq!(renderer.permits().load(), load);
    request
}

#[tokio::test(start_paused = true)]
async fn body_that_is_not_hashed_in_time_is_unavailable() {
    let (renderer, arrived) = (one_permit().build(), Instant::now());
    let _turn = hold(&renderer, Task::Hash).await;
    let render = renderer.render("a".into()).await;
    assert_eq!(render, Ok(BodyRender::Unavailable));
    assert_eq!(
        (arrived.elapsed(), renderer.permits().load()),
        (RENDER_WAIT, (1, 0))
    );
}

#[tokio::test(start_paused = true)]
async fn wait_to_be_hashed_shortens_the_wait_for_a_permit() {
    let (renderer, arrived) = (one_permit().build(), Instant::now());
    let turn = hold(&renderer, Task::Hash).await;
    let _permit = hold(&renderer, Task::Clean).await;
    let request = request(&renderer, 1, (2, 1)).await;
    advance(RENDER_WAIT / 2).await;
    drop(turn);
    while renderer.in_flight() == 0 {
        yield_now().await;
    }
    assert_eq!(request.await.unwrap(), BodyRender::Unavailable);
    assert_eq!(arrived.elapsed(), RENDER_WAIT);
}

#[tokio::test]
async fn bodies_that_wait_to_be_hashed_and_cleaned_share_the_waiting_bytes() {
    let builder = one_permit().wait(Duration::MAX).waiting_bytes(10_000);
    let renderer = builder.hash_in_place_bytes(5_000).build();
    let _turn = hold(&renderer, Task::Hash).await;
    let _permit = hold(&renderer, Task::Clean).await;
    let unhashed = request(&renderer, 6_000, (2, 1)).await;
    let hashed = request(&renderer, 5_000, (2, 1)).await;
    assert_eq!(unhashed.await.unwrap(), BodyRender::Unavailable);
    assert!(!hashed.is_finished());
}
