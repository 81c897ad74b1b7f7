//! Remote content and attachments.

use fumehood_core::{Context, ContextError, Policy, Sanitizer, UrlRole, UrlVerdict};

use crate::support::{clean, clean_with, content, context, rules};

const EVERY_PLACE: &str = "<style>p{background:red url(https://a.example/1)}</style>\
    <img src=//a.example/2 srcset='https://a.example/3 2x' alt=A width=9>\
    <video poster=https://a.example/4 src=https://a.example/5></video>\
    <table background=https://a.example/6 style=\"background-image:image-set('https://a.example/7' 1x)\"></table>";

#[test]
fn remote_content_is_blocked_and_counted() {
    let html = clean(EVERY_PLACE);
    assert!(!html.as_str().contains("a.example"), "{html}");
    assert_eq!(html.blocked_resources(), 7);
    assert_eq!(rules(&html), "$ p{background:red none}");
    assert!(html.as_str().contains(r#" alt="A""#) && html.as_str().contains(r#" width="9""#));
    assert_eq!(html.excerpt(0).html().blocked_resources(), 7);
}

#[test]
fn a_second_pass_counts_nothing_twice() {
    for rest in ["<table>x", "<style>[alt]{top:0}</style>"] {
        assert_eq!(
            clean(&format!("<img src=https://a.example/>{rest}")).blocked_resources(),
            1
        );
    }
}

#[test]
fn what_would_not_load_anyway_is_not_counted() {
    let raw = "<img src=/own><img src=cid:none><img src=ftp://a.example/><img src=''><a href=https://a.example/></a>\
               <style>@import url(https://a.example/);@font-face{src:url(https://a.example/)}</style>";
    assert_eq!(clean(raw).blocked_resources(), 0);
    let allowed = clean_with(raw, &context().with_remote_content(true));
    assert!(
        content(&allowed).starts_with("<img><img><img><img>"),
        "{allowed}"
    );
}

#[test]
fn allowed_content_goes_through_the_hook() {
    let proxy = Policy::mail()
        .into_builder()
        .url_hook(|url| match url.role() {
            UrlRole::Link => UrlVerdict::Keep,
            _ => UrlVerdict::Replace(url.as_str().replace("https://a.example/", "/proxy/")),
        });
    let sanitizer = Sanitizer::new().with_policy(proxy.build().unwrap());
    let html = sanitizer
        .clean_with(EVERY_PLACE, &context().with_remote_content(true))
        .unwrap();
    assert!(
        (1..=7).all(|n| html.as_str().contains(&format!("/proxy/{n}"))),
        "{html}"
    );
    assert_eq!(html.blocked_resources(), 0);
    assert!(
        !sanitizer
            .clean(EVERY_PLACE)
            .unwrap()
            .as_str()
            .contains("/proxy/")
    );
}

#[test]
fn content_ids_lead_to_attachments() {
    let context = context()
        .with_attachment("<Logo@a.example>", "/parts/1?a&b")
        .unwrap()
        .with_attachment("100%25", "data:image/png;base64,AA")
        .unwrap();
    for (raw, expected) in [
        (
            "<img src=' CID:logo%40a.example'>",
            r#"<img src="/parts/1?a&amp;b">"#,
        ),
        (
            "<br style=background:url(cid:Logo@a.example)>",
            r#"<br style="background:url(&quot;/parts/1?a&amp;b&quot;)">"#,
        ),
        (
            "<img src=cid:100%25>",
            r#"<img src="data:image/png;base64,AA">"#,
        ),
        (
            "<a href=cid:100%25></a>",
            r##"<a rel="noopener noreferrer" href="#m-"></a>"##,
        ),
        (
            "<img src=cid:other><img src=data:image/svg+xml,a>",
            "<img><img>",
        ),
    ] {
        let html = clean_with(raw, &context);
        assert_eq!((content(&html), html.blocked_resources()), (expected, 0));
    }
}

#[test]
fn an_attachment_cannot_be_script() {
    for url in [
        "",
        " java\nscript:a",
        "data:text/html,a",
        "data:image/svg+xml,a",
    ] {
        let result = Context::new().with_attachment("a", url);
        assert!(matches!(result, Err(ContextError::AttachmentUrl)), "{url}");
    }
}

#[test]
fn a_tracking_pixel_stays_blocked_when_images_are_allowed() {
    for (attributes, loads) in [
        ("width=1 height=1", false),
        ("WIDTH=0", false),
        ("height=1px srcset='https://a.example/2 2x'", false),
        ("width=600 style='width:1px !important;height:1px'", false),
        ("style=display:none", false),
        ("style=display:none class=phone", true),
        ("width=600 height=1", true),
        ("width=1 height=1 style=width:100%", true),
        ("width=16 height=16", true),
        ("", true),
    ] {
        let raw = format!("<img src=https://a.example/ {attributes}>");
        let html = clean_with(&raw, &context().with_remote_content(true));
        assert_eq!(html.as_str().contains("a.example"), loads, "{html}");
        assert_eq!(html.blocked_resources(), 0);
    }
}
