//! The one spelling that the reader takes and the writer gives.

use fumehood_gate::{
    Gate, Misfit, PageTag, Rejection, Shape, Terms, Writer, escape_value, unescape,
};

use crate::support::{GATE, mail_box, verify, write};

/// Each piece at every offset in a vector, and at every distance from the end.
fn everywhere(piece: &str) -> impl Iterator<Item = String> {
    let lengths = (0..70).flat_map(|before| [0, 1, 15, 40, 70].map(|after| (before, after)));
    lengths
        .map(move |(before, after)| format!("{}{piece}{}", "a".repeat(before), "b".repeat(after)))
}

#[test]
fn text_and_values_have_only_the_five_escapes() {
    for (piece, in_text, in_value) in [
        ("&amp;&lt;&gt;&nbsp;©é'", true, true),
        ("\"", true, false),
        ("&quot;", false, true),
        ("&", false, false),
        ("&#60;", false, false),
        ("&amp", false, false),
        ("<", false, false),
        (">", false, false),
        ("\u{a0}", false, false),
        ("\r", false, false),
        ("\0", false, false),
    ] {
        for text in everywhere(piece) {
            assert_eq!(verify(&text).is_ok(), in_text, "{text:?}");
            assert_eq!(
                verify(&format!("<br title=\"{text}\">")).is_ok(),
                in_value,
                "{text:?}"
            );
        }
    }
}

#[test]
fn a_value_is_escaped_wherever_it_needs_to_be() {
    for (piece, expected) in [
        ("&", "&amp;"),
        ("\"", "&quot;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\u{a0}", "&nbsp;"),
        ("©\r", "©\r"),
        ("&&", "&amp;&amp;"),
    ] {
        for (value, expected) in everywhere(piece).zip(everywhere(expected)) {
            let mut escaped = String::new();
            escape_value(&value, &mut escaped);
            assert_eq!((&escaped, &*unescape(&escaped)), (&expected, &*value));
        }
    }
    assert_eq!(unescape("&amp;lt;&lt;"), "&lt;<");
}

#[test]
fn tags_are_closed_and_spelled_one_way() {
    for markup in [
        "<p>",
        "</p>",
        "<p></b>",
        "<br></br>",
        "<br/>",
        "<br >",
        "<br title>",
        "<br title='a'>",
        "<br title=\"a>",
        "<br title=\"a\"id=\"b\">",
        "<br id=\"\" title=\"\" id=\"\">",
        "<!---->",
        "\u{feff}",
        "<pre>\na</pre>",
        "<listing id=\"\">\n</listing>",
        "<iframe></iframe>",
        "<table>\r</table>",
        "<a-name-that-is-long></a-name-that-is-lone>",
    ] {
        for after in ["", "and enough more to fill a vector"] {
            assert!(verify(&[markup, after].concat()).is_err(), "{markup:?}");
        }
    }
    assert_eq!(
        verify("<p id=\"\" title=\"\">\n</p><pre>a\n</pre><table> \t\n\x0C</table>"),
        Ok(())
    );
}

#[test]
fn the_writer_spells_and_closes_every_tag() {
    let mut writer = Writer::new(&GATE, Terms::default(), 0);
    write(&mut writer, "/ p.a\"b br b");
    writer.text("c").unwrap();
    assert_eq!(
        (writer.depth(), writer.markup()),
        (2, "<p class=\"a&quot;b\"><br><b>c")
    );
    assert_eq!(
        writer.nesting().misfit(&Shape::of("div")),
        Some(Misfit::Closes)
    );
    assert_eq!(
        writer.finish().unwrap().as_str(),
        "<p class=\"a&quot;b\"><br><b>c</b></p>"
    );
}

#[test]
fn nothing_passes_the_writer_with_a_tag_in_text_or_a_tag_left_open() {
    let mut writer = Writer::new(&GATE, Terms::default(), 0);
    writer.text("<script>").unwrap();
    assert_eq!(writer.finish(), Err(Rejection::Spelling));

    let mut writer = Writer::new(&GATE, Terms::default(), 0);
    drop(writer.start(GATE.element("p").unwrap()));
    writer.text(" onclick=a>").unwrap();
    assert_eq!(writer.finish(), Err(Rejection::Spelling));
}

#[test]
fn only_a_box_has_a_sheet_and_it_has_its_frame() {
    assert!(mail_box().finish().is_err());
    assert!(
        Writer::new(&GATE, Terms::default(), 0)
            .into_sheet("s")
            .is_err()
    );
    assert!(mail_box().into_sheet("s\"").is_err());

    let mut writer = mail_box();
    write(&mut writer, "li");
    let id = GATE.element("p").unwrap().attribute("id").unwrap();
    writer.page_attributes(PageTag::Body).add(id, "b").unwrap();
    let (html, is_simplified) = writer.into_sheet("a-_.:1").unwrap().finish();
    let (frame, rest) = html.as_str().split_once("<style>").unwrap();
    assert!(frame.contains("contain:layout paint style") && !is_simplified);
    assert_eq!(
        rest.split_once("flow-root}").unwrap().1,
        "</style><section data-fumehood-scope=\"a-_.:1\" style=\"all:unset;display:block\"><fumehood-html>\
         <fumehood-body id=\"b\"><li></li></fumehood-body></fumehood-html></section></div>"
    );
}

#[test]
fn a_cut_ends_outside_tags_and_closes_what_is_open() {
    let markup = "<p>é<br><b id=\"a\">c</b>d</p>";
    let whole = GATE.verify(markup, Terms::default(), |_| true).unwrap();
    for (length, expected) in [
        (2, ""),
        (3, "<p></p>"),
        (4, "<p></p>"),
        (9, "<p>é<br></p>"),
        (18, "<p>é<br></p>"),
        (20, "<p>é<br><b id=\"a\">c</b></p>"),
        (25, "<p>é<br><b id=\"a\">c</b>d</p>"),
        (usize::MAX, markup),
    ] {
        assert_eq!(whole.cut(length).as_str(), expected, "{length}");
    }

    let mut sheet = mail_box().into_sheet("s").unwrap();
    sheet.add_rule(["p"].into_iter(), "top:0");
    let whole = sheet.finish().0;
    let end = whole.as_str().find("<section").unwrap();
    assert!(whole.cut(end).as_str().ends_with("{top:0}</style></div>"));
    assert!(whole.cut(end - 1).as_str().ends_with("#000\"></div>"));
}

#[test]
fn the_first_sixteen_bytes_of_a_tag_are_not_taken_for_all_of_it() {
    let (name, mut gate) = ("a-name-of-thirty-one-characters", Gate::default());
    gate.allow_element(name, []).unwrap();
    for start in [&name[..15], &name.replace("ters", "terz")] {
        let markup = format!("<{start}></{name}>");
        assert_eq!(
            gate.verify(&markup, Terms::default(), |_| true),
            Err(Rejection::Name)
        );
    }
}

#[test]
fn a_link_that_has_been_written_can_gain_text_and_nothing_else() {
    let link = GATE.element("a").unwrap();
    let [title, href] = ["title", "href"].map(|name| link.attribute(name).unwrap());
    let mut writer = Writer::new(&GATE, Terms::default(), 0);
    write(&mut writer, "b");
    let mut tag = writer.start(link).unwrap();
    tag.attributes().add(href, "/").unwrap();
    tag.finish();
    for (place, attribute) in [(0, title), (4, title), (99, title), (3, href)] {
        assert_eq!(
            writer.add_to_link(place, attribute, ""),
            Err(Rejection::Name)
        );
    }
    writer.add_to_link(3, title, "\"").unwrap();
    assert_eq!(
        writer.finish().unwrap().as_str(),
        r#"<b><a href="/" title="&quot;"></a></b>"#
    );
}
