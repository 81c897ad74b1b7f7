//! Costly styles go, and the text stays.

use fumehood_core::{Context, Policy, Refusal, Sanitizer};
use fumehood_fixtures::hostile_css::SHAPES;

use crate::support::{clean, content, context, rules};

#[test]
fn the_text_outlives_every_hostile_style() {
    let sanitizer = Sanitizer::new().with_policy(Policy::mail());
    for shape in SHAPES {
        match sanitizer.clean_with(&shape.body(128 << 10), &context()) {
            Ok(html) => assert!(html.to_text().ends_with("end"), "{}", shape.name),
            // Its output would be thousands of times its input.
            Err(_) => assert_eq!(shape.name, "css-reopened-style"),
        }
    }
}

#[test]
fn a_sheet_that_would_stall_a_browser_goes() {
    for name in [
        "css-universal-rules",
        "css-sibling-walks",
        "css-generated-text",
        "css-generated-quotes",
        "css-attribute-tests-wide",
    ] {
        let shape = SHAPES.iter().find(|shape| shape.name == name).unwrap();
        assert_eq!(rules(&clean(&shape.body(128 << 10))), "", "{name}");
    }
}

#[test]
fn past_the_limit_on_painting_the_layout_stays() {
    for (name, expected) in [
        ("css-many-shadows", "$ i{position:absolute;inset:0;}"),
        (
            "css-inherited-gradients",
            "$ fumehood-body{}$ i{position:absolute;inset:0;}",
        ),
    ] {
        let shape = SHAPES.iter().find(|shape| shape.name == name).unwrap();
        assert_eq!(rules(&clean(&shape.body(16 << 10))), expected);
    }
    let html = clean(&"<br style='top:0;box-shadow:0 0;content:\";\"'>".repeat(129));
    assert!(
        content(&html).ends_with(r#"<br style="top:0;content:&quot;;&quot;">"#),
        "{html}"
    );
}

#[test]
fn fonts_and_layers_past_their_limits_go() {
    let count = |raw: &str, what| clean(raw).as_str().matches(what).count();
    let numbered = |part: fn(usize) -> String| (0..300).map(part).collect::<Vec<_>>().concat();
    assert_eq!(
        count(
            &"<p style='box-shadow:0 0 rgb(0,0,0),0 0'>".repeat(300),
            "shadow"
        ),
        64
    );
    assert_eq!(
        count(
            &"<p style=background:linear-gradient(red,tan)>".repeat(2000),
            "gradient"
        ),
        1024
    );
    assert_eq!(
        count(
            &numbered(|n| format!("<p style=\"font-family:';',f{n}\">")),
            "family"
        ),
        255
    );
    assert_eq!(
        count(&numbered(|n| format!("<font face=f{n}></font>")), "face"),
        256
    );
    assert_eq!(
        count(&numbered(|n| format!("<style>a{{--a:f{n}}}</style>")), "--"),
        0
    );
    assert_eq!(
        count(
            &numbered(|n| format!(r"<style>a{{--a\:1:f{n}}}</style>")),
            "--"
        ),
        0
    );
    let sheet = "<style>p{box-shadow:0 0}@media all{p{box-shadow:none}}</style>";
    assert_eq!(
        rules(&clean(&(sheet.to_owned() + &"<p>".repeat(129)))),
        "$ p{}@media all{$ p{box-shadow:none}}"
    );
    assert_eq!(count(&(sheet.to_owned() + &"<p>".repeat(128)), "shadow"), 2);
}

#[test]
fn what_is_too_deep_is_flattened_and_keeps_its_words_apart() {
    let html = clean(&"<div>x".repeat(5000));
    assert_eq!(content(&html).matches("<div>").count(), 480);
    assert_eq!(html.to_text().split_whitespace().count(), 5000);
    let html = clean(&"<table><td>x".repeat(500));
    assert_eq!(html.to_text().split_whitespace().count(), 500);
}

#[test]
fn an_attachment_that_is_used_without_end_passes_the_output_limit() {
    let image = format!("data:image/png;base64,{}", "A".repeat(1 << 20));
    let context = Context::new().with_attachment("a", &image).unwrap();
    let sanitizer = Sanitizer::new().with_policy(Policy::mail());
    for unit in [
        "<img src=cid:a>",
        "<style>p{background:url(cid:a)}</style>",
        "<p style=background:url(cid:a)>",
    ] {
        let result = sanitizer.clean_with(&unit.repeat(20_000), &context);
        assert!(matches!(result, Err(Refusal::TooSlow { .. })), "{unit}");
    }
}
