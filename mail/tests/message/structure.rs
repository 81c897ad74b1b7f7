//! Which parts are shown, and which are listed.

use fumehood_mail::{Context, MessageContext, MessageError, PartRefusal, RawMessage};

use crate::support::{clean, html, markup, multipart, names};

const PDF: &str = "Content-Type: application/pdf; name=a.pdf\n\n%PDF";

#[track_caller]
fn assert_shows(bytes: &str, text: &str, attachments: &[&str]) {
    for bytes in [bytes, &bytes.replace('\n', "\r\n")] {
        let message = clean(bytes);
        assert_eq!(message.text(), text, "{bytes}");
        assert_eq!(names(&message), attachments, "{bytes}");
    }
}

#[test]
fn the_richest_alternative_is_shown_and_files_in_the_others_are_listed() {
    let (rich, invitation) = (html("Rich"), "Content-Type: text/calendar\n\nBEGIN");
    let watch = "Content-Type: text/watch-html\n\nWatch";
    let alternatives = |parts: &[&str]| multipart("alternative", parts);
    assert_shows(&alternatives(&[&rich, "\nPlain", watch]), "Rich", &[]);
    assert_shows(&alternatives(&["\nPlain", &html("\n")]), "Plain", &[]);
    assert_shows(
        &alternatives(&["\nPlain", &rich, invitation]),
        "Rich",
        &["part-2.ics"],
    );
    let with_file = multipart("mixed", &["\nPlain", PDF]);
    assert_shows(&alternatives(&[&with_file, &rich]), "Rich", &["a.pdf"]);
}

#[test]
fn an_alternative_stands_in_for_one_that_is_refused() {
    let long = html(&"a ".repeat(2 << 20));
    let message = clean(multipart("alternative", &["\nPlain", &long]));
    assert_eq!(message.text(), "Plain");
    assert_eq!(
        message.attachments()[0].refusal(),
        Some(PartRefusal::TooLarge)
    );
}

#[test]
fn an_alternative_stands_in_for_one_that_is_blank() {
    let shown = |markup| clean(multipart("alternative", &["\nPlain", &html(markup)]));
    for blank in ["<html><body></body></html>", "<p>&nbsp;<script>a</script>"] {
        let message = shown(blank);
        assert_eq!((&*message.text(), message.parts().len()), ("Plain", 1));
    }
    assert_eq!(shown("<img src=https://a.example/a>").text(), "");
}

#[test]
fn a_second_text_of_one_type_is_no_alternative() {
    let alternatives = |parts: &[&str]| multipart("alternative", parts);
    assert_shows(
        &alternatives(&["\nBody", "\nFooter"]),
        "Body\n\nFooter",
        &[],
    );
    let with_footer = alternatives(&["\nPlain", &html("Rich"), "\nFooter"]);
    assert_shows(&with_footer, "Rich\n\nFooter", &[]);
}

#[test]
fn text_around_the_parts_is_shown_if_they_have_none() {
    let around = |before, part, after| {
        format!(
            "Content-Type: multipart/mixed; boundary=b\n\n{before}\n--b\n{part}\n--b--\n{after}"
        )
    };
    assert_shows(&around("Hi", PDF, "Bye"), "Hi\n\nBye", &["a.pdf"]);
    assert_shows(&around("Hi", "\nText", "Bye"), "Text", &[]);
    let notice = "This is a multi-part message in MIME format.";
    assert_shows(&around(notice, PDF, ""), "", &["a.pdf"]);
}

#[test]
fn a_field_may_have_any_legal_name_and_text_is_not_taken_for_one() {
    let parts = multipart("mixed", &["Note: a\nb", "Warning: c\n\nd", "X-A: e\n\nf"]);
    for (bytes, text) in [
        (&*parts, "Note: a\nb\n\nWarning: c\n\nd\n\nf"),
        (
            "To: a\nHello\nPS: call me\n\nBye",
            "Hello\nPS: call me\n\nBye",
        ),
        ("To: a\nNote: call me\n", "Note: call me"),
        ("Content-Type: text/html\n<p>Note: a\n\nb", "Note: a b"),
        ("Spam/Score: 1\nTo: a\nFoo#[1]: a\n b\n\nHi", "Hi"),
    ] {
        assert_shows(bytes, text, &[]);
    }
}

#[test]
fn the_root_of_a_related_part_is_shown_and_its_resources_are_listed() {
    let [a, b] = ["a", "b"].map(|id| format!("Content-ID: <{id}>\n{}", html(id)));
    assert_shows(&multipart("related", &[&a, &b]), "a", &["part-1.html"]);
    assert_shows(
        &multipart("related; start=\"<b>\"", &[&a, &b]),
        "b",
        &["part-0.html"],
    );
    assert_shows(
        &multipart("related; start=c", &[PDF, &a, "\nc"]),
        "a\n\nc",
        &["a.pdf"],
    );
}

#[test]
fn an_enclosed_message_is_shown_under_its_heading_unless_it_is_attached() {
    let (inner, shown) = (
        "From: a@a.example\nSubject: <b>\n\nHi",
        "From: a@a.example\nSubject: <b>\n\nHi",
    );
    let enclosed = |fields, body| format!("Content-Type: message/rfc822\n{fields}\n{body}");
    assert_shows(&enclosed("", inner), shown, &[]);
    assert_shows(
        &enclosed("Content-Transfer-Encoding: base64\n", "VG86IGEKCkhp"),
        "To: a\n\nHi",
        &[],
    );
    assert_shows(
        &enclosed("Content-Disposition: attachment\n", inner),
        "",
        &["part-0.eml"],
    );
    assert_shows(
        &multipart("digest", &["\nTo: a\n\n1", "\nTo: b\n\n2"]),
        "To: a\n\n1\n\nTo: b\n\n2",
        &[],
    );
}

#[test]
fn a_bounce_shows_its_report() {
    let status = "Content-Type: message/delivery-status\n\nStatus: 5.1.1";
    let returned = "Content-Type: text/rfc822-headers\n\nSubject: Hi";
    let bounce = multipart("report", &["\nNot sent", status, returned]);
    assert_shows(&bounce, "Not sent\n\nStatus: 5.1.1\n\nSubject: Hi", &[]);
}

#[test]
fn a_flaw_in_the_structure_costs_no_text() {
    let mixed = |body| format!("Content-Type: multipart/mixed; boundary=b\n\n{body}");
    for (bytes, text) in [
        (mixed("--b\n\nnever closed"), "never closed"),
        (mixed("--b \t\n\na --b\n--bc\n--b--"), "a --b\n--bc"),
        (
            mixed("--b\nno header\n--b\nhttp://a.example\n--b--"),
            "no header\n\nhttp://a.example",
        ),
        (
            mixed("--b\nContent-Type: text/html\n<b>no gap\n--b--"),
            "no gap",
        ),
        (mixed("--c\nwrong boundary"), "--c\nwrong boundary"),
        (
            mixed(&format!("--b\n{}--b\n\n2", mixed("--b\n\n1\n--b--\n"))),
            "1\n\n2",
        ),
        (
            mixed("--b\nContent-Type: multipart/alternative; boundary=b2\n\n--b2\n\n1\n--b\n\n2"),
            "1\n\n2",
        ),
        (
            "Content-Type: multipart/mixed\n\nno boundary".into(),
            "no boundary",
        ),
        (
            "Subject: a\nnot folded\nContent-Type: text/html\n\n<b>b".into(),
            "b",
        ),
        ("Subject: no body".into(), ""),
    ] {
        assert_shows(&bytes, text, &[]);
    }
}

#[test]
fn what_is_no_message_says_so() {
    for bytes in ["", "<p>Markup", "Dear all: hello\n\n", "Note: a\n\nb"] {
        assert_eq!(
            RawMessage::read(bytes).err(),
            Some(MessageError::NotAMessage)
        );
    }
}

#[test]
fn each_part_has_ids_of_its_own() {
    let context = MessageContext::from(Context::new().with_id_prefix("m-").unwrap());
    let shown = |bytes| markup(&fumehood_mail::clean(bytes, &context).unwrap());
    let part = html("<p id=a>a");
    assert!(shown(part.clone()).contains("id=\"m-a\""));
    let two = shown(multipart("mixed", &[&part, &part]));
    assert!(
        two.contains("id=\"m-0-a\"") && two.contains("id=\"m-1-a\""),
        "{two}"
    );
}
