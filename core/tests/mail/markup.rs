//! The box, and the elements inside it.

use crate::support::{assert_contents, between, clean};

#[test]
fn stand_ins_carry_what_html_and_body_had() {
    let html = clean(
        "<html dir=rtl lang=he class=a onclick=x><body id=b style='margin:0' bgcolor=EEEEEE text=navy>\
         x<body id=late link=#00f background=https://a.example/>",
    );
    assert_eq!(
        between(html.as_str(), "<fumehood-html", "</fumehood-body>"),
        r#" dir="rtl" lang="he" class="m-a"><fumehood-body id="m-b" style="margin:0">x"#
    );
    for hint in [
        ":where(fumehood-body){background-color:#EEEEEE}",
        ":where(fumehood-body){color:navy}",
        ":where(:any-link){color:#00f}",
    ] {
        assert!(html.as_str().contains(hint), "{html}");
    }
    assert_eq!(html.blocked_resources(), 1);
}

#[test]
fn links_open_in_a_new_tab_with_their_queries() {
    assert_contents(&[
        (
            "<a href='https://a.example/?utm_source=x' target=_top rel=opener>x</a>",
            r#"<a href="https://a.example/?utm_source=x" target="_blank" rel="noopener noreferrer">x</a>"#,
        ),
        (
            "<a href=#top name=top>x</a>",
            r##"<a href="#m-top" name="m-top" rel="noopener noreferrer">x</a>"##,
        ),
        (
            "<a href=/logout>x</a>",
            r##"<a rel="noopener noreferrer" href="#m-">x</a>"##,
        ),
    ]);
}

#[test]
fn an_image_can_use_only_a_map_of_its_own_mail() {
    assert_contents(&[
        ("<img usemap=#a>", r##"<img usemap="#m-a">"##),
        ("<img usemap=https://a.example/#of-the-page>", "<img>"),
    ]);
}

#[test]
fn old_and_foreign_markup_keeps_its_look() {
    assert_contents(&[
        (
            "<font face=Arial size=2 class='m-4 b'>x</font>",
            r#"<font face="Arial" size="2" class="m-m-4 m-b">x</font>"#,
        ),
        (
            "<pre wrap=''>a</pre><ul align=right></ul>",
            r#"<pre wrap="">a</pre><ul align="right"></ul>"#,
        ),
        (
            "<p>a<o:p></o:p><x-y style=top:0>b</x-y>",
            r#"<p>a<span style="top:0">b</span></p>"#,
        ),
        (
            "<form action=x class=a><button>b</button><input></form>",
            r#"<div class="m-a"><span>b</span></div>"#,
        ),
        (
            "<title/><noscript><b>a</b></noscript><svg><text>b</text></svg><title>c</title>",
            "<b>a</b>",
        ),
        (
            "<xml><o:A><o:AllowPNG/><o:PixelsPerInch>96</o:PixelsPerInch></o:A></xml>a",
            "a",
        ),
        ("<xml>96<p>never closed", "<p>never closed</p>"),
    ]);
}

#[test]
fn nothing_is_written_that_a_parser_would_move() {
    assert_contents(&[
        ("<li><div><object><li>a", "<li><div></div></li><li>a</li>"),
        ("<p><object><hr>", "<p></p><hr>"),
        ("<ul><li><ul><li>a", "<ul><li><ul><li>a</li></ul></li></ul>"),
        ("<pre>\n\na&#13;b", "<pre><br>a b</pre>"),
    ]);
}
