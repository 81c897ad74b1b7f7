//! Meaning that only a style carries.

use crate::support::{check, check_kept};

#[test]
fn emphasis_becomes_tags() {
    for (style, tag) in [
        ("font-weight:700", "b"),
        ("FONT-WEIGHT: Bold !important; font-weight: 400", "b"),
        ("font: bold 12px/1.5 Georgia", "b"),
        ("font-style:italic", "i"),
        ("font-style:oblique 10deg", "i"),
        ("text-decoration:line-through", "s"),
        ("text-decoration:underline dotted red", "u"),
        ("text-decoration-line:underline", "u"),
        ("vertical-align:super", "sup"),
        ("vertical-align:sub", "sub"),
    ] {
        let expected = format!("a<span><{tag}>b &amp; c</{tag}></span>d");
        check(
            &format!("a<span style='{style}'>b &amp; c</span>d"),
            &expected,
        );
    }
    for style in [
        "font-weight:500",
        "font:12px 'Bold Sans'",
        "text-decoration:none",
        "mso-bidi-font-weight:bold",
    ] {
        check(
            &format!("<span style=\"{style}\">a</span>"),
            "<span>a</span>",
        );
    }
}

#[test]
fn emphasis_is_inherited_and_can_be_cancelled() {
    check(
        "<font style='font-weight:bold;font-style:italic'>a<font style=font-weight:normal>b</font></font>c",
        "<b><i>a</i></b><i>b</i>c",
    );
    check(
        "<table style=font-weight:bold> <tr><td>a</table>",
        "<table> <tbody><tr><td><b>a</b></td></tr></tbody></table>",
    );
    check(
        "<s><font style=text-decoration:none>a</font></s><p style=vertical-align:super>b",
        "<s>a</s><p>b</p>",
    );
}

#[test]
fn emphasis_that_a_tag_gives_is_not_doubled() {
    check("<h2><font style=font-weight:700>a", "<h2>a</h2>");
    check("<em style=font-style:italic>a", "<em>a</em>");
    check(
        "<font style=text-decoration:underline><a href=a>b",
        r#"<a href="~/a">b</a>"#,
    );
}

#[test]
fn a_tag_that_its_style_cancels_loses_its_emphasis() {
    check(
        "<b style=font-weight:400 id=a><p>b<b>c",
        r#"<span id="user-content-a"><p>b<b>c</b></p></span>"#,
    );
    check(
        "<strong style=font-weight:normal>a<font style=font-weight:700>b",
        "<span>a<b>b</b></span>",
    );
    check("<i style=font-style:normal>a", "<span>a</span>");
    check("<b style=font-weight:inherit>a", "<b>a</b>");
}

#[test]
fn preformatted_text_keeps_its_shape() {
    check(
        "<div style=white-space:pre>\na\n  b</div>",
        "<pre>a\n  b</pre>",
    );
    check(
        "<p style='white-space:pre-wrap;font-family:Courier New'>a\n b",
        "<pre>a\n b</pre>",
    );
    check(
        "<p style='font:1em Menlo!important;white-space:pre-wrap;font-family:serif'>a\n b",
        "<pre>a\n b</pre>",
    );
    check(
        "<p style='font-family:Menlo;white-space:pre-wrap;font:1em serif'>a\nb",
        "<p>a<br>b</p>",
    );
    check("<p style=white-space:pre-line>a\n  b", "<p>a<br>  b</p>");
    check(
        "<p><code style=white-space:pre> a  b\n\tc</code>\nd",
        "<p><code>&nbsp;a  b<br>&nbsp;&nbsp;&nbsp;&nbsp;c</code>\nd</p>",
    );
    check(
        "<div style=white-space:pre-wrap><ul>\n<li style=white-space:normal>a\nb</ul><pre>c\nd",
        "<div><ul>\n<li>a\nb</li></ul><pre>c\nd</pre></div>",
    );
}

#[test]
fn an_image_takes_its_size_from_its_style() {
    for (attributes, size) in [
        (
            "style='width:96px;height:1in'",
            r#" width="96" height="96""#,
        ),
        (
            "width=600 height=400 style='width:300.4px;height:auto'",
            r#" width="300" height="200""#,
        ),
        (
            "width=600 height=400 style='max-width:150px'",
            r#" width="150" height="100""#,
        ),
        ("style='max-height:1em'", r#" height="16""#),
        ("style='max-width:600px;width:100%'", ""),
        ("style='width:100%;height:1px'", ""),
    ] {
        check(
            &format!("<img src=a {attributes}>"),
            &format!(r#"<img src="~/a"{size}>"#),
        );
    }
}

#[test]
fn an_image_of_an_emoji_becomes_that_emoji_or_stays_small() {
    for attributes in [
        "src=a class=wp-smiley",
        "src=a style=height:1.2em",
        "src=a width=16",
        "src=72/1F35E.png",
    ] {
        check(&format!("a<img alt=🍞 {attributes}>b"), "a🍞b");
    }
    check(
        "<img src=a class=emoji alt=:loaf:>",
        r#"<img src="~/a" alt=":loaf:" width="20" height="20">"#,
    );
    check_kept(r#"<img src="~/photo.jpg" alt="🍞">"#);
}

#[test]
fn a_background_that_is_the_only_picture_becomes_an_image() {
    for attribute in [
        "style='background-image:url(a.jpg)'",
        r#"style='BACKGROUND:linear-gradient(red,blue),URL( "a.jpg" ) center/cover'"#,
        "data-bg=a.jpg",
    ] {
        check(
            &format!("<div {attribute}> <p></p></div>"),
            r#"<div> <p></p><img src="~/a.jpg"></div>"#,
        );
    }
    check(
        "<div style=background:url(a) aria-label=Pier></div>",
        r#"<div><img src="~/a" alt="Pier"></div>"#,
    );
    for (style, content) in [
        ("url(a)", "Words"),
        ("url(a)", r#"<img src="https://example.net/b">"#),
        ("url(a) repeat-x", ""),
        ("url(a);width:16px", ""),
        ("url(spacer.gif)", ""),
        ("url(\"javascript:a()\")", ""),
    ] {
        check(
            &format!("<div style='background:{style}'>{content}</div>"),
            &format!("<div>{content}</div>"),
        );
    }
}
