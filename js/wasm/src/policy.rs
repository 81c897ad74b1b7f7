//! Compiles a policy, with its budget and its hooks.

use std::rc::Rc;

use fumehood_core::{
    AttributeVerdict, FoundAttribute, FoundLink, FoundUrl, LinkVerdict, Policy, Sanitizer, UrlRole,
    UrlVerdict,
};
use wasm_bindgen::prelude::*;

use crate::host::{ask, option_error};
use crate::slots::{Slots, budget};

const NEEDS_MAIL: &str = "the preset `mail` and the options BlockRemoteContent, MarkQuotes, RepairMail \
    and StyledBox need the `MailSanitizer` of `fumehood/mail`";

thread_local! {
    static SLOTS: Slots<Sanitizer> = const { Slots::new() };
}

/// `policy` is JSON. The `settings` are what a policy file cannot say: a word for each limit and each hook.
#[wasm_bindgen]
#[cfg_attr(small_build, optimize(size))]
pub fn compile(slot: usize, policy: &str, settings: &str) -> Result<(), JsValue> {
    let mut policy = match policy {
        // The host compiles a function when it first runs, and this spares it the reader and the checks.
        "{}" => Policy::default(),
        _ => Policy::from_json(policy).map_err(option_error)?,
    };
    for word in settings.split(' ') {
        let builder = match word {
            "urlHook" => policy.into_builder().url_hook(ask_about_url),
            "attributeHook" => policy.into_builder().attribute_hook(ask_about_attribute),
            "linkHook" => policy.into_builder().link_hook(ask_about_link),
            _ => continue,
        };
        policy = builder.build().map_err(option_error)?;
    }
    if !policy.can_run() {
        return Err(option_error(NEEDS_MAIL));
    }
    let sanitizer = Sanitizer::new().with_budget(budget(settings));
    SLOTS.with(|slots| slots.fill(slot, sanitizer.with_policy(policy)));
    Ok(())
}

pub fn sanitizer(slot: usize) -> Rc<Sanitizer> {
    SLOTS.with(|slots| slots.get(slot))
}

#[cfg_attr(small_build, optimize(size))]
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

#[cfg_attr(small_build, optimize(size))]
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

#[cfg_attr(small_build, optimize(size))]
fn ask_about_attribute(found: &FoundAttribute<'_>) -> AttributeVerdict {
    let facts = [found.tag(), found.name(), found.value()];
    match ask("attributeHook", facts.map(String::from).into()).as_deref() {
        Some([]) => AttributeVerdict::Keep,
        Some([other]) => AttributeVerdict::Replace(other.clone()),
        _ => AttributeVerdict::Drop,
    }
}
