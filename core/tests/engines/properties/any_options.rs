//! Any preset or generated policy, with options and hooks on top, and a context for it.

use fumehood_core::{Context, LinkVerdict, MailKind, Policy, PolicyOption};
use fumehood_fixtures::generated::Choices;

use super::allowed::Allowed;
use super::{custom, same_settings};

pub(crate) fn policy(choices: &mut Choices<'_>) -> Policy {
    let mut builder = match choices.below(7) {
        0 => return Policy::default(),
        1 => return Policy::article(),
        2 => return Policy::mail(),
        3 => custom::changed(choices, Policy::mail(), Allowed::article().clone()).0,
        4 => custom::policy(choices).0,
        5 => same_settings::draw(choices).0,
        _ => Policy::broad(),
    }
    .into_builder()
    .allow_any_frame(choices.below(4) == 1);
    for _ in 0..choices.below(4) {
        let option = [choices.pick(PolicyOption::ALL)];
        let changed = match choices.below(3) {
            0 => builder.clone().disable(option),
            _ => builder.clone().enable(option),
        };
        if changed.clone().build().is_ok() {
            builder = changed;
        }
    }
    let changed = match choices.below(8) {
        1 => builder.clone().proxy("https://camo.example/", "key"),
        2 => builder
            .clone()
            .link_hook(|link| match link.url().len() % 3 {
                0 => LinkVerdict::Drop,
                _ => LinkVerdict::Replace {
                    url: link.url().replace("https:", "javascript:"),
                    text: "<b>&".into(),
                },
            }),
        3 => (builder.clone()).read_as_bleach(choices.below(2) == 1, choices.below(2) == 1),
        _ => return builder.build().unwrap(),
    };
    changed.build().or_else(|_| builder.build()).unwrap()
}

pub(crate) fn context(choices: &mut Choices<'_>) -> Context {
    let context = super::context(choices)
        .with_remote_content(choices.below(2) == 1)
        .with_dark_scheme(choices.below(2) == 1)
        .with_mail_kind(choices.pick(&[MailKind::Reply, MailKind::New, MailKind::Forward]));
    match choices.below(3) {
        0 => (context.with_attachment("a", "HTTPS://own.example/a b,")).unwrap(),
        _ => context,
    }
}
