//! Hidden text and one-pixel images go, and nothing else does.

use crate::support::check;

#[test]
fn hidden_elements_go_with_their_content() {
    for attribute in [
        "hidden",
        "HIDDEN=hidden",
        "hidden=false",
        "style=display:none",
    ] {
        check(&format!("a<div {attribute}>x<p>y<img src=z></div>b"), "ab");
        check(
            &format!("a<font {attribute}>x</font><img src=z {attribute}>b"),
            "ab",
        );
    }
    for style in [
        " DISPLAY : None ; ",
        "color:red;\ndisplay:none!important",
        "display: none ! IMPORTANT; display: block",
        "display:block;display:none;display:",
        "/* a;b */display:/**/none/* c */",
        "font-family:'a;\\'b';background:url(data:a;b);display:none",
        "font-family:&quot;A&quot;;display&#58;none",
        "visibility:hidden",
        "visibility: collapse",
        "opacity:0",
        "opacity: 0.0",
        "max-height:0px;overflow:hidden",
        "height:0;padding:0 0;overflow:hidden",
        "position:absolute;left:-9999px",
        r"displ\61y:none",
    ] {
        check(&format!(r#"a<div style="{style}">x<b>y</b></div>b"#), "ab");
    }
}

#[test]
fn visible_elements_stay() {
    for style in [
        "display:none;display:block",
        "display:block!important;display:none",
        "--display:none;mso-display:none",
        "/*display:none*/",
        "content:';display:none;'",
        "background:url(a;display:none;)",
        "--a:{;display:none;}",
        "opacity:.7",
        "opacity:0;transition:opacity 1s",
        "overflow:hidden",
        "max-height:0",
        "height:0;padding-bottom:56.25%;overflow:hidden",
        "position:absolute;left:-20px",
        "font-size:0.8em",
    ] {
        check(&format!(r#"<div style="{style}">x</div>"#), "<div>x</div>");
    }
    check(
        "<p hidden=until-found>x<p aria-hidden=true class=hidden>y",
        "<p>x</p><p>y</p>",
    );
}

#[test]
fn only_a_box_can_be_clipped_away() {
    check(
        "<table><tr><td style=max-width:0;overflow:hidden>Long cell<td>b</table>",
        "<table><tbody><tr><td>Long cell</td><td>b</td></tr></tbody></table>",
    );
    check(
        "<span style=height:0;overflow:hidden>a</span>",
        "<span>a</span>",
    );
}

#[test]
fn a_style_can_show_what_would_be_hidden() {
    check("<p hidden style=display:block>a", "<p>a</p>");
    check("<dialog style=display:block>a", "<div>a</div>");
    check(
        "<div style=visibility:hidden>a <img src=a><b style=visibility:visible>b</b></div>",
        "<div><b>b</b></div>",
    );
}

#[test]
fn an_invisible_cell_keeps_its_column() {
    check(
        "<table><tr><td style=visibility:hidden>a<td>b</table>",
        "<table><tbody><tr><td></td><td>b</td></tr></tbody></table>",
    );
}

#[test]
fn text_with_no_size_goes_but_its_children_stay() {
    check(
        "a<span style='font-size:0px'>teaser</span>b",
        "a<span></span>b",
    );
    check(
        "<div style=font-size:0><span>a</span> <span>b</span></div>",
        "<div><span>a</span><span>\nb</span></div>",
    );
}

#[test]
fn what_a_browser_never_shows_goes() {
    for tag in [
        "title",
        "TITLE lang=en",
        "template",
        "dialog",
        "datalist",
        "noembed",
        "noframes",
        "script",
        "style",
        "svg",
    ] {
        let name = tag.split(' ').next().unwrap();
        check(&format!("a<{tag}>x</{name}>b"), "ab");
    }
    check(
        "a<svg><title>x</title><foreignObject><p>y</p></foreignObject></svg>b",
        "ab",
    );
    check("<title/><script src=a /><p>b", "<p>b</p>");
}

#[test]
fn one_pixel_images_go() {
    for size in [
        "width=1 height=1",
        "WIDTH='1px' HEIGHT=' 1PX '",
        "width=0 height=0",
        "width=1 height=1/",
        "height=1",
        "style='width:1px;height:1px'",
        "style='WIDTH: 1px !important; height: 0'",
        "style='max-width:1px;max-height:1px'",
        "width=1 style=height:1px",
        "width=600 height=400 style=width:1px;height:1px",
        "width=1 height=1 style='max-width:100%;height:auto'",
    ] {
        for source in ["src", "data-src"] {
            check(&format!("a<img {source}=open.gif {size}>b"), "ab");
        }
    }
    check("a<iframe src=t width=0 height=0></iframe>b", "ab");
}

#[test]
fn small_thin_and_restyled_images_stay() {
    for size in [
        r#"width="2" height="2""#,
        r#"width="600" height="1""#,
        r#"width="1%""#,
        r#"width="100" height="10""#,
        r#"width="" height="""#,
    ] {
        check(
            &format!("<img src=a {size}>"),
            &format!(r#"<img src="~/a" {size}>"#),
        );
    }
    check(
        "<img src=a style='height:1em;opacity:0'>",
        r#"<img src="~/a" height="16">"#,
    );
    check(
        "<img src=a width=0 height=0 style='width:100%;height:auto'>",
        r#"<img src="~/a">"#,
    );
    check(
        "<img srcset=a width=0 height=0 style='width:auto;height:auto'>",
        r#"<img srcset="~/a">"#,
    );
}
