//! Each part of the mail policy works on another policy, and in every engine.

use fumehood_core::{Engine, Policy, PolicyBuilder, PolicyOption, SanitizedHtml, Sanitizer};

use crate::support::{content, context};

fn clean(policy: PolicyBuilder, raw: &str) -> SanitizedHtml {
    let sanitizer = Sanitizer::new().with_policy(policy.build().unwrap());
    let context = context().with_attachment("a", "/part").unwrap();
    let [auto, tree, reference] = [Engine::Auto, Engine::Tree, Engine::Reference].map(|engine| {
        sanitizer
            .clone()
            .with_engine(engine)
            .clean_with(raw, &context)
            .unwrap()
    });
    assert!(auto == tree && auto == reference, "{raw}");
    auto
}

#[test]
fn each_option_works_alone() {
    for (option, raw, expected, blocked) in [
        (
            PolicyOption::BlockRemoteContent,
            "<img src=https://a.example/><img src=/own>",
            "<img><img>",
            2,
        ),
        (
            PolicyOption::MapAttachments,
            "<img src=cid:a><img src=cid:b>",
            r#"<img src="/part"><img>"#,
            0,
        ),
        (
            PolicyOption::DropRelativeUrls,
            "<img src=/own><img src=https:own>",
            "<img><img>",
            0,
        ),
        (
            PolicyOption::MarkQuotes,
            "a<div class=gmail_quote>b</div>",
            r#"a<div data-fumehood-quote="">b</div>"#,
            0,
        ),
        (PolicyOption::RepairMail, "<xml>96</xml>a", "a", 0),
    ] {
        let html = clean(Policy::default().into_builder().enable([option]), raw);
        assert_eq!(
            (html.as_str(), html.blocked_resources()),
            (expected, blocked)
        );
    }
}

#[test]
fn articles_can_have_their_images_blocked() {
    let policy = Policy::article()
        .into_builder()
        .enable([PolicyOption::BlockRemoteContent]);
    let html = clean(policy, "<img data-src=https://a.example/owl.jpg alt=Owl>");
    assert_eq!(
        (html.as_str(), html.blocked_resources()),
        (r#"<img alt="Owl">"#, 1)
    );
}

/// The default policy's lists, in a box.
fn boxed() -> PolicyBuilder {
    let builder = Policy::default().into_builder();
    builder.enable([PolicyOption::StyledBox])
}

#[test]
fn a_box_holds_under_any_lists() {
    let html = clean(boxed(), "<p id=a class=b style=top:0>");
    assert_eq!(
        content(&html),
        r#"<p id="m-a" class="m-b" style="top:0"></p>"#
    );

    let html = clean(
        boxed().allow_attribute_prefixes(["data-"]),
        "<p data-fumehood-scope=other>",
    );
    assert_eq!(content(&html), "<p></p>");

    let html = clean(
        Policy::mail().into_builder().remove_tags(["td"]),
        "<table><td>a",
    );
    assert_eq!(content(&html), "<table><tbody><tr></tr></tbody></table>a");
}

#[test]
fn a_list_that_a_box_would_ignore_is_an_error() {
    let error = Policy::mail()
        .into_builder()
        .allow_classes("p", ["lead"])
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("StyledBox"), "{error}");
}

#[test]
fn a_formula_stays_in_a_box_and_nothing_in_it_can_close_it() {
    let half = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>";
    let article = Policy::article()
        .into_builder()
        .enable([PolicyOption::StyledBox]);
    assert_eq!(content(&clean(article, half)), half);
    for (raw, expected) in [
        (
            "<math><mi><p>a<math><mi>b</mi></math></p>",
            "<math><mi><p>a<math><mi>b</mi></math></p></mi></math>",
        ),
        ("<math><mo><div>a</div>b", "<math>ab</math>"),
        ("<svg><mi>a", ""),
    ] {
        let policy = boxed().allow_tags(["math", "mi"]).drop_tags(["svg"]);
        assert_eq!(content(&clean(policy, raw)), expected, "{raw}");
    }
}

#[test]
fn a_repair_takes_nothing_that_a_style_shows() {
    let with = |option| Policy::mail().into_builder().enable([option]);
    let responsive = "<style>@media(max-width:600px){.a{display:block!important}.b{display:none!important}}</style>\
        <p class=a hidden>phone<p class=b hidden>never";
    let html = clean(with(PolicyOption::RemoveHiddenContent), responsive);
    assert_eq!(content(&html), r#"<p class="m-a" hidden="">phone</p>"#);

    let bands = r#"<div style="background:red">&nbsp;</div>"#.repeat(3);
    assert_eq!(
        content(&clean(with(PolicyOption::RemoveClutter), &bands)),
        bands
    );
}

#[test]
fn no_image_in_a_box_is_lazy_unless_the_service_says_so() {
    let boxed = Policy::article()
        .into_builder()
        .enable([PolicyOption::StyledBox]);
    assert_eq!(
        content(&clean(boxed.clone(), "<img loading=lazy>")),
        "<img>"
    );
    let forced = boxed.force_attribute("img", "loading", Some("lazy"));
    assert_eq!(content(&clean(forced, "<img>")), r#"<img loading="lazy">"#);
}

#[test]
fn the_article_repairs_see_the_body_tag_behind_those_for_mail() {
    let policy = Policy::article().into_builder();
    let raw = "<body lang=fr><p>a";
    let html = clean(policy.enable([PolicyOption::RepairMail]), raw);
    assert_eq!(html.as_str(), r#"<div lang="fr"><p>a</p></div>"#);
}
