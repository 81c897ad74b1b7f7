//! Bodies that the repairs would make huge.

use fumehood_core::{Budget, Context, Limit, Policy, Refusal, Sanitizer};
use fumehood_fixtures::hostile;

use crate::support::{ENGINES, abridged, clean, context};

#[test]
fn a_long_base_cannot_grow_the_draft_past_the_output_limit() {
    let base = format!("https://example.org/{}/", "a".repeat(8000));
    let context = Context::new().with_base(&base).unwrap();
    let set = "a, ".repeat(256);
    let limit = Limit::OutputBytes(1 << 20);
    let budget = Budget::DEFAULT.with_output_bytes(Some(1 << 20));
    let sanitizer = Sanitizer::new()
        .with_policy(Policy::article())
        .with_budget(budget);
    for unit in [
        "<a href>",
        "<embed src=a>",
        "<img data-src=a>",
        "<noscript>&lt;img src=a&gt;</noscript>",
        &format!("<source data-srcset='{set}'>"),
    ] {
        for engine in ENGINES {
            let refused = sanitizer
                .clone()
                .with_engine(engine)
                .clean_with(&unit.repeat(200), &context);
            assert_eq!(refused, Err(Refusal::TooSlow { limit }), "{unit}");
        }
    }
}

#[test]
fn a_source_set_keeps_its_first_256_candidates() {
    let html = format!("<img srcset='{}'>", "a, ".repeat(10_000));
    let output = abridged(&clean(&Policy::article(), &context(), &html));
    assert_eq!(output.matches("~/a").count(), 256);
}

#[test]
fn escaped_markup_is_unescaped_only_once() {
    let html = "<noscript>&lt;noscript&gt;&amp;lt;img src=a&amp;gt;&lt;/noscript&gt;</noscript>";
    assert_eq!(clean(&Policy::article(), &context(), html).as_str(), "");
}

#[test]
fn indentation_cannot_grow_the_draft_past_the_output_limit() {
    let budget = Budget::DEFAULT.with_output_bytes(Some(1 << 16));
    let sanitizer = Sanitizer::new()
        .with_policy(Policy::article())
        .with_budget(budget);
    let html = format!("<span style=white-space:pre>{}", "\t".repeat(1 << 14));
    let limit = Limit::OutputBytes(1 << 16);
    assert_eq!(sanitizer.clean(&html), Err(Refusal::TooSlow { limit }));
}

#[test]
fn a_copy_pays_nothing_for_what_is_not_read_again() {
    for name in ["reopened-class", "reopened-dropped-link"] {
        let shape = hostile::SHAPES.iter().find(|shape| shape.name == name);
        let body = shape.unwrap().body(64 << 10);
        for policy in [Policy::default(), Policy::article()] {
            let html = Sanitizer::new().with_policy(policy).clean(&body).unwrap();
            assert_eq!(html.to_text().matches('x').count(), 8192, "{name}");
        }
    }
}

#[test]
fn no_shape_aimed_at_a_forums_options_costs_more_for_each_byte_when_it_is_longer() {
    use fumehood_core::PolicyOption::{EscapeTags, LinkBareDomains, LinkMailAddresses};
    use fumehood_core::{Attempt, Outcome};

    let policy =
        Policy::article()
            .into_builder()
            .enable([EscapeTags, LinkBareDomains, LinkMailAddresses]);
    let sanitizer = Sanitizer::new().with_policy(policy.allow_any_frame(true).build().unwrap());
    let sanitizer = sanitizer.with_budget(Budget::DEFAULT.with_cpu_time(None));
    for shape in fumehood_fixtures::hostile_forum::SHAPES {
        let [short, long] = [4 << 10, 16 << 10]
            .map(|bytes| sanitizer.attempt(&shape.body(bytes), &Context::new(), Attempt::new()));
        let is_bounded = match long.outcome {
            Outcome::Html(_) => long.work <= 8 * short.work,
            ref refused => matches!(refused, Outcome::Refused(Refusal::TooSlow { .. })),
        };
        assert!(
            is_bounded,
            "{}: {} and {}",
            shape.name, short.work, long.work
        );
    }
}
