//! What a whole page says about its content: its base, direction and language, and a late reveal.

use fumehood_core::{Context, Policy};

use crate::support::{abridged, check, settled};

#[test]
fn the_first_base_element_counts_for_the_whole_body() {
    check(
        "<img src=a><BASE target=b><base href=//example.net/x/><base href=/y/><a href=c>d</a><a href=#e>f</a>",
        r##"<img src="https://example.net/x/a"><a href="https://example.net/x/c">d</a><a href="#user-content-e">f</a>"##,
    );
    let html = "<base href=http://example.net/><img src=a>";
    let output = settled(&Policy::article(), &Context::new(), html);
    assert_eq!(abridged(&output), r#"<img src="http://example.net/a">"#);
}

#[test]
fn a_base_that_is_no_web_address_is_ignored() {
    for base in [
        "<base href=javascript:a()//>",
        "<base href=file:///C:/>",
        "<base href=data:text/html,>",
        "<base href=http://[>",
        "<template><base href=//example.net></template>",
    ] {
        check(&format!("{base}<img src=a>"), r#"<img src="~/a">"#);
    }
}

#[test]
fn the_direction_and_language_of_a_page_stay() {
    for (page, attributes) in [
        (
            "<html dir=rtl lang=he><title>t</title><body>",
            r#"dir="rtl" lang="he""#,
        ),
        (
            "<html dir=ltr xml:lang=ar><body DIR=rtl>",
            r#"dir="rtl" lang="ar""#,
        ),
        ("<body style=direction:rtl>", r#"dir="rtl""#),
    ] {
        check(
            &format!("{page}<p>a</p></body>"),
            &format!("<div {attributes}><p>a</p></div>"),
        );
    }
    check("<html><body class=a>b", "b");
    check("<p>a</p><html dir=rtl>b", "<p>a</p>b");
}

#[test]
fn a_body_that_waits_for_a_script_is_shown() {
    let story = "<h2>Nets</h2><p>Start<span hidden>note</span> here.</p>";
    let shown = "<h2>Nets</h2><p>Start here.</p>";
    for hiding in [
        "hidden",
        "style=display:none",
        "style=visibility:hidden",
        "style=opacity:0",
    ] {
        check(
            &format!("<main {hiding}>{story}</main>"),
            &format!("<main>{shown}</main>"),
        );
        check(
            &format!("<div hidden>Menu</div><div {hiding}><div {hiding}>{story}</div></div>"),
            &format!("<div><div>{shown}</div></div>"),
        );
        check(
            &format!("<div {hiding}>Words</div><script>a()</script>"),
            "<div>Words</div>",
        );
    }
    let long = "Words. ".repeat(50);
    check(
        &format!("Loading<div hidden>{long}</div><script></script>"),
        &format!("Loading<div>{long}</div>"),
    );
}

#[test]
fn hidden_text_beside_a_visible_body_stays_hidden() {
    let long = "Words. ".repeat(50);
    check("<div hidden>Draft</div>", "");
    check(&format!("Hello<div hidden>{long}</div>"), "Hello");
    check(
        &format!("{long}<div hidden>{long}</div><script></script>"),
        &long,
    );
    check(
        "<img src=a><div hidden><p>a<p>b</div><script></script>",
        r#"<img src="~/a">"#,
    );
}
