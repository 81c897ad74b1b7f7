//! What is done on the caller's thread. A renderer starts a thread only when it needs one.

use super::rig::html;
use super::runtimes::runtime;
use crate::*;

fn render(renderer: &BodyRenderer, raw: &str) -> BodyRender {
    runtime().block_on(renderer.render(raw.into())).unwrap()
}

#[test]
fn only_short_bodies_are_hashed_in_place() {
    let default = BodyRenderer::builder();
    for (builder, longest) in [
        (default.clone(), 16 * 1024),
        (default.clone().hash_in_place_bytes(500), 500),
    ] {
        let renderer = builder.build();
        for (bytes, hashers) in [(longest, 0), (longest + 1, 1)] {
            render(&renderer, &"x".repeat(bytes));
            assert_eq!(renderer.permits().threads().0, hashers);
        }
    }
    let renderer = default.hash_in_place_bytes(0).build();
    render(&renderer, "");
    assert_eq!(renderer.permits().threads(), (1, 0));
}

#[tokio::test]
async fn long_context_is_not_hashed_in_place() {
    let renderer = BodyRenderer::builder().build();
    let context = Context::new().with_value("note", "x".repeat(1 << 20));
    renderer.render_with("a".into(), context).await.unwrap();
    assert_eq!(renderer.permits().threads().0, 1);
}

#[test]
fn short_body_is_cleaned_in_place_counted_and_cached() {
    let renderer = BodyRenderer::builder().clean_in_place_bytes(4).build();
    for _ in 0..2 {
        assert_eq!(render(&renderer, "<b>a"), html("<b>a"));
        assert_eq!((renderer.cleans(), renderer.in_flight()), (1, 0));
    }
    assert_eq!(renderer.permits().threads(), (0, 0));
    render(&renderer, "<b>ab");
    assert_eq!(renderer.permits().threads(), (0, 1));
}

#[test]
fn short_body_that_is_much_work_takes_the_usual_way_as_one_clean() {
    let (renderer, raw) = (BodyRenderer::builder().build(), "<p>".repeat(5_000));
    assert_eq!(render(&renderer, &raw), html(&raw));
    assert_eq!(
        (renderer.cleans(), renderer.permits().threads()),
        (1, (0, 1))
    );
}

#[test]
fn hooks_cleaners_and_the_reference_never_run_in_place() {
    let hooked = Policy::default()
        .into_builder()
        .url_hook(|_| UrlVerdict::Keep);
    let builder = BodyRenderer::builder;
    for builder in [
        builder().sanitizer(Sanitizer::new().with_policy(hooked.build().unwrap())),
        builder().sanitizer(Sanitizer::new().with_engine(Engine::Reference)),
        builder().cleaner(Sanitizer::new()),
        builder().clean_in_place_bytes(0),
    ] {
        let renderer = builder.build();
        render(&renderer, "");
        assert_eq!(renderer.permits().threads(), (0, 1));
    }
}

#[test]
fn refusal_in_place_is_remembered() {
    let budget = Budget::DEFAULT.with_output_bytes(Some(2));
    let renderer = BodyRenderer::builder()
        .sanitizer(Sanitizer::new().with_budget(budget))
        .build();
    for _ in 0..2 {
        assert_eq!(render(&renderer, "<b>a"), BodyRender::TooSlow);
    }
    assert_eq!(
        (renderer.cleans(), renderer.permits().threads()),
        (1, (0, 0))
    );
}

#[tokio::test]
async fn work_in_place_soon_lets_other_tasks_run() {
    let renderer = BodyRenderer::builder().build();
    let other = tokio::spawn(async {});
    // Too few to spend the task's budget by their number alone.
    for n in 0..60 {
        let raw = format!("{n}<b><p></b>{}", "<p>x".repeat(50));
        renderer.render(raw).await.unwrap();
    }
    assert!(other.is_finished());
}
