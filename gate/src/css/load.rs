//! What declarations cost a browser once it has applied them: fonts to find, and layers to paint.

use crate::Rejection::Limit;
use crate::limits::{FONTS_MAX, PAINT_MAX, STYLED_TABLE_PARTS_MAX};
use crate::rejection::{Check, require};

/// Texts that a stranger chose.
#[cfg(not(target_family = "wasm"))]
type TextSet = foldhash::HashSet<Box<str>>;
/// WebAssembly has no secret to key a hash with.
#[cfg(target_family = "wasm")]
type TextSet = std::collections::BTreeSet<Box<str>>;

/// What one declaration costs on one element.
#[derive(Debug, Default)]
pub(crate) struct Cost<'a> {
    /// As [`PAINT_MAX`] counts it.
    pub(crate) paint: u64,
    /// To apply it.
    pub(super) steps: u64,
    /// The text that it generates, if the element is a `::before` or its like.
    pub(super) content_bytes: u64,
    /// What a browser may take for a list of fonts, or for their size.
    pub(super) fonts: Option<&'a str>,
    pub(crate) is_table_part: bool,
    /// Whether it may have the element laid out twice.
    pub(crate) is_relayout: bool,
}

/// The same for all the declarations of a body so far.
#[derive(Default)]
pub(crate) struct Load {
    paint: u64,
    table_parts: u64,
    /// Each font, and each list of them.
    fonts: TextSet,
    /// The `style` attributes of a mail that have passed, and would add nothing to this if they came again.
    pub(crate) free_styles: String,
    /// The place of each of those, by its number.
    pub(crate) free_places: Vec<std::ops::Range<usize>>,
}

impl Load {
    /// Counts a declaration that applies to so many `elements`.
    pub(crate) fn add(&mut self, cost: &Cost<'_>, elements: u64) -> Check {
        let paint = self.paint + cost.paint * elements;
        let parts = self.table_parts + u64::from(cost.is_table_part) * elements;
        require(paint <= PAINT_MAX && parts <= STYLED_TABLE_PARTS_MAX, Limit)?;
        (self.paint, self.table_parts) = (paint, parts);
        cost.fonts.map_or(Ok(()), |list| self.add_fonts(list))
    }

    /// Counts a list of fonts with commas. Mail repeats one list hundreds of times.
    pub(crate) fn add_fonts(&mut self, list: &str) -> Check {
        if self.fonts.contains(list) {
            return Ok(());
        }
        for font in list.split(',').chain([list]) {
            if !self.fonts.contains(font) {
                require(self.fonts.len() < FONTS_MAX, Limit)?;
                self.fonts.insert(font.into());
            }
        }
        Ok(())
    }
}
