//! One count of work runs through a whole clean, and bounds it with no clock.

use fumehood_core::{
    Attempt, Budget, Context, Engine, Limit, Outcome, Policy, PolicyOption, Refusal, Report,
    Sanitizer, TextFormat, plain_text_to_html,
};
use fumehood_fixtures::hostile::{self, RESTARTS_BYTES, with_restarts};
use fumehood_fixtures::{corpus, hostile_css, ordinary};

use crate::properties::unhurried;

fn presets() -> [Sanitizer; 3] {
    [Policy::default(), Policy::article(), Policy::mail()].map(|policy| unhurried(&policy))
}

fn attempt(sanitizer: &Sanitizer, body: &str) -> Report {
    let context = Context::new().with_base("https://example.org/").unwrap();
    sanitizer.attempt(body, &context, Attempt::new())
}

fn shape(name: &str, bytes: usize) -> String {
    let mut shapes = hostile::SHAPES.iter().chain(hostile_css::SHAPES);
    shapes.find(|shape| shape.name == name).unwrap().body(bytes)
}

#[test]
fn a_restart_adds_to_the_count_and_the_limit_stops_it() {
    let body = ordinary::BODIES[0].body(64 << 10);
    for sanitizer in presets() {
        let once = attempt(&sanitizer, &body).work;
        let limited = sanitizer.with_budget(Budget::DEFAULT.with_work(Some(once)));
        assert!(matches!(attempt(&limited, &body).outcome, Outcome::Html(_)));
        let limit = Limit::Work(once);
        assert_eq!(
            attempt(&limited, &with_restarts(&body)).outcome,
            Outcome::Refused(Refusal::TooSlow { limit })
        );
    }
}

#[test]
fn a_longer_body_gets_more_work_in_proportion() {
    let budget = Budget::DEFAULT.with_input_bytes(None).with_cpu_time(None);
    let sanitizer = Sanitizer::new().with_budget(budget.with_work(Some(4 << 20)));
    let report = attempt(&sanitizer, &"&amp;".repeat(2 << 20));
    assert!(matches!(report.outcome, Outcome::Html(_)));
    let report = attempt(&sanitizer, &format!("{}<p", "x".repeat(10 << 20)));
    assert!(report.work > 4 << 20 && matches!(report.outcome, Outcome::Html(_)));
}

#[test]
fn the_filter_counts_each_kind_of_its_work() {
    let escaping = Policy::default()
        .into_builder()
        .enable([PolicyOption::EscapeTags]);
    let (default, escaping) = (Policy::default(), escaping.build().unwrap());
    let copies = |attributes: &str| format!("<p><b {attributes}>{}", "<p>x".repeat(9));
    let title = format!(r#"title="{}""#, "a".repeat(64));
    for (policy, costly, cheap, more) in [
        (&default, "stored", "", 1),
        (&default, "<li>a", "<h1>a", 1),
        (&default, &copies("lang"), &copies("slot"), 9 * 60),
        (
            &default,
            &copies(&format!("lang {title}")),
            &copies(&format!("slot {title}")),
            9 * 60,
        ),
        (&escaping, "<xy>", "<rb>", 100),
    ] {
        let work = |body| attempt(&unhurried(policy), body).work;
        assert!(work(costly) >= work(cheap) + more, "{costly}");
    }
}

#[test]
fn a_style_is_read_once_for_all_its_copies() {
    for sanitizer in presets() {
        let work = |style: &str| {
            let body = format!("<p><b style='{style}'>{}", "<p>x".repeat(1000));
            attempt(&sanitizer, &body).work
        };
        assert!(work(&"a;".repeat(2000)) < 2 * work(&"a;".repeat(50)));
    }
}

/// Each of these took minutes at this size, in a loop that no count reached.
#[test]
fn css_that_is_read_again_is_read_only_twice() {
    for name in ["bang-blocks", "css-bang-blocks", "css-endless-prelude"] {
        let html = unhurried(&Policy::mail()).clean(&shape(name, 1 << 20));
        assert!(!html.unwrap().to_text().is_empty(), "{name}");
    }
}

/// So did this, where each comparison of a sort spelled the long name anew.
#[test]
fn a_long_attribute_name_is_spelled_once_for_a_sort() {
    let html = unhurried(&Policy::default()).clean(&shape("alike-attributes", 1 << 20));
    assert_eq!(html.unwrap().as_str(), "<b><b><b><b>x</b></b></b></b>");
}

#[test]
fn a_word_is_searched_for_addresses_only_if_it_has_few_colons() {
    for (colons, is_linked) in [(12, true), (13, false)] {
        let word = format!("www.a.example/{}a", "a:".repeat(colons));
        let article = unhurried(&Policy::article()).clean(&word).unwrap();
        let mail = plain_text_to_html(&word, TextFormat::Fixed);
        assert_eq!(
            [article.as_str(), &mail].map(|html| html.contains("<a ")),
            [is_linked; 2]
        );
    }
}

#[test]
fn what_a_long_base_adds_to_each_link_is_paid_for() {
    let report = attempt(
        &unhurried(&Policy::article()),
        &shape("base-trackers", 64 << 10),
    );
    let limit = Limit::Work(Budget::DEFAULT.work().unwrap());
    assert_eq!(report.outcome, Outcome::Refused(Refusal::TooSlow { limit }));
}

#[test]
fn no_ordinary_body_is_refused_even_with_every_restart() {
    for shape in ordinary::BODIES {
        let body = with_restarts(&shape.body((2 << 20) - RESTARTS_BYTES));
        for sanitizer in presets() {
            let outcome = attempt(&sanitizer, &body).outcome;
            assert!(matches!(outcome, Outcome::Html(_)), "{}", shape.name);
        }
    }
}

#[test]
fn a_report_names_the_reference_only_if_it_ran() {
    for (sanitizer, expected) in presets()
        .into_iter()
        .zip(["reference", "reference", "tree"])
    {
        let report = attempt(&sanitizer.with_engine(Engine::Reference), "<p>x");
        assert_eq!(report.engine_name(), expected);
    }
}

/// Real bodies are short, so each is held to the limit of one that is 2 MiB of its like.
#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn no_body_of_the_corpus_is_refused_at_any_length() {
    let per_byte = Budget::DEFAULT.work().unwrap() / (2 << 20);
    for body in [corpus::feeds(), corpus::pages(), corpus::mails()].concat() {
        for sanitizer in presets() {
            let report = attempt(&sanitizer, &body.html);
            assert!(
                matches!(report.outcome, Outcome::Html(_)),
                "{}",
                body.source
            );
            assert!(
                report.work < 4000 + per_byte * body.html.len(),
                "{}",
                body.source
            );
        }
    }
}
