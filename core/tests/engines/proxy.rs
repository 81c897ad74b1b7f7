//! Everything that loads goes through the proxy, under every preset.

use fumehood_core::{Context, Engine, Policy, PolicyBuilder, UrlVerdict};

use crate::properties::{clean, unhurried};

/// For `https://example.net/a` under the key `secret`, by Python's `hmac`.
const SIGNED: &str = "https://camo.example/5500287bfb6355574dfaa3d5876c2d9e61e0ae74/\
    68747470733a2f2f6578616d706c652e6e65742f61";

fn presets() -> [PolicyBuilder; 3] {
    let with_media = (Policy::default().into_builder())
        .allow_tags(["audio", "source", "track", "video"])
        .allow_global_attributes(["background", "poster", "src", "srcset"])
        .allow_style_properties("*", ["background"]);
    [
        with_media,
        Policy::article().into_builder(),
        Policy::mail().into_builder(),
    ]
    .map(|builder| builder.proxy("https://camo.example", "secret"))
}

#[track_caller]
fn cleaned(builder: &PolicyBuilder, body: &str) -> String {
    let policy = builder.clone().build().unwrap();
    let context = Context::new().with_remote_content(true);
    let context = context.with_attachment("c", "/parts/1").unwrap();
    let [auto, tree, reference] = [Engine::Auto, Engine::Tree, Engine::Reference]
        .map(|engine| clean(body, &unhurried(&policy).with_engine(engine), &context).0);
    assert!(
        auto == tree && auto == reference,
        "{auto}\n{tree}\n{reference}"
    );
    auto
}

const LOADS: [&str; 9] = [
    "<img src='$'>",
    "<img srcset='$ 2x'>",
    "<source srcset='$'>",
    "<video src='$'>",
    "<video poster='$'>",
    "<audio src='$'>",
    "<audio><source src='$'>",
    "<video><track src='$'>",
    "<div style='background:url($)'></div>",
];

#[test]
fn whatever_loads_is_signed_in_its_normal_form() {
    for builder in presets() {
        for load in LOADS {
            for url in ["https://example.net/a", "//EXAMPLE.net:443/b/../a", SIGNED] {
                let html = cleaned(&builder, &load.replace('$', url));
                assert!(
                    html.contains(SIGNED) && !html.contains("example.net"),
                    "{html}"
                );
            }
        }
    }
    let [_, _, mail] = presets();
    for body in [
        "<style>p{background:image-set('$' 1x)}</style>",
        "<body background=$>",
        "<table background=$>",
    ] {
        assert!(cleaned(&mail, &body.replace('$', "//example.net/a")).contains(SIGNED));
    }
}

#[test]
fn what_the_proxy_cannot_fetch_goes() {
    for builder in presets() {
        for load in LOADS {
            for url in ["/logout", "logout", "?logout", "ftp://example.net/logout"] {
                let html = cleaned(&builder, &load.replace('$', url));
                assert!(!html.contains("logout") && !html.contains("camo"), "{html}");
            }
        }
    }
}

#[test]
fn links_attachments_and_fragments_stay_as_they_are() {
    let body = "<a href=https://example.net/a></a><img src=cid:c><video src=//example.net/a#t=9>";
    for builder in presets() {
        let html = cleaned(&builder, body);
        for part in [
            "href=\"https://example.net/a\"",
            "\"/parts/1\"",
            &format!("{SIGNED}#t=9"),
        ] {
            assert!(html.contains(part), "{html}");
        }
    }
}

#[test]
fn only_our_own_signature_is_taken_at_its_word() {
    let [_, article, _] = presets();
    let on_own_site = article.proxy("/camo", "secret");
    let once = cleaned(&on_own_site, "<img src=//example.net/a>");
    assert!(once.contains(&SIGNED.replace("https://camo.example", "/camo")));
    assert_eq!(cleaned(&on_own_site, &once), once);
    assert_eq!(
        cleaned(&on_own_site.proxy("/camo", "other"), &once),
        "<img>"
    );
}

#[test]
fn blocking_and_the_hook_come_first() {
    let [_, article, mail] = presets();
    let html = unhurried(&mail.build().unwrap())
        .clean(&format!("<img src={SIGNED}>"))
        .unwrap();
    assert!(html.blocked_resources() == 1 && !html.as_str().contains("camo"));
    let hooked = article.url_hook(|url| match url.host() {
        Some("old.example") => UrlVerdict::Replace("https://example.net/a".into()),
        Some("own.example") => UrlVerdict::Replace("/own".into()),
        _ => UrlVerdict::Drop,
    });
    assert_eq!(
        cleaned(
            &hooked,
            "<img src=//old.example><img src=//own.example><img src=//ads.example>"
        ),
        format!(r#"<img src="{SIGNED}"><img src="/own"><img>"#)
    );
}

#[test]
fn a_proxy_that_cannot_work_does_not_build_and_its_key_is_never_shown() {
    let build = |url, key| Policy::default().into_builder().proxy(url, key).build();
    for url in [
        "camo.example",
        "//camo.example",
        "/a?b=",
        "javascript:x",
        "/a b",
        "",
    ] {
        let message = build(url, "secret").unwrap_err().to_string();
        assert!(
            message.contains("proxy's URL") && !message.contains("secret"),
            "{message}"
        );
    }
    assert!(
        build("/a", "")
            .unwrap_err()
            .to_string()
            .contains("proxy's key")
    );
    let shown = format!("{:?}", build("/a", "secret").unwrap());
    assert!(!shown.contains("secret") && !shown.contains(&format!("{:?}", b"secret")));
}
