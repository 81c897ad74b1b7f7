//! The renderer with the real sanitizer, through its public API.

use std::sync::Arc;

use fumehood_runtime::*;
use tokio::task::JoinSet;

fn html(raw: &str) -> BodyRender {
    BodyRender::Html(clean(raw).unwrap())
}

#[tokio::test]
async fn renders_behind_the_trait() {
    let renderer: Arc<dyn Render> = Arc::new(BodyRenderer::shared().clone());
    let Ok(BodyRender::Html(html)) = renderer.render("<p onclick=x()>Hi".into()).await else {
        panic!("no HTML");
    };
    assert_eq!(html.as_str(), "<p>Hi</p>");
    assert_eq!(BodyRenderer::shared().cache_size(), (1, 9));
}

#[test]
fn defaults_are_the_documented_ones() {
    const MIB: usize = 1024 * 1024;
    assert_eq!((MAX_RENDER_HTML_BYTES, CACHE_MAX_BYTES), (2 * MIB, 8 * MIB));
    assert_eq!(Budget::DEFAULT.input_bytes(), Some(MAX_RENDER_HTML_BYTES));

    let spelled_out = BodyRenderer::builder()
        .waiting_bytes(32 * MIB)
        .permits(RENDER_PERMITS)
        .wait(RENDER_WAIT)
        .cache_bytes(CACHE_MAX_BYTES)
        .cache_entries(CACHE_MAX_ENTRIES);
    let settings = format!("{:?}", BodyRenderer::shared());
    assert_eq!(format!("{:?}", spelled_out.build()), settings);
    assert!(settings.contains("permits: 2"), "{settings}");
}

#[tokio::test]
async fn cache_keeps_to_the_bounds_given_to_new() {
    let renderer = BodyRenderer::new(1, RENDER_WAIT, 10, 2);
    for (raw, size) in [
        ("a", (1, 1)),
        ("bb", (2, 3)),
        ("ccc", (2, 5)),
        ("dddddddd", (1, 8)),
    ] {
        assert_eq!(renderer.render(raw.into()).await, Ok(html(raw)));
        assert_eq!(renderer.cache_size(), size);
    }
}

#[tokio::test]
async fn cap_follows_the_budget() {
    let with_cap = |cap| {
        let sanitizer = Sanitizer::new().with_budget(Budget::DEFAULT.with_input_bytes(cap));
        BodyRenderer::builder().sanitizer(sanitizer).build()
    };
    let small = with_cap(Some(3));
    assert_eq!(small.render("four".into()).await, Ok(BodyRender::TooLarge));
    assert_eq!(small.cleans(), 0);
    assert_eq!(small.render("one".into()).await, Ok(html("one")));

    let long = with_cap(None)
        .render("x".repeat(MAX_RENDER_HTML_BYTES + 1))
        .await;
    assert!(matches!(long, Ok(BodyRender::Html(_))));
}

#[tokio::test]
async fn renders_that_differ_in_any_part_share_no_result() {
    let prefixed = |prefix| Context::new().with_id_prefix(prefix).unwrap();
    let based = |base| prefixed("b").with_base(base).unwrap();
    let renders = [
        ("a", prefixed("b")),
        ("a", prefixed("bc")),
        ("ab", prefixed("c")),
        ("a", based("https://example.org/")),
        ("a", based("https://example.org/a")),
        ("https://example.org/a", prefixed("b")),
        ("a", prefixed("b").with_value("", "")),
        ("a", prefixed("b").with_value("c", "d")),
        ("a", prefixed("b").with_value("c", "e")),
        ("a", prefixed("b").with_value("cd", "")),
        ("a", prefixed("b").with_value("c", "").with_value("d", "")),
        ("a", prefixed("b").with_value("c", "a")),
        ("", prefixed("b").with_value("c", "aa")),
    ];
    let renderer = BodyRenderer::builder().build();
    for _ in 0..2 {
        for (raw, context) in renders.clone() {
            assert_eq!(
                renderer.render_with(raw.into(), context).await,
                Ok(html(raw))
            );
        }
        assert_eq!(renderer.cleans(), renders.len());
    }
}

#[tokio::test]
async fn policies_share_one_cache_and_no_result() {
    let plain = BodyRenderer::builder().cache_entries(2).build();
    let bare = plain.with_sanitizer(Sanitizer::new().with_policy(Policy::empty()));
    for (plain, bare) in [(&plain, &bare), (&plain.clone(), &bare.clone())] {
        assert_eq!(plain.render("<b>a".into()).await, Ok(html("<b>a")));
        assert_eq!(bare.render("<b>a".into()).await, Ok(html("a")));
        assert_eq!((plain.cleans(), bare.cache_size()), (2, (2, 9)));
    }

    let budget = Budget::DEFAULT.with_output_bytes(Some(2));
    let strict = plain.with_sanitizer(Sanitizer::new().with_budget(budget));
    assert_eq!(strict.render("<i>b".into()).await, Ok(BodyRender::TooSlow));
    assert_eq!(plain.render("<i>b".into()).await, Ok(html("<i>b")));
    assert_eq!(bare.cache_size().0, 2);
}

#[tokio::test]
async fn renderers_made_for_each_request_share_results_and_slow_keys() {
    let renderer = BodyRenderer::builder().build();
    let for_request = || {
        let policy = Policy::empty().into_builder().build().unwrap();
        let budget = Budget::DEFAULT.with_output_bytes(Some(2));
        renderer.with_sanitizer(Sanitizer::new().with_policy(policy).with_budget(budget))
    };
    for _ in 0..3 {
        assert_eq!(for_request().render("<b>a".into()).await, Ok(html("a")));
        let refused = for_request().render("long".into()).await;
        assert_eq!(refused, Ok(BodyRender::TooSlow));
        assert_eq!(renderer.cleans(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_paused_clock_stands_still_while_bodies_are_hashed_and_cleaned() {
    let (renderer, started) = (BodyRenderer::builder().build(), tokio::time::Instant::now());
    let mut renders = JoinSet::new();
    for number in 0..8 {
        let (renderer, raw) = (renderer.clone(), format!("<p>{number}").repeat(8000));
        renders.spawn(async move { renderer.render(raw).await });
    }
    for render in renders.join_all().await {
        assert!(matches!(render, Ok(BodyRender::Html(_))), "{render:?}");
    }
    assert!(started.elapsed() < RENDER_WAIT);
}

#[tokio::test]
async fn hook_shares_results_with_its_clones_only() {
    let hooked = |verdict: UrlVerdict| {
        let policy = Policy::default().into_builder();
        let policy = policy.url_hook(move |_| verdict.clone()).build().unwrap();
        Sanitizer::new().with_policy(policy)
    };
    let (keeps, drops) = (hooked(UrlVerdict::Keep), hooked(UrlVerdict::Drop));
    let (renderer, raw) = (BodyRenderer::builder().build(), "<img src=//a.example>");
    for sanitizer in [&keeps, &drops, &keeps, &drops] {
        let render = renderer.with_sanitizer(sanitizer.clone());
        let expected = BodyRender::Html(sanitizer.clean(raw).unwrap());
        assert_eq!(render.render(raw.into()).await, Ok(expected));
    }
    assert_eq!(renderer.cleans(), 2);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn racing_requesters_clean_each_body_once() {
    const BODIES: usize = 200;
    let renderer = BodyRenderer::builder()
        .wait(std::time::Duration::MAX)
        .build();
    let mut tasks = JoinSet::new();
    for _ in 0..16 {
        let renderer = renderer.clone();
        tasks.spawn(async move {
            for n in 0..BODIES {
                let raw = format!("<b>{n}");
                assert_eq!(renderer.render(raw.clone()).await, Ok(html(&raw)));
            }
        });
    }
    tasks.join_all().await;
    assert_eq!((renderer.cleans(), renderer.in_flight()), (BODIES, 0));
}

#[tokio::test]
async fn loop_of_hits_lets_other_tasks_run() {
    let renderer = BodyRenderer::builder().build();
    renderer.render("a".into()).await.unwrap();
    let other = tokio::spawn(async {});
    for _ in 0..1000 {
        renderer.render("a".into()).await.unwrap();
    }
    assert!(other.is_finished());
}

#[test]
fn one_long_tag_can_be_stopped_and_then_gives_no_html() {
    for start in ["x<p", "x</p", "<textarea>x</textarea"] {
        let raw = format!("{start}{}>", " a".repeat(5_000));
        let (sanitizer, context) = (Sanitizer::new(), Context::new());
        assert!(sanitizer.attempt_briefly(&raw, &context).is_none());
        let attempt = Attempt::new().with_checkpoint(std::time::Duration::ZERO, || false);
        assert_eq!(
            sanitizer.attempt(&raw, &context, attempt).outcome,
            Outcome::Stopped
        );
    }
}

#[test]
fn text_that_is_costly_to_decode_is_not_begun_in_place() {
    let (sanitizer, context) = (Sanitizer::new(), Context::new());
    let is_brief = |raw: String| sanitizer.attempt_briefly(&raw, &context).is_some();
    for (start, end) in [("<textarea>", ""), ("<p title='", "'>")] {
        assert!(is_brief([start, &"aaaaaaa".repeat(1_000), end].concat()));
        assert!(!is_brief([start, &"&aaaaaa".repeat(1_000), end].concat()));
    }
}

#[test]
fn text_with_hundreds_of_addresses_is_not_linked_in_place() {
    let (sanitizer, context) = (
        Sanitizer::new().with_policy(Policy::article()),
        Context::new(),
    );
    let is_brief = |times| {
        sanitizer
            .attempt_briefly(&"http://a.example ".repeat(times), &context)
            .is_some()
    };
    assert!(is_brief(10));
    assert!(!is_brief(200));
}
