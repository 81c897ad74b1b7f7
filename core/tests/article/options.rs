//! Each group of repairs can be turned on or off alone.

use fumehood_core::{Policy, PolicyOption as Option};

use crate::support::{article, check_with, clean, context};

/// A body that needs the option, and what the output holds only with it.
const SIGNS: [(Option, &str, &str); 11] = [
    (Option::RemoveHiddenContent, "a<b hidden>x</b>b", "ab"),
    (Option::RemoveTrackingPixels, "a<img src=x height=1>b", "ab"),
    (
        Option::RemoveTrackingParameters,
        "<a href=x?gclid=1>",
        "x\"",
    ),
    (Option::LoadLazyImages, "<img data-src=x>", "src="),
    (Option::LinkEmbeds, "<embed src=x>", "href="),
    (Option::RestoreScriptedContent, "<amp-img src=x>", "<img"),
    (Option::TranslateStyles, "<p style=font-weight:700>a", "<b>"),
    (Option::UsePageContext, "<html lang=he>a", "lang="),
    (Option::KeepWordsApart, "<form>a</form>", "<div>"),
    (Option::RemoveClutter, "a<br><br><br>b", "a<br><br>b"),
    (Option::FormatPlainText, "a\nb", "<br>"),
];

fn shows(policy: &Policy, html: &str, sign: &str) -> bool {
    clean(policy, &context(), html).as_str().contains(sign)
}

#[test]
fn each_option_acts_alone_and_no_other_does_its_work() {
    let signs = SIGNS
        .into_iter()
        .chain([(Option::LinkBareUrls, "https://example.net/", "href=")]);
    for (option, html, sign) in signs {
        let alone = Policy::default().into_builder().enable([option]);
        assert!(shows(&alone.build().unwrap(), html, sign), "{option:?}");
        let all_others = article().disable([option]);
        assert!(
            !shows(&all_others.build().unwrap(), html, sign),
            "{option:?}"
        );
    }
    let waiting = "<div hidden>a</div><script></script>";
    check_with(
        &article()
            .disable([Option::RevealHiddenBody])
            .build()
            .unwrap(),
        waiting,
        "",
    );
}

#[test]
fn linking_bare_urls_changes_nothing_else_of_the_default_policy() {
    let linking = Policy::default()
        .into_builder()
        .enable([Option::LinkBareUrls])
        .build()
        .unwrap();
    let html = "<p hidden>a<img data-src=x height=1><section>b</section><iframe src=x>c</iframe>\
        <noscript><b>d</b></noscript><svg>e<text>f</text></svg><math><mi>g</mi></math><a href=h?gclid=1>\
        <table><tr><td>i</table><title>j</title><style>k</style><input type=text>";
    assert_eq!(
        clean(&linking, &context(), html),
        clean(&Policy::default(), &context(), html)
    );
}

#[test]
fn the_repairs_keep_nothing_of_a_dropped_element() {
    let policy = article().drop_tags(["aside", "embed"]).build().unwrap();
    check_with(&policy, "a<aside>b<img src=c></aside><embed src=d>", "a");
}
