//! `--policy mail`.

mod support;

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
    let html = clean_message(NEWSLETTER, &[]).success();
    let body = r#"<fumehood-body><p style="color:red">Café opens</p><img src="data:image/png;base64,iVBORw=="><img></fumehood-body>"#;
    assert!(html.contains(body), "{html}");
    for saved in [
        NEWSLETTER.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}\n{NEWSLETTER}").into_bytes(),
        format!("From shop@example.org Sat Jan  3 01:05:34 2026\n{NEWSLETTER}").into_bytes(),
        utf16(&format!("\u{feff}{NEWSLETTER}"), u16::to_le_bytes),
    ] {
        assert_eq!(clean_message(saved, &[]).success(), html);
    }
}

#[test]
fn a_message_with_no_html_shows_its_text() {
    let message = "Content-Type: text/plain; Format=Flowed\r\n\r\n1 < 2, \r\nné?\r\n> Old\r\n";
    let html = clean_message(message, &[]).success();
    assert!(
        html.contains("1 &lt; 2, né?\n<blockquote data-fumehood-quote=\"\">Old"),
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
fn a_damaged_picture_costs_only_itself() {
    let html = clean_message(NEWSLETTER.replace("iVBO", "i*"), &[]).success();
    assert!(html.contains("opens</p><img><img>"), "{html}");
}

#[test]
fn a_message_that_cannot_be_shown_says_why() {
    clean_message("<p>Only markup", &[]).failure(1, "not a mail message");
    clean_message("Content-Type: application/pdf\n\n%PDF", &[]).failure(1, "no HTML or text part");
    clean_message(b"Subject: a\n\nCaf\xe9", &[]).failure(1, "--encoding");
    clean_message(NEWSLETTER.replace('\n', "\r"), &[]).failure(1, "bare CR");
    assert_eq!(
        clean_message(
            b"Subject: a\n\nCaf\xe9",
            &["--encoding", "latin1", "--text"]
        )
        .success(),
        "Café"
    );
    let deep: Vec<_> = (0..5000)
        .map(|n| format!("Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n"))
        .collect();
    clean_message(deep.concat(), &[]).failure(1, "not a mail message");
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
fn remote_images_need_the_mail_policy() {
    fumehood(&["clean", "--remote-images"], "").failure(2, "--policy mail");
}

#[test]
fn a_message_that_is_read_as_html_gets_a_warning() {
    let folder = Folder::new().with("message.eml", "Subject: a\n\n<p>Hi");
    let run = folder.run(&["clean", "message.eml"], "");
    assert_eq!((run.status, &*run.stdout), (0, "Subject: a\n\n<p>Hi</p>"));
    assert!(run.stderr.contains("--policy mail"), "{}", run.stderr);
}
