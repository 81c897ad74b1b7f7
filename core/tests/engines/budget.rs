//! The budget, by counted work. Times are in the `budget` benchmark.

use std::cell::Cell;
use std::thread;
use std::time::Duration;

use fumehood_core::{
    Attempt, Budget, Context, Engine, Limit, Outcome, Policy, Refusal, SanitizedHtml, Sanitizer,
    UrlVerdict,
};
use fumehood_fixtures::{hostile, ordinary};

use crate::properties::{Pass, article_is_sound, clean, equals_ammonia, unhurried};

const KIB: usize = 1 << 10;
const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Tree, Engine::Reference];

fn sanitizers(budget: Budget) -> impl Iterator<Item = Sanitizer> {
    [Policy::default(), Policy::article()]
        .into_iter()
        .flat_map(|policy| ENGINES.map(|engine| unhurried(&policy).with_engine(engine)))
        .map(move |sanitizer| sanitizer.with_budget(budget))
}

fn passed(limit: Limit) -> Result<SanitizedHtml, Refusal> {
    Err(Refusal::TooSlow { limit })
}

#[test]
fn input_passes_at_its_limit_and_not_past_it() {
    let limit_bytes = 2048 * KIB;
    assert!(fumehood_core::clean(&"x".repeat(limit_bytes)).is_ok());
    let refusal = fumehood_core::clean(&"x".repeat(limit_bytes + 1));
    assert_eq!(refusal, Err(Refusal::TooLarge { limit_bytes }));
}

#[test]
fn output_passes_at_its_limit_and_not_past_it() {
    for sanitizer in sanitizers(Budget::DEFAULT.with_output_bytes(Some(13))) {
        // The second one's output is a slice from the middle of the input.
        for body in ["<b>&x", "<!---->thirteen long"] {
            assert_eq!(sanitizer.clean(body).unwrap().as_str().len(), 13);
            let longer = format!("{body}y");
            assert_eq!(sanitizer.clean(&longer), passed(Limit::OutputBytes(13)));
        }
    }
    // One needs no change, and the other ends with a tag that a mend adds.
    for (body, bytes) in [("stored", 6), ("<li>a", 19)] {
        for sanitizer in sanitizers(Budget::DEFAULT.with_output_bytes(Some(bytes - 1))) {
            assert_eq!(sanitizer.clean(body), passed(Limit::OutputBytes(bytes - 1)));
        }
    }
}

#[test]
fn depth_passes_at_its_limit_and_not_past_it() {
    let reference = unhurried(&Policy::default()).with_engine(Engine::Reference);
    assert!(reference.clean(&"<span>".repeat(4096)).is_ok());
    let refusal = reference.clean(&"<span>".repeat(4097));
    assert_eq!(refusal, passed(Limit::TreeDepth(4096)));
}

#[test]
fn the_tree_pays_for_nodes_errors_and_copied_attributes() {
    let budget = Budget::DEFAULT.with_tree_bytes(Some(64 * KIB));
    let reference = Sanitizer::new()
        .with_engine(Engine::Reference)
        .with_budget(budget);
    let long_title = format!("<p><b title={}>", "t".repeat(4 * KIB));
    assert!(reference.clean(&long_title).is_ok());
    for body in [
        "<br>".repeat(KIB),
        "\0".repeat(KIB),
        long_title + &"<p>x".repeat(20),
    ] {
        assert_eq!(reference.clean(&body), passed(Limit::TreeBytes(64 * KIB)));
    }
}

#[test]
fn a_dropped_id_weighs_less_than_a_kept_value() {
    let reopened = |attribute: &str, paragraphs: usize| {
        let (value, rest) = ("t".repeat(4 * KIB), "<p>x".repeat(paragraphs));
        let sanitizer = Sanitizer::new().with_engine(Engine::Reference);
        (sanitizer.with_budget(Budget::DEFAULT.with_tree_bytes(Some(128 * KIB))))
            .clean(&format!("<p><b {attribute}={value}>{rest}"))
    };
    assert!(reopened("title", 80).is_err());
    assert!(reopened("id", 80).is_ok());
    assert!(reopened("id", 120).is_err());
    assert!(reopened("class", 120).is_ok());
}

#[test]
fn a_host_is_paid_for_once_however_many_copies_and_passes_meet_it() {
    // Each label is 7 bytes long, so it costs 49 steps.
    let body = hostile::with_restarts(
        "<p><a href=http://bücher.example>x<p>x<p>x</a><img src=https://küchen.example>",
    );
    for policy in [Policy::default(), Policy::article(), Policy::mail()] {
        for engine in [Engine::Auto, Engine::Tree] {
            let clean = |steps| {
                let budget = Budget::DEFAULT.with_host_steps(Some(steps));
                let sanitizer = unhurried(&policy).with_engine(engine).with_budget(budget);
                sanitizer.clean(&body)
            };
            assert!(clean(98).is_ok(), "{policy:?}");
            assert_eq!(clean(97), passed(Limit::HostSteps(97)));
        }
    }
}

#[test]
fn time_spent_on_earlier_attempts_counts() {
    let (body, limit) = (ordinary::BODIES[0].body(64 * KIB), Duration::from_secs(2));
    for sanitizer in sanitizers(Budget::DEFAULT) {
        let attempt = Attempt::new().after_spending(limit);
        let limit = Limit::CpuTime(limit);
        assert_eq!(
            sanitizer.attempt(&body, &Context::new(), attempt).outcome,
            Outcome::Refused(Refusal::TooSlow { limit })
        );
    }
}

#[test]
fn a_checkpoint_is_asked_once_and_obeyed() {
    let body = ordinary::BODIES[0].body(64 * KIB);
    for sanitizer in sanitizers(Budget::UNLIMITED) {
        let whole = Outcome::Html(sanitizer.clean(&body).unwrap());
        for (carries_on, expected) in [(true, whole), (false, Outcome::Stopped)] {
            let asked = Cell::new(0);
            let attempt = Attempt::new().with_checkpoint(Duration::ZERO, || {
                asked.set(asked.get() + 1);
                carries_on
            });
            let report = sanitizer.attempt(&body, &Context::new(), attempt);
            assert_eq!((report.outcome, asked.get()), (expected, 1));
        }
    }
}

#[test]
fn a_lifted_budget_cleans_what_the_default_refuses() {
    let body = format!("<b><p></b>{}", "<span>".repeat(5000));
    let reference = Sanitizer::new().with_engine(Engine::Reference);
    assert_eq!(reference.clean(&body), passed(Limit::TreeDepth(4096)));
    let unlimited = reference.with_budget(Budget::UNLIMITED);
    assert_eq!(unlimited.clean(&body), fumehood_core::clean(&body));
}

#[test]
fn the_deepest_trees_fit_a_small_stack() {
    let work = || {
        for tag in ["<span>", "<template>", "<svg>", "<table><td>"] {
            for sanitizer in sanitizers(Budget::DEFAULT.with_cpu_time(None)) {
                assert!(sanitizer.clean(&tag.repeat(1024)).is_ok());
                let result = sanitizer.clean(&tag.repeat(4096 + 1));
                assert!(result.is_ok() || result == passed(Limit::TreeDepth(4096)));
            }
        }
        for sanitizer in sanitizers(Budget::DEFAULT.with_cpu_time(None)) {
            assert!(sanitizer.clean(&"<template>".repeat(4096)).is_ok());
        }
    };
    let small_stack = thread::Builder::new().stack_size(2048 * KIB);
    small_stack.spawn(work).unwrap().join().unwrap();
}

#[test]
fn small_hostile_bodies_clean_to_the_right_bytes_or_are_refused() {
    let reference = unhurried(&Policy::default()).with_engine(Engine::Reference);
    let mut refused = Vec::new();
    for shape in hostile::SHAPES {
        let body = shape.body(4 * KIB);
        if reference.clean(&body).is_ok() {
            equals_ammonia(&body);
            article_is_sound(&body, &Context::new());
        } else {
            refused.push(shape.name);
        }
    }
    assert_eq!(refused, ["reopened-host"]);
}

#[test]
fn the_linear_pass_takes_stored_shapes_and_ordinary_bodies_at_full_size() {
    let stored = (hostile::SHAPES.iter()).filter(|shape| shape.name.starts_with("stored-"));
    let sanitizer = unhurried(&Policy::default());
    for shape in stored {
        let body = shape.body(2048 * KIB);
        let cleaned = clean(&body, &sanitizer, &Context::new());
        let expected = match shape.name {
            "stored-divs" => "<div>".repeat(480) + &"</div>".repeat(480),
            _ => body,
        };
        assert!(cleaned == (expected, Pass::Accepted), "{}", shape.name);
    }
    for shape in ordinary::BODIES {
        let (_, pass) = clean(&shape.body(2048 * KIB), &sanitizer, &Context::new());
        assert_eq!(pass, Pass::Accepted, "{}", shape.name);
    }
}

#[test]
fn no_counted_limit_refuses_an_ordinary_body() {
    for shape in ordinary::BODIES {
        assert_eq!(equals_ammonia(&shape.body(2048 * KIB)), Pass::Accepted);
    }
}

#[test]
fn a_host_is_paid_for_once_whatever_the_policy_and_engine() {
    let link = |letter: &str| format!("<a href=http://a--{}>x</a>", letter.repeat(997));
    let body = ["a", "b", "c"].map(link).concat();
    for (steps, is_cleaned) in [(3_000_000, true), (2_999_999, false)] {
        for sanitizer in sanitizers(Budget::DEFAULT.with_host_steps(Some(steps))) {
            assert_eq!(sanitizer.clean(&body).is_ok(), is_cleaned, "{sanitizer:?}");
        }
    }
}

/// With no clock, a quadratic parse would hang this test for minutes.
#[test]
fn a_costly_path_is_left_unparsed_or_refused() {
    let hooked = Policy::default()
        .into_builder()
        .url_hook(|_| UrlVerdict::Keep)
        .build()
        .unwrap();
    let refused = passed(Limit::HostSteps(400_000_000));
    let result = |name: &str, policy: &Policy, engine| {
        let shape = hostile::SHAPES
            .iter()
            .find(|shape| shape.name == name)
            .unwrap();
        unhurried(policy)
            .with_engine(engine)
            .clean(&shape.body(2048 * KIB))
    };
    for policy in [&Policy::default(), &Policy::article(), &hooked] {
        for name in [
            "drive-letter",
            "drive-letter-removed",
            "reopened-drive-letter",
        ] {
            assert!(result(name, policy, Engine::Auto).is_ok(), "{name}");
        }
    }
    for name in [
        "drive-letter",
        "drive-letter-allowed",
        "drive-letter-removed",
        "reopened-drive-letter",
    ] {
        assert_eq!(
            result(name, &Policy::default(), Engine::Reference),
            refused,
            "{name}"
        );
    }
    assert!(result("drive-letter-allowed", &Policy::default(), Engine::Auto).is_ok());
    for policy in [&Policy::article(), &hooked] {
        assert_eq!(
            result("drive-letter-allowed", policy, Engine::Auto),
            refused
        );
    }
}

#[test]
fn copies_are_counted_in_our_own_engines() {
    let budget = Budget::DEFAULT.with_tree_bytes(Some(64 * KIB));
    let long = "t".repeat(4 * KIB);
    let reopened = |tag: &str, times: usize| format!("<p><{tag}>{}", "<p>x".repeat(times));
    for engine in [Engine::Auto, Engine::Tree] {
        let sanitizer = Sanitizer::new().with_engine(engine).with_budget(budget);
        // A value that goes is read once at most, however many copies have it.
        for (tag, times) in [("b class=", 100), ("a href=x:", 50)] {
            assert!(
                sanitizer
                    .clean(&reopened(&format!("{tag}{long}"), times))
                    .is_ok()
            );
        }
        for body in [
            reopened("b", 700),
            reopened("b a b c d e f g h i j k l m n o p", 100),
            reopened(&format!("b title={long}"), 16),
            reopened(&format!("a href=/{long}"), 9),
        ] {
            assert_eq!(sanitizer.clean(&body), passed(Limit::TreeBytes(64 * KIB)));
        }
    }
}

#[test]
fn a_brief_attempt_gives_the_same_bytes_or_none() {
    let (sanitizer, context) = (Sanitizer::new(), Context::new());
    let usual = ordinary::BODIES[0].body(4 * KIB);
    let report = sanitizer.attempt_briefly(&usual, &context).unwrap();
    assert_eq!(
        report.outcome,
        Outcome::Html(sanitizer.clean(&usual).unwrap())
    );
    for shape in hostile::SHAPES {
        let report = sanitizer.attempt_briefly(&shape.body(128 * KIB), &context);
        assert!(report.is_none(), "{}", shape.name);
    }
    let hooked = Policy::default()
        .into_builder()
        .url_hook(|_| UrlVerdict::Keep)
        .build()
        .unwrap();
    for never in [
        Sanitizer::new().with_policy(hooked),
        sanitizer.with_engine(Engine::Reference),
    ] {
        assert!(never.attempt_briefly("", &context).is_none());
    }
}
