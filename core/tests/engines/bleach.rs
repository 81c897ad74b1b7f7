//! The reading of tags that the Python package's `bleach` asks for. Each output is that of Bleach 6.4.0,
//! unless a comment says otherwise.

use fumehood_core::Policy;

fn assert_all(strips: bool, keeps_comments: bool, cases: &[(&str, &str)]) {
    let builder = Policy::default()
        .into_builder()
        .link_rel(None)
        .remove_tags(["p"]);
    let builder = builder.allow_style_properties("b", ["color"]);
    let policy = builder
        .read_as_bleach(strips, keeps_comments)
        .build()
        .unwrap();
    for (typed, expected) in cases {
        let html = crate::properties::unhurried(&policy).clean(typed).unwrap();
        assert_eq!(html.as_str(), *expected, "{typed:?}");
    }
}

#[test]
fn control_characters_show_and_invisible_ones_hide_no_scheme() {
    assert_all(
        false,
        false,
        &[
            ("a\x01\x1fb\t\n c", "a??b\t\n c"),
            ("a\r\nb", "a\nb"),
            ("<a href='java\u{ad}script:a'>b</a>", "<a>b</a>"),
            ("<a title='a\u{ad}b'>c</a>", "<a title=\"a\u{ad}b\">c</a>"),
        ],
    );
}

#[test]
fn a_stripped_block_starts_a_line_after_another_tag() {
    assert_all(true, false, &[("a<p>b</p>c<x>d<p>e", "abcd\ne")]);
}

#[test]
fn comments_stay_only_on_request_and_are_escaped() {
    let typed = "a<!--<b>&-->c<!DOCTYPE d>";
    assert_all(false, false, &[(typed, "ac")]);
    assert_all(false, true, &[(typed, "a<!--&lt;b&gt;&amp;-->c")]);
}

#[test]
fn a_property_is_named_in_any_case() {
    // Bleach keeps the name's case, and ends with a semicolon.
    assert_all(
        false,
        false,
        &[("<b style='COLOR:red'>", r#"<b style="color:red"></b>"#)],
    );
}
