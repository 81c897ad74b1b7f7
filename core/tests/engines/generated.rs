//! The properties on generated bodies, and how many of those the linear pass accepts.

use std::cell::Cell;

use fumehood_core::Policy;
use fumehood_fixtures::generated::{
    Choices, article, bytes, figure, katex, mail, misnesting, soup, tidy,
};
use fumehood_fixtures::proptest_config;
use proptest::test_runner::TestRunner;

use crate::properties::{self, Pass, clean, context, unhurried};

/// Runs `property` on `cases` strings of random bytes. A pass that always declined would satisfy
/// every property, so it has to accept `percent` of them.
fn accepts(percent: u32, cases: u32, property: impl Fn(&mut Choices<'_>) -> Pass) {
    let mut runner = TestRunner::new(proptest_config(cases));
    let accepted = Cell::new(0);
    let result = runner.run(&bytes(120), |bytes| {
        let pass = property(&mut Choices::new(&bytes));
        accepted.set(accepted.get() + u32::from(pass == Pass::Accepted));
        Ok(())
    });
    result.unwrap();
    let (accepted, cases) = (accepted.get(), runner.config().cases);
    assert!(accepted * 100 >= percent * cases, "{accepted} of {cases}");
}

#[test]
fn tag_soup_equals_ammonia() {
    accepts(50, 6000, |choices| {
        properties::equals_ammonia(&soup(choices))
    });
}

#[test]
fn misnested_tags_equal_ammonia() {
    accepts(20, 2000, |choices| {
        properties::equals_ammonia(&misnesting(choices))
    });
}

#[test]
fn stored_tag_soup_equals_ammonia() {
    accepts(95, 1000, |choices| {
        properties::equals_ammonia(&ammonia::clean(&soup(choices)))
    });
}

#[test]
fn well_formed_articles_equal_ammonia() {
    accepts(100, 500, |choices| {
        properties::equals_ammonia(&article(choices))
    });
}

#[test]
fn the_article_policy_is_sound_on_tag_soup() {
    accepts(50, 2000, |choices| {
        let context = context(choices);
        properties::article_is_sound(&soup(choices), &context).1
    });
}

#[test]
fn the_article_policy_is_sound_on_figures_and_formulas() {
    accepts(50, 300, |choices| {
        let (context, body) = (context(choices), choices.pick(&[figure, katex]));
        properties::article_is_sound(&body(choices), &context).1
    });
}

#[test]
fn the_article_policy_leaves_its_output_for_an_article_alone() {
    accepts(100, 300, |choices| {
        let context = context(choices);
        let (html, pass) = properties::article_is_sound(&article(choices), &context);
        let again = clean(&html, &unhurried(&Policy::article()), &context);
        assert_eq!(again.0, html);
        pass
    });
}

#[test]
fn custom_policies_equal_ammonia_with_the_same_settings() {
    accepts(50, 1500, |choices| {
        properties::custom_equals_ammonia(choices)(&soup(choices))
    });
    accepts(50, 500, |choices| {
        properties::custom_equals_ammonia(choices)(&tidy(choices))
    });
    accepts(95, 300, |choices| {
        properties::custom_equals_ammonia(choices)(&article(choices))
    });
}

#[test]
fn custom_policies_are_sound_on_tag_soup() {
    accepts(50, 1000, |choices| {
        properties::custom_is_sound(choices)(&soup(choices))
    });
}

#[test]
fn custom_policies_are_sound_on_articles() {
    accepts(95, 200, |choices| {
        properties::custom_is_sound(choices)(&article(choices))
    });
}

#[test]
fn any_options_are_sound() {
    accepts(50, 500, |choices| {
        let body = choices.pick(&[soup, article, mail, figure, katex]);
        properties::any_options_are_sound(choices)(&body(choices))
    });
}
