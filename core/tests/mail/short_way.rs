//! Most elements take a short way through the box's filter, and a hook sends all of them the long way.

use std::sync::LazyLock;

use fumehood_core::{AttributeVerdict, Policy, PolicyBuilder, Sanitizer};
use fumehood_fixtures::generated::{Choices, bytes, mail, soup};
use fumehood_fixtures::{corpus, proptest_config};
use proptest::prelude::*;

use crate::support::{clean, content, context};

/// For each policy, a sanitizer that may take the short way and one that may not.
static WAYS: LazyLock<[[Sanitizer; 2]; 2]> = LazyLock::new(|| {
    let usual = || Policy::mail().into_builder();
    // With these, the attributes that the box has its own rules for are on elements that need nothing else.
    let wider = || {
        let names = ["data-fumehood-matches", "loading", "target", "usemap"];
        usual().allow_global_attributes(names)
    };
    let both = |policy: &dyn Fn() -> PolicyBuilder| {
        [
            policy(),
            policy().attribute_hook(|_| AttributeVerdict::Keep),
        ]
        .map(|policy| Sanitizer::new().with_policy(policy.build().unwrap()))
    };
    [both(&usual), both(&wider)]
});

#[track_caller]
fn assert_both_ways_agree(raw: &str) {
    for ways in &*WAYS {
        let [short, long] = ways.each_ref().map(|way| {
            let html = way.clean_with(raw, &context()).unwrap();
            let counts = (html.blocked_resources(), html.is_simplified());
            (html.as_str().to_owned(), counts)
        });
        assert_eq!(short, long, "{raw}");
    }
}

#[test]
fn any_three_attributes_are_written_alike() {
    const ATTRIBUTES: [&str; 12] = [
        r#"align="left""#,
        r#"dir="ltr""#,
        r#"class="a language-c""#,
        r#"class=" ""#,
        r#"style="top: 0""#,
        r#"style=";""#,
        r#"style="a:b""#,
        r#"style="background:url(//a.example/)""#,
        r#"data-fumehood-matches="0""#,
        r#"loading="lazy""#,
        r#"target="_top""#,
        r#"usemap="https://a.example/#b""#,
    ];
    for first in ATTRIBUTES {
        for second in ATTRIBUTES {
            let tags = ATTRIBUTES.map(|third| format!("<p {first} {second} {third}>a"));
            assert_both_ways_agree(&tags.concat());
        }
    }
}

#[test]
fn a_repeated_style_stays_with_its_own_elements() {
    let html = clean(
        r#"<body style="top:0"><p style="top:0">a<b style="left:0">b<p>c</b><iframe style="top:0"></iframe>
        <i style="right:0">d</i><img style="left:0"><td style="top:0"><u style="top:0">e"#,
    );
    assert_eq!(
        content(&html),
        r#"<p style="top:0">a<b style="left:0">b</b></p><p><b style="left:0">c</b>
        <i style="right:0">d</i><img style="left:0"><u style="top:0">e</u></p>"#
    );
}

proptest! {
    #![proptest_config(proptest_config(300))]

    #[test]
    fn generated_mails_are_written_alike(bytes in bytes(200)) {
        for write in [mail, soup] {
            assert_both_ways_agree(&write(&mut Choices::new(&bytes)));
        }
    }
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn the_corpus_is_written_alike() {
    for row in corpus::mails() {
        assert_both_ways_agree(&row.html);
    }
}
