//! Quote markers and the snippet.

use crate::soundness::assert_sound;
use crate::support::{clean, content};

const OUTLOOK_HEADER: &str = "border:none;border-top:solid #E1E1E1 1.0pt;padding:3.0pt 0cm 0cm 0cm";

#[test]
fn every_programs_quote_is_marked_and_kept() {
    for quote in [
        "<div class='gmail_quote gmail_quote_container'><div class=gmail_attr>On Monday:</div><blockquote class=gmail_quote>Old</blockquote></div>",
        "<div class=x_gmail_quote>Old</div>",
        "<blockquote type=CITE>Old</blockquote>",
        "<div class=moz-cite-prefix>On Monday:</div><blockquote type=cite cite=mid:a>Old</blockquote>",
        "<div id=ydp1yahoo_quoted_2 class=ydp1yahoo_quoted>Old</div>",
        "<div id=appendonsend></div><hr><div id=divRplyFwdMsg>From: A</div><div>Old</div>",
        "<div><div id=x_divRplyFwdMsg>From: A</div></div>Old",
        "<span id=OLK_SRC_BODY_SECTION>Old</span>",
        &format!("<div><div style='{OUTLOOK_HEADER}'><p>From: A</p></div></div><p>Old</p>"),
    ] {
        let html = clean(&format!("<p>New</p>{quote}"));
        assert!(
            content(&html).starts_with("<p>New</p>") && content(&html).contains("Old"),
            "{html}"
        );
        assert_eq!(html.snippet(), "New", "{html}");
    }
}

#[test]
fn what_only_looks_like_a_quote_is_not_marked() {
    let html = clean(
        "<blockquote>a</blockquote><div style='border-top:solid #e1e1e1 1pt;padding:9pt'>b</div>\
         <div class=gmail_quoted data-fumehood-quote>c</div>",
    );
    assert!(!html.as_str().contains("data-fumehood-quote"), "{html}");
}

#[test]
fn an_outlook_quote_inside_another_ends_with_it() {
    let html = clean("a<blockquote type=cite><div id=divRplyFwdMsg>b</div>c</blockquote>d");
    assert_eq!(html.snippet(), "a d");
}

#[test]
fn text_in_pieces_is_written_alike_by_every_engine() {
    let text = " <!-- -->a &lt b<!-- --> c";
    let reply = format!("<hr id=stopSpelling>{text}");
    let html = clean(&reply);
    assert!(
        content(&html).ends_with(r#"> <span data-fumehood-quote="">a &lt; b c</span>"#),
        "{html}"
    );
    assert_sound(&reply);
    assert_sound(&("<div>".repeat(490) + text));
}

#[test]
fn the_snippet_is_the_preheader_and_then_the_visible_words() {
    for (raw, snippet) in [
        (
            "<title>T</title><style>p{top:0}</style><div style=display:none>Sale!&zwnj;&nbsp;&#847; &shy;&#8199;&#65279;&#10240;</div><p>Dear <b>A</b>nn,<p>hello",
            "Sale! Dear Ann, hello",
        ),
        (
            "<span style='opacity:0'>Sale</span>Hello<div style='display:none'>for phones</div><p hidden>no</p>",
            "Sale Hello",
        ),
        ("<table><td>a<td>b</table>c<br>d &lt;e&gt;", "a b c d <e>"),
        (
            "می\u{200c}خواهم 👩\u{200d}🔬",
            "می\u{200c}خواهم 👩\u{200d}🔬",
        ),
        ("<xml><o:PixelsPerInch>96</o:PixelsPerInch></xml>", ""),
    ] {
        assert_eq!(clean(raw).snippet(), snippet);
    }
}

#[test]
fn the_snippet_ends_at_a_word_within_200_characters() {
    assert_eq!(
        clean(&"naïve ".repeat(99)).snippet(),
        "naïve ".repeat(33).trim_end()
    );
    assert_eq!(clean(&"語".repeat(999)).snippet(), "語".repeat(200));
}
