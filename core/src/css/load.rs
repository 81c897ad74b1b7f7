//! What declarations cost a browser after it has applied them: fonts to find, and layers to paint.
//!
//! This reads declarations as [`StyleWriter`](super::StyleWriter) has written them.

use std::collections::HashSet;

use super::limits::{FONT_NAMES_MAX, PAINT_MAX};

/// A shadow, or a gradient that is not linear, costs about this many linear gradients.
const HEAVY_LAYER: u64 = 8;

/// The cost of painting one element with `declarations`, in linear gradients.
pub(super) fn paint(declarations: &str) -> u64 {
    let mut cost = 0;
    for (at, _) in declarations.match_indices('(') {
        if let Some(kind) = declarations[..at].strip_suffix("gradient") {
            cost += if kind.ends_with("linear-") {
                1
            } else {
                HEAVY_LAYER
            };
        }
    }
    if declarations.contains("box-shadow:") {
        let values = declarations
            .split(';')
            .filter_map(|one| one.split_once("box-shadow:"));
        for (_, value) in values.filter(|(_, value)| !value.starts_with("none")) {
            let mut depth = 0;
            let commas = value.bytes().filter(|&byte| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                byte == b',' && depth == 0
            });
            cost += HEAVY_LAYER * (1 + commas.count() as u64);
        }
    }
    cost
}

#[derive(Debug, Default)]
pub(crate) struct Load {
    paint: u64,
    font_names: HashSet<String>,
    /// Mail repeats one list of fonts hundreds of times.
    last_fonts: String,
}

impl Load {
    /// Counts a `style` attribute, and tells whether it is within the limits.
    pub(crate) fn admit_style(&mut self, style: &str) -> bool {
        let paint = paint(style);
        self.paint += paint;
        (paint == 0 || self.paint <= PAINT_MAX) && self.admit_fonts_in(style)
    }

    pub(super) fn admit_fonts_in(&mut self, declarations: &str) -> bool {
        let is_numeric = |first: char| first == '#' || first.is_ascii_digit();
        let mut rest = declarations;
        while let Some(colon) = rest.find(':') {
            let (name, after) = (&rest[..colon], &rest[colon + 1..]);
            let value;
            (value, rest) = split_value(after);
            let may_be_fonts = name.ends_with("font-family")
                || name.ends_with("font")
                || (name.starts_with("--")
                    && (value.contains([',', ' ']) || !value.starts_with(is_numeric)));
            if may_be_fonts && !self.admit_fonts(value) {
                return false;
            }
        }
        true
    }

    /// The same for a list of fonts with commas.
    pub(crate) fn admit_fonts(&mut self, list: &str) -> bool {
        if list == self.last_fonts {
            return true;
        }
        for name in list.split(',') {
            if !self.font_names.contains(name) {
                if self.font_names.len() == FONT_NAMES_MAX {
                    return false;
                }
                self.font_names.insert(name.to_owned());
            }
        }
        list.clone_into(&mut self.last_fonts);
        true
    }
}

/// A value, and what follows its semicolon.
fn split_value(text: &str) -> (&str, &str) {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let end = text.bytes().position(|byte| {
        let is_literal = is_escaped;
        is_escaped = byte == b'\\' && !is_literal;
        is_in_string ^= byte == b'"' && !is_literal;
        byte == b';' && !is_in_string && !is_literal
    });
    end.map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}
