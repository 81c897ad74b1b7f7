//! What makes a mail read well, in the page and as text.

use crate::support::{assert_contents, clean};

#[test]
fn colours_on_body_follow_the_legacy_rules() {
    for (written, color) in [
        ("#00000", Some("#000000")),
        ("chucknorris", Some("#c00000")),
        ("fff", Some("#0f0f0f")),
        ("#fff", Some("#fff")),
        (" Teal ", Some("teal")),
        ("#ffffff;", Some("#ffff00")),
        ("rgb(1,2,3)", Some("#001030")),
        ("#001100220033", Some("#112233")),
        ("transparent", None),
        ("", None),
    ] {
        let html = clean(&format!("<body bgcolor='{written}'>"));
        let after = html
            .as_str()
            .split("(fumehood-body){background-color:")
            .nth(1);
        let found = after.map(|rest| rest.split('}').next().unwrap().to_lowercase());
        assert_eq!(found.as_deref(), color, "{written}");
    }
}

#[test]
fn the_text_keeps_the_white_space_that_shows() {
    for (style, text) in [
        ("pre-wrap", "a  b\nc\n\nd e"),
        ("pre-line", "a b\nc\n\nd e"),
        ("nowrap", "a b c\n\nd e"),
    ] {
        let raw = format!("<div style='white-space: {style}'>a  b\n<b>c</b></div>d\ne");
        assert_eq!(clean(&raw).to_text(), text);
    }
}

#[test]
fn the_text_leaves_out_what_is_hidden() {
    for (before, text) in [
        ("<div style=display:none><p>Sale<br></div>", "Hello"),
        ("<p hidden>Sale</p>", "Hello"),
        (
            "<style>.a{display:none}</style><p class='b a'>Sale</p>",
            "Hello",
        ),
        (
            "<style>i,p.a{opacity:0}</style><p class=a>Sale</p>",
            "Hello",
        ),
        (
            "<style>b.a{display:none}</style><p class=a>Sale</p>",
            "Sale\n\nHello",
        ),
        (
            "<style>@media print{.a{display:none}}</style><p class=a>Sale</p>",
            "Sale\n\nHello",
        ),
        (
            "<style>.a{display:none}@media screen{.a{display:block}}</style><p class=a>Sale</p>",
            "Sale\n\nHello",
        ),
    ] {
        let html = clean(&format!("{before}Hello"));
        assert_eq!(html.to_text(), text, "{before}");
        assert_eq!(html.excerpt(99).text(), text);
        assert_eq!(html.snippet(), "Sale Hello");
    }
}

#[test]
fn a_smiley_in_wingdings_is_a_face() {
    for (raw, text) in [
        (
            "<span style='color:red;font-family: \"Wingdings\"'>J&nbsp;L</span>J",
            "☺ ☹J",
        ),
        ("<font face=wingdings>à</font>", "→"),
        ("<font face='Wingdings 2'>J</font>", "J"),
        ("<span style=font-family:Arial,Wingdings>Jo</span>", "Jo"),
    ] {
        assert_eq!(clean(raw).to_text(), text);
    }
}

#[test]
fn the_height_of_a_wide_picture_follows_its_width() {
    assert_contents(&[
        (
            "<img style='width:10in;height:5in'>",
            r#"<img style="width:10in;height:5in;height:auto;aspect-ratio:960 / 480">"#,
        ),
        (
            "<img width=100% height=9>",
            r#"<img width="100%" height="9">"#,
        ),
        ("<img width=99 height=9>", r#"<img width="99" height="9">"#),
    ]);
}

#[test]
fn the_new_text_has_no_signature() {
    for (raw, text) in [
        ("Yes<br>-- <br>The desk<br>0123", "Yes"),
        (
            "Yes<div class=gmail_signature>The desk</div>PS",
            "Yes\n\nPS",
        ),
        ("Yes<div id=Signature>The desk</div>", "Yes"),
        ("Yes<p>Sent from my iPhone", "Yes"),
        ("Ja<p>Von meinem iPad gesendet", "Ja"),
        ("Yes<p>Sent from our depot", "Yes\n\nSent from our depot"),
        ("<div class=gmail_signature>All of it</div>", "All of it"),
        ("--<br>All of it", "--\nAll of it"),
    ] {
        assert_eq!(clean(raw).new_text(), text);
    }
    let divided = clean(&format!("a<br>--{}", "<br>b".repeat(11)));
    assert_eq!(divided.new_text(), divided.to_text());
}
