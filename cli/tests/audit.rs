//! `fumehood audit`.

mod support;

use serde_json::{Value, json};
use support::{Folder, MAX_BODY_BYTES, fumehood, to_jsonl, too_slow_body};

/// Six rows on seven lines: two unchanged, two changed, one too large and one invalid.
fn rows() -> String {
    let rows = to_jsonl([
        json!({"id": 1, "html": "<p>fine</p>"}),
        json!({"html": "also fine"}),
        json!({"id": "b", "html": "<p onclick=x>changed</p>"}),
        json!({"id": "long", "html": "<p>an unclosed paragraph".repeat(20_000)}),
        json!({"id": 9_007_199_254_740_993_u64, "html": "a".repeat(MAX_BODY_BYTES + 1)}),
    ]);
    format!("\n{rows}oops\n")
}

fn parse(report: &str) -> Value {
    serde_json::from_str(report).unwrap()
}

#[test]
fn json_counts_every_row_and_names_the_costliest_and_the_refused() {
    let folder = Folder::new().with("rows.jsonl", rows());
    let run = folder.run(&["audit", "rows.jsonl", "--json", "--top", "2"], "");
    assert!(run.stderr.contains("rows.jsonl: line 6: "));
    let report = parse(&run.failure(1, "rows.jsonl: line 7: not a JSON object"));

    let keys = ["rows", "unchanged", "changed", "too_large", "invalid"];
    assert_eq!(keys.map(|key| &report[key]), [6, 2, 2, 1, 1]);

    let costliest = report["costliest"].as_array().unwrap();
    assert_eq!(costliest.len(), 2);
    assert_eq!(costliest[0]["line"], 5);
    assert_eq!(costliest[0]["id"], "long");
    assert_eq!(costliest[0]["cpu_micros"], report["cpu_micros"]["max"]);
    assert!(report["cpu_micros"]["p50"].as_u64() < report["cpu_micros"]["max"].as_u64());

    let refused = report["refused"].as_array().unwrap();
    assert_eq!(refused.len(), 1);
    assert_eq!(refused[0]["line"], 6);
    assert_eq!(refused[0]["id"], 9_007_199_254_740_993_u64);
    assert_eq!(refused[0]["outcome"], "too_large");
}

#[test]
fn the_table_says_the_same() {
    let table = fumehood(&["audit"], rows()).failure(1, "line 7");
    let words = table.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "Rows 6 unchanged 2 33.3% changed by cleaning 2 33.3% too large 1 16.7% too slow 0 0.0%",
        "Reached an engine 4",
        "Costliest rows line id bytes CPU time engine outcome 5 \"long\" 480000",
        "Refused rows line id bytes CPU time engine outcome 6 9007199254740993 2097153",
    ] {
        assert!(words.contains(expected), "{expected} in\n{table}");
    }
}

#[test]
fn changed_rows_are_no_failure() {
    let args = ["audit", "--json", "--engine", "reference"];
    let report = parse(&fumehood(&args, r#"{"html":"<p>x"}"#).success());
    assert_eq!(report["changed"], 1);
    assert_eq!(
        report["engines"],
        json!({"linear": 0, "tree": 0, "reference": 1})
    );
}

#[test]
fn a_row_that_runs_out_of_budget_is_refused_by_the_tree_engine() {
    let rows = to_jsonl([json!({"html": "<p>fine"}), json!({"html": too_slow_body()})]);
    let report = parse(&fumehood(&["audit", "--json"], rows).failure(1, "line 2: "));
    assert_eq!(report["too_slow"], 1);
    assert_eq!(
        report["engines"],
        json!({"linear": 1, "tree": 1, "reference": 0})
    );
    assert_eq!(report["refused"][0]["line"], 2);
    assert_eq!(report["refused"][0]["outcome"], "too_slow");
}

#[test]
fn input_with_no_rows_gives_a_warning_and_no_percentiles() {
    let warning = "standard input: warning: no rows";
    for input in ["", "\n", "\u{feff}\r\n \r\n"] {
        let report = parse(&fumehood(&["audit", "--json"], input).failure(0, warning));
        assert_eq!(report["rows"], 0);
        assert_eq!(report["cpu_micros"], Value::Null);
        let table = fumehood(&["audit"], input).failure(0, warning);
        assert!(table.starts_with("Rows"));
    }
}

#[test]
fn an_unreadable_file_gives_no_report() {
    let run = fumehood(&["audit", "missing.jsonl"], "");
    assert_eq!(run.failure(2, "missing.jsonl: cannot be read"), "");
}

#[test]
fn an_id_cannot_drive_the_terminal_or_flood_the_table() {
    let id = format!("\x1b[2J\u{9b}2J\u{202e}{}", "é".repeat(1000));
    let table = fumehood(&["audit"], to_jsonl([json!({"id": id, "html": ""})])).success();
    assert!(table.contains(r#""\u001b[2J\u{9b}2J\u{202e}éé"#), "{table}");
    assert!(table.lines().all(|line| line.chars().count() < 120));
}
