//! Brings a body into the module as UTF-8, with U+FFFD for each lone surrogate.
//!
//! A host's own encoder takes a fifth of a clean's time. So where the host can copy a string as it is, as
//! Node.js can, the encoding is done here, 32 units at a time.

use fumehood_core::Budget;
use wasm_bindgen::prelude::*;
use wide::bytemuck::cast;
use wide::{i16x8, u8x16};

/// The most bytes of UTF-8 for one unit of a JavaScript string, and for one character.
const BYTES_PER_UNIT: usize = 3;
const BYTES_PER_CHARACTER: usize = 4;
/// Few enough to stay in the processor's cache.
const UNITS_PER_COPY: usize = 8 << 10;

#[wasm_bindgen]
extern "C" {
    /// A string that is still JavaScript's.
    #[wasm_bindgen(typescript_type = "string")]
    pub type Text;

    #[wasm_bindgen(method, getter)]
    fn length(text: &Text) -> usize;

    /// Writes as many whole characters as fit, and counts their bytes.
    #[wasm_bindgen(js_namespace = host)]
    fn encode(text: &Text, into: &mut [u8]) -> usize;

    /// Fills `into` with the units that start at `from`, if this host can.
    #[wasm_bindgen(js_namespace = host, js_name = copyUnits)]
    fn copy_units(text: &Text, from: usize, into: &mut [u16]) -> bool;
}

impl Text {
    /// Of a body that is too long for `budget`, only enough is copied for it to be refused.
    pub fn read(&self, budget: &Budget) -> String {
        let limit = budget.input_bytes().unwrap_or(usize::MAX);
        (self.encode_here(limit)).unwrap_or_else(|| self.encode_in_host(limit))
    }

    fn encode_in_host(&self, limit: usize) -> String {
        let room = self.length().saturating_mul(BYTES_PER_UNIT);
        let mut bytes = vec![0; room.min(limit.saturating_add(BYTES_PER_CHARACTER))];
        let length = encode(self, &mut bytes);
        as_text(&bytes[..length]).into()
    }

    fn encode_here(&self, limit: usize) -> Option<String> {
        let (length, mut from) = (self.length(), 0);
        let mut buffer = vec![0; length.min(UNITS_PER_COPY)];
        let mut encoded = vec![0; buffer.len() * BYTES_PER_UNIT];
        let mut text = String::with_capacity((length + length / 8).min(limit) + 16);
        while from < length && text.len() <= limit {
            let units = &mut buffer[..UNITS_PER_COPY.min(length - from)];
            copy_units(self, from, units).then_some(())?;
            let whole = match &*units {
                // The other half of this pair is in the next copy.
                [start @ .., 0xD800..=0xDBFF] if from + units.len() < length => start,
                all => all,
            };
            let written = to_utf8(whole, &mut encoded);
            text.push_str(as_text(&encoded[..written]));
            from += whole.len();
        }
        text.shrink_to_fit();
        Some(text)
    }
}

fn as_text(bytes: &[u8]) -> &str {
    simdutf8::basic::from_utf8(bytes).expect("both encoders write UTF-8")
}

/// Returns how many bytes it wrote. `bytes` has room for the most that there can be.
#[inline(never)]
fn to_utf8(units: &[u16], bytes: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    while read < units.len() {
        let ascii = copy_ascii(&units[read..], &mut bytes[written..]);
        (read, written) = (read + ascii, written + ascii);
        // One character at a time, until the next is ASCII.
        while let Some(&unit) = units.get(read) {
            let six_bits = |from: u16| 0x80 | (unit >> from & 0x3F) as u8;
            let (middle, last) = (six_bits(6), six_bits(0));
            let place = &mut bytes[written..];
            let (length, units_read) = match unit {
                0x80..0x800 => (put(place, [0x40 | middle, last]), 1),
                0x800..0xD800 | 0xE000.. => (put(place, [0x60 | six_bits(12), middle, last]), 1),
                _ => any_character(&units[read..], place),
            };
            (read, written) = (read + units_read, written + length);
            if units.get(read).is_some_and(|&next| next < 0x80) {
                break;
            }
        }
    }
    written
}

/// Copies whole blocks until one has another character. Returns how many of the first units are ASCII.
fn copy_ascii(units: &[u16], bytes: &mut [u8]) -> usize {
    let mut copied = 0;
    for (&block, place) in (units.as_chunks::<32>().0.iter()).zip(bytes.as_chunks_mut::<32>().0) {
        let parts @ [a, b, c, d] = cast::<_, [i16x8; 4]>(block);
        *place = cast([u8x16::narrow_i16x8(a, b), u8x16::narrow_i16x8(c, d)]);
        // Those bytes cannot tell, since a unit from U+8000 on has become zero. Rust 1.95 would drop a `min`
        // before the narrowing: https://github.com/rust-lang/rust/issues/157456
        let is_ascii = |part: i16x8| (part & i16x8::splat(!0x7F)).simd_eq(i16x8::ZERO);
        if !is_ascii(a | b | c | d).all() {
            let all = parts
                .into_iter()
                .rfold(0, |later, part| later << 8 | is_ascii(part).to_bitmask());
            return copied + all.trailing_ones() as usize;
        }
        copied += block.len();
    }
    copied
}

fn put<const LENGTH: usize>(place: &mut [u8], bytes: [u8; LENGTH]) -> usize {
    *place.first_chunk_mut().expect("there is room") = bytes;
    LENGTH
}

/// Returns how many bytes it wrote, and how many units it read.
fn any_character(units: &[u16], place: &mut [u8]) -> (usize, usize) {
    let decoded = char::decode_utf16(units.iter().copied()).next();
    let character = (decoded.and_then(Result::ok)).unwrap_or(char::REPLACEMENT_CHARACTER);
    (character.encode_utf8(place).len(), character.len_utf16())
}
