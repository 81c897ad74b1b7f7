//! `fumehood clean --jsonl`.

mod support;

use std::io::{BufRead, BufReader, Write};

use serde_json::json;
use support::{Folder, MAX_BODY_BYTES, Run, from_jsonl, fumehood, to_jsonl, too_slow_body, utf16};

const GOOD: &str = r#"{"html":"<b>ok"}"#;
const GOOD_CLEANED: &str = r#"{"html":"<b>ok</b>","outcome":"html"}"#;
const INVALID: &str = r#"{"html":null,"outcome":"invalid"}"#;

fn clean(rows: impl AsRef<[u8]>) -> Run {
    fumehood(&["clean", "--jsonl"], rows)
}

/// The output of a run that said `message`, without the `error` of each row that failed.
#[track_caller]
fn failed_rows(run: Run, status: i32, message: &str) -> String {
    let stderr = run.stderr.clone();
    let mut rows = String::new();
    for line in run.failure(status, message).lines() {
        let row = &from_jsonl(line)[0];
        let error = format!(r#","error":{}"#, row["error"]);
        assert!(row["outcome"] == "html" || stderr.contains(row["error"].as_str().unwrap()));
        rows += &(line.replace(&error, "") + "\n");
    }
    rows
}

#[test]
fn other_keys_come_back_exactly_as_they_were() {
    let before = r#""z":123456789012345678901234567890,"\u00e9":"\u00e9\/\ud800""#;
    let after = r#""a":[1.10, -0, 1e999, {"html": "<x>"}],"a":null"#;
    assert_eq!(
        clean(format!(
            r#"{{{before}, "html": "<p onclick=x>hi",{after}}}"#
        ))
        .success(),
        format!(r#"{{{before},"html":"<p>hi</p>",{after},"outcome":"html"}}"#) + "\n"
    );
}

#[test]
fn output_can_be_cleaned_again() {
    assert_eq!(clean(GOOD_CLEANED).success().trim_end(), GOOD_CLEANED);
}

#[test]
fn rows_keep_their_order_whatever_they_cost() {
    let body = |n: usize| format!("<p>{n}").repeat(if n.is_multiple_of(100) { 2000 } else { 1 });
    let rows = to_jsonl((0..1000).map(|n| json!({"id": n, "html": body(n)})));
    let expected = (0..1000)
        .map(|n| json!({"id": n, "html": ammonia::clean(&body(n)), "outcome": "html"}))
        .collect::<Vec<_>>();
    for jobs in ["1", "8"] {
        let output = fumehood(&["clean", "--jsonl", "--jobs", jobs], &rows).success();
        assert!(from_jsonl(&output) == expected, "--jobs {jobs}");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let row = r#"{"html":"café 🍞"}"#;
    let expected = clean(format!("{row}\n{row}\n")).success();
    assert_eq!(from_jsonl(&expected)[1]["html"], "café 🍞");
    let windows = format!("\u{feff}{row}\r\n{row}\r\n");
    for saved in [
        format!("{row}\n{row}").into_bytes(),
        format!("\n \t\r\n{row}\n\n  {row}  \n\n").into_bytes(),
        format!("\u{feff}{row}\n\u{feff}{row}\n").into_bytes(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into_bytes(),
    ] {
        assert_eq!(clean(saved).success(), expected);
    }
}

#[test]
fn a_bad_line_is_named_and_does_not_stop_the_rest() {
    for (line, cause) in [
        (&b"<script>"[..], "not a JSON object"),
        (br#"[{"html":"<script>"}]"#, "not a JSON object"),
        (br#"{"html":"<script>"#, "not valid JSON"),
        (br#"{"html":"a"} {"html":"b"}"#, "not valid JSON"),
        (b"{}\r{}", "not valid JSON: it holds a bare CR"),
        (b"{\0}\0", "not valid JSON: it holds a NUL; for UTF-16"),
        (b"{}", r#"no "html" key"#),
        (br#"{"html":null}"#, r#""html" is not a string"#),
        (br#"{"html":["<script>"]}"#, r#""html" is not a string"#),
        (br#"{"html":"\ud800"}"#, r#""html" is not valid Unicode"#),
        (br#"{"html":"a","\u0068tml":"<script>"}"#, "more than one"),
        (b"{\"html\":\"caf\xe9\"}", "not valid UTF-8"),
    ] {
        let file = [GOOD.as_bytes(), b"", line, GOOD.as_bytes()].join(&b'\n');
        let folder = Folder::new().with("rows.jsonl", file);
        let run = folder.run(&["clean", "--jsonl", "rows.jsonl"], "");
        assert_eq!(
            failed_rows(run, 1, &format!("rows.jsonl: line 3: {cause}")),
            format!("{GOOD_CLEANED}\n{INVALID}\n{GOOD_CLEANED}\n")
        );
    }
}

#[test]
fn an_invalid_object_keeps_its_other_keys() {
    let output = failed_rows(
        clean(r#"{"id":7,"HTML":"x"}"#),
        1,
        r#""html" must be in lower case"#,
    );
    let expected = json!({"id": 7, "HTML": "x", "html": null, "outcome": "invalid"});
    assert_eq!(from_jsonl(&output), [expected]);
}

#[test]
fn a_refused_row_has_a_null_body_and_names_its_outcome() {
    for (html, outcome) in [
        ("a".repeat(MAX_BODY_BYTES + 1), "too_large"),
        (too_slow_body(), "too_slow"),
    ] {
        let rows = to_jsonl([json!({"id": 1, "html": html})]);
        let output = failed_rows(clean(rows), 1, "standard input: line 1: ");
        let expected = json!({"id": 1, "html": null, "outcome": outcome});
        assert_eq!(from_jsonl(&output), [expected]);
    }
}

#[test]
fn a_line_over_64_mib_is_skipped_to_its_end() {
    let long = "x".repeat((64 << 20) + 100);
    let run = clean(format!("{long}\n{GOOD}\n[]"));
    assert!(run.stderr.contains("line 3: not a JSON object"));
    assert_eq!(
        failed_rows(run, 1, "line 1: longer than the limit of 64 MiB"),
        format!("{INVALID}\n{GOOD_CLEANED}\n{INVALID}\n")
    );
}

#[test]
fn a_rows_base_applies_under_the_default_policy() {
    let row = |base| to_jsonl([json!({"base": base, "html": "<img src=a.png>"})]);
    let output = clean(row("https://example.org/")).success();
    assert_eq!(
        from_jsonl(&output)[0]["html"],
        r#"<img src="https://example.org/a.png">"#
    );
    clean(row("nonsense")).failure(1, "not an absolute URL");
}

#[test]
fn each_file_counts_its_own_lines_and_an_unreadable_one_writes_no_row() {
    let folder = Folder::new().with("a", GOOD).with("b", "oops");
    let run = folder.run(&["clean", "--jsonl", "a", "missing", ".", "b"], "");
    assert!(run.stderr.contains("b: line 1: "), "{}", run.stderr);
    let output = failed_rows(run, 2, "missing: cannot be read");
    assert_eq!(output, format!("{GOOD_CLEANED}\n{INVALID}\n"));
}

#[test]
fn rows_come_back_while_input_is_open_and_a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut child = folder.command(&["clean", "--jsonl"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..3 {
        writeln!(stdin, "{GOOD}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), GOOD_CLEANED);
    }

    drop(lines);
    while writeln!(stdin, "{GOOD}").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn every_article_of_the_corpus_gets_ammonias_bytes_for_its_base() {
    let articles = fumehood_fixtures::corpus::feeds();
    let rows = articles
        .iter()
        .map(|it| json!({"base": it.base, "html": it.html}));
    let output = from_jsonl(&clean(to_jsonl(rows)).success());
    assert_eq!(output.len(), articles.len());
    for (row, article) in output.iter().zip(&articles) {
        let base = article.base.as_ref().unwrap().parse().unwrap();
        let mut ammonia = ammonia::Builder::new();
        ammonia.url_relative(ammonia::UrlRelative::RewriteWithBase(base));
        let (ours, theirs) = (
            row["html"].as_str().unwrap(),
            ammonia.clean(&article.html).to_string(),
        );
        fumehood_fixtures::page::assert_equal_or_mended(ours, &theirs, false, &article.source);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_row_of_many_members_takes_little_more_memory_than_its_line() {
    use std::io::{BufRead, BufReader, Write};

    let mut child = Folder::new()
        .command(&["clean", "--jsonl", "--jobs", "1"])
        .current_dir("/")
        .spawn()
        .unwrap();
    let (mut input, mut output) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()),
    );
    let mut peak_bytes_after = |members: &str| {
        writeln!(input, r#"{{{members}"html":"<b>"}}"#).unwrap();
        let mut row = String::new();
        output.read_line(&mut row).unwrap();
        assert!(row == format!(r#"{{{members}"html":"<b></b>","outcome":"html"}}"#) + "\n");
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mut peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace();
        peak.next().unwrap().parse::<usize>().unwrap() << 10
    };
    let members = r#""":0,"#.repeat(1 << 20);
    let at_rest = peak_bytes_after("");
    let growth = peak_bytes_after(&members) - at_rest;
    assert!(growth < members.len() * 7 / 4, "{growth} bytes");
    drop(input);
    assert!(child.wait().unwrap().success());
}
