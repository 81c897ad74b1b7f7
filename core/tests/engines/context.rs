//! A context applies under every policy, and no link steers the page that shows it.

use fumehood_core::{
    Context, Engine, FoundUrl, Policy, PolicyBuilder, PolicyOption, RelativeUrls, UrlVerdict,
};

use crate::properties::{clean, unhurried};

const BASE: &str = "https://example.org/a/";

fn builder() -> PolicyBuilder {
    Policy::default().into_builder().link_rel(None)
}

#[track_caller]
fn cleaned(policy: &Policy, context: &Context, body: &str) -> String {
    let [auto, tree, reference] = [Engine::Auto, Engine::Tree, Engine::Reference]
        .map(|engine| clean(body, &unhurried(policy).with_engine(engine), context).0);
    assert!(
        auto == tree && auto == reference,
        "{auto}\n{tree}\n{reference}"
    );
    auto
}

fn presets() -> [Policy; 4] {
    let own = Policy::empty().into_builder().allow_tags(["a", "img"]);
    [
        Policy::default(),
        Policy::article(),
        Policy::mail(),
        own.build().unwrap(),
    ]
}

#[test]
fn the_base_the_prefix_and_the_attachments_apply_under_every_preset() {
    for policy in presets() {
        let policy = policy.into_builder().allow_global_attributes(["id"]);
        let context = (Context::new().with_remote_content(true).with_base(BASE))
            .and_then(|context| context.with_id_prefix("p-"))
            .and_then(|context| context.with_attachment("c", "/parts/1"));
        let body = "<a id=n href=#n></a><img src=b><img src=cid:c>";
        let html = cleaned(&policy.build().unwrap(), &context.unwrap(), body);
        for part in [
            r##"<a id="p-n" href="#p-n""##,
            r#"<img src="https://example.org/a/b"><img src="/parts/1">"#,
        ] {
            assert!(html.contains(part), "{html}");
        }
    }
}

#[test]
fn with_a_base_the_default_policy_gives_ammonias_bytes_for_that_base() {
    let body = r##"<a href="#n" rel="noopener noreferrer">x</a><img src="b"><q cite="?c"></q>"##;
    let base = ammonia::UrlRelative::RewriteWithBase(BASE.parse().unwrap());
    let expected = ammonia::Builder::new().url_relative(base).clean(body);
    let context = Context::new().with_base(BASE).unwrap();
    for context in [context.clone(), context.with_id_prefix("p-").unwrap()] {
        assert_eq!(
            cleaned(&Policy::default(), &context, body),
            expected.to_string()
        );
    }
    assert_eq!(cleaned(&Policy::default(), &Context::new(), body), body);
}

#[test]
fn the_context_comes_before_the_policys_own_but_brings_back_nothing_that_was_turned_off() {
    let context = (Context::new().with_base(BASE))
        .and_then(|context| context.with_id_prefix("p-"))
        .and_then(|context| context.with_attachment("c", "/parts/1"))
        .unwrap();
    let own_base = RelativeUrls::Base("https://own.example/".into());
    let with_ids = || builder().allow_global_attributes(["id"]);
    for (policy, body, expected) in [
        (
            builder().relative_urls(own_base),
            "<img src=b>",
            r#"<img src="https://example.org/a/b">"#,
        ),
        (
            with_ids().id_prefix(Some("own-")),
            "<br id=n>",
            r#"<br id="p-n">"#,
        ),
        (
            builder().relative_urls(RelativeUrls::Deny),
            "<img src=b>",
            "<img>",
        ),
        (
            builder().disable([PolicyOption::MapAttachments]),
            "<img src=cid:c>",
            "<img>",
        ),
        (
            with_ids().disable([PolicyOption::PrefixIdReferences]),
            "<a href=#n>",
            r#"<a href="https://example.org/a/#n"></a>"#,
        ),
    ] {
        assert_eq!(cleaned(&policy.build().unwrap(), &context, body), expected);
    }
}

#[test]
fn a_link_into_the_same_page_loses_its_directive() {
    let contexts = [
        Context::new(),
        Context::new().with_base(BASE).unwrap(),
        Context::new().with_id_prefix("p:").unwrap(),
    ];
    for policy in presets() {
        for context in &contexts {
            for href in [
                "#x:~:text=secret",
                " #:~:text=secret",
                "#x:&#9;~&#10;:text=secret",
                "#x:&#126;:text=secret:~:text=secret",
                "#~~:~:text=secret",
            ] {
                // As it is stored, so that the shortcut for unchanged bodies meets it too.
                let body = format!(r#"<a href="{href}" rel="noopener noreferrer">x</a>"#);
                let html = cleaned(&policy, context, &body);
                assert!(html.contains("href=") && !html.contains("secret"), "{html}");
            }
            let html = cleaned(&policy, context, "<a href=#~:text=secret>");
            assert!(!html.contains(":~:"), "{html}");
            let elsewhere = "https://example.net/#:~:text=quote";
            assert!(
                cleaned(&policy, context, &format!("<a href={elsewhere}>")).contains(elsewhere)
            );
        }
        for (context, href) in [
            (&contexts[0], "?a"),
            (&contexts[0], "https:inbox"),
            (&contexts[1], BASE),
        ] {
            let html = cleaned(&policy, context, &format!("<a href={href}#:~:text=secret>"));
            assert!(
                html.contains("//inbox") || !html.contains("secret"),
                "{html}"
            );
        }
    }
}

#[test]
fn no_spelling_of_the_bodys_own_address_keeps_a_directive() {
    let context = Context::new().with_base(BASE).unwrap();
    for policy in presets() {
        let hook = |url: &FoundUrl<'_>| match url.host() {
            Some("hooked.example") => UrlVerdict::Replace("#a:~:text=secret".into()),
            _ => UrlVerdict::Keep,
        };
        let hooked = policy
            .clone()
            .into_builder()
            .url_hook(hook)
            .build()
            .unwrap();
        for (policy, start) in [
            (&policy, "<a href=https://example.org/a/?utm_a=1"),
            (&policy, "<a href=HTTPS://EXAMPLE.org:443/./a/"),
            (
                &policy,
                "<base href=https://c.example/><a href=https://example.org/a/",
            ),
            (&hooked, "<a href=https://hooked.example/"),
        ] {
            let html = cleaned(policy, &context, &format!("{start}#:~:text=secret>"));
            assert!(html.contains("href=") && !html.contains("secret"), "{html}");
        }
    }
}

#[test]
fn an_attachment_outlasts_a_second_clean() {
    let context = Context::new().with_attachment("c", "/parts/1").unwrap();
    let once = cleaned(
        &Policy::article(),
        &context,
        "<img src=cid:c><img src=/parts/2>",
    );
    assert_eq!(once, r#"<img src="/parts/1"><img>"#);
    assert_eq!(cleaned(&Policy::article(), &context, &once), once);
}

#[test]
fn policies_are_equal_by_their_settings_and_hooks_by_their_clones() {
    let build = |builder: PolicyBuilder| builder.build().unwrap();
    assert_eq!(build(Policy::article().into_builder()), Policy::article());
    assert_ne!(Policy::article(), Policy::mail());
    assert_ne!(
        build(builder().proxy("/p", "a")),
        build(builder().proxy("/p", "b"))
    );
    let hooked = || builder().url_hook(|_| UrlVerdict::Keep);
    let one = hooked();
    assert_eq!(build(one.clone()), build(one.clone()));
    assert_ne!(build(one), build(hooked()));
}
