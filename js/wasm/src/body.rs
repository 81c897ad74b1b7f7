//! Cleans one body. A `SanitizedHtml` cannot leave the module, so each function gives all that is
//! wanted of it at once.

use fumehood_core::SanitizedHtml;
use wasm_bindgen::prelude::*;

use crate::context::Call;
use crate::host::refused;
use crate::markup;
use crate::policy::sanitizer;
use crate::text::Text;

#[cfg_attr(small_build, optimize(size))]
fn sanitize(slot: usize, raw: &Text, call: Vec<String>) -> Result<(SanitizedHtml, Call), JsValue> {
    let (sanitizer, call) = (sanitizer(slot), Call::read(call)?);
    let raw = raw.read(&sanitizer.budget());
    let html = sanitizer.clean_with(&raw, &call.context);
    Ok((html.map_err(refused)?, call))
}

/// The markup.
#[wasm_bindgen(unchecked_return_type = "string")]
#[cfg_attr(small_build, optimize(size))]
pub fn clean(slot: usize, raw: &Text, call: Vec<String>) -> Result<JsValue, JsValue> {
    let (html, call) = sanitize(slot, raw, call)?;
    Ok(markup::to_string(&call.markup(&html)))
}

/// The plain text.
#[wasm_bindgen]
#[cfg_attr(small_build, optimize(size))]
pub fn text(slot: usize, raw: &Text, call: Vec<String>) -> Result<String, JsValue> {
    Ok(sanitize(slot, raw, call)?.0.to_text())
}

/// The fields of an `Excerpt`.
#[wasm_bindgen(unchecked_return_type = "[html: string, text: string, isCut: boolean]")]
#[cfg_attr(small_build, optimize(size))]
pub fn excerpt(
    slot: usize,
    raw: &Text,
    call: Vec<String>,
    max_chars: usize,
) -> Result<Vec<JsValue>, JsValue> {
    let (html, call) = sanitize(slot, raw, call)?;
    let excerpt = html.excerpt(max_chars);
    let html = JsValue::from_str(&call.markup(excerpt.html()));
    Ok(vec![html, excerpt.text().into(), excerpt.is_cut().into()])
}

/// The fields of a `Description`, and then those of its lead image.
#[wasm_bindgen(unchecked_return_type = "[
    html: string, text: string, newText: string, snippet: string,
    hasQuote: boolean, blockedResources: number, isSimplified: boolean,
    url?: string, alt?: string, width?: number, height?: number,
]")]
#[cfg_attr(small_build, optimize(size))]
pub fn describe(slot: usize, raw: &Text, call: Vec<String>) -> Result<Vec<JsValue>, JsValue> {
    let (html, call) = sanitize(slot, raw, call)?;
    let mut fields = vec![
        JsValue::from_str(&call.markup(&html)),
        html.to_text().into(),
        html.new_text().into(),
        html.snippet().into(),
        html.has_quote().into(),
        html.blocked_resources().into(),
        html.is_simplified().into(),
    ];
    if let Some(image) = html.lead_image() {
        let (url, alt) = (image.url().into(), image.alt().into());
        fields.extend([url, alt, image.width().into(), image.height().into()]);
    }
    Ok(fields)
}
