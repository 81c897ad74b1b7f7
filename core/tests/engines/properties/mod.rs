//! What holds for every body. The property tests and the fuzz targets both assert these.

mod allowed;
pub(crate) mod any_options;
mod custom;
mod same_settings;

use fumehood_core::{Attempt, Budget, Context, Engine, Outcome, Policy, SanitizedHtml, Sanitizer};
use fumehood_fixtures::generated::Choices;
use fumehood_fixtures::page;

use allowed::Allowed;

/// Which engine gave the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Accepted,
    Declined,
}

/// Asserts something of a body, under settings that were drawn and compiled beforehand.
pub(crate) type Property = Box<dyn Fn(&str) -> Pass>;

/// Every engine gives the bytes of `ammonia::clean`, unless those need a mend.
pub(crate) fn equals_ammonia(raw: &str) -> Pass {
    let (html, pass) = same_from_every_engine(raw, &Policy::default(), &Context::new());
    page::assert_equal_or_mended(
        html.as_str(),
        &ammonia::clean(raw),
        html.is_simplified(),
        raw,
    );
    pass
}

/// Under the article policy, the engines agree on an output that holds only what is allowed.
pub(crate) fn article_is_sound(raw: &str, context: &Context) -> (String, Pass) {
    let (html, pass) = same_from_every_engine(raw, &Policy::article(), context);
    Allowed::article().assert_holds_in(html.as_str(), raw);
    (html.to_string(), pass)
}

/// The same under a policy drawn from `choices`.
pub(crate) fn custom_is_sound(choices: &mut Choices<'_>) -> Property {
    let (policy, allowed) = custom::policy(choices);
    let context = context(choices);
    Box::new(move |raw| {
        let (html, pass) = same_from_every_engine(raw, &policy, &context);
        allowed.assert_holds_in(html.as_str(), raw);
        pass
    })
}

/// Every engine gives the bytes of a plain `ammonia::Builder` with the settings that `choices` draws.
pub(crate) fn custom_equals_ammonia(choices: &mut Choices<'_>) -> Property {
    let (policy, ammonia, context) = same_settings::draw(choices);
    let settings = format!("{policy:?}");
    Box::new(move |raw| {
        let (html, pass) = same_from_every_engine(raw, &policy, &context);
        let theirs = same_settings::without_odd_names(&ammonia.clean(raw).to_string());
        let theirs = same_settings::with_odd_styles_of(html.as_str(), &theirs);
        let input = format!("{raw}\n{settings}");
        page::assert_equal_or_mended(html.as_str(), &theirs, html.is_simplified(), &input);
        pass
    })
}

/// Under any options the engines agree, and a page reads back both their output and an excerpt of it.
pub(crate) fn any_options_are_sound(choices: &mut Choices<'_>) -> Property {
    let (policy, context) = (any_options::policy(choices), any_options::context(choices));
    Box::new(move |raw| {
        let (html, pass) = same_from_every_engine(raw, &policy, &context);
        let (text, max_chars) = (html.to_text(), raw.len() % 24);
        let excerpt = html.excerpt(max_chars);
        assert!(
            text.starts_with(excerpt.text())
                && excerpt.text().chars().count() <= max_chars
                && excerpt.is_cut() == (text.chars().count() > max_chars),
            "input: {raw:?}\n{html}\n{excerpt:?}"
        );
        if excerpt.html() != &html {
            assert_eq!(page::mutation(excerpt.html().as_str()), None, "{raw:?}");
        }
        let image = html.lead_image();
        assert!(image.is_none_or(|image| !image.url().is_empty()), "{raw:?}");
        pass
    })
}

pub(crate) fn context(choices: &mut Choices<'_>) -> Context {
    match choices.below(3) {
        0 => Context::new().with_base("https://example.org/blog/post/"),
        1 => Ok(Context::new()),
        _ => (Context::new().with_base("http://example.org:81/a?utm_source=b#c"))
            .and_then(|context| context.with_id_prefix("x")),
    }
    .unwrap()
}

#[cfg_attr(fuzzing, expect(dead_code, reason = "only the tests call it"))]
pub(crate) fn clean(raw: &str, sanitizer: &Sanitizer, context: &Context) -> (String, Pass) {
    let (html, pass) = sanitize(raw, sanitizer, context);
    (html.to_string(), pass)
}

fn sanitize(raw: &str, sanitizer: &Sanitizer, context: &Context) -> (SanitizedHtml, Pass) {
    let report = sanitizer.attempt(raw, context, Attempt::new());
    let Outcome::Html(html) = report.outcome else {
        panic!("{:?} for {raw:?}", report.outcome);
    };
    let pass = if report.used_tree {
        Pass::Declined
    } else {
        Pass::Accepted
    };
    (html, pass)
}

/// Every counted limit, and no clock: a test must not depend on the machine's speed.
pub(crate) fn unhurried(policy: &Policy) -> Sanitizer {
    Sanitizer::new()
        .with_policy(policy.clone())
        .with_budget(Budget::DEFAULT.with_cpu_time(None))
}

/// The gate admits what each gives it, and a page reads that back as it was written.
pub(crate) fn same_from_every_engine(
    raw: &str,
    policy: &Policy,
    context: &Context,
) -> (SanitizedHtml, Pass) {
    let (html, pass) = sanitize(raw, &unhurried(policy), context);
    for engine in [Engine::Tree, Engine::Reference] {
        let other = sanitize(raw, &unhurried(policy).with_engine(engine), context).0;
        assert!(
            html == other,
            "the engines differ\ninput: {raw:?}\nAuto:  {html:?}\n{engine:?}: {other:?}\n{context:?}"
        );
    }
    assert_eq!(
        page::mutation(html.as_str()),
        None,
        "input: {raw:?}\n{html}\n{policy:?}"
    );
    (html, pass)
}
