//! What the fuzz targets share. `docs/verification.md` says how to run them.

#[path = "../../tests/engines/properties/mod.rs"]
mod properties;

use fumehood_fixtures::generated::{Choices, article, misnesting, soup, tidy};

/// The input as it is, or what one of the generators makes of it.
fn body(choices: &mut Choices<'_>) -> String {
    match choices.below(6) {
        0 => String::from_utf8_lossy(choices.rest()).into_owned(),
        1 => soup(choices),
        2 => article(choices),
        3 => misnesting(choices),
        4 => tidy(choices),
        _ => ammonia::clean(&soup(choices)),
    }
}

/// Every engine gives the bytes of `ammonia::clean`.
pub fn default_policy(input: &[u8]) {
    properties::equals_ammonia(&body(&mut Choices::new(input)));
}

/// The engines agree under the article policy, on an output that holds only what is allowed.
pub fn article_policy(input: &[u8]) {
    let choices = &mut Choices::new(input);
    let context = properties::context(choices);
    properties::article_is_sound(&body(choices), &context);
}

/// The same under a policy that the input chooses, or equality with ammonia under the same settings.
pub fn custom_policy(input: &[u8]) {
    let choices = &mut Choices::new(input);
    match choices.below(2) {
        0 => properties::custom_is_sound(choices, body),
        _ => properties::custom_equals_ammonia(choices, body),
    };
}
