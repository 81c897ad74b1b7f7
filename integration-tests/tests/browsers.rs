//! Chromium and Firefox read back the tags that were written, and a body closes nothing of the page.
//!
//! `cargo test -p fumehood-integration-tests --test browsers -- --ignored`

#![cfg(target_os = "linux")]

use std::time::Duration;

use fumehood_core::{Policy, Sanitizer};
use fumehood_fixtures::browser::{Brand, Browser};
use fumehood_fixtures::generated::{self, Choices};
use fumehood_fixtures::page::WRAPPERS;
use serde_json::json;

const BODIES_PER_GENERATOR: usize = 24;
const CPU_MAX: Duration = Duration::from_secs(120);

/// Each would close a wrapper if only its forbidden tags were taken away.
const ESCAPES: [&str; 4] = [
    "<li><div><object><li></li></object>OUT",
    "<li>OUT",
    "<dd>OUT",
    "<table><tr><td>OUT",
];

/// Unlike `innerHTML` and `DOMParser`, `write` feeds the parser that loads pages.
const PARSE_EACH: &str = "
    const frame = document.body.appendChild(document.createElement('iframe'));
    frame.hidden = true;
    return pages.map(page => {
        const parsed = frame.contentDocument.open();
        parsed.write('<!doctype html><body>' + page);
        parsed.close();
        return parsed.body.innerHTML;
    })";

#[test]
#[ignore = "needs Chromium and Firefox"]
fn chromium_keeps_each_body_in_its_wrapper() {
    assert_reads_back(Brand::Chromium);
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn firefox_keeps_each_body_in_its_wrapper() {
    assert_reads_back(Brand::Firefox);
}

fn assert_reads_back(brand: Brand) {
    let mut browser = Browser::new(brand, CPU_MAX);
    let (bodies, mut changed) = (bodies(), Vec::new());
    for (name, policy) in policies() {
        let sanitizer = Sanitizer::new().with_policy(policy);
        let cleaned = bodies.iter().map(|body| sanitizer.clean(body).unwrap());
        let pages: Vec<_> = cleaned
            .flat_map(|html| {
                WRAPPERS.map(|(start, end)| format!("<main>{start}{html}{end}</main><p>after</p>"))
            })
            .collect();
        for (written, read) in pages.iter().zip(parse(&mut browser, &pages)) {
            if outline(written) != outline(&read) {
                changed.push(format!("{name}\n  written {written}\n  read    {read}"));
            }
        }
    }
    changed.sort_by_key(String::len);
    let shortest = changed[..changed.len().min(10)].join("\n");
    assert!(
        changed.is_empty(),
        "{} pages changed:\n{shortest}",
        changed.len()
    );
}

fn policies() -> [(&'static str, Policy); 6] {
    let without = |policy: Policy, tags: &str| {
        let builder = policy.into_builder().remove_tags(tags.split(' '));
        builder.build().unwrap()
    };
    [
        ("default", Policy::default()),
        ("article", Policy::article()),
        ("mail", Policy::mail()),
        ("no table", without(Policy::default(), "table")),
        (
            "no lists or cells",
            without(Policy::article(), "dl ol ul ruby td"),
        ),
        (
            "mail with no rows",
            without(Policy::mail(), "section tbody tr ul"),
        ),
    ]
}

fn bodies() -> Vec<String> {
    let generators = [
        generated::article,
        generated::figure,
        generated::katex,
        generated::mail,
        generated::misnesting,
        generated::soup,
        generated::tidy,
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut bodies = Vec::from(ESCAPES.map(String::from));
    for generate in generators.repeat(BODIES_PER_GENERATOR) {
        let mut bytes = vec![0; rng.usize(16..256)];
        rng.fill(&mut bytes);
        bodies.push(generate(&mut Choices::new(&bytes)));
    }
    bodies
}

/// Each page as the browser writes it out again, which is with every end tag.
fn parse(browser: &mut Browser, pages: &[String]) -> Vec<String> {
    let literal = json!(pages).to_string().replace('<', "\\x3c");
    let answer = browser.evaluate(&format!("const pages = {literal};{PARSE_EACH}"));
    let parsed: Vec<String> = serde_json::from_value(answer).unwrap();
    assert_eq!(parsed.len(), pages.len());
    parsed
}

/// The names of the tags in their order, each with whether more than white space follows it.
fn outline(markup: &str) -> Vec<(&str, bool)> {
    let (mut rest, mut tags) = (markup, Vec::new());
    while let Some((_, tag)) = rest.split_once('<') {
        let mut is_quoted = false;
        let end = tag.find(|character| {
            is_quoted ^= character == '"';
            character == '>' && !is_quoted
        });
        rest = &tag[end.expect("a tag ends") + 1..];
        let name = tag.split([' ', '>']).next().unwrap();
        tags.push((name, !rest.trim_ascii_start().starts_with('<')));
    }
    tags
}
