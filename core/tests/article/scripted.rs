//! Content that only a script would show.

use crate::support::{article, check, check_with};

#[test]
fn amp_media_become_plain_media() {
    let image = r#"<img src="~/a" alt="A">"#;
    for html in [
        "<amp-img src=a alt=A layout=fill></amp-img>",
        "<AMP-ANIM src=a alt=A><amp-img placeholder src=b></amp-img></AMP-ANIM>",
        "<amp-img src=a alt=A><noscript><img src=a alt=A></noscript></amp-img>",
        "<amp-img src=a alt=A />",
    ] {
        check(&format!("{html}<p>b"), &format!("{image}<p>b</p>"));
    }
    check(
        "<amp-video src=a></amp-video>",
        r#"<video src="~/a" controls=""></video>"#,
    );
    check(
        "<amp-iframe src=a title=Map /><p>b",
        r#"<a href="~/a">Map</a><p>b</p>"#,
    );
}

#[test]
fn a_player_that_loads_on_a_click_becomes_a_link_or_a_frame() {
    let html = "<lite-youtube videoid=a-B_1 playlabel=Knots></lite-youtube>";
    check(
        html,
        r#"<a href="https://www.youtube.com/watch?v=a-B_1">Knots</a>"#,
    );
    check(
        "<amp-vimeo data-videoid=7></amp-vimeo>",
        r#"<a href="https://vimeo.com/7">Embedded content</a>"#,
    );
    check("<lite-youtube videoid='a&list=b'></lite-youtube>", "");
    check_with(
        &article()
            .allow_frame_hosts(["www.youtube.com"])
            .build()
            .unwrap(),
        html,
        r#"<iframe src="https://www.youtube.com/embed/a-B_1" sandbox="allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-presentation"></iframe>"#,
    );
}

#[test]
fn tex_in_a_script_becomes_code() {
    for script in [
        "<script type=math/tex>a<b</script>",
        "<SCRIPT TYPE='Math/TeX; mode=display'>% <![CDATA[\na<b %]]></SCRIPT>",
    ] {
        check(script, "<code>a&lt;b</code>");
    }
    check(
        "<math><mi>a</mi></math><script type=math/tex id=MathJax-Element-1>a</script>",
        "<math><mi>a</mi></math>",
    );
    check("a<p hidden><script type=math/tex>b</script>", "a");
}
