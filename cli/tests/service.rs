//! The command as a service in another language uses it: it writes a row, and waits for the answer.

mod support;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use support::{Folder, MAX_BODY_BYTES, Service, too_slow_body};

const MESSAGE: &[u8] = b"From: Tom <tom@example.org>
Subject: =?utf-8?q?Caf=C3=A9?=
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=windows-1252

<p id=top onclick=x()>Caf\xe9 ???>>></p><img src=https://example.org/a.png>
--b
Content-Type: text/html
Content-Disposition: attachment; filename=menu.html

<script>
--b--
";

fn serve(options: &[&str]) -> Service {
    Folder::new().serve(&[&["clean", "--jsonl"], options].concat())
}

fn html(answer: &Value) -> &str {
    answer["html"].as_str().expect("the row went through")
}

#[test]
fn every_row_is_answered_before_the_next_is_written() {
    let large = json!({"html": "a".repeat(MAX_BODY_BYTES + 1)}).to_string();
    let slow = json!({"html": too_slow_body()}).to_string();
    for jobs in ["1", "4"] {
        let mut service = serve(&["--jobs", jobs]);
        for (row, outcome, cause) in [
            (&b"x"[..], "invalid", "not a JSON object"),
            (br#"{"html":"<b>"#, "invalid", "not valid JSON"),
            (b"{\"html\":\"\xf0\x9f", "invalid", "not valid UTF-8"),
            (b"{}\r", "invalid", r#"no "html" key"#),
            (large.as_bytes(), "too_large", "2097152"),
            (slow.as_bytes(), "too_slow", "passed the limit"),
        ] {
            let answer = service.ask(row);
            assert_eq!(answer["outcome"], outcome);
            assert!(
                answer["error"].as_str().unwrap().contains(cause),
                "{answer}"
            );
            assert_eq!(
                service.ask(r#"{"id":7,"html":"<b>ok"}"#),
                json!({"id": 7, "html": "<b>ok</b>", "outcome": "html"})
            );
        }
        assert_eq!(service.finish(), 1);
    }
}

#[test]
fn a_rows_settings_come_before_the_options_and_end_with_the_row() {
    let body = "<p id=top><img src=cid:logo><img src=https://example.org/a.png>";
    for (flags, loads_by_default) in [(&[][..], false), (&["--remote-images"], true)] {
        let mut service = serve(&[&["--policy", "mail", "--id-prefix", "all-"], flags].concat());
        for (remote_content, loads) in [(json!(true), true), (json!(0), false)] {
            let row = json!({
                "html": body,
                "id_prefix": "m7-",
                "attachments": {"<logo>": "/files/1"},
                "remote_content": remote_content,
            });
            let own = service.ask(row.to_string());
            assert!(html(&own).contains(r#"<p id="m7-top"><img src="/files/1">"#));
            assert_eq!(html(&own).contains("a.png"), loads);
            assert_eq!(own["attachments"], row["attachments"]);

            let row = json!({"html": body, "id_prefix": "", "remote_content": null});
            let next = service.ask(row.to_string());
            assert!(html(&next).contains("all-top") && !html(&next).contains("/files/1"));
            assert_eq!(html(&next).contains("a.png"), loads_by_default);
        }
        assert_eq!(service.finish(), 0);
    }
}

#[test]
fn a_setting_that_cannot_be_used_is_named() {
    let too_many: Value = (0..2001).map(|n| (n.to_string(), "/a")).collect();
    let mut service = serve(&[]);
    for (mut row, cause) in [
        (json!({"id_prefix": "a b"}), r#""id_prefix" cannot be"#),
        (json!({"id_prefix": 7}), "is not a string"),
        (json!({"attachments": {"a": "javascript:x"}}), "cannot be"),
        (json!({"attachments": {"a": 7}}), "each content id a URL"),
        (json!({"attachments": too_many}), "limit of 2000"),
        (json!({"remote_content": "no"}), "true or false"),
        (json!({"remote_content": false}), "needs --policy mail"),
        (json!({"raw_message": "<p>"}), "not a mail message"),
        (json!({"raw_message_base64": "From: a"}), "is not Base64"),
        (
            json!({"raw_message": "a", "raw_message_base64": "YQ"}),
            "both",
        ),
    ] {
        row["html"] = "".into();
        let answer = service.ask(row.to_string());
        assert_eq!(answer["outcome"], "invalid", "{cause}");
        assert!(answer["error"].as_str().unwrap().contains(cause), "{cause}");
    }
    assert_eq!(service.finish(), 1);
}

#[test]
fn the_columns_of_an_export_are_left_alone() {
    let mut service = serve(&[]);
    let mut row = json!({
        "html": "Hi",
        "attachments": [{"name": "a.pdf"}],
        "Attachments": 1,
        "raw_message": "Subject: a\n\nOther words",
        "error": "its own",
    });
    let answer = service.ask(row.to_string());
    row["outcome"] = "html".into();
    assert_eq!(answer, row);
    assert_eq!(service.finish(), 0);
}

#[test]
fn a_raw_message_gives_its_parts_headers_and_attachments() {
    let mut service = serve(&["--policy", "mail"]);
    let mut ask = |encoded: &str| {
        let row = json!({"id": 7, "raw_message_base64": encoded, "id_prefix": "m7-"});
        service.ask(row.to_string())
    };
    let standard = BASE64_STANDARD.encode(MESSAGE);
    let answer = ask(&standard);
    assert!(html(&answer).contains(r#"<p id="m7-top">Café"#), "{answer}");
    assert_eq!((&answer["id"], &answer["blocked"]), (&json!(7), &json!(1)));
    assert_eq!(answer.get("raw_message_base64"), None);
    assert_eq!(answer["headers"]["subject"], "Café");
    assert_eq!(
        answer["headers"]["from"],
        json!([{"name": "Tom", "address": "tom@example.org"}])
    );
    let file = &answer["attachments"][0];
    assert_eq!(file["name"], "menu.html");
    assert_eq!(file["base64"], BASE64_STANDARD.encode("<script>"));
    assert_eq!(
        file["http_headers"]["content-type"],
        "application/octet-stream"
    );

    assert_eq!(ask(&standard.replace('c', "c\r\n")), answer);
    let for_urls = BASE64_URL_SAFE_NO_PAD.encode(MESSAGE);
    assert!(for_urls.contains('-') && for_urls.contains('_'));
    assert_eq!(ask(&for_urls), answer);
    assert_eq!(service.finish(), 0);
}

#[test]
fn a_raw_message_takes_text_and_excerpt_and_names_a_refused_part() {
    let mut service = serve(&["--text", "--excerpt", "7"]);
    let row = json!({"html": null, "raw_message": "Subject: a\r\n\r\none two three"});
    let answer = service.ask(row.to_string());
    assert_eq!((html(&answer), &answer["cut"]), ("one two", &json!(true)));

    let long = format!("Subject: a\n\n{}", "x ".repeat(MAX_BODY_BYTES));
    let answer = service.ask(json!({"raw_message": long}).to_string());
    let refusal = answer["attachments"][0]["refusal"].as_str().unwrap();
    assert!(refusal.contains("more text than the limit"));
    assert_eq!(service.finish(), 1);
}

#[test]
fn each_context_is_answered_before_the_next_is_written() {
    let source =
        "{% if loops %}{% set n = namespace() %}{% set n.n = n %}{{ n }}{% endif %}\n{{ name }}";
    let folder = Folder::new().with("t.html", source);
    let mut service = folder.serve(&["template", "t.html", "--contexts", "-"]);
    for (row, kind, file, line) in [
        ("{}", "missing_value", "t.html", json!(2)),
        ("{", "invalid_input", "standard input", json!(3)),
        ("[]", "invalid_input", "standard input", json!(5)),
        (r#"{"loops": true}"#, "limit", "t.html", json!(null)),
    ] {
        let answer = service.ask(row);
        let error = &answer["error"];
        assert_eq!(
            json!([
                answer["output"],
                error["kind"],
                error["file"],
                error["line"]
            ]),
            json!([null, kind, file, line])
        );
        assert_eq!(
            service.ask(r#"{"name": "Tom & Jerry"}"#),
            json!({"output": "\nTom &amp; Jerry", "warnings": [], "error": null})
        );
    }
    assert_eq!(service.finish(), 1);
}
