use fumehood_core::{Context, Engine, Policy, PolicyBuilder, SanitizedHtml, Sanitizer};

pub(crate) const BASE: &str = "https://example.org/blog/post/";
pub(crate) const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Tree, Engine::Reference];
pub(crate) const BLANK_GIF: &str =
    "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";

pub(crate) fn context() -> Context {
    Context::new().with_base(BASE).unwrap()
}

pub(crate) fn article() -> PolicyBuilder {
    Policy::article().into_builder()
}

/// What every engine makes of `html`.
#[track_caller]
pub(crate) fn clean(policy: &Policy, context: &Context, html: &str) -> SanitizedHtml {
    let [auto, tree, reference] = ENGINES.map(|engine| {
        let sanitizer = Sanitizer::new().with_policy(policy.clone());
        sanitizer.with_engine(engine).clean_with(html, context)
    });
    assert_eq!(auto, reference, "the engines differ on {html}");
    assert_eq!(auto, tree, "the engines differ on {html}");
    auto.unwrap()
}

/// The same, where cleaning the output again must change nothing.
#[track_caller]
pub(crate) fn settled(policy: &Policy, context: &Context, html: &str) -> SanitizedHtml {
    let once = clean(policy, context, html);
    let twice = clean(policy, context, once.as_str());
    assert_eq!(
        once.as_str(),
        twice.as_str(),
        "a second clean changes {html}"
    );
    once
}

/// Shortens output for comparison: `~/` stands for the base, and the usual `rel` is left out.
pub(crate) fn abridged(html: &SanitizedHtml) -> String {
    let html = html.as_str().replace(BASE, "~/");
    html.replace(r#" rel="noopener noreferrer""#, "")
}

/// Asserts the [`abridged`] output of the article policy.
#[track_caller]
pub(crate) fn check(html: &str, expected: &str) {
    check_with(&Policy::article(), html, expected);
}

#[track_caller]
pub(crate) fn check_with(policy: &Policy, html: &str, expected: &str) {
    let output = settled(policy, &context(), html);
    assert_eq!(abridged(&output), expected, "{html}");
}

/// Asserts that `html` comes through as it is, with `~/` for the base.
#[track_caller]
pub(crate) fn check_kept(html: &str) {
    check(&html.replace("~/", BASE), html);
}
