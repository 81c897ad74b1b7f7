//! Brings markup out of the module as a string.
//!
//! Before Node.js 24, its decoder takes a quarter of a clean's time. There the module makes the UTF-16 itself.

use wasm_bindgen::prelude::*;
use wide::bytemuck::cast;
use wide::{i16x8, u8x16};

/// Longer markup is rare, and its units would add to the module's memory for good.
const DECODED_BYTES_MAX: usize = 1 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = host, js_name = wantsUnits)]
    fn wants_units() -> bool;

    #[wasm_bindgen(js_namespace = host, js_name = fromUnits)]
    fn from_units(units: &[u16]) -> JsValue;
}

#[inline(never)]
pub fn to_string(markup: &str) -> JsValue {
    if markup.len() > DECODED_BYTES_MAX || !wants_units() {
        return markup.into();
    }
    let (mut units, mut written, mut rest) = (vec![0; markup.len()], 0, markup);
    loop {
        let ascii = copy_ascii(rest.as_bytes(), &mut units[written..]);
        written += ascii;
        // One character at a time, until the next is ASCII.
        let mut characters = rest[ascii..].chars();
        loop {
            let Some(character) = characters.next() else {
                return from_units(&units[..written]);
            };
            written += character.encode_utf16(&mut units[written..]).len();
            rest = characters.as_str();
            if rest.as_bytes().first().is_some_and(u8::is_ascii) {
                break;
            }
        }
    }
}

/// Copies whole blocks until one has another character. Returns how many of the first bytes are ASCII.
fn copy_ascii(bytes: &[u8], units: &mut [u16]) -> usize {
    let mut copied = 0;
    for (&block, place) in (bytes.as_chunks().0.iter()).zip(units.as_chunks_mut::<16>().0) {
        let block = u8x16::from_array(block);
        *place = cast([i16x8::from_u8x16_low(block), i16x8::from_u8x16_high(block)]);
        if block.to_bitmask() != 0 {
            return copied + block.to_bitmask().trailing_zeros() as usize;
        }
        copied += place.len();
    }
    copied
}
