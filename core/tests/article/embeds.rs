//! Players, and frames as links or from listed hosts.

use fumehood_core::Policy;

use crate::support::{article, check, check_kept, check_with};

const LINK: &str = r#"<a href="~/map">Embedded content</a>"#;
const SANDBOX: &str = r#"sandbox="allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-presentation""#;

fn with_frames() -> Policy {
    article()
        .allow_frame_hosts(["Player.example.net"])
        .build()
        .unwrap()
}

#[test]
fn players_have_controls_and_never_start_by_themselves() {
    for tag in ["audio", "video"] {
        let expected = format!(r#"<{tag} src="~/a" controls=""></{tag}>"#);
        for attributes in [
            "src=a AUTOPLAY=autoplay onplay=a()",
            "src=a controls=false",
            "data-src=a",
        ] {
            check(&format!("<{tag} {attributes}></{tag}>"), &expected);
        }
        check(
            &format!("<{tag} src='a'/><p>x"),
            &format!("{expected}<p>x</p>"),
        );
    }
    check(
        "<video poster=blank.gif data-poster=p><source data-src=a type=video/mp4><track src=t kind=captions srclang=en>No video</video>",
        r#"<video poster="~/p" controls=""><source type="video/mp4" src="~/a"><track src="~/t" kind="captions" srclang="en">No video</video>"#,
    );
    check_kept(r#"<video controls="" width="4" height="3" poster="~/p" loop="" muted=""></video>"#);
}

#[test]
fn an_embed_becomes_one_link() {
    for html in [
        "<iframe src=map></iframe>",
        "<IFRAME SRC=' map?utm_source=a '>Your <b>browser</b></IFRAME>",
        "<iframe src=about:blank data-lazy-src=map></iframe>",
        "<iframe data-src=map></iframe><noscript><iframe src=map></iframe></noscript>",
        "<iframe src=map srcdoc='<script>a()</script>'></iframe>",
        "<embed src=map>",
        "<object data=map></object>",
        "<object><param name=quality value=high><param name=Movie value=map></object>",
        "<object data=map><param name=src value=map><object data=map><embed src=map></object></object>",
    ] {
        check(
            &format!("<p>a</p>{html}<p>b</p>"),
            &format!("<p>a</p>{LINK}<p>b</p>"),
        );
    }
    check(
        "<iframe src=map title=' A <b> &amp; c '></iframe>",
        r#"<a href="~/map">A &lt;b&gt; &amp; c</a>"#,
    );
    check(
        "a<embed src=map><embed src=map>b",
        &format!("a\n{LINK}\n{LINK}\nb"),
    );
}

#[test]
fn an_embed_that_leads_nowhere_leaves_nothing() {
    for source in [
        "",
        "src=''",
        "src=about:blank",
        "src=javascript:a()",
        "src=data:text/html,x",
    ] {
        check(&format!("<iframe {source}>x</iframe><embed {source}>"), "");
    }
}

#[test]
fn an_embed_without_an_end_tag_does_not_swallow_the_article() {
    for html in [
        "<iframe src='map'/>",
        "<IFRAME src=map />",
        "<iframe src=map>",
        "<iframe src='map' / >",
        "<object data='map'/>",
    ] {
        check(
            &format!("{html}<p>a <em>b</em></p>"),
            &format!("{LINK}<p>a <em>b</em></p>"),
        );
    }
    check(
        "<iframe src='map'/><p>a</p><iframe src=map></iframe>",
        &format!("{LINK}<p>a</p>{LINK}"),
    );
}

#[test]
fn a_frame_from_a_listed_host_stays_sandboxed_and_empty() {
    let expected =
        format!(r#"<iframe src="https://player.example.net/v" width="4" {SANDBOX}></iframe>"#);
    for html in [
        "<iframe src=https://player.example.net/v width=4></iframe>",
        "<iframe src=//PLAYER.example.net:443/v width=4 srcdoc=x allow=camera name=top onload=a() />",
        "<iframe src='' data-src=https://player.example.net/v width=4 sandbox=allow-top-navigation></iframe>",
        "<iframe src=https://player.example.net/v width=4><img src=x onerror=a()></iframe>",
    ] {
        check_with(&with_frames(), html, &expected);
    }
}

#[test]
fn any_other_frame_becomes_a_link() {
    for url in [
        "http://player.example.net/v",
        "https://player.example.net:8443/v",
        "https://player.example.net.example.com/v",
        "https://a.player.example.net/v",
        "https://player.example.net@example.com/v",
        "https://example.com/player.example.net",
    ] {
        let expected = format!(r#"<a href="{url}">Embedded content</a>"#);
        check_with(
            &with_frames(),
            &format!("<iframe src={url}></iframe>"),
            &expected,
        );
    }
    let (html, link) = (
        "<embed src=https://player.example.net/v>",
        r#"<a href="https://player.example.net/v">Embedded content</a>"#,
    );
    check_with(&with_frames(), html, link);
    let withdrawn = with_frames()
        .into_builder()
        .remove_tags(["iframe"])
        .build()
        .unwrap();
    check_with(&withdrawn, &html.replace("embed", "iframe"), link);
}

#[test]
fn a_frame_that_its_style_widens_is_no_pixel() {
    check(
        "<iframe style=width:1px;min-width:100% src=map></iframe>",
        LINK,
    );
    for (attributes, size) in [
        (
            "width=0 height=0 style=width:100%;height:400px",
            r#" width="100%" height="400""#,
        ),
        ("width=0 height=300 style=width:50vw", r#" height="300""#),
        ("style=width:1px;min-width:100%", r#" width="100%""#),
    ] {
        check_with(
            &with_frames(),
            &format!("<iframe src=https://player.example.net/v {attributes}></iframe>"),
            &format!(r#"<iframe src="https://player.example.net/v"{size} {SANDBOX}></iframe>"#),
        );
    }
}
