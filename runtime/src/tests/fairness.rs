//! The scheduler's decisions, as requesters and the cleaner see them.

use std::time::Duration;

use super::rig::{COSTLY, FINISH, Request, Rig, Step, html, outcome};
use crate::{BodyRender, BodyRenderer, RENDER_WAIT, SLOW_CLEAN, Sanitizer};

/// Makes one body take the costly place, and a second be stopped. Returns the second's request.
async fn two_costly_bodies(rig: &Rig) -> Request {
    rig.request("first").await;
    rig.step("first", Step::Spend(COSTLY)).await;
    let second = rig.request("second").await;
    rig.step("second", Step::Spend(COSTLY)).await;
    assert_eq!(rig.running(), ["first"]);
    second
}

#[tokio::test(start_paused = true)]
async fn ordinary_body_does_not_wait_for_costly_ones() {
    let rig = Rig::new(BodyRenderer::builder());
    two_costly_bodies(&rig).await;
    assert_eq!(rig.render("ordinary", FINISH).await, html("ordinary"));
}

#[tokio::test(start_paused = true)]
async fn every_policy_of_a_renderer_draws_on_the_same_permits() {
    let rig = Rig::new(BodyRenderer::builder().permits(1).wait(Duration::ZERO));
    let other = rig.renderer.with_sanitizer(Sanitizer::new());
    let long = "x".repeat(100_000);
    rig.request("holds the permit").await;
    assert_eq!(
        other.render(long.clone()).await,
        Ok(BodyRender::Unavailable)
    );
    assert_eq!(other.render("in place".into()).await, Ok(html("in place")));

    rig.step("holds the permit", FINISH).await;
    assert_eq!(other.render(long.clone()).await, Ok(html(&long)));
}

#[tokio::test(start_paused = true)]
async fn stopped_body_runs_again_as_one_clean_on_one_budget() {
    let rig = Rig::new(BodyRenderer::builder().cache_entries(0));
    let second = two_costly_bodies(&rig).await;
    rig.step("first", FINISH).await;
    assert_eq!(rig.runs.lock()[0].spent, COSTLY);

    // Only the finishing run decides whether a body is slow.
    assert!(COSTLY * 2 < SLOW_CLEAN && SLOW_CLEAN < COSTLY * 3);
    rig.step("second", Step::Spend(COSTLY)).await;
    rig.step("second", Step::Finish(COSTLY * 2)).await;
    assert_eq!(outcome(second).await, html("second"));
    assert_eq!(rig.renderer.cleans(), 2);
    assert_eq!(rig.render("second", FINISH).await, html("second"));
}

#[tokio::test(start_paused = true)]
async fn stopped_body_waits_only_what_is_left_of_its_wait() {
    let rig = Rig::new(BodyRenderer::builder());
    rig.request("first").await;
    rig.step("first", Step::Spend(COSTLY)).await;
    let second = rig.request("second").await;
    rig.advance(RENDER_WAIT / 2).await;
    rig.step("second", Step::Spend(COSTLY)).await;
    assert!(!second.is_finished());

    rig.advance(RENDER_WAIT / 2).await;
    assert_eq!(outcome(second).await, BodyRender::Unavailable);
}

#[tokio::test(start_paused = true)]
async fn without_a_kept_permit_costly_bodies_hold_them_all() {
    let rig = Rig::new(BodyRenderer::builder().keep_permit(false));
    for raw in ["first", "second"] {
        rig.request(raw).await;
        rig.step(raw, Step::Spend(COSTLY)).await;
    }
    let ordinary = rig.request("ordinary").await;
    rig.advance(RENDER_WAIT).await;
    assert_eq!(outcome(ordinary).await, BodyRender::Unavailable);
}

#[tokio::test(start_paused = true)]
async fn attempts_last_as_long_as_the_builder_says() {
    let builder = BodyRenderer::builder()
        .attempt_per_kib(COSTLY)
        .attempt_max(COSTLY * 2);
    let rig = Rig::new(builder);
    two_costly_bodies(&rig).await;
    let long = "x".repeat(8 << 10);
    rig.request(&long).await;

    rig.step(&long, Step::Spend(COSTLY)).await;
    assert_eq!(rig.running(), ["first", &long]);
    rig.step(&long, Step::Spend(COSTLY * 3)).await;
    assert_eq!(rig.running(), ["first"]);
}

#[tokio::test(start_paused = true)]
async fn long_body_outlasts_its_attempt_only_while_no_other_waits_for_one() {
    let rig = Rig::new(BodyRenderer::builder());
    two_costly_bodies(&rig).await;
    let spend = |millis| Step::Spend(Duration::from_millis(millis));
    let [overtaken, endless] = ["x", "y"].map(|letter| letter.repeat(2 << 20));

    rig.request(&overtaken).await;
    rig.step(&overtaken, spend(50)).await;
    assert!(rig.running() == ["first", &overtaken]);
    rig.request("short").await;
    rig.step(&overtaken, spend(51)).await;
    assert!(rig.running() == ["first", "short"]);
    rig.step("short", FINISH).await;

    rig.request(&endless).await;
    rig.step(&endless, spend(99)).await;
    assert!(rig.running() == ["first", &endless]);
    rig.step(&endless, spend(100)).await;
    assert!(rig.running() == ["first"]);
}

#[tokio::test(start_paused = true)]
async fn short_body_goes_before_a_long_one_that_came_earlier() {
    let rig = Rig::new(BodyRenderer::builder().permits(1));
    rig.request("holds the permit").await;
    rig.request(&"x".repeat(64 << 10)).await;
    rig.advance(Duration::from_secs(1)).await;
    rig.request("short").await;

    rig.step("holds the permit", FINISH).await;
    assert_eq!(rig.running(), ["short"]);
}

#[tokio::test(start_paused = true)]
async fn past_the_waiting_bytes_the_longest_is_unavailable_at_once() {
    let rig = Rig::new(BodyRenderer::builder().permits(1).waiting_bytes(10));
    rig.request("holds the permit").await;
    let longest = rig.request("longest").await;
    let short = rig.request("short").await;
    assert_eq!(outcome(longest).await, BodyRender::Unavailable);

    rig.step("holds the permit", FINISH).await;
    rig.step("short", FINISH).await;
    assert_eq!(outcome(short).await, html("short"));
}
