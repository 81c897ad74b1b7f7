use std::collections::HashSet;

use fumehood_core::{Context, Policy};
use fumehood_fixtures::corpus::{Article, feeds};

use crate::support::{clean, settled};

fn context(row: &Article) -> Context {
    let base = row.base.as_deref().unwrap_or_default();
    Context::new().with_base(base).unwrap_or_default()
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn a_second_clean_changes_nothing_in_the_corpus() {
    for row in feeds() {
        settled(&Policy::article(), &context(&row), &row.html);
    }
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn the_corpus_loses_only_what_was_hidden() {
    let hides_text = ["display: none", "<title", "<noscript", "<iframe", "<svg"];
    let is_pixel = |tag: &str| tag.contains(r#"height="1""#) || tag.contains(r#"height="0""#);
    let images = |html: &str| {
        let tags = html.split("<img").skip(1);
        let tags = tags.filter_map(|rest| rest.split('>').next());
        tags.filter(|tag| !is_pixel(tag) && !tag.contains("/emoji/"))
            .count()
    };
    for row in feeds() {
        let before = fumehood_core::clean(&row.html).unwrap();
        let after = clean(&Policy::article(), &context(&row), &row.html);
        assert!(
            images(after.as_str()) >= images(before.as_str()),
            "{}",
            row.source
        );
        if !hides_text.iter().any(|markup| row.html.contains(markup)) {
            // Blocks that the default policy runs together are apart now, so letters are compared.
            let letters = |text: String| text.split_whitespace().collect::<String>();
            let (text, kept) = (before.to_text(), letters(after.to_text()));
            let words: HashSet<_> = text.split_whitespace().collect();
            let lost: Vec<_> = words
                .into_iter()
                // Line numbers leave code.
                .filter(|word| !kept.contains(word) && word.parse::<u16>().is_err())
                .collect();
            assert!(lost.is_empty(), "{} loses {lost:?}", row.source);
        }
    }
}
