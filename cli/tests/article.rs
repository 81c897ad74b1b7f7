//! `--policy article`, with `--base`, `--id-prefix` and a row's own `base`.

mod support;

use serde_json::{Value, json};
use support::{Run, from_jsonl, fumehood, to_jsonl};

const ARTICLE: &str = include_str!("../../samples/article.html");

fn with_article_policy(args: &str, input: impl AsRef<[u8]>) -> Run {
    let args = args.split(' ').chain(["--policy", "article"]);
    fumehood(&args.collect::<Vec<_>>(), input)
}

#[test]
fn both_engines_resolve_urls_and_keep_footnotes() {
    let args = "clean --base https://example.org/bread/sourdough";
    let html = with_article_policy(args, ARTICLE).success();
    for kept in [
        r#"<img src="https://example.org/images/loaf.jpg""#,
        r#"<a href="https://example.org/rye""#,
        r##"<a href="#user-content-note-1""##,
        r#"<p id="user-content-note-1">"#,
    ] {
        assert!(html.contains(kept), "no {kept} in {html}");
    }
    assert!(!html.contains("script"), "{html}");
    let reference = with_article_policy(&format!("{args} --engine reference"), ARTICLE);
    assert_eq!(reference.success(), html);
}

#[test]
fn the_id_prefix_replaces_the_default() {
    let html = with_article_policy("clean --id-prefix entry-7-", "<p id=a>").success();
    assert_eq!(html, r#"<p id="entry-7-a"></p>"#);
}

#[test]
fn a_rows_base_wins_over_the_option_for_that_row_alone() {
    let bases = [json!("https://row.example/"), Value::Null, json!("")];
    let rows = to_jsonl(bases.map(|base| json!({"base": base, "html": "<img id=a src=b>"})));
    let args = "clean --jsonl --base https://option.example/ --id-prefix x-";
    let output = from_jsonl(&with_article_policy(args, rows).success());
    let html: Vec<_> = output.iter().map(|row| row["html"].clone()).collect();
    let expected = ["row", "option", "option"]
        .map(|host| json!(format!(r#"<img id="x-a" src="https://{host}.example/b">"#)));
    assert_eq!(html, expected);
}

#[test]
fn a_base_that_cannot_be_used_makes_its_row_invalid() {
    for (row, cause) in [
        (r#"{"html":"","base":"urn:a"}"#, "not an http or https URL"),
        (r#"{"html":"","base":"/a"}"#, "not an absolute URL"),
        (r#"{"html":"","base":5}"#, r#""base" is not a string"#),
        (r#"{"html":"","Base":"https://a.example"}"#, "lower case"),
    ] {
        let output = with_article_policy("clean --jsonl", row).failure(1, cause);
        assert_eq!(from_jsonl(&output)[0]["outcome"], "invalid");
    }
}

#[test]
fn a_rows_text_leaves_out_what_the_site_hides() {
    let row = to_jsonl([json!({"html": "<p>1 &lt; 2<p hidden>Subscribe"})]);
    let output = with_article_policy("clean --jsonl --text", row).success();
    assert_eq!(output, "{\"html\":\"1 < 2\",\"outcome\":\"html\"}\n");
}

#[test]
fn an_audit_follows_the_policy_and_each_rows_base() {
    let html = r#"<img id="user-content-a" src="b">"#;
    let rows = to_jsonl([
        json!({"html": r#"<img id="user-content-a">"#}),
        json!({"html": html, "base": "https://a.example/"}),
    ]);
    let report = &from_jsonl(&with_article_policy("audit --json", rows).success())[0];
    assert_eq!([&report["unchanged"], &report["changed"]], [1, 1]);
}
