//! The five steps of a render.

use std::time::Duration;

use super::rig::{FINISH, Rig, Step, html, outcome};
use crate::*;

const MS: Duration = Duration::from_millis(1);

#[tokio::test(start_paused = true)]
async fn body_over_the_cap_never_reaches_the_cleaner() {
    let rig = Rig::new(BodyRenderer::builder().permits(0));
    let longest = "x".repeat(MAX_RENDER_HTML_BYTES);
    assert_eq!(rig.answer(&longest).await, BodyRender::Unavailable);
    assert_eq!(rig.answer(&(longest + "x")).await, BodyRender::TooLarge);
    assert_eq!(rig.renderer.cleans(), 0);
}

#[tokio::test(start_paused = true)]
async fn hit_needs_no_permit() {
    let rig = Rig::new(BodyRenderer::builder().permits(1));
    rig.render("<b>a", FINISH).await;
    assert_eq!(rig.renderer.cache_size(), (1, "<b>a</b>".len()));

    rig.request("holds the permit").await;
    assert_eq!(rig.answer("<b>a").await, html("<b>a"));
}

#[tokio::test(start_paused = true)]
async fn requesters_of_one_body_share_one_clean_and_one_permit() {
    let rig = Rig::new(BodyRenderer::builder());
    let requests = [rig.request("a").await, rig.request("a").await];
    assert_eq!(rig.renderer.in_flight(), 1);
    assert_eq!(rig.render("b", FINISH).await, html("b"));

    rig.step("a", FINISH).await;
    for request in requests {
        assert_eq!(outcome(request).await, html("a"));
    }
    assert_eq!((rig.renderer.cleans(), rig.renderer.in_flight()), (2, 0));
}

#[tokio::test(start_paused = true)]
async fn requester_who_leaves_cancels_nothing_and_frees_no_permit() {
    let rig = Rig::new(BodyRenderer::builder().permits(1));
    for raw in ["running", "waiting"] {
        let request = rig.request(raw).await;
        request.abort();
        assert!(request.await.unwrap_err().is_cancelled());
    }
    let follower = rig.request("waiting").await;
    assert_eq!(rig.running(), ["running"]);

    rig.step("running", FINISH).await;
    rig.step("waiting", FINISH).await;
    assert_eq!(outcome(follower).await, html("waiting"));
    assert_eq!(rig.answer("running").await, html("running"));
}

#[tokio::test(start_paused = true)]
async fn flight_without_a_permit_in_time_is_unavailable_and_forgotten() {
    let rig = Rig::new(BodyRenderer::builder().permits(1).wait(MS * 50));
    rig.request("holds the permit").await;
    let leader = rig.request("a").await;
    rig.advance(MS * 49).await;
    let follower = rig.request("a").await;
    assert!(!leader.is_finished());

    rig.advance(MS).await;
    assert_eq!(outcome(leader).await, BodyRender::Unavailable);
    assert_eq!(outcome(follower).await, BodyRender::Unavailable);
    assert_eq!(rig.renderer.cleans(), 1);

    rig.step("holds the permit", FINISH).await;
    assert_eq!(rig.render("a", FINISH).await, html("a"));
}

#[tokio::test(start_paused = true)]
async fn wait_may_be_zero_or_endless() {
    let rig = Rig::new(BodyRenderer::builder().permits(1).wait(Duration::ZERO));
    rig.request("a").await;
    assert_eq!(
        outcome(rig.request("b").await).await,
        BodyRender::Unavailable
    );
    assert_eq!(rig.running(), ["a"]);

    let rig = Rig::new(BodyRenderer::builder().permits(1).wait(Duration::MAX));
    rig.request("a").await;
    rig.request("b").await;
    rig.advance(Duration::from_secs(24 * 60 * 60)).await;
    rig.step("a", FINISH).await;
    assert_eq!(rig.running(), ["b"]);
}

#[tokio::test(start_paused = true)]
async fn slow_body_is_served_while_cached_and_never_cleaned_again() {
    let rig = Rig::new(BodyRenderer::builder().cache_entries(1));
    let almost = SLOW_CLEAN.saturating_sub(Duration::from_nanos(1));
    rig.render("almost slow", Step::Finish(almost)).await;
    assert_eq!(
        rig.render("slow", Step::Finish(SLOW_CLEAN)).await,
        html("slow")
    );
    assert_eq!(rig.answer("slow").await, html("slow"));

    assert_eq!(rig.render("almost slow", FINISH).await, html("almost slow"));
    assert_eq!(rig.answer("slow").await, BodyRender::TooSlow);
}

#[tokio::test(start_paused = true)]
async fn refused_body_is_remembered_until_newer_slow_ones_push_it_out() {
    let rig = Rig::new(BodyRenderer::builder().slow_keys(1).slow_clean(MS));
    assert_eq!(rig.render("a", Step::Refuse).await, BodyRender::TooSlow);
    assert_eq!(rig.answer("a").await, BodyRender::TooSlow);

    rig.render("b", Step::Finish(MS)).await;
    assert_eq!(rig.render("a", FINISH).await, html("a"));
}

#[tokio::test(start_paused = true)]
async fn panic_reaches_every_waiter_and_returns_the_permit() {
    let rig = Rig::new(BodyRenderer::builder().permits(1));
    let requests = [rig.request("a").await, rig.request("a").await];
    rig.step("a", Step::Panic).await;
    for request in requests {
        assert_eq!(request.await.unwrap(), Err(RenderError::Panicked));
    }
    assert_eq!(rig.render("a", FINISH).await, html("a"));
}

#[tokio::test]
async fn cleaner_that_stops_unasked_is_not_run_for_ever() {
    struct Quitter;
    impl Cleaner for Quitter {
        fn attempt(&self, _: &str, _: &Context, _: Attempt<'_>) -> Report {
            Report::new(Outcome::Stopped, Duration::ZERO)
        }
    }
    let renderer = BodyRenderer::builder().cleaner(Quitter).build();
    assert_eq!(
        renderer.render("a".into()).await,
        Ok(BodyRender::Unavailable)
    );
}
