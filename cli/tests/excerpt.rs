//! `fumehood clean --excerpt`.

mod support;

use serde_json::json;
use support::{from_jsonl, fumehood, to_jsonl};

const BODY: &str = "<p>Feed the <b>starter twice</b> a day.<img src=jar.jpg>";

#[test]
fn an_excerpt_is_markup_or_text() {
    let html = fumehood(&["clean", "--excerpt", "20"], BODY).success();
    assert_eq!(html, "<p>Feed the <b>starter</b></p>");
    let text = fumehood(&["clean", "--excerpt", "20", "--text"], BODY).success();
    assert_eq!(text, "Feed the starter");
    fumehood(&["clean", "--excerpt", "many"], BODY).failure(2, "--excerpt");
}

#[test]
fn a_row_says_whether_it_was_cut_and_names_its_lead_image() {
    let rows = to_jsonl([
        json!({"html": BODY, "base": "https://example.org/", "cut": "stale"}),
        json!({"html": "Short"}),
        json!({"id": 3}),
    ]);
    let args = [
        "clean",
        "--jsonl",
        "--policy=article",
        "--text",
        "--excerpt=9",
    ];
    let output = fumehood(&args, rows).failure(1, "line 3");
    assert!(!output.contains("stale"));
    assert_eq!(
        from_jsonl(&output),
        [
            json!({"html": "Feed the", "base": "https://example.org/", "cut": true,
                   "lead_image": "https://example.org/jar.jpg", "outcome": "html"}),
            json!({"html": "Short", "cut": false, "lead_image": null, "outcome": "html"}),
            json!({"id": 3, "html": null, "cut": null, "lead_image": null, "outcome": "invalid",
                   "error": "no \"html\" key"}),
        ]
    );
}
