//! The settings of a custom policy, where they go further than ammonia's or are safer.

use fumehood_core::{
    AttributeVerdict, Context, Engine, Policy, PolicyBuilder, PolicyError, PolicyOption,
    RelativeUrls, UrlVerdict,
};
use fumehood_fixtures::corpus;

use crate::properties::{clean, unhurried};

fn builder() -> PolicyBuilder {
    Policy::default().into_builder().link_rel(None)
}

/// Every engine cleans each body to the markup beside it.
fn assert_all(builder: PolicyBuilder, cases: &[(&str, &str)]) {
    let policy = builder.build().unwrap();
    let context = Context::new().with_value("user", "ada");
    for engine in [Engine::Auto, Engine::Tree, Engine::Reference] {
        let sanitizer = unhurried(&policy).with_engine(engine);
        for &(body, expected) in cases {
            assert_eq!(
                clean(body, &sanitizer, &context).0,
                expected,
                "{engine:?}: {body}"
            );
        }
    }
}

#[test]
fn a_root_cannot_be_left_for_another_scheme() {
    let (root, path) = ("https://example.org/kiln/".into(), "docs/README.md".into());
    assert_all(
        builder().relative_urls(RelativeUrls::Root { root, path }),
        &[
            ("<img src=/a>", r#"<img src="https://example.org/kiln/a">"#),
            (
                "<img src=a>",
                r#"<img src="https://example.org/kiln/docs/a">"#,
            ),
            ("<img src=/>", r#"<img src="https://example.org/kiln/">"#),
            (
                "<img src=//example.net>",
                r#"<img src="https://example.net/">"#,
            ),
            ("<a href=/javascript:a()>", "<a></a>"),
        ],
    );
}

#[test]
fn what_an_attribute_hook_returns_is_checked_again() {
    let builder = builder()
        .allow_global_attributes(["id", "srcset"])
        .id_prefix(Some("u-"))
        .allow_classes("*", ["a"])
        .allow_style_properties("*", ["color"])
        .allow_attribute_values("ol", "type", ["i"])
        .force_attribute("b", "title", Some("ours"))
        .attribute_hook(|found| {
            AttributeVerdict::Replace(match found.name() {
                "class" => "a b".into(),
                "style" => "color:red;top:0".into(),
                "id" => found.context().value("user").unwrap().into(),
                _ => " javascript:a()".into(),
            })
        });
    assert_all(
        builder,
        &[
            (
                "<a href=a><img srcset=a><ol type=I>",
                "<a><img><ol></ol></a>",
            ),
            (
                "<p id=a class=a style=a>",
                r#"<p id="u-ada" class="a" style="color:red"></p>"#,
            ),
            ("<b title=a>", r#"<b title="ours"></b>"#),
        ],
    );
}

#[test]
fn every_url_in_a_style_is_checked() {
    let builder = builder().allow_style_properties("p", ["background", "color"]);
    assert_all(
        builder.url_hook(|url| match url.host() {
            Some("ads.example") => UrlVerdict::Drop,
            _ => UrlVerdict::Keep,
        }),
        &[
            (
                "<p style='background:url(a);color:red'>",
                r#"<p style="background:url(&quot;a&quot;);color:red"></p>"#,
            ),
            (
                "<p style='background:url(javascript:a);color:red'>",
                r#"<p style="color:red"></p>"#,
            ),
            (
                "<p style='background:url(//ads.example)'>",
                r#"<p style=""></p>"#,
            ),
            (
                "<p style='background:image-set(\"//ads.example\" 1x)'>",
                r#"<p style=""></p>"#,
            ),
            (
                "<p style='background:image-set(\"a\" 1x)'>",
                r#"<p style="background:image-set(url(&quot;a&quot;) 1x)"></p>"#,
            ),
            ("<b style='color:red'>", "<b></b>"),
        ],
    );
}

#[test]
fn a_url_that_is_not_the_authors_has_to_be_valid_too() {
    for (url, expected) in [
        ("https://a.example", r#"<a href="https://a.example"></a>"#),
        ("https://[", "<a></a>"),
    ] {
        let replaced = builder().attribute_hook(|_| AttributeVerdict::Replace(url.into()));
        assert_all(replaced, &[("<a href=a>", expected)]);
        assert_all(
            builder().force_attribute("a", "href", Some(url)),
            &[("<a href=a>", expected)],
        );
    }
}

#[test]
fn an_attribute_is_forced_even_if_the_authors_is_removed() {
    assert_all(
        (builder().remove_global_attributes(["title"])).force_attribute("b", "title", Some("ours")),
        &[(
            "<b title=a></b><b></b><i title=a></i>",
            r#"<b title="ours"></b><b title="ours"></b><i></i>"#,
        )],
    );
}

#[test]
fn an_svg_that_is_no_figure_goes_with_its_text() {
    assert_all(
        builder().enable([PolicyOption::InlineSvg]),
        &[("<svg>a<g>b<svg></svg></g><a>c</a></svg>d", "d")],
    );
}

#[test]
fn an_attribute_hook_sees_an_id_with_its_prefix() {
    let builder = builder()
        .allow_global_attributes(["id"])
        .id_prefix(Some("u-"))
        .attribute_hook(|found| AttributeVerdict::Replace(found.value().replace('u', "u-u")));
    assert_all(
        builder.clone(),
        &[(
            "<p id=a title=b><p id>",
            r#"<p id="u-u-a" title="b"></p><p id="u-u-"></p>"#,
        )],
    );
    assert_all(
        builder.enable([PolicyOption::PrefixIdReferences]),
        &[("<p id=a><p id>", r#"<p id="u-u-a"></p><p></p>"#)],
    );
}

#[test]
fn a_link_within_the_page_follows_the_policys_prefix_and_its_rule_for_relative_urls() {
    let builder = builder().enable([PolicyOption::PrefixIdReferences]);
    assert_all(
        builder.clone(),
        &[("<a href=#a>", r##"<a href="#a"></a>"##)],
    );
    let denied = builder
        .relative_urls(RelativeUrls::Deny)
        .enable([PolicyOption::KeepWordsApart]);
    let hooked = denied
        .clone()
        .attribute_hook(|_| AttributeVerdict::Replace("#a".into()));
    assert_all(denied, &[("<a href=#a>", "<a></a>")]);
    assert_all(hooked, &[("<a href=https://a.example>", "<a></a>")]);
}

#[test]
fn text_align_joins_the_listed_properties() {
    let (builder, body) = (
        builder().allow_style_properties("p", ["color"]),
        "<p style=margin:0;color:red;text-align:right>",
    );
    assert_all(builder.clone(), &[(body, r#"<p style="color:red"></p>"#)]);
    assert_all(
        builder.enable([PolicyOption::TextAlign]),
        &[(body, r#"<p style="color:red;text-align:right"></p>"#)],
    );
}

#[test]
fn a_url_in_a_style_gets_its_normal_form() {
    assert_all(
        builder().allow_style_properties("p", ["background"]),
        &[(
            "<p style=background:url(HTTPS://A.example)>",
            r#"<p style="background:url(&quot;https://a.example/&quot;)"></p>"#,
        )],
    );
}

#[test]
fn a_srcset_loses_what_a_hook_empties_and_goes_whole_for_a_bad_url() {
    let builder = builder().allow_attributes("img", ["srcset"]);
    assert_all(
        builder
            .clone()
            .relative_urls(RelativeUrls::Base("http://example.org/".into())),
        &[("<img srcset='a 1x, //[ 2x'>", "<img>")],
    );
    let hooked = builder.url_hook(|url| match url.as_str() {
        "a" => UrlVerdict::Replace(String::new()),
        "b" => UrlVerdict::Replace(",b".into()),
        "c" => UrlVerdict::Replace("c d".into()),
        _ => UrlVerdict::Keep,
    });
    assert_all(
        hooked,
        &[(
            "<img srcset='a 1x, b 2x, c 3x, d\u{1}e 4x'>",
            "<img srcset=\"%2Cb 2x, c%20d 3x, d\u{1}e 4x\">",
        )],
    );
}

#[test]
fn a_tag_may_have_120_attributes_and_no_more() {
    let with = |count| {
        builder()
            .clear_attributes()
            .allow_attributes("p", (0..count).map(|n| format!("a{n}")))
            .build()
    };
    assert!(with(120).is_ok());
    assert!(matches!(
        with(121),
        Err(PolicyError::TooManyAttributes { .. })
    ));
}

#[test]
fn classes_stay_by_name_or_by_prefix() {
    assert_all(
        builder()
            .allow_classes("*", ["Note"])
            .allow_class_prefixes("code", ["lang-"]),
        &[(
            "<code class='note Note lang-c x'></code><p class='lang-c'>",
            r#"<code class="Note lang-c"></code><p class=""></p>"#,
        )],
    );
}

#[test]
fn a_prefix_admits_no_removed_or_odd_name() {
    assert_all(
        builder()
            .allow_attribute_prefixes(["Data-"])
            .remove_attributes("p", ["data-b"]),
        &[
            (
                "<p DATA-A=1 data-b=2><i data-b=3>",
                r#"<p data-a="1"><i data-b="3"></i></p>"#,
            ),
            ("<p data-<a=1 data-\"=2>", "<p></p>"),
        ],
    );
}

#[test]
fn listed_and_forced_values_cannot_be_evaded() {
    let builder = builder()
        .allow_tags(["input", "math"])
        .allow_attributes("math", ["type"]);
    assert_all(
        builder
            .allow_attribute_values("input", "type", ["checkbox"])
            .force_attribute("math", "type", Some("a")),
        &[
            (
                "<input type=CHECKBOX><input type=chec\u{212A}box>",
                r#"<input type="CHECKBOX"><input>"#,
            ),
            (
                "<math xlink:type=b type=c>",
                r#"<math xlink:type="a" type="a"></math>"#,
            ),
        ],
    );
}

#[test]
fn any_policy_keeps_frames_from_listed_hosts_and_no_others() {
    let policy = builder()
        .allow_frame_hosts(["video.example"])
        .build()
        .unwrap();
    let body =
        "<iframe src=//VIDEO.example/a sandbox=x onload=y><b></iframe><iframe src=//b>c</iframe>d";
    let html = unhurried(&policy).clean(body).unwrap().to_string();
    let start = r#"<iframe src="https://video.example/a" sandbox="allow-scripts "#;
    assert!(
        html.starts_with(start) && html.ends_with("\"></iframe>d"),
        "{html}"
    );
    assert_all(policy.into_builder(), &[(body, &html)]);
}

#[test]
fn a_dropped_tag_takes_its_content_under_either_preset() {
    for preset in [Policy::default(), Policy::article()] {
        assert_all(
            preset.into_builder().drop_tags(["aside", "x-ad"]),
            &[("<aside>a</aside><x-ad>b</x-ad>c", "c")],
        );
    }
}

#[test]
fn an_option_works_alone() {
    let body = "<a href='?a&utm_source=b'></a><code class=language-c></code>";
    let cases = [
        (
            PolicyOption::RemoveTrackingParameters,
            r#"<a href="?a"></a><code></code>"#,
        ),
        (
            PolicyOption::CodeLanguages,
            r#"<a href="?a&amp;utm_source=b"></a><code class="language-c"></code>"#,
        ),
    ];
    for (option, expected) in cases {
        assert_all(builder().enable([option]), &[(body, expected)]);
    }
}

#[test]
fn unsafe_and_unusable_settings_do_not_build() {
    let b = builder;
    for (builder, named) in [
        (b().allow_attribute_prefixes(["o"]), "`o`"),
        (b().allow_attribute_prefixes(["on-"]), "`on-`"),
        (b().allow_attribute_prefixes(["data-*"]), "data-*"),
        (b().allow_style_properties("p", ["Position"]), "`position`"),
        (b().allow_style_properties("p", ["--a"]), "`--a`"),
        (
            b().allow_style_properties("p", ["-moz-binding"]),
            "`-moz-binding`",
        ),
        (b().allow_style_properties("p", ["a:b"]), "a:b"),
        (b().allow_style_properties("p", ["1a"]), "1a"),
        (b().allow_tags(["-a"]), "-a"),
        (
            b().allow_attribute_values("p", "onclick", ["a"]),
            "`onclick`",
        ),
        (b().force_attribute("p", "onclick", Some("a")), "`onclick`"),
        (b().force_attribute("*", "dir", Some("a")), "*"),
        (
            b().force_attribute("iframe", "sandbox", Some("")),
            "`sandbox`",
        ),
        (b().set_tags(["script"]), "`script`"),
        (b().set_attributes("p", ["srcdoc"]), "`srcdoc`"),
        (b().set_url_schemes(["data"]), "`data`"),
        (b().id_prefix(Some("")), "id prefix"),
        (
            b().relative_urls(RelativeUrls::Base("javascript:a".into())),
            "base URL",
        ),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(message.contains(named), "{message}");
    }
    let two_rels = Policy::default()
        .into_builder()
        .force_attribute("a", "rel", Some("me"));
    assert_eq!(two_rels.build().unwrap_err(), PolicyError::RelConflict);
}

#[test]
fn a_hook_can_tell_that_the_author_gave_no_scheme() {
    for preset in [Policy::default(), Policy::article()] {
        let builder = preset.into_builder().url_hook(|url| {
            UrlVerdict::Replace(format!(
                "/{}/{}",
                url.is_scheme_relative(),
                url.host().unwrap()
            ))
        });
        assert_all(
            builder,
            &[(
                "<img src=//A.example><img src=https://b.example>",
                r#"<img src="/true/a.example"><img src="/false/b.example">"#,
            )],
        );
    }
}

#[test]
fn a_hook_sees_both_readings_of_a_url_with_no_slashes() {
    assert_all(
        builder().url_hook(|url| url.host().map_or(UrlVerdict::Drop, |_| UrlVerdict::Keep)),
        &[(
            "<img src=https:a.example><img src=//[>",
            r#"<img src="https://a.example/"><img src="//[">"#,
        )],
    );
    let kept = builder().url_hook(|_| UrlVerdict::Keep);
    assert_all(
        kept,
        &[(
            "<img src=https:a.example>",
            r#"<img src="https:a.example">"#,
        )],
    );
}

#[test]
fn a_hook_sees_a_host_that_cannot_be_parsed_as_it_was_written() {
    assert_all(
        builder().url_hook(|url| UrlVerdict::Replace(format!("/{}", url.host().unwrap()))),
        &[("<img src=//a^b/c>", r#"<img src="/a^b">"#)],
    );
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn hooks_that_keep_everything_change_nothing_in_the_corpus() {
    for preset in [Policy::default(), Policy::article()] {
        let hooked = (preset.clone().into_builder())
            .url_hook(|_| UrlVerdict::Keep)
            .attribute_hook(|_| AttributeVerdict::Keep);
        let [plain, hooked] = [preset, hooked.build().unwrap()].map(|policy| unhurried(&policy));
        for article in corpus::feeds() {
            let context = Context::new().with_base(&article.base.unwrap()).unwrap();
            for context in [context, Context::new()] {
                let [expected, html] = [&plain, &hooked]
                    .map(|sanitizer| sanitizer.clean_with(&article.html, &context));
                assert_eq!(html, expected, "{}", article.source);
            }
        }
    }
}
