//! What is done on the caller's thread. The tests take the blocking pool away, so that a render
//! succeeds only if it needs none.

use super::rig::html;
use super::runtimes::runtime;
use crate::*;

const NEEDS_THE_POOL: Result<BodyRender, RenderError> = Err(RenderError::ShuttingDown);

fn without_pool(renderer: &BodyRenderer, raw: &str) -> Result<BodyRender, RenderError> {
    let gone = runtime().handle().clone();
    gone.block_on(renderer.render(raw.into()))
}

#[test]
fn only_short_bodies_are_hashed_in_place() {
    let default = BodyRenderer::builder().permits(0);
    for (builder, longest) in [
        (default.clone(), 16 * 1024),
        (default.clone().hash_in_place_bytes(500), 500),
    ] {
        let renderer = builder.build();
        let render = |bytes| without_pool(&renderer, &"x".repeat(bytes));
        assert_eq!(render(longest), Ok(BodyRender::Unavailable));
        assert_eq!(render(longest + 1), NEEDS_THE_POOL);
    }
    assert_eq!(
        without_pool(&default.hash_in_place_bytes(0).build(), ""),
        NEEDS_THE_POOL
    );
}

#[test]
fn long_context_is_not_hashed_in_place() {
    let (renderer, gone) = (BodyRenderer::builder().build(), runtime().handle().clone());
    let context = Context::new().with_value("note", "x".repeat(1 << 20));
    assert_eq!(
        gone.block_on(renderer.render_with("a".into(), context)),
        NEEDS_THE_POOL
    );
}

#[test]
fn short_body_is_cleaned_in_place_counted_and_cached() {
    let renderer = BodyRenderer::builder().clean_in_place_bytes(4).build();
    for _ in 0..2 {
        assert_eq!(without_pool(&renderer, "<b>a"), Ok(html("<b>a")));
        assert_eq!((renderer.cleans(), renderer.in_flight()), (1, 0));
    }
    assert_eq!(without_pool(&renderer, "<b>ab"), NEEDS_THE_POOL);
}

#[test]
fn short_body_that_is_much_work_takes_the_usual_way_as_one_clean() {
    let (renderer, raw) = (BodyRenderer::builder().build(), "<p>".repeat(5_000));
    assert_eq!(without_pool(&renderer, &raw), NEEDS_THE_POOL);
    assert_eq!(
        runtime().block_on(renderer.render(raw.clone())),
        Ok(html(&raw))
    );
    assert_eq!(renderer.cleans(), 1);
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
        assert_eq!(without_pool(&builder.build(), ""), NEEDS_THE_POOL);
    }
}

#[test]
fn refusal_in_place_is_remembered() {
    let budget = Budget::DEFAULT.with_output_bytes(Some(2));
    let renderer = BodyRenderer::builder()
        .sanitizer(Sanitizer::new().with_budget(budget))
        .build();
    for _ in 0..2 {
        assert_eq!(without_pool(&renderer, "<b>a"), Ok(BodyRender::TooSlow));
    }
    assert_eq!(renderer.cleans(), 1);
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
