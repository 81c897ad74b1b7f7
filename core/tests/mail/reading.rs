//! What makes a mail read well, in the page and as text.

use crate::soundness::assert_sound;
use crate::support::{assert_contents, clean, clean_with, content, context, rules};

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
fn a_drop_cap_stays() {
    let html = clean("<style>p:first-letter{float:left}</style>");
    assert_eq!(rules(&html), "$ p::first-letter{float:left}");
}

#[test]
fn a_long_mail_keeps_the_background_of_its_body() {
    let raw = "<body background=https://a.example/>".to_owned() + &"<div>a".repeat(400);
    let html = clean_with(&raw, &context().with_remote_content(true));
    assert!(html.as_str().contains("a.example") && !html.is_simplified());
}

#[test]
fn the_text_keeps_the_white_space_that_shows() {
    for (style, text) in [
        ("pre-wrap", "a  b\nc\nd e"),
        ("pre-line", "a b\nc\nd e"),
        ("nowrap", "a b c\nd e"),
    ] {
        let raw = format!("<div style='white-space: {style}'>a  b\n<b>c</b></div>d\ne");
        assert_eq!(clean(&raw).to_text(), text);
    }
}

#[test]
fn a_div_is_a_line_and_an_empty_one_parts_paragraphs() {
    let html = clean("<div>Order:</div><div>1 apple</div><div><br></div><div>Thanks</div>");
    assert_eq!(html.to_text(), "Order:\n1 apple\n\nThanks");
}

#[test]
fn no_kind_of_tracking_pixel_loads() {
    for (attributes, loads) in [
        ("hidden", false),
        ("style=visibility:hidden", false),
        ("style=opacity:0", false),
        ("width=1 height=1 style=height:auto", false),
        (
            "width=1 height=1 src=cid:a srcset=https://a.example/",
            false,
        ),
        ("width=600 height=1 style=height:auto", true),
        ("style=display:none class=phone", true),
    ] {
        let raw = format!("<img {attributes} src=https://a.example/>");
        let html = clean_with(&raw, &context().with_remote_content(true));
        assert_eq!(content(&html).contains("a.example"), loads, "{raw}");
    }
}

#[test]
fn a_repeated_style_is_written_alike_and_each_of_its_urls_is_counted() {
    let html =
        clean(&"<p style='TOP: 0' class=a><p style='top:0;background:url(//a.example)'>".repeat(3));
    let once = r#"<p style="top:0" class="m-a"></p><p style="top:0;background:none"></p>"#;
    assert_eq!(
        (content(&html), html.blocked_resources()),
        (&*once.repeat(3), 3)
    );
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
        ("Yes<div class=gmail_signature>The desk</div>PS", "Yes\nPS"),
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

#[test]
fn a_query_asks_about_the_box() {
    for (query, head) in [
        (
            "ONLY screen and (MAX-WIDTH:9px)",
            "@container (max-width: 9px){",
        ),
        (
            "(max-device-width:9px),screen and (min-width:1px) and (max-width:2px)",
            "@container (max-width: 9px) or ((min-width: 1px) and (max-width: 2px)){",
        ),
        (
            "(hover) and (width>9px)",
            "@media (hover){@container (width > 9px){",
        ),
        (
            "print and (max-width:9px)",
            "@media print and (max-width: 9px){",
        ),
        (
            "(max-width:9px),(hover)",
            "@media (max-width: 9px), (hover){",
        ),
        (
            "(max-width:calc(9px)),(min-width:1px),f(x)",
            "@container (min-width: 1px){",
        ),
        ("(prefers-color-scheme:light)", "@media all{"),
        ("(prefers-color-scheme:dark),print", "@media print{"),
        ("screen and (Prefers-Color-Scheme:dark)", ""),
        ("not (prefers-color-scheme:light)", ""),
    ] {
        for raw in [
            format!("<style>@media {query}{{p{{top:0}}}}i{{top:0}}</style>"),
            format!("<style media='{query}'>p{{top:0}}</style><style>i{{top:0}}</style>"),
        ] {
            let rule = if head.is_empty() { "" } else { "$ p{top:0}" };
            let ends = "}".repeat(head.matches('{').count());
            assert_eq!(
                rules(&clean(&raw)),
                format!("{head}{rule}{ends}$ i{{top:0}}")
            );
            assert_sound(&raw);
        }
    }
}

#[test]
fn a_picture_for_a_dark_page_is_used_only_on_one() {
    let raw = "<picture><source media='(prefers-color-scheme: dark)' srcset=https://a.example/><img></picture>";
    for may_be_dark in [false, true] {
        let context = context()
            .with_remote_content(true)
            .with_dark_scheme(may_be_dark);
        assert_eq!(
            clean_with(raw, &context).as_str().contains("a.example"),
            may_be_dark
        );
    }
}

#[test]
fn a_link_whose_text_names_another_host_is_marked() {
    for (href, text, is_marked) in [
        ("https://b.example/", "https://a.example/login", true),
        ("//b.example", "Log in at <b>WWW.A.</b>example!", true),
        ("https://a.example@b.example/", "a.example", true),
        ("https://b.example/", "https://a.example@b.example/", true),
        ("https://b.example/", "bank\u{200b}.c<!---->om", true),
        ("https://b.example/", "a.b.example", true),
        ("https://b.example/", "bank.com<br>Sign in", true),
        (
            "https://b.example/",
            "<div>At</div><div>bank.xyz</div>today",
            true,
        ),
        (
            "https://b.example/",
            "<i hidden>b.example </i>bank.com",
            true,
        ),
        ("https://b.example/", "Visit:bank.com", true),
        ("https://b.example/", "请访问bank.com登录", true),
        ("https://b.example/", "сбербанк.рф", true),
        (
            "https://b.example/",
            "<table><td><a href=#a></a>bank.com</table>",
            true,
        ),
        ("https://b.example/", "www.B.example.", false),
        (
            "https://click.a.example/",
            "https://www.a.example/shop",
            false,
        ),
        ("https://xn--bcher-kva.example/", "bücher.example", false),
        (
            "https://b.example/",
            "README.md, report.pdf, v1.2 or desk@a.example",
            false,
        ),
        ("mailto:desk@b.example", "a.example", false),
    ] {
        let raw = format!("<a href='{href}' data-fumehood-leads-to=a>{text}</a>");
        let html = clean(&raw);
        let mark = content(&html).split("data-fumehood-leads-to=").nth(1);
        let host = mark.map(|rest| rest.split('"').nth(1).unwrap());
        assert_eq!(host, is_marked.then_some("b.example"), "{raw}");
        assert_sound(&raw);
    }
    let reopened = clean("<p><a href=https://b.example/>here<p>www.a.example<p>there");
    assert_eq!(content(&reopened).matches("leads-to").count(), 1);
}
