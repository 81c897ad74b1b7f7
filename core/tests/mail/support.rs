//! Cleans a mail, and takes its box apart.

use fumehood_core::{Context, Policy, SanitizedHtml, Sanitizer};

pub(crate) fn context() -> Context {
    Context::new().with_id_prefix("m-").unwrap()
}

pub(crate) fn clean_with(raw: &str, context: &Context) -> SanitizedHtml {
    Sanitizer::new()
        .with_policy(Policy::mail())
        .clean_with(raw, context)
        .unwrap()
}

pub(crate) fn clean(raw: &str) -> SanitizedHtml {
    clean_with(raw, &context())
}

pub(crate) fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let after = text
        .split_once(start)
        .unwrap_or_else(|| panic!("no {start} in {text}"))
        .1;
    after.rsplit_once(end).unwrap().0
}

/// What is inside the stand-in for `body`.
pub(crate) fn content(html: &SanitizedHtml) -> &str {
    let body = between(html.as_str(), "<fumehood-body", "</fumehood-body>");
    body.split_once('>').unwrap().1
}

/// The mail's own rules, with `$` for the scope.
pub(crate) fn rules(html: &SanitizedHtml) -> String {
    let scope = html.as_str().split(" data-fumehood-scope=").nth(1).unwrap();
    let scope = format!("[data-fumehood-scope={}]", scope.split(' ').next().unwrap());
    let sheet = between(html.as_str(), "<style>", "</style>");
    sheet.split_once('\n').unwrap().1.replace(&scope, "$")
}

#[track_caller]
pub(crate) fn assert_contents(cases: &[(&str, &str)]) {
    for (raw, expected) in cases {
        assert_eq!(content(&clean(raw)), *expected, "{raw}");
    }
}
