//! Costly styles go, and the text stays.

use fumehood_core::{Budget, Context, Limit, Policy, Refusal, Sanitizer};
use fumehood_fixtures::hostile_css::SHAPES;

use crate::support::{clean, clean_with, content, context, rules};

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
fn a_sheet_that_would_stall_a_browser_loses_its_costly_rules_alone() {
    for name in [
        "css-universal-rules",
        "css-sibling-walks",
        "css-generated-text",
        "css-attribute-tests-wide",
    ] {
        let body = SHAPES
            .iter()
            .find(|shape| shape.name == name)
            .unwrap()
            .body(128 << 10);
        let html = clean(&format!(
            "<style>.last{{color:teal}}</style>{body}<hr class=last>"
        ));
        let kept = rules(&html);
        assert!(
            html.is_simplified() && kept.contains(".m-last{color:teal}"),
            "{name}"
        );
        assert!(
            kept.matches('{').count() < body.matches('{').count() + 1,
            "{name}"
        );
    }
}

/// Or a sender could spend the steps, and have a misleading link go unmarked.
#[test]
fn a_links_text_that_passes_the_limit_on_hosts_is_a_refusal() {
    let budget = Budget::DEFAULT.with_host_steps(Some(10));
    let sanitizer = Sanitizer::new()
        .with_policy(Policy::mail())
        .with_budget(budget);
    for after in ["", "<p>more"] {
        let raw = format!("<a href=https://a.example/>https://пример.example</a>{after}");
        let refusal = sanitizer.clean_with(&raw, &context()).unwrap_err();
        assert!(matches!(
            refusal,
            Refusal::TooSlow {
                limit: Limit::HostSteps(10),
                ..
            }
        ));
    }
}

#[test]
fn rules_past_the_limit_on_their_number_go() {
    for (count, is_simplified) in [(65_000, false), (66_000, true)] {
        let html = clean(&format!("<style>{}</style>", "a{top:0}".repeat(count)));
        assert_eq!(html.is_simplified(), is_simplified);
        assert!((65_000..=65_536).contains(&rules(&html).matches('{').count()));
    }
}

#[test]
fn honest_mail_keeps_every_rule() {
    let word = "<style>p.MsoNormal,li.MsoNormal,div.MsoNormal{margin:0cm;font-size:11pt;font-family:Calibri,sans-serif}\
        a:link,span.MsoHyperlink{color:blue}div.WordSection1{page:WordSection1;margin:0}</style>\
        <div class=WordSection1><div><blockquote>"
        .to_owned()
        + &"<p class=MsoNormal><span>Thanks.<o:p></o:p></span></p>".repeat(30);
    let numbered = |part: fn(usize) -> String, count| (0..count).map(part).collect::<String>();
    let many_rules = numbered(|n| format!(".c{n} td{{padding:{}px}}", n % 9), 5000);
    for (body, count) in [
        (word.repeat(100), 3),
        (
            "<style>tr~tr{border-top:1px solid #ccc}</style><table>".to_owned()
                + &"<tr><td>a<td>b".repeat(2837),
            1,
        ),
        (
            format!("<style>{many_rules}</style><table>")
                + &numbered(|n| format!("<tr class=c{n}><td>a<td>b<td>c"), 1000),
            5000,
        ),
    ] {
        let html = clean(&body);
        assert_eq!(
            (rules(&html).matches('{').count(), html.is_simplified()),
            (count, false)
        );
    }
}

#[test]
fn past_the_limit_on_painting_the_layout_stays() {
    for (name, expected) in [
        ("css-many-shadows", "$ i{position:absolute;inset:0}"),
        (
            "css-inherited-gradients",
            "$ fumehood-body{background:radial-gradient(red,tan)}$ i{position:absolute;inset:0}",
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
        512
    );
    assert_eq!(
        count(
            &numbered(|n| format!("<p style=\"font-family:';',f{n}\">")),
            "family"
        ),
        127
    );
    assert_eq!(
        count(&numbered(|n| format!("<font face=f{n}></font>")), "face"),
        256
    );
    assert_eq!(
        count(&numbered(|n| format!("<style>a{{--a:f{n}}}</style>")), "--"),
        256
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
        "@media all{$ p{box-shadow:none}}"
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

/// Every class gains a prefix that comes from a hash of the body.
#[test]
fn a_class_never_counts_as_an_element_that_is_nested_deeply() {
    let tables = "<table><td>".repeat(6);
    for number in 0..2000 {
        let body = format!("<style>.x{{overflow:hidden}}</style><p class=x>{number}</p>{tables}");
        let html = clean_with(&body, &Context::new());
        assert!(!html.is_simplified(), "{number}");
    }
}
