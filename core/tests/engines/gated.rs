//! Under any policy, the gate admits what our engines give it, and a page reads that back.

use fumehood_core::{Engine, Policy, PolicyOption};
use fumehood_fixtures::generated::{
    Choices, article, bytes, figure, katex, mail, misnesting, soup, tidy,
};
use fumehood_fixtures::{page, proptest_config};
use proptest::collection::vec;
use proptest::proptest;

use crate::properties::{any_policy, context, unhurried};

const BODIES_PER_POLICY: usize = 20;

/// A preset or a generated policy, with some options turned on or off.
fn policy(choices: &mut Choices<'_>) -> Policy {
    let mut builder = match choices.below(7) {
        6 => Policy::broad(),
        0 => return Policy::default(),
        1 => return Policy::article(),
        2 => return Policy::mail(),
        3 => any_policy(choices, Some(Policy::mail())),
        _ => any_policy(choices, None),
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
    builder.build().unwrap()
}

proptest! {
    #![proptest_config(proptest_config(100))]

    #[test]
    fn a_page_reads_back_every_body(settings in vec(0..=u8::MAX, 64), bodies in vec(bytes(120), BODIES_PER_POLICY)) {
        let choices = &mut Choices::new(&settings);
        let engine = choices.pick(&[Engine::Auto, Engine::Auto, Engine::Tree]);
        let context = context(choices).with_remote_content(choices.below(2) == 1);
        let context = match choices.below(3) {
            0 => context.with_attachment("a", "HTTPS://own.example/a b,").unwrap(),
            _ => context,
        };
        let sanitizer = unhurried(&policy(choices)).with_engine(engine);
        for bytes in &bodies {
            let choices = &mut Choices::new(bytes);
            // Repeats reach the limits on depth.
            let (repeats, cut) = (choices.pick(&[1, 1, 1, 1, 1, 1, 2, 30]), choices.below(40));
            let raw = choices.pick(&[soup, soup, misnesting, tidy, article, mail, figure, katex])(choices).repeat(repeats);
            let html = sanitizer.clean_with(&raw, &context);
            let html = html.unwrap_or_else(|refusal| panic!("{refusal}: {raw:?}\n{sanitizer:?}\n{context:?}"));
            let html = if cut < 4 { html.excerpt(cut * 5).html().clone() } else { html };
            assert_eq!(page::mutation(html.as_str()), None, "{raw:?}\n{html}\n{sanitizer:?}");
        }
    }
}
