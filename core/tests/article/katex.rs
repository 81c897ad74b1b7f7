//! Formulas from KaTeX. `.ci/katex` looks at them in browsers.

use fumehood_core::{Policy, SanitizedHtml};
use fumehood_fixtures::generated::{self, Choices};
use fumehood_fixtures::page;
use fumehood_gate::svg::formula::{BOX, PART, ROOT};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{article, check, check_with, context, settled};

const MATH: &str = "<math><mi>x</mi></math>";

fn formula(spans: &str) -> String {
    format!(
        "<span class=katex><span class=katex-mathml>{MATH}</span>\
         <span class=katex-html aria-hidden=true><span class=base>{spans}</span></span></span>"
    )
}

fn cleaned_formula(spans: &str, math: &str) -> String {
    format!(
        "<span class=\"katex\"><{ROOT}><{PART}><{BOX}>{spans}</span></rp></span>\
         <span class=\"katex-mathml\">{math}</span></span>"
    )
}

fn clean(html: &str) -> SanitizedHtml {
    settled(&Policy::article(), &context(), html)
}

#[test]
fn only_katexs_own_classes_and_styles_stay() {
    check(
        &formula(
            "<span id=a onclick=b() class='mord modal mathnormal root overlay' \
             style='top: -3em; position:fixed; left:9999em; width:50vw; color:var(--a); z-index:9; color:red'>x</span>",
        ),
        &cleaned_formula(
            r#"<span class="mathnormal katex-root root" style="display:block;top:-3em;color:red">x</span>"#,
            MATH,
        ),
    );
}

#[test]
fn signs_in_svg_stay() {
    check(
        &formula(
            "<span style=height:1em><svg width=400em height=1em viewBox='0 0 9 9' onload=a()><path d='M0 0h9' fill=red /></svg></span>",
        ),
        &cleaned_formula(
            r#"<span style="height:1em"><svg height="1em" viewBox="0 0 9 9"><path d="M0 0h9"></path></svg></span>"#,
            MATH,
        ),
    );
}

#[test]
fn a_formula_without_mathml_gets_its_characters_in_a_row() {
    let spans = "<span style=\"top:0\">a\u{200b}</span>&lt;b";
    check(
        &formula(spans).replace(MATH, ""),
        &cleaned_formula(spans, "<math><mtext>a&lt;b</mtext></math>"),
    );
}

#[test]
fn text_and_excerpts_have_a_formula_once() {
    let html = clean(&format!(
        "Let {} be odd",
        formula("<span style=top:0>x</span>")
    ));
    assert_eq!(html.to_text(), "Let x be odd");
    assert_eq!(html.excerpt(4).html().as_str(), "Let");
    let excerpt = html.excerpt(6);
    assert_eq!(excerpt.text(), "Let x");
    assert!(html.as_str().starts_with(excerpt.html().as_str()));
}

#[test]
fn mathml_stands_alone_for_a_layout_that_cannot_stay() {
    let styled = "<span style=top:0></span>";
    for (spans, is_simplified) in [
        ("<span>x</span>".to_owned(), false),
        (format!("{styled}<img src=a.png>"), false),
        (format!("{styled}<span class='mord uncramped'>"), false),
        (format!("{styled}{}", "<span>".repeat(101)), true),
        (format!("{styled}{}", "<span class=vbox>".repeat(5)), true),
        (
            format!("{styled}{}", "<span class=vlist></span>".repeat(2)),
            true,
        ),
        (
            format!("{styled}<span class='sizing reset-size1 size11'>"),
            true,
        ),
        ("<span style=height:200em></span>".repeat(300), true),
        ("<span style=background-color:red></span>".repeat(900), true),
    ] {
        let html = clean(&(formula(&spans) + &"</span>".repeat(101)));
        let expected = format!(r#"<span class="katex">{MATH}</span>"#);
        assert_eq!(
            (html.as_str(), html.is_simplified()),
            (&*expected, is_simplified),
            "{spans}"
        );
    }
}

#[test]
fn what_follows_a_formula_that_is_cut_short_stays() {
    let whole = formula("<span style=top:0>x</span>");
    let cuts = whole.match_indices('>').map(|(at, _)| &whole[..=at]);
    let self_closed = formula("<span style=top:0 />");
    let without_figures = article().remove_tags(["svg"]).build().unwrap();
    for start in cuts.chain([&*self_closed]) {
        for policy in [&Policy::article(), &without_figures] {
            let html = settled(policy, &context(), &format!("{start}<p>Rest</p>{whole}"));
            let (before, _) = html.as_str().split_once("Rest").expect(start);
            assert!(start == whole || !before.contains("katex"), "{start}");
        }
        let html = clean(&format!("<p>{start} and more</p>"));
        assert!(html.to_text().ends_with("and more"), "{start}");
        assert_eq!(html.as_str().contains("katex"), start == whole, "{start}");
    }
}

#[test]
fn a_figure_after_a_formula_that_is_cut_short_stays() {
    let cut = formula("<span style=top:0>x");
    let html = clean(&format!(
        "<p>{cut}</p><svg width=90 height=90><rect x=1 /></svg>"
    ));
    assert!(html.as_str().contains("<rect x=\"1\">"), "{html}");
}

#[test]
fn text_parts_a_formula_with_its_own_line_and_has_no_phantom() {
    let math = "<math display=block><mi>H</mi><mphantom><mi>X</mi></mphantom><mn>2</mn></math>";
    assert_eq!(
        clean(&format!("<p>so{math}{math}where")).to_text(),
        "so\nH 2\nH 2\nwhere"
    );
}

#[test]
fn a_policy_without_figures_keeps_only_the_mathml() {
    check_with(
        &article().remove_tags(["svg"]).build().unwrap(),
        &formula("<span style=top:0>x</span>"),
        &format!("<span><span>{MATH}</span></span>"),
    );
}

#[test]
fn a_stranger_cannot_type_a_stand_in() {
    let layout = format!("<{ROOT}></span>");
    check(
        &format!("<fumehood-katex class=modal fumehood-figure='{layout}'>a"),
        "a",
    );
    check(&format!("a<svg fumehood-figure='{layout}'></svg>"), "a");
}

#[test]
fn forged_formulas_are_read_back_as_written_and_a_second_clean_keeps_their_layout() {
    let kept = std::cell::Cell::new(0);
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    });
    let result = runner.run(&generated::bytes(60), |bytes| {
        let body = generated::katex(&mut Choices::new(&bytes));
        let html = clean(&body);
        assert_eq!(page::mutation(html.as_str()), None, "{body}");
        for forged in ["modal", "fixed", "onclick", "url(", "var("] {
            assert!(!html.as_str().contains(forged), "{body}");
        }
        kept.set(kept.get() + u32::from(html.as_str().contains("katex-html")));
        Ok(())
    });
    result.unwrap();
    assert!(kept.get() > runner.config().cases / 4);
}
