//! The sheet of a mail box: its selectors and groups, and what they cost.

use fumehood_gate::PageTag;
use fumehood_gate::css::is_pseudo;
use fumehood_gate::limits::{SHEET_PARTS_MAX, SHEET_STEPS_MAX};

use crate::support::{GATE, mail_box, sheet, write};

fn rule(outline: &str, selector: &str, declarations: &str) -> (String, bool) {
    sheet(outline, |sheet| {
        sheet.add_rule(selector.split('|'), declarations);
    })
}

#[test]
fn every_selector_gains_the_scope() {
    for selector in [
        "p",
        "*",
        "a.b>#c+*~i b",
        r".\31 a\:b\\",
        "[src]",
        "[class~=\"a\"][id=\"b\"][data-fumehood-matches~=\"0\"]",
        "li:nth-child(-2n+1):not(.a,:is(b)):hover::before",
    ] {
        assert_eq!(
            rule("", selector, "top:0;a:b;left:0"),
            (format!("$ {selector}{{top:0;left:0}}"), false)
        );
    }
    assert_eq!(rule("", "a|>b|c", "top:0").0, "$ a,$ c{top:0}");
    assert_eq!(rule("", "a", "a:b").0, "");
    assert!(is_pseudo(":not(") && !is_pseudo(":not"));
}

#[test]
fn a_selector_that_could_look_outside_or_be_misread_goes() {
    for selector in [
        "",
        "~p",
        " p",
        "p ",
        "p,b",
        "p{",
        "p*",
        "p/**/",
        ".",
        "p:has(a)",
        "p:visited",
        ":root",
        ":not(a b)",
        ":not(a",
        ":not()",
        ":nth-child(1 of a)",
        "[src=\"a\"]",
        "[class^=\"a\"]",
        "[id=a]",
        "[id",
        "[id=\"<\"]",
        r".\<",
        r".\31",
        r".\100 ",
        ".\\\n",
        ".\\",
        "p::first-line",
    ] {
        assert_eq!(
            rule("", selector, "top:0"),
            (String::new(), false),
            "{selector}"
        );
    }
}

#[test]
fn only_conditional_groups_open_and_all_of_them_close() {
    let opens = |head: &str| {
        let (css, _) = sheet("", |sheet| {
            _ = sheet.open_group(head);
            sheet.add_rule(["p"].into_iter(), "top:0");
        });
        assert!(
            css == "$ p{top:0}" || css == format!("{head}{{$ p{{top:0}}}}"),
            "{css}"
        );
        css.starts_with('@')
    };
    let deep = |n| format!("@media {}{}", "(".repeat(n), ")".repeat(n));
    assert!(
        opens("@media a and (2px >= b), (c: 1.5/2)")
            && opens("@supports (a: +1%)")
            && opens("@container (width > 1px)")
            && opens(&deep(8))
    );
    for head in [
        "@import a",
        "@container page (width > 1px)",
        "@container (style(--a))",
        "@media a(b)",
        "@media (a",
        "@media a)(",
        "@media a;",
        "@media <",
        &deep(9),
    ] {
        assert!(!opens(head), "{head}");
    }
    let (css, _) = sheet("", |sheet| {
        sheet.break_line();
        assert_eq!(
            (0..9)
                .filter(|_| sheet.open_group("@media a").is_ok())
                .count(),
            8
        );
        (0..9).for_each(|_| sheet.close_group());
        sheet.add_rule(["p"].into_iter(), "top:0");
    });
    assert_eq!(css, "\n$ p{top:0}");
}

#[test]
fn a_selector_and_a_sheet_have_limits_on_their_parts() {
    let not = |n| format!("{}a{}", ":not(".repeat(n), ")".repeat(n));
    let second = |n| format!("{}a{}", ":is(b,".repeat(n), ")".repeat(n));
    for (within, past) in [
        (".a".repeat(64), ".a".repeat(65)),
        (not(8), not(9)),
        (second(8), second(9)),
    ] {
        assert_eq!(
            (rule("", &within, "top:0").1, rule("", &past, "top:0")),
            (false, (String::new(), true))
        );
    }
    let (css, is_simplified) = rule("", &vec![".a".repeat(64); 1025].join("|"), "top:0");
    assert_eq!(
        (css.matches(".a").count() as u64, is_simplified),
        (SHEET_PARTS_MAX, true)
    );
}

/// The steps are those of the model in `selector.rs`, worked out by hand.
#[test]
#[rustfmt::skip]
fn a_rule_costs_what_a_browser_may_do_for_it() {
    const N: u64 = 2000;
    // To apply `top:0`, and to test one simple selector.
    const APPLY: u64 = 116;
    const TEST: u64 = 16;
    let paragraphs = "p.a / ".repeat(2000);
    let in_div = format!("div.d {paragraphs}");
    let crowded = format!("div{} {paragraphs}", ".c".repeat(320));
    // With each element's own two names, that is just as many as a browser's filter is good for.
    let nearly_crowded = format!("div{} {paragraphs}", ".c".repeat(295));
    let half_inside = format!("div.d {} / {}", "p / ".repeat(500), "p / ".repeat(1500));
    // A paragraph is three levels inside the scope, or four in a `div`. Each level costs 1, or 5 if it is walked.
    let own = TEST + 3 * 5;
    for (outline, selector, declarations, steps) in [
        (&paragraphs, "p", "top:0", N * (own + APPLY)),
        (&paragraphs, "p|.a", "top:0;top:0", 2 * N * (own + 2 * APPLY)),
        (&paragraphs, r".\61 ", "color:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", N * (own + 112 + 4 * 32)),
        (&paragraphs, "p", "top:var(--fumehood-a)", N * (own + 112 + 4 * 17 + 3000)),
        (&paragraphs, "p", "all:revert", N * (own + 9000)),
        (&paragraphs, "p::before", "content:\"ab\"", N * (own + TEST + 20_000 + 128 + 4 * 1200)),
        (&paragraphs, "p[class=\"a\"]", "top:0", N * (own + 3 * TEST + APPLY)),
        (&paragraphs, &format!("b.a{}", ":hover".repeat(8)), "top:0", N * 10 * TEST),
        (&paragraphs, "b~p", "top:0", N * (own + APPLY + 3 * TEST) + (3 * N + N * (N - 1) / 2) * TEST / 2),
        (&paragraphs, "b~b~p", "top:0", N * (own + APPLY + 2 * 3 * TEST) + (3 * N + N * (N - 1) / 2) * TEST),
        (&paragraphs, "p::before::marker", "top:0", N * (own + 2 * TEST + 20_000 + APPLY)),
        (&paragraphs, "b+p", "top:0", N * (own + APPLY + 3 * TEST)),
        (&paragraphs, ":empty :empty p", "top:0", N * (own + APPLY + 2 * 3 * TEST)),
        (&in_div, ".d>p", "top:0", N * (TEST + 4 * 5 + 4 * TEST + APPLY)),
        (&in_div, ".z p:hover:hover:hover", "top:0", N * (4 * TEST + 4)),
        (&half_inside, ".d p", "top:0", N * TEST + 6500 + 500 * (4 * (4 + TEST) + APPLY)),
        (&nearly_crowded, ".z p:hover:hover", "top:0", N * (3 * 5 * TEST + 4)),
        (&crowded, ".z p", "top:0", N * (6 * 5 * TEST + 4 * 5)),
    ] {
        let expected = SHEET_STEPS_MAX / steps;
        let (css, _) = sheet(outline, |sheet| {
            (0..expected + 9).for_each(|_| sheet.add_rule(selector.split('|'), declarations));
        });
        assert_eq!(
            css.matches('{').count() as u64,
            expected,
            "{selector} {declarations}"
        );
    }
}

#[test]
fn rules_that_match_nothing_go_first_and_then_the_costliest() {
    let paragraphs = "p / ".repeat(20_000);
    let with = |others: &str, count| {
        sheet(&paragraphs, |sheet| {
            (0..count).for_each(|_| sheet.add_rule([others].into_iter(), "top:0"));
            sheet.add_rule(["p"].into_iter(), "left:0");
        })
    };
    assert_eq!(with("b~p", 2), ("$ p{left:0}".to_owned(), true));
    let (css, is_simplified) = with(".z p", 2000);
    assert!(css.ends_with("$ p{left:0}") && css.matches('{').count() < 2000 && !is_simplified);
}

#[test]
fn paint_is_counted_for_each_element_that_may_match() {
    for (count, expected) in [(512, "$ #a{opacity:.5;top:0}"), (513, "$ #a{top:0}")] {
        assert_eq!(
            rule(&"p#a / ".repeat(count), "#a", "opacity:.5;top:0"),
            (expected.to_owned(), count > 512)
        );
    }
    // What `html` and `body` are given applies around all the content.
    let mut writer = mail_box();
    write(&mut writer, &"p / ".repeat(513));
    let class = GATE.element("p").unwrap().attribute("class").unwrap();
    writer
        .page_attributes(PageTag::Body)
        .add(class, "page")
        .unwrap();
    let mut sheet = writer.into_sheet("s").unwrap();
    for selector in [".page p", "fumehood-html p"] {
        sheet.add_rule([selector].into_iter(), "opacity:.5");
    }
    assert!(!sheet.finish().0.as_str().contains("opacity"));
}

#[test]
fn what_a_sheet_lays_out_twice_goes_where_it_nests_too_deep() {
    let with = |outline: &str| {
        sheet(outline, |sheet| {
            sheet.add_rule([".a"].into_iter(), "top:0;overflow:auto;left:0");
            sheet.add_rule([".b"].into_iter(), "height:9%");
            sheet.add_rule(["div"].into_iter(), "top:0");
        })
    };
    let whole = "$ .a{top:0;overflow:auto;left:0}$ .b{height:9%}$ div{top:0}".to_owned();
    assert_eq!(
        with(&("div.a.b div ".repeat(4) + &"/ ".repeat(8)).repeat(2)),
        (whole.clone(), false)
    );
    assert_eq!(
        with(&("div.b ".repeat(3) + &"div.a / ".repeat(9))),
        (whole.clone(), false)
    );
    // Its own second name does not close an element, and its sibling does.
    assert_eq!(
        with(&("div.b.c ".repeat(4) + "div.a")),
        (whole.replace("overflow:auto", ""), true)
    );
    assert_eq!(
        with(&("div.b ".repeat(4) + "/ div div.a")),
        (whole.clone(), false)
    );
    assert_eq!(
        with(&("div.b ".repeat(4) + "div.a / div.a")),
        (whole.replace("overflow:auto", ""), true)
    );
    assert_eq!(
        with(&("div.b ".repeat(4) + "div.a.b")),
        (
            whole.replace("overflow:auto", "").replace("height:9%", ""),
            true
        )
    );
}

#[test]
fn a_sheet_is_simplified_however_many_declarations_go() {
    assert_eq!(rule("", "p", "top:1e9px;left:1e9px"), (String::new(), true));
}

#[test]
fn the_bytes_of_a_url_cost_no_steps() {
    let image = format!("content:url(\"{}\")", "a".repeat(500_000));
    assert!(!rule("p", "p::before", &image).1);
}

#[test]
fn a_function_matches_no_more_than_its_one_argument() {
    let outline = "b / ".to_owned() + &"p / ".repeat(600);
    for (selector, is_past_limit) in [
        (":where(b)", false),
        (":is(b)", false),
        ("b:is(*)", false),
        (":is(p)", true),
        (":not(b)", true),
        (":is(b,p)", true),
    ] {
        assert_eq!(
            rule(&outline, selector, "opacity:.5").1,
            is_past_limit,
            "{selector}"
        );
    }
}
