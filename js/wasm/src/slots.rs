//! Compiled policies. JavaScript chooses the slot of each, and uses a bounded number of them.

use std::cell::RefCell;
use std::rc::Rc;

use fumehood_core::{
    AttributeVerdict, Budget, FoundAttribute, FoundLink, FoundUrl, LinkVerdict, Policy, Sanitizer,
    UrlRole, UrlVerdict,
};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::host::{ask, option_error};
use crate::sanitize_html::Rules;

const NEEDS_MAIL: &str = "the preset `mail` and the options BlockRemoteContent, MarkQuotes, RepairMail \
    and StyledBox need the `MailSanitizer` of `fumehood/mail`";

thread_local! {
    static SLOTS: RefCell<Vec<Rc<Compiled>>> = RefCell::default();
}

pub struct Compiled {
    pub sanitizer: Sanitizer,
    pub rewrite: Option<(Rules, Policy)>,
}

/// What a policy file cannot say.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    budget: Vec<(String, Option<usize>)>,
    hooks: Vec<String>,
    rewrite: Option<Rules>,
}

/// Puts a policy in `slot`, which is a used one or the first free one. Both texts are JSON,
/// but a rewrite brings its own policy.
#[wasm_bindgen]
pub fn compile(slot: usize, policy: &str, settings: &str) -> Result<(), JsValue> {
    let mut settings: Settings = serde_json::from_str(settings).map_err(option_error)?;
    let mut builder = match &mut settings.rewrite {
        Some(rules) => rules.prepare(),
        None => (Policy::from_json(policy).map_err(option_error)?).into_builder(),
    };
    for hook in &settings.hooks {
        builder = match &**hook {
            "urlHook" => builder.url_hook(ask_about_url),
            "attributeHook" => builder.attribute_hook(ask_about_attribute),
            _ => builder.link_hook(ask_about_link),
        };
    }
    let policy = builder.build().map_err(option_error)?;
    if !policy.can_run() {
        return Err(option_error(NEEDS_MAIL));
    }
    let sanitizer = Sanitizer::new().with_budget(budget(&settings.budget));
    let compiled = Rc::new(Compiled {
        sanitizer: sanitizer.with_policy(policy.clone()),
        rewrite: settings.rewrite.map(|rules| (rules, policy)),
    });
    SLOTS.with_borrow_mut(|slots| match slots.get_mut(slot) {
        Some(used) => *used = compiled,
        None => slots.push(compiled),
    });
    Ok(())
}

/// It outlives its slot, which a callback may fill again.
pub fn get(slot: usize) -> Rc<Compiled> {
    SLOTS.with_borrow(|slots| Rc::clone(&slots[slot]))
}

fn budget(limits: &[(String, Option<usize>)]) -> Budget {
    (limits.iter()).fold(Budget::DEFAULT, |budget, (name, limit)| match &**name {
        "inputBytes" => budget.with_input_bytes(*limit),
        "outputBytes" => budget.with_output_bytes(*limit),
        "treeBytes" => budget.with_tree_bytes(*limit),
        "hostSteps" => budget.with_host_steps(*limit),
        "work" => budget.with_work(*limit),
        _ => unreachable!("JavaScript has checked the names"),
    })
}

fn ask_about_url(url: &FoundUrl<'_>) -> UrlVerdict {
    let role = match url.role() {
        UrlRole::Link => "link",
        UrlRole::Image => "image",
        UrlRole::Frame => "frame",
        _ => "media",
    };
    let [scheme, host] = [url.scheme(), url.host()].map(Option::unwrap_or_default);
    let relative = if url.is_scheme_relative() { "//" } else { "" };
    let facts = [url.as_str(), scheme, host, role, relative];
    match ask("urlHook", facts.map(String::from).into()).as_deref() {
        Some([]) => UrlVerdict::Keep,
        Some([other]) => UrlVerdict::Replace(other.clone()),
        _ => UrlVerdict::Drop,
    }
}

fn ask_about_link(link: &FoundLink<'_>) -> LinkVerdict {
    match ask("linkHook", vec![link.url().into(), link.text().into()]).as_deref() {
        Some([]) => LinkVerdict::Keep,
        Some([url, text]) => LinkVerdict::Replace {
            url: url.clone(),
            text: text.clone(),
        },
        _ => LinkVerdict::Drop,
    }
}

fn ask_about_attribute(found: &FoundAttribute<'_>) -> AttributeVerdict {
    let facts = [found.tag(), found.name(), found.value()];
    match ask("attributeHook", facts.map(String::from).into()).as_deref() {
        Some([]) => AttributeVerdict::Keep,
        Some([other]) => AttributeVerdict::Replace(other.clone()),
        _ => AttributeVerdict::Drop,
    }
}
