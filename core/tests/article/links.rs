//! The base, the id prefix and tracking parameters.

use fumehood_core::{Context, ContextError, Policy, RelativeUrls, UrlVerdict};

use crate::support::{BASE, abridged, article, check, check_kept, clean, context, settled};

#[track_caller]
fn check_link(href: &str, expected: &str) {
    let expected = format!(r#"<a href="{}">x</a>"#, expected.replace('&', "&amp;"));
    check(&format!(r#"<a href="{href}">x</a>"#), &expected);
}

#[test]
fn urls_resolve_against_the_base() {
    for (href, expected) in [
        ("a.html", "~/a.html"),
        (" \n a.html\t", "~/a.html"),
        ("../../../../a", "https://example.org/a"),
        ("//example.net/a", "https://example.net/a"),
        ("\\\\example.net\\a", "https://example.net/a"),
        ("?page=2", "~/?page=2"),
        ("", "~/"),
        ("my café.html", "~/my%20caf%C3%A9.html"),
        ("https:pic.png", "~/pic.png"),
        ("http:pic.png", "http://pic.png/"),
        ("HTTPS://Example.NET/A", "https://example.net/A"),
        ("mailto:a@example.org", "mailto:a@example.org"),
    ] {
        check_link(href, expected);
    }
    check("<Q CITE=source>x</Q>", r#"<q cite="~/source">x</q>"#);
}

#[test]
fn unsafe_and_broken_urls_go() {
    for href in [
        "javascript:a()",
        " JaVa&#9;script:a()",
        "data:text/html,x",
        "DATA:image/png,x",
        "http://[",
        "file:///a",
    ] {
        check(&format!(r#"<a href="{href}">x</a>"#), "<a>x</a>");
    }
}

#[test]
fn without_a_base_no_url_leads_to_the_pages_own_site() {
    for (html, expected) in [
        ("<img src=/logout alt=Owl>", r#"<img alt="Owl">"#),
        (
            "<img data-src=/a.jpg alt=A><noscript><img src=/a.jpg alt=A></noscript>",
            r#"<img alt="A">"#,
        ),
        (
            "<img srcset='a 1x, //example.net/b 2x'>",
            r#"<img srcset="https://example.net/b 2x">"#,
        ),
        ("<img src=https:pic.png>", r#"<img src="https://pic.png/">"#),
        (
            "<video src=?a poster=../b><track src=c><source src=' /d'>",
            r#"<video controls=""><track><source></video>"#,
        ),
        (
            "<div style=background:url(/a.jpg)></div><embed src=/b>",
            "<div></div>",
        ),
        ("<base href=/x/><a href=/logout>x</a>", "<a>x</a>"),
        ("<a href=#n>1</a>", r##"<a href="#user-content-n">1</a>"##),
    ] {
        let output = settled(&Policy::article(), &Context::new(), html);
        assert_eq!(abridged(&output), expected, "{html}");
    }
}

#[test]
fn a_service_can_still_place_relative_urls() {
    let placing = article().url_hook(|url| match url.as_str() {
        "a" => UrlVerdict::Replace("/files/a".into()),
        _ => UrlVerdict::Keep,
    });
    for (policy, expected) in [
        (placing, r#"<img src="/files/a"><img>"#),
        (
            article().relative_urls(RelativeUrls::Keep),
            r#"<img src="a"><img src="b">"#,
        ),
    ] {
        let output = clean(
            &policy.build().unwrap(),
            &Context::new(),
            "<img src=a><img src=b>",
        );
        assert_eq!(output.as_str(), expected);
    }
}

#[test]
fn ids_names_and_links_get_the_prefix_once() {
    check(
        "<A NAME=old></A><h2 ID='fn:1'>x</h2><a HREF=' #fn:1 '>y</a><p id=''><a href=#>z</a>",
        r##"<a name="user-content-old"></a><h2 id="user-content-fn:1">x</h2><a href="#user-content-fn:1">y</a><p><a href="#">z</a></p>"##,
    );
    check_kept(r##"<a id="user-content-a" href="#user-content-a">x</a>"##);
    check(
        "<table><tr><td headers='a b'>",
        r#"<table><tbody><tr><td headers="user-content-a user-content-b"></td></tr></tbody></table>"#,
    );
    let own = context().with_id_prefix("e7-").unwrap();
    let html = settled(&Policy::article(), &own, "<a id=a href=#a>x</a>");
    assert_eq!(abridged(&html), r##"<a id="e7-a" href="#e7-a">x</a>"##);
}

#[test]
fn a_link_to_the_article_itself_leads_within_the_page_if_its_target_is_there() {
    for (href, id, expected) in [
        (
            "https://example.org/blog/post/#n1",
            "n1",
            "#user-content-n1",
        ),
        ("/blog/post/?utm_source=rss#n1", "n1", "#user-content-n1"),
        ("./#注", "注", "#user-content-%E6%B3%A8"),
        ("./#a&amp;b", "a&amp;b", "#user-content-a&amp;b"),
        ("./#n2", "n1", "~/#n2"),
        ("other#n1", "n1", "~/other#n1"),
    ] {
        check(
            &format!(r#"<a href="{href}">x</a><p id="{id}">"#),
            &format!(r#"<a href="{expected}">x</a><p id="user-content-{id}"></p>"#),
        );
    }
}

#[test]
fn white_space_in_an_absolute_url_is_encoded() {
    check_link(&format!("{BASE}a b"), "~/a%20b");
    check_link(&format!("{BASE}a?b c"), "~/a?b%20c");
}

#[test]
fn a_name_that_ends_in_a_space_is_another_parameter() {
    let html = "<a href=\"a?_ga =1\" rel=\"noopener noreferrer\"></a>";
    let policy = article().relative_urls(RelativeUrls::Keep).build().unwrap();
    assert_eq!(settled(&policy, &Context::new(), html).as_str(), html);
}

#[test]
fn only_the_articles_own_address_leads_within_the_page() {
    let context = Context::new()
        .with_base("https://example.org/a?p=1&utm_source=rss")
        .unwrap();
    for (href, expected) in [
        ("https://example.org/a?p=1#n", "#user-content-n"),
        ("https://example.org/a?p=2#n", "https://example.org/a?p=2#n"),
        ("https://example.org/b?p=1#n", "https://example.org/b?p=1#n"),
    ] {
        let html = settled(
            &Policy::article(),
            &context,
            &format!("<a id=n href='{href}'>"),
        );
        assert_eq!(
            abridged(&html),
            format!(r#"<a id="user-content-n" href="{expected}"></a>"#)
        );
    }
}

#[test]
fn tracking_parameters_go() {
    for (query, expected) in [
        ("?UTM_Source=a", ""),
        ("?utm_id", ""),
        ("?utm%5Fsource=a&b=1", "?b=1"),
        ("?a=%20+1&gclid=x&b=&msclkid=y#top", "?a=%20+1&b=#top"),
        ("?a=1&#038;utm_medium=rss", "?a=1"),
        ("?a=1&amp;amp;utm_medium=rss", "?a=1"),
        ("?a=1?utm_source=rss&utm_medium=rss", "?a=1"),
        ("?a=1#utm_source=rss&utm_medium=rss", "?a=1"),
        ("?%5Fga=1&a%20b=1", "?a%20b=1"),
    ] {
        check_link(&format!("a{query}"), &format!("~/a{expected}"));
        check_link(&format!("{BASE}a{query}"), &format!("~/a{expected}"));
    }
    for query in [
        "?",
        "?a&&b",
        "?q=utm_source",
        "?utmost=1&my_fbclid=1",
        "#utm_source",
        "?a=b?c",
        "?a%20b=1",
    ] {
        check_link(&format!("a{query}"), &format!("~/a{query}"));
    }
    check(
        "<img src=a?utm_source=x srcset='b?fbclid=1&w=2 2x'>",
        r#"<img src="~/a" srcset="~/b?w=2 2x">"#,
    );
}

#[test]
fn a_base_is_a_web_address_of_bounded_length() {
    let error = |base: &str| Context::new().with_base(base).unwrap_err();
    for base in ["", "/blog/", "example.org", "https://"] {
        assert!(matches!(error(base), ContextError::BaseNotUrl(_)), "{base}");
    }
    for base in [
        "javascript:a()//",
        "data:text/html,",
        "file:///a",
        "ftp://example.org/",
    ] {
        assert!(matches!(error(base), ContextError::BaseNotHttp), "{base}");
    }
    for path in ["a".repeat(8192), "é".repeat(2000)] {
        let base = format!("https://example.org/{path}");
        assert!(matches!(error(&base), ContextError::BaseTooLong));
    }
    let base = format!("https://{}org/", "é.".repeat(40));
    assert!(matches!(error(&base), ContextError::BaseHostTooLong));
}

#[test]
fn a_base_loses_its_password_and_fragment() {
    let context = Context::new().with_base(" HTTPS://me:secret@Example.org/a#b\n");
    assert_eq!(context.unwrap().base(), Some("https://example.org/a"));
}

#[test]
fn an_id_prefix_is_plain_and_not_empty() {
    for prefix in ["", "a b", "a\"", "é", "#", &"a".repeat(129)] {
        let refused = Context::new().with_id_prefix(prefix);
        assert!(matches!(refused, Err(ContextError::IdPrefix)), "{prefix}");
    }
}

#[test]
fn a_link_that_manages_a_subscription_keeps_its_query() {
    let query = "?ck_subscriber_id=42&mkt_tok=abc";
    for page in [
        "unsubscribe",
        "UnsubscribePage.html",
        "a/opt-out/",
        "email_preferences",
        "subscriptions/manage",
    ] {
        check_link(&format!("{page}{query}"), &format!("~/{page}{query}"));
    }
    check_link(
        &format!("a{query}&action=unsub"),
        &format!("~/a{query}&action=unsub"),
    );
    for page in [
        "subscribe",
        "how-to-unsubscribe-from-it",
        "subscription-fatigue",
    ] {
        check_link(&format!("{page}{query}"), &format!("~/{page}"));
    }
}

#[test]
fn only_web_addresses_lose_parameters() {
    for url in [
        "mailto:?body=https://example.net/?a=1&utm_source=x",
        "magnet:?xt=a&utm_source=x",
    ] {
        check_link(url, url);
    }
}
