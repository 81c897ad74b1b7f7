//! `text/plain` parts.

use fumehood_core::{TextFormat, plain_text_to_html};

use crate::support::{between, clean, content};

/// With brackets for quotes, and line feeds for `br`.
fn shown(text: &str, format: TextFormat) -> String {
    let html = clean(&plain_text_to_html(text, format));
    let pieces = between(content(&html), "\">", "</div>").split('<');
    let pieces = pieces.map(|piece| match piece.split_once('>') {
        Some((tag, text)) if tag.starts_with("blockquote") => format!("[{text}"),
        Some(("/blockquote", text)) => format!("]{text}"),
        Some(("br", text)) => format!("\n{text}"),
        Some(_) => format!("<{piece}"),
        None => piece.to_owned(),
    });
    pieces
        .collect::<String>()
        .replace(r#" target="_blank" rel="noopener noreferrer""#, "")
}

#[test]
fn fixed_text_keeps_its_lines_and_marks_its_quotes() {
    for (text, expected) in [
        (
            "\u{feff}<b> &amp;\r\n\r\n  a\tb \nc\rd",
            "&lt;b&gt; &amp;amp;\n\n  a\tb \nc\nd\n",
        ),
        (
            "a\n> b\n>\n> > c\n>>d\n>   e\n > f",
            "a\n[b\n\n[c\nd\n]  e\n] &gt; f\n",
        ),
    ] {
        assert_eq!(shown(text, TextFormat::Fixed), expected);
    }
}

#[test]
fn flowed_lines_are_joined_within_one_depth() {
    let text = "a \r\nb\r\n >c\r\n> d \r\n> e \r\nf \r\n-- \r\ng";
    assert_eq!(
        shown(text, TextFormat::Flowed),
        "a b\n&gt;c\n[d e \n]f \n-- \ng\n"
    );
    assert_eq!(
        shown("Donau \ndampf  \nschiff", TextFormat::FlowedDeleteSpace),
        "Donaudampf schiff\n"
    );
}

#[test]
fn addresses_become_links() {
    assert_eq!(
        shown(
            "(https://a.example/?b&c), <www.a.example> me@a.example. notes.txt javascript://a.example/",
            TextFormat::Fixed
        ),
        "(<a href=\"https://a.example/?b&amp;c\">https://a.example/?b&amp;c</a>), \
         &lt;<a href=\"https://www.a.example\">www.a.example</a>&gt; \
         <a href=\"mailto:me@a.example\">me@a.example</a>. notes.txt javascript://a.example/\n"
    );
}

#[test]
fn quotes_past_the_limit_stay_text() {
    let expected = format!("{}&gt;a\n{}", "[".repeat(32), "]".repeat(32));
    assert_eq!(shown(&(">".repeat(33) + "a"), TextFormat::Fixed), expected);
}

#[test]
fn only_so_many_quotes_are_opened() {
    let html = plain_text_to_html(&">>>>a\n\n".repeat(600), TextFormat::Fixed);
    assert_eq!(html.matches("<blockquote").count(), 2000);
    assert_eq!(html.matches("&gt;&gt;&gt;&gt;a").count(), 100);
}

#[test]
fn a_mailbox_escape_and_a_prompt_are_no_quotes() {
    for (text, expected) in [
        ("a\n>From here\nb", "a\n&gt;From here\nb\n"),
        (">>> 1\n>>> 2\n3", "&gt;&gt;&gt; 1\n&gt;&gt;&gt; 2\n3\n"),
        (">>> a\n> b\n>From c", "[[[a\n]]b\nFrom c\n]"),
    ] {
        assert_eq!(shown(text, TextFormat::Fixed), expected);
    }
}

#[test]
fn a_mail_address_cannot_add_fields_to_its_link() {
    for (text, link) in [
        ("'desk@a.example'", "'<a href=\"mailto:desk@a.example\">"),
        ("a?bcc=b%40c&d@a.example", "a%3Fbcc%3Db%2540c%26d@a.example"),
        ("o'neil+x@a.example", "mailto:o%27neil+x@a.example"),
    ] {
        let html = shown(text, TextFormat::Fixed);
        assert!(html.contains(link), "{html}");
    }
}

#[test]
fn the_text_comes_back_with_its_lines_under_every_policy() {
    let html = plain_text_to_html("Order:\n1 apple\n  2 pears\n\nBye", TextFormat::Fixed);
    assert_eq!(clean(&html).to_text(), "Order:\n1 apple\n  2 pears\n\nBye");
    let by_default = fumehood_core::clean(&html).unwrap();
    assert_eq!(by_default.to_text(), "Order:\n1 apple\n2 pears\n\nBye");
}
