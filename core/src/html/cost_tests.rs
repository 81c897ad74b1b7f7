//! What the parser tells the meter. Each kind of cost is a pair of bodies that differ only in it, so
//! that the amounts can be tuned.

use std::cell::Cell;
use std::time::Duration;

use super::{Dialect, FirstTry, Parser, Typing, as_typed};
use crate::budget::{Budget, Meter, Stop};

fn parse(input: &str, first_try: FirstTry, meter: &Meter<'_>) -> Result<(), Stop> {
    let dialect = Dialect::Adapted {
        copy_bytes_max: None,
        keeps_comments: true,
    };
    Parser {
        input,
        dialect,
        meter,
    }
    .parse(first_try, || ())
}

/// Text in front gives every body one length.
fn work(body: &str, stage: impl Fn(&str, &Meter<'_>) -> Result<(), Stop>) -> usize {
    let meter = Meter::new(&Budget::UNLIMITED, 0);
    stage(&format!("{body:x>1000}"), &meter).unwrap();
    meter.work_done()
}

#[test]
fn each_kind_of_work_is_counted() {
    let long_style = |text: &str| format!("<style>{}", text.repeat(600));
    let linear = |body: &str| {
        work(body, |input, meter| {
            parse(input, FirstTry::LinearPass, meter)
        })
    };
    for (costly, cheap) in [
        // Tokens
        (&*"<q></q>".repeat(40), ""),
        (&"<br a>".repeat(40), &*"<br>".repeat(40)),
        ("<xy>", "<br>"),
        ("& ", ""),
        ("&a", "& "),
        // Attributes
        ("<q a b c d e f g h>", "<q a b c d e f g>"),
        ("<q a\0>", "<q ab>"),
        ("<q title='a'>", r#"<q title="a">"#),
        (r#"<q title="&" class="&">"#, r#"<q title="a" class="a">"#),
        // Raw text
        ("<script>a", "<script>"),
        ("<style>a", "<script>a"),
        ("<plaintext>a", "<plaintext>"),
        (&long_style("&"), &long_style("a")),
        ("<svg><![CDATA[a", "<svg><![CDATA["),
        ("<svg><![CDATA[\0", "<svg><![CDATA[a"),
        // Tree construction
        ("</p>", "</q>"),
        ("<b><i>", "<b><q>"),
        ("<p><b><p>x", "<p><b>x<p>"),
        ("<b ab><b ab><b ab><b ab>", "<b a><b a><b a><b a>"),
        ("<b a><b b><b c><b d>", "<b a><b a><b a><b a>"),
    ] {
        assert!(linear(costly) > linear(cheap), "{costly:?}");
    }
    assert!(work("<q>", |input, meter| parse(input, FirstTry::Tree, meter)) > linear("<q>"));
}

#[test]
fn each_kind_of_work_on_typed_text_is_counted() {
    let read = |input: &str, meter: &Meter<'_>| {
        as_typed(input, Typing::Escape, meter, |_, _| false).map(drop)
    };
    for (costly, cheap) in [
        (&*"x".repeat(1002), ""),
        ("<", ""),
        ("&", ""),
        ("<q a>", "<q>"),
    ] {
        assert!(work(costly, read) > work(cheap, read), "{costly:?}");
    }
}

/// The tokenizer cannot return a stop, and so acts as if the input had ended.
#[test]
fn a_stop_within_a_token_is_not_taken_for_the_end() {
    for input in ["a&", "<q title='a'>", "</q a>"] {
        let budget = Budget::UNLIMITED.with_work(Some(input.len()));
        assert_eq!(
            parse(input, FirstTry::LinearPass, &Meter::new(&budget, 0)),
            Err(Stop::Work),
            "{input}"
        );
    }
}

/// The least limit on the tree under which these parses of `input` succeed.
fn tree_bytes(input: &str, tries: &[FirstTry]) -> usize {
    let fits = |&bytes: &usize| {
        let budget = Budget::UNLIMITED.with_tree_bytes(Some(bytes));
        let meter = Meter::new(&budget, 0);
        tries
            .iter()
            .all(|&first| parse(input, first, &meter).is_ok())
    };
    (0..4096)
        .collect::<Vec<_>>()
        .partition_point(|bytes| !fits(bytes))
}

#[test]
fn each_node_and_attribute_weighs_once() {
    use FirstTry::{LinearPass, Tree};
    let node = tree_bytes("<q>", &[Tree]);
    assert!(0 < node && node < tree_bytes("<q a>", &[Tree]));
    for (input, nodes) in [("a", 1), ("a\0b\0c", 1), ("<!---->", 1), ("<style>a", 2)] {
        assert_eq!(tree_bytes(input, &[Tree]), nodes * node, "{input:?}");
    }
    // The attributes of a copy are kept for the next one.
    let (two_once, one_twice) = ("<p><b a><i a><p>x", "<p><b a><p>x<p>x");
    assert!(tree_bytes(two_once, &[LinearPass]) > tree_bytes(one_twice, &[LinearPass]));
    // Each pass starts with no tree.
    let declined = "<p><b><p>x<table>x";
    assert_eq!(
        tree_bytes(declined, &[Tree, LinearPass]),
        tree_bytes(declined, &[Tree])
    );
}

#[test]
fn a_long_sort_of_attributes_is_announced_and_repeats_are_not_kept_for_it() {
    let announced = |name: fn(usize) -> String| {
        let steps = Cell::new(0);
        let checkpoint = |_, step| {
            steps.set(steps.get() + usize::from(step > Duration::from_micros(100)));
            true
        };
        let meter =
            Meter::new(&Budget::UNLIMITED, 0).with_checkpoint(Duration::ZERO, Some(&checkpoint));
        let names: Vec<_> = (0..5000).map(name).collect();
        parse(
            &format!("<q {}>", names.join(" ")),
            FirstTry::LinearPass,
            &meter,
        )
        .unwrap();
        steps.get()
    };
    assert_eq!(announced(|number| format!("a{number}")), 1);
    assert_eq!(announced(|_| "a".into()), 0);
}
