//! `cases.jsonl` holds model-written inputs, each after a public bug report, with one right output and
//! patterns that any right output satisfies.

use fancy_regex::Regex;
use fumehood_core::Policy;
use serde_json::Value;

use crate::support::{context, settled};

fn cases() -> Vec<Value> {
    let lines = include_str!("cases.jsonl").lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn broken_patterns<'c>(case: &'c Value, output: &str) -> Vec<&'c str> {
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
    assert_eq!(cases().len(), 29);
    for case in cases() {
        let output = settled(
            &Policy::article(),
            &context(),
            case["html"].as_str().unwrap(),
        );
        let broken = broken_patterns(&case, output.as_str());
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
        broken_patterns(case, output.as_str()).is_empty()
    };
    assert_eq!(cases().iter().filter(passes).count(), 1);
}
