use std::sync::{Arc, Mutex};

use fumehood_core::{Context, Policy, Sanitizer, UrlRole, UrlVerdict};

use crate::support::{BASE, BLANK_GIF, ENGINES, abridged, article, clean, context};

fn answering(verdict: UrlVerdict, html: &str) -> String {
    let builder = article().allow_frame_hosts(["player.example.net"]);
    let policy = builder.url_hook(move |_| verdict.clone()).build().unwrap();
    abridged(&clean(&policy, &context(), html))
}

#[test]
fn it_sees_every_resolved_url_once_with_its_role() {
    use UrlRole::{Frame, Image, Link, Media};
    let html = "<a href=a?utm_id=1></a><a href=#here></a><a href=javascript:a()></a><q cite=b></q>\
        <picture><source srcset='c 1x, d 2x'><img data-src=e data-srcset='f 2x'></picture>\
        <noscript><img src=e></noscript><img src=pixel width=1 height=1><img src=unseen hidden>\
        <video src=g poster=h><source src=i><track src=j></video><audio src=k></audio>\
        <embed src=l><iframe src=//player.example.net/m></iframe>";
    let expected = [
        ("a", Link),
        ("b", Link),
        ("c", Image),
        ("d", Image),
        ("e", Image),
        ("f", Image),
        ("g", Media),
        ("h", Image),
        ("i", Media),
        ("j", Media),
        ("k", Media),
        ("l", Link),
    ];
    let mut expected = expected
        .map(|(path, role)| (format!("{BASE}{path}"), role))
        .to_vec();
    expected.push(("https://player.example.net/m".into(), Frame));
    for engine in ENGINES {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let builder = article()
            .allow_frame_hosts(["player.example.net"])
            .url_hook(move |url| {
                log.lock()
                    .unwrap()
                    .push((url.as_str().to_owned(), url.role()));
                UrlVerdict::Keep
            });
        let sanitizer = Sanitizer::new().with_policy(builder.build().unwrap());
        sanitizer
            .with_engine(engine)
            .clean_with(html, &context())
            .unwrap();
        let mut seen = seen.lock().unwrap().clone();
        seen.sort_by(|left, right| left.0.cmp(&right.0));
        assert_eq!(seen, expected, "{engine:?}");
    }
}

#[test]
fn it_proxies_each_image_once() {
    let builder = article().url_hook(|url| match url.role() {
        UrlRole::Image => UrlVerdict::Replace(format!("/proxy?u={}", url.as_str())),
        _ => UrlVerdict::Keep,
    });
    let html = "<a href=a><img src=b srcset='c 1x,d 2x'></a>";
    assert_eq!(
        abridged(&clean(&builder.build().unwrap(), &context(), html)),
        r#"<a href="~/a"><img src="/proxy?u=~/b" srcset="/proxy?u=~/c 1x, /proxy?u=~/d 2x"></a>"#
    );
}

#[test]
fn no_spelling_hides_a_host_from_it() {
    for preset in [Policy::default(), Policy::article()] {
        let builder = preset.into_builder().url_hook(|url| match url.host() {
            Some("example.net") => UrlVerdict::Drop,
            _ => UrlVerdict::Keep,
        });
        let policy = builder.build().unwrap();
        for url in [
            "//example.net",
            "\\\\example.net",
            "HTTP://EXAMPLE.net:80",
            "http:example.net",
            "https://a@ex%61mple.net",
            "/&#9;/example.net",
        ] {
            let html = clean(
                &policy,
                &Context::new(),
                &format!("<img src='{url}'><img src=http://a/>"),
            );
            assert_eq!(html.as_str(), r#"<img><img src="http://a/">"#, "{url}");
        }
    }
}

#[test]
fn its_answer_is_checked_again() {
    let html = "<a href=a></a><img src=b srcset=c><video poster=d></video>";
    let bare = r#"<a></a><img><video controls=""></video>"#;
    assert_eq!(answering(UrlVerdict::Drop, html), bare);
    for url in [
        "javascript:a()",
        " JAVA\nSCRIPT:a()",
        "data:text/html,x",
        "Data:image/svg+xml,x",
        "http://[",
    ] {
        assert_eq!(
            answering(UrlVerdict::Replace(url.into()), html),
            bare,
            "{url}"
        );
    }
    assert_eq!(
        answering(
            UrlVerdict::Replace(BLANK_GIF.into()),
            "<a href=a><img src=b></a>"
        ),
        format!(r#"<a><img src="{BLANK_GIF}"></a>"#)
    );
    let frame = "<iframe src=//player.example.net/m></iframe>";
    let moved = answering(UrlVerdict::Replace("https://example.com/".into()), frame);
    assert_eq!(moved, "");
}

#[test]
fn its_answer_stays_one_url() {
    assert_eq!(
        answering(
            UrlVerdict::Replace("/a\" onload=\"b, //c".into()),
            "<img src=a srcset='a 2x'>"
        ),
        r#"<img src="/a&quot; onload=&quot;b, //c" srcset="/a&quot;%20onload=&quot;b,%20//c 2x">"#
    );
}
