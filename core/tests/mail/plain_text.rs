//! `text/plain` parts.

use fumehood_core::{TextFormat, plain_text_to_html};

use crate::support::{between, clean, content};

fn shown(text: &str, format: TextFormat) -> String {
    let html = clean(&plain_text_to_html(text, format));
    between(content(&html), "\">", "</div>")
        .replace("<blockquote data-fumehood-quote=\"\">", "[")
        .replace("</blockquote>", "]")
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
