//! The shortcut against ammonia: it is never wrong, and it is nearly always taken when it could be.

use std::cell::Cell;

use fumehood_fixtures::generated::{Choices, bytes, tidy};
use fumehood_fixtures::{corpus, page, proptest_config};
use proptest::test_runner::TestRunner;

use super::verify_unchanged;
use crate::budget::{Budget, Meter};
use crate::policy::{AttributeFilter, Context, Policy};

fn is_taken(body: &str) -> bool {
    let (policy, context) = (Policy::default(), Context::new());
    let settings = AttributeFilter::new(&policy, &context);
    let meter = Meter::new(&Budget::UNLIMITED, 0);
    verify_unchanged(body, &settings, &meter).unwrap().is_some()
}

#[test]
fn it_is_taken_exactly_when_neither_ammonia_nor_a_page_changes_anything() {
    let (mut runner, unchanged) = (TestRunner::new(proptest_config(5000)), Cell::new(0));
    let result = runner.run(&bytes(80), |bytes| {
        let body = tidy(&mut Choices::new(&bytes));
        let is_same = ammonia::clean(&body) == body && page::mutation(&body).is_none();
        assert_eq!(is_taken(&body), is_same, "{body:?}");
        unchanged.set(unchanged.get() + u32::from(is_same));
        Ok(())
    });
    result.unwrap();
    let percent = unchanged.get() * 100 / runner.config().cases;
    assert!((20..80).contains(&percent), "{percent}% are unchanged");
}

#[test]
fn no_change_of_one_byte_slips_past_it() {
    let body = "<p lang=\"en\">A &amp; <a href=\"https://example.org/?a&amp;b\" rel=\"noopener noreferrer\">b</a>\
        </p><table> <tbody><tr><td><img src=\"a\" alt=\"\"></td></tr></tbody></table><pre>x</pre>";
    assert!(is_taken(body));
    for at in 0..body.len() {
        for other in [
            "", " ", "\"", "'", "<", ">", "/", "&", ":", "=", "A", "a", "\n", "\r", "\0", "\u{a0}",
        ] {
            for removed in [0, 1] {
                let changed = [&body[..at], other, &body[at + removed..]].concat();
                assert!(
                    !is_taken(&changed) || ammonia::clean(&changed) == changed,
                    "{changed:?}"
                );
            }
        }
    }
}

#[test]
fn it_parses_only_a_few_short_urls() {
    let link = |path: &str| format!("<img src=\"mailto:{path}\">");
    let bodies = [
        link("a").repeat(32),
        link("a").repeat(33),
        link(&"a".repeat(505)),
        link(&"a".repeat(506)),
    ];
    assert_eq!(
        bodies.map(|body| is_taken(&body)),
        [true, false, true, false]
    );
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn nearly_all_of_the_stored_corpus_takes_it() {
    let stored: Vec<_> = corpus::feeds()
        .iter()
        .map(|article| ammonia::clean(&article.html))
        .collect();
    let taken = stored.iter().filter(|body| is_taken(body)).count();
    assert!(taken * 100 >= 99 * stored.len(), "{taken}");
}
