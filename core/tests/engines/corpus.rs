//! The properties on real articles and on the HTML parser's public tests.

use fumehood_core::Context;
use fumehood_fixtures::corpus::{self, Article};

use crate::properties::{Pass, article_is_sound, equals_ammonia};

fn assert_accepts(per_mille: usize, articles: &[Article], property: impl Fn(&Article) -> Pass) {
    let passes = articles.iter().map(property);
    let accepted = passes.filter(|&pass| pass == Pass::Accepted).count();
    let total = articles.len();
    println!("the linear pass accepted {accepted} of {total}");
    assert!(accepted * 1000 >= per_mille * total);
}

fn raw(article: &Article) -> Pass {
    equals_ammonia(&article.html)
}

fn stored(article: &Article) -> Pass {
    equals_ammonia(&ammonia::clean(&article.html))
}

fn as_article(article: &Article) -> Pass {
    let base = article.base.as_deref().unwrap_or("https://example.org/");
    article_is_sound(&article.html, &Context::new().with_base(base).unwrap()).1
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn raw_feeds_equal_ammonia() {
    assert_accepts(970, &corpus::feeds(), raw);
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn stored_feeds_equal_ammonia() {
    assert_accepts(995, &corpus::feeds(), stored);
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn the_article_policy_is_sound_on_feeds() {
    assert_accepts(970, &corpus::feeds(), as_article);
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn pages_and_mails_equal_ammonia_and_are_sound_as_articles() {
    let documents = [corpus::pages(), corpus::mails()].concat();
    assert_accepts(850, &documents, raw);
    assert_accepts(950, &documents, stored);
    assert_accepts(850, &documents, as_article);
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn the_parser_tests_equal_ammonia_and_are_sound_as_articles() {
    let tests = corpus::parser_tests();
    assert_accepts(800, &tests, raw);
    assert_accepts(950, &tests, stored);
    assert_accepts(800, &tests, as_article);
}
