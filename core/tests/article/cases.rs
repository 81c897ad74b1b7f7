//! `cases.jsonl` and `cases-2.jsonl` hold model-written inputs, each after a public bug report, with one right output and
//! patterns that any right output satisfies.

use fancy_regex::Regex;
use fumehood_core::{Policy, SanitizedHtml};
use serde_json::Value;

use crate::support::{context, settled};

fn cases() -> Vec<Value> {
    let lines = include_str!("cases.jsonl")
        .lines()
        .chain(include_str!("cases-2.jsonl").lines());
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn broken_patterns<'c>(case: &'c Value, html: &SanitizedHtml) -> Vec<&'c str> {
    let output = &if case["text"] == true {
        html.to_text()
    } else {
        html.to_string()
    };
    let mut broken = Vec::new();
    for (key, is_wanted) in [("must_match", true), ("must_not_match", false)] {
        for pattern in case[key].as_array().unwrap() {
            let pattern = pattern.as_str().unwrap();
            if Regex::new(pattern).unwrap().is_match(output).unwrap() != is_wanted {
                broken.push(pattern);
            }
        }
    }
    broken
}

#[test]
fn every_case_passes() {
    assert_eq!(cases().len(), 55);
    for case in cases() {
        let output = settled(
            &Policy::article(),
            &context(),
            case["html"].as_str().unwrap(),
        );
        let broken = broken_patterns(&case, &output);
        assert!(
            broken.is_empty(),
            "{}: {output} breaks {broken:?}",
            case["id"]
        );
    }
}

#[test]
fn the_patterns_fail_the_default_policy() {
    let passes = |case: &&Value| {
        let output = fumehood_core::clean(case["html"].as_str().unwrap()).unwrap();
        broken_patterns(case, &output).is_empty()
    };
    assert_eq!(
        cases()
            .iter()
            .filter(|case| case["text"] != true)
            .filter(passes)
            .count(),
        2
    );
}
