//! sanitize-html's options, as a rewrite in front of a policy.
//!
//! None of this decides what is safe. It takes away what the options do not list, and applies their
//! transforms and filters. The policy then cleans whatever it wrote.

#![expect(clippy::inline_always, reason = "those functions run for every tag")]

mod attributes;
mod nesting;
mod plain_tags;
mod policy;
mod rules;
mod transform;
mod walk;

use fumehood_core::{Budget, Policy, rewrite};
use wasm_bindgen::prelude::*;

use crate::host::{option_error, refused};
use crate::markup;
use crate::slots::{Slots, budget};
use crate::text::Text;
use rules::Rules;

thread_local! {
    static SLOTS: Slots<(Rules, Policy, Budget)> = const { Slots::new() };
}

/// The `rules` are JSON, and the `settings` have a word for each limit.
#[wasm_bindgen]
pub fn compile(slot: usize, rules: &str, settings: &str) -> Result<(), JsValue> {
    let mut rules: Rules = serde_json::from_str(rules).map_err(option_error)?;
    let policy = rules.prepare().build().map_err(|error| {
        option_error((error.to_string()).replace("the option `InlineSvg`", "the tag `svg`"))
    })?;
    SLOTS.with(|slots| slots.fill(slot, (rules, policy, budget(settings))));
    Ok(())
}

/// The markup.
#[wasm_bindgen(unchecked_return_type = "string")]
pub fn clean(slot: usize, raw: &Text) -> Result<JsValue, JsValue> {
    let (rules, policy, budget) = &*SLOTS.with(|slots| slots.get(slot));
    let raw = raw.read(budget);
    let html = rewrite::clean(&raw, policy, budget, |source| {
        walk::rewrite(rules, source, raw.len())
    });
    Ok(markup::to_string(html.map_err(refused)?.as_str()))
}
