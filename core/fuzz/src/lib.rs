//! What the fuzz targets share. `docs/verification.md` says how to run them.
//!
//! The first line of an input chooses a generator and then the settings. The rest is the body, or the
//! generator's choices.

#[path = "../../tests/engines/properties/mod.rs"]
mod properties;
mod rewritten;

use std::cell::RefCell;
use std::collections::HashMap;

use fumehood_fixtures::generated::{Choices, article, figure, katex, mail, misnesting, soup, tidy};
use properties::Property;

/// How many compiled policies are kept, within libFuzzer's limit on memory.
const POLICIES_MAX: usize = 1000;

/// The choices of settings, and the body.
fn split(input: &[u8]) -> (Choices<'_>, String) {
    let mut lines = input.splitn(2, |&byte| byte == b'\n');
    let [mut settings, mut rest] = [(); 2].map(|()| Choices::new(lines.next().unwrap_or_default()));
    let body = match settings.below(12) {
        0..=2 => String::from_utf8_lossy(rest.rest()).into_owned(),
        3 | 4 => soup(&mut rest),
        5 => article(&mut rest),
        6 => misnesting(&mut rest),
        7 => tidy(&mut rest),
        8 => figure(&mut rest),
        9 => katex(&mut rest),
        10 => mail(&mut rest),
        _ => ammonia::clean(&soup(&mut rest)),
    };
    (settings, body)
}

/// Every engine gives the bytes of `ammonia::clean`.
pub fn default_policy(input: &[u8]) {
    properties::equals_ammonia(&split(input).1);
}

/// The engines agree under the article policy, on an output that holds only what is allowed.
pub fn article_policy(input: &[u8]) {
    let (mut settings, body) = split(input);
    properties::article_is_sound(&body, &properties::context(&mut settings));
}

/// The same under lists that the input chooses, or equality with ammonia under the same settings. Or the
/// engines agree under any options, or a rewrite that only copies changes nothing.
pub fn custom_policy(input: &[u8]) {
    thread_local! {
        /// Compiling a policy takes several times as long as a check, and most mutations leave the settings alone.
        static DRAWN: RefCell<HashMap<Vec<u8>, Property>> = RefCell::default();
    }
    let (mut settings, body) = split(input);
    let key = settings.rest().to_vec();
    let draw = match settings.below(4) {
        0 => properties::custom_is_sound,
        1 => properties::custom_equals_ammonia,
        2 => properties::any_options_are_sound,
        _ => return rewritten::a_copy_is_sound(&body),
    };
    DRAWN.with_borrow_mut(|drawn| {
        if drawn.len() == POLICIES_MAX {
            drawn.clear();
        }
        drawn.entry(key).or_insert_with(|| draw(&mut settings))(&body);
    });
}
