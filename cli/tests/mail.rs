//! `--policy mail`, and `.eml` files.

mod support;

use fancy_regex::Regex;
use serde_json::json;
use support::{Folder, Run, from_jsonl, fumehood, to_jsonl, utf16};

const NEWSLETTER: &str = "From: shop@example.org
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=choice

--choice
Content-Type: text/plain

The text part
--choice
Content-Type: multipart/related; boundary=parts

--parts
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<p style=3D'color:red'>Caf=E9 op=
ens</p><img src=3Dcid:logo@a><img src=3Dcid:drawing@a>
--parts
Content-Type: IMAGE/PNG
Content-ID: <logo@a>
Content-Transfer-Encoding: base64

iVBO
Rw==
--parts
Content-Type: image/svg+xml
Content-ID: <drawing@a>

<svg onload=alert()/>
--parts--
--choice--
--outer
Content-Type: text/html
Content-Disposition: attachment

An attached page
--outer--
";

fn clean_message(message: impl AsRef<[u8]>, more: &[&str]) -> Run {
    let args = [&["clean", "--policy", "mail", "message.EML"], more].concat();
    Folder::new().with("message.EML", message).run(&args, "")
}

#[test]
fn a_message_shows_its_html_part_and_its_raster_images() {
    let run = clean_message(NEWSLETTER, &[]);
    let html = run.stdout;
    assert_eq!(run.status, 0);
    assert_eq!(
        run.stderr,
        "fumehood: message.EML: warning: part-3.bin (image/svg+xml, 21 bytes) is an attachment, and not shown\n\
         fumehood: message.EML: warning: part-4.html (text/html, 16 bytes) is an attachment, and not shown\n"
    );
    let body = r#"<fumehood-body><p style="color:red">Café opens</p><img src="data:image/png;base64,iVBORw=="><img></fumehood-body>"#;
    assert!(html.contains(body), "{html}");
    for saved in [
        NEWSLETTER.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}\n{NEWSLETTER}").into_bytes(),
        format!("From shop@example.org Sat Jan  3 01:05:34 2026\n{NEWSLETTER}").into_bytes(),
        utf16(&format!("\u{feff}{NEWSLETTER}"), u16::to_le_bytes),
    ] {
        assert_eq!(clean_message(saved, &[]).stdout, html);
    }
}

#[test]
fn a_message_with_no_html_shows_its_text() {
    let message = "Content-Type: text/plain; Format=Flowed\r\n\r\n1 < 2, \r\nné?\r\n> Old\r\n";
    let html = clean_message(message, &[]).success();
    assert!(
        html.contains("1 &lt; 2, né?<br><blockquote") && html.contains("quote=\"\">Old"),
        "{html}"
    );
}

#[test]
fn a_picture_between_text_parts_is_shown_there() {
    let message = "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nBefore\n\
                   --b\nContent-Type: image/gif\n\nGIF\n--b\n\nAfter\n--b--\n";
    let html = clean_message(message, &[]).success();
    let places =
        ["Before", "data:image/gif;base64,R0lG", "After"].map(|part| html.find(part).unwrap());
    assert!(places.is_sorted(), "{html}");
}

#[test]
fn a_stray_character_does_not_cost_a_picture() {
    let html = clean_message(NEWSLETTER.replace("iVBO", "iV*BO"), &[]).stdout;
    assert!(html.contains("base64,iVBORw=="), "{html}");
}

#[test]
fn a_message_that_cannot_be_shown_says_why() {
    clean_message("<p>Only markup", &[]).failure(1, "not a mail message");
    clean_message(NEWSLETTER.replace('\n', "\r"), &[]).failure(1, "bare CR");
    assert_eq!(
        clean_message(
            b"Subject: a\n\nCaf\xe9",
            &["--encoding", "koi8-r", "--text"]
        )
        .success(),
        "CafИ"
    );
    let deep: Vec<_> = (0..5000)
        .map(|n| format!("Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n"))
        .collect();
    clean_message(deep.concat(), &[]).failure(1, "deeper than the limit");
}

#[test]
fn rows_report_what_was_blocked() {
    let rows = to_jsonl([
        json!({"html": "<img src=a.png><p style=background:url(b.png)>", "base": "https://example.org/"}),
    ]);
    for (flags, blocked) in [(&[][..], 2), (&["--remote-images"], 0)] {
        let args = [&["clean", "--jsonl", "--policy", "mail"], flags].concat();
        let row = from_jsonl(&fumehood(&args, &rows).success()).remove(0);
        assert_eq!(row["blocked"], blocked);
        assert_eq!(
            row["html"]
                .as_str()
                .unwrap()
                .contains("https://example.org/a.png"),
            blocked == 0
        );
    }
}

#[test]
fn a_message_waits_for_remote_images_under_every_policy() {
    let message = "Content-Type: text/html\n\na<img src=https://example.org/a.jpg>";
    let rows = to_jsonl([json!({"raw_message": message})]);
    for (flags, blocked) in [(&[][..], 1), (&["--remote-images"], 0)] {
        let args = [&["clean", "--jsonl", "--policy", "article"], flags].concat();
        let row = from_jsonl(&fumehood(&args, &rows).success()).remove(0);
        assert_eq!(row["blocked"], blocked);
        assert_eq!(row["html"].to_string().contains("a.jpg"), blocked == 0);
    }
}

#[test]
fn remote_images_need_the_mail_policy() {
    fumehood(&["clean", "--remote-images"], "").failure(2, "--policy mail");
}

const TWO_PARTS: &str = "Content-Type: multipart/mixed; boundary=b\n\n--b\n\none two\n\
                         --b\nContent-Type: text/html\n\n<p>three four\n--b--\n";

#[test]
fn text_and_excerpts_run_through_the_parts_under_every_policy() {
    let folder = Folder::new().with("a.eml", TWO_PARTS);
    for policy in ["default", "article", "broad", "mail"] {
        let run = |more: &[&str]| {
            let args = [&["clean", "a.eml", "--policy", policy], more].concat();
            folder.run(&args, "").success()
        };
        assert_eq!(run(&["--text"]), "one two\n\nthree four");
        assert_eq!(run(&["--text", "--excerpt", "15"]), "one two\n\nthree");
        assert_eq!(run(&["--text", "--excerpt", "7"]), "one two");
        assert!(!run(&["--excerpt", "15"]).contains("four"));
    }
}

#[test]
fn a_refused_part_is_named_and_the_others_go_through() {
    let message = TWO_PARTS.replace("three", &"x ".repeat(2 << 20));
    let run = clean_message(message, &["--text"]);
    assert_eq!((run.status, &*run.stdout), (1, "one two"));
    assert!(run.stderr.contains("part-1.html"), "{}", run.stderr);
}

#[test]
fn standard_input_can_be_a_message() {
    let message = "Content-Transfer-Encoding: quoted-printable\nSubject: a\n\ncaf=C3=A9";
    let run = fumehood(&["clean", "--message", "--text"], message);
    assert_eq!(run.success(), "café");
}

#[test]
fn a_message_in_a_string_is_not_decoded_again_and_fails_if_it_would_be_blank() {
    let long = "x ".repeat(2 << 20);
    let rows = [("", &*long), (";\r\n\tcharset=\"ISO-8859-1\"", "é"), ("; charset=UTF-8", "é"), ("; charset=koi8-r", "e"), ("", "")]
        .map(|(charset, text)| {
            json!({"raw_message": format!("Subject: a\nContent-Type: text/html{charset}\n\n{text}")})
        });
    let rows = from_jsonl(&fumehood(&["clean", "--jsonl"], to_jsonl(rows)).stdout);
    let answers: Vec<_> = rows
        .iter()
        .map(|row| json!([row["outcome"], row["html"]]))
        .collect();
    let expected = json!([
        ["too_large", null],
        ["html", "é"],
        ["html", "é"],
        ["html", "e"],
        ["html", ""]
    ]);
    assert_eq!(json!(answers), expected);
    assert_eq!(rows[0]["headers"]["subject"], "a");
}

#[test]
fn a_row_says_if_it_was_simplified() {
    let rows = to_jsonl([9, 900_000_000].map(|n| json!({"html": format!("<img height={n}>")})));
    let rows = from_jsonl(&fumehood(&["clean", "--jsonl"], rows).success());
    assert_eq!(rows[0].get("simplified"), None);
    assert_eq!(rows[1]["simplified"], true);
}

/// `mail.jsonl` holds model-written mails, after public bug reports and the MIME standards, with
/// patterns that any right output satisfies.
#[test]
fn every_case_passes() {
    let cases = from_jsonl(include_str!("mail.jsonl"));
    assert_eq!(cases.len(), 28);
    let mut broken = Vec::new();
    for case in &cases {
        let strings = |key: &str| {
            let list = case[key].as_array().unwrap().iter();
            list.map(|item| item.as_str().unwrap())
        };
        let name = format!("case{}", case["suffix"].as_str().unwrap());
        let args: Vec<_> = strings("args").chain([&*name]).collect();
        let input = case["input"].as_str().unwrap();
        for input in [input, &input.replace('\n', "\r\n")] {
            let run = Folder::new().with(&name, input).run(&args, "");
            let matches = |pattern| Regex::new(pattern).unwrap().is_match(&run.stdout).unwrap();
            if run.status != 0
                || !strings("must_match").all(matches)
                || strings("must_not_match").any(matches)
            {
                broken.push(&case["id"]);
            }
        }
    }
    assert!(broken.is_empty(), "{broken:?}");
}
