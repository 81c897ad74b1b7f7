//! What JavaScript provides. The other side is `Instance` in `js/src/engine.ts`.

use std::fmt::Display;

use fumehood_core::{Limit, Refusal};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = host, js_name = optionError)]
    fn new_option_error(message: &str) -> JsValue;

    #[wasm_bindgen(js_namespace = host, js_name = refusalError)]
    pub fn refusal_error(message: &str, code: &str, limit: Option<&str>) -> JsValue;

    /// Runs one of the caller's functions. Once one has thrown, the answer is `None`, and JavaScript
    /// throws that error in place of the result.
    #[wasm_bindgen(js_namespace = host)]
    pub fn ask(callback: &str, arguments: Vec<String>) -> Option<Vec<String>>;

    #[wasm_bindgen(js_namespace = host)]
    pub fn random() -> u64;
}

pub fn option_error(cause: impl Display) -> JsValue {
    new_option_error(&cause.to_string())
}

pub fn refused(refusal: Refusal) -> JsValue {
    let (code, limit) = match refusal {
        Refusal::TooLarge { .. } => ("too_large", Some("inputBytes")),
        Refusal::TooSlow { limit } => ("too_slow", name_of(limit)),
        _ => ("bug", None),
    };
    refusal_error(&refusal.to_string(), code, limit)
}

fn name_of(limit: Limit) -> Option<&'static str> {
    match limit {
        Limit::OutputBytes(_) => Some("outputBytes"),
        Limit::TreeBytes(_) => Some("treeBytes"),
        Limit::HostSteps(_) => Some("hostSteps"),
        Limit::Work(_) => Some("work"),
        Limit::DirectionChanges(_) => Some("directionChanges"),
        _ => None,
    }
}
