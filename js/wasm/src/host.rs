//! What JavaScript provides. The other side is `Instance` in `js/src/engine.ts`.

use std::fmt::Display;

use fumehood_core::{Budget, Limit, Refusal};
use wasm_bindgen::prelude::*;

/// The most bytes of UTF-8 for one unit of a JavaScript string, and for one character.
const BYTES_PER_UNIT: usize = 3;
const BYTES_PER_CHARACTER: usize = 4;

#[wasm_bindgen]
extern "C" {
    /// A string that is still JavaScript's.
    #[wasm_bindgen(typescript_type = "string")]
    pub type Text;

    #[wasm_bindgen(method, getter)]
    fn length(text: &Text) -> usize;

    /// Writes as many whole characters as fit, with U+FFFD for a lone surrogate, and counts their bytes.
    #[wasm_bindgen(js_namespace = host)]
    fn encode(text: &Text, into: &mut [u8]) -> usize;

    #[wasm_bindgen(js_namespace = host, js_name = optionError)]
    fn new_option_error(message: &str) -> JsValue;

    #[wasm_bindgen(js_namespace = host, js_name = refusalError)]
    pub fn refusal_error(message: &str, code: &str, limit: Option<&str>) -> JsValue;

    /// Runs one of the caller's functions. Once one has thrown, the answer is `None`, and JavaScript
    /// throws that error in place of the result.
    #[wasm_bindgen(js_namespace = host)]
    pub fn ask(callback: &str, arguments: Vec<String>) -> Option<Vec<String>>;
}

impl Text {
    /// Of a body that is too long for `budget`, only enough is copied for it to be refused.
    pub fn read(&self, budget: &Budget) -> String {
        let limit = budget.input_bytes().unwrap_or(usize::MAX);
        let room = self.length().saturating_mul(BYTES_PER_UNIT);
        let mut bytes = vec![0; room.min(limit.saturating_add(BYTES_PER_CHARACTER))];
        let length = encode(self, &mut bytes);
        bytes.truncate(length);
        bytes.shrink_to_fit();
        String::from_utf8(bytes).expect("the host writes UTF-8")
    }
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
