use fumehood_core::{SanitizedHtml, clean};
use fumehood_fixtures::corpus;
use proptest::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use crate::article;

#[test]
fn text_is_cut_at_a_word_and_never_inside_a_grapheme() {
    for (raw, max_chars, text, is_cut) in [
        ("", 0, "", false),
        ("one two", 0, "", true),
        ("one two", 6, "one", true),
        ("one two", 7, "one two", false),
        ("one two", usize::MAX, "one two", false),
        ("one two three", 7, "one two", true),
        ("<p>one </p><pre>\n\n \n</pre>", 3, "one", false),
        ("a well-known fact", 9, "a", true),
        ("a un<b>believ</b>able", 10, "a", true),
        ("a &amp; b &lt; c", 5, "a & b", true),
        ("unbelievable news", 4, "unbe", true),
        ("<pre>  unbelievable</pre>", 4, "  un", true),
        ("e\u{301}e\u{301}e\u{301}", 3, "e\u{301}", true),
        ("e<b>\u{301}</b>e<b>\u{301}</b>", 3, "e\u{301}", true),
        ("🇵🇹🇵🇹🇵🇹", 5, "🇵🇹🇵🇹", true),
        ("👨‍👩‍👧👨‍👩‍👧", 9, "👨‍👩‍👧", true),
        ("Rust 是一门编程语言", 8, "Rust 是一门", true),
        ("他说「你好」", 3, "他说", true),
        ("오늘은 날씨가 좋다", 6, "오늘은", true),
        ("A ภาษาไทยไม่เว้นวรรค", 9, "A ภาษาไทย", true),
        ("<ol><li>one<li>two</ol>", 10, "1. one", true),
        (
            "<p>one&zwnj;&nbsp;&zwnj;&nbsp;<p>two six",
            8,
            "one\n\ntwo",
            true,
        ),
    ] {
        let excerpt = clean(raw).unwrap().excerpt(max_chars);
        assert_eq!((excerpt.text(), excerpt.is_cut()), (text, is_cut), "{raw}");
    }
}

#[test]
fn markup_ends_with_the_last_word_and_is_closed() {
    let half = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>";
    for (raw, max_chars, html) in [
        ("<p>one</p><img src=a><p>two", 5, "<p>one</p>"),
        ("<p>one</p><img src=a>", 5, r#"<p>one</p><img src="a">"#),
        (
            "<p><img src=a>one<br><i title='a>b'>two six",
            8,
            r#"<p><img src="a">one<br><i title="a&gt;b">two</i></p>"#,
        ),
        (
            "<table><tr><td>one<td>two<tr><td>six</table>",
            4,
            "<table><tbody><tr><td>one</td></tr></tbody></table>",
        ),
        (&format!("one {half} two"), 5, "one"),
        (&format!("one {half} two"), 7, &format!("one {half}")),
    ] {
        assert_eq!(article(raw).excerpt(max_chars).html().as_str(), html);
    }
}

#[track_caller]
fn assert_sound_excerpt(body: &SanitizedHtml, max_chars: usize) {
    let (text, excerpt) = (body.to_text(), body.excerpt(max_chars));
    assert_eq!(excerpt.is_cut(), text.chars().count() > max_chars, "{body}");
    assert!(excerpt.text().chars().count() <= max_chars, "{body}");
    assert!(text.starts_with(excerpt.text()), "{body}");
    let mut boundaries = text.grapheme_indices(true).map(|(at, _)| at);
    assert!(
        !excerpt.is_cut() || boundaries.any(|at| at == excerpt.text().len()),
        "{body}"
    );
    // ammonia would close whatever was left open, and drop an end tag too many.
    if ammonia::clean(body.as_str()) == body.as_str() {
        let html = excerpt.html().as_str();
        assert_eq!(ammonia::clean(html), html, "{body}");
    }
}

proptest! {
    #![proptest_config(fumehood_fixtures::proptest_config(3000))]

    #[test]
    fn any_excerpt_is_a_well_formed_start_of_its_body(
        raw in "(</?(p|b|pre|ol|li|table|td|ruby|rt)>|<br>|<img alt=🍞>|&amp;|&nbsp;|ab|語|[ \n]|e\u{301}|\u{200c}|👩\u{200d}🍳){0,24}",
        max_chars in 0..24_usize,
    ) {
        assert_sound_excerpt(&clean(&raw).unwrap(), max_chars);
    }
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn corpus_excerpts_are_well_formed_starts_of_their_bodies() {
    for row in corpus::feeds() {
        assert_sound_excerpt(&clean(&row.html).unwrap(), 280);
    }
}
