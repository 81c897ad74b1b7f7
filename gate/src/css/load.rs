//! What declarations cost a browser once it has applied them: fonts to find, and layers to paint.

use foldhash::HashSet;

use crate::Rejection;
use crate::limits::{FONTS_MAX, PAINT_MAX, STYLED_TABLE_PARTS_MAX};
use crate::rejection::{Check, require, spend};

/// What one declaration costs on one element.
#[derive(Debug, Default)]
pub(crate) struct Cost<'a> {
    /// As [`PAINT_MAX`] counts it.
    pub(super) paint: u64,
    /// To apply it.
    pub(super) steps: u64,
    /// The text that it generates, if the element is a `::before` or its like.
    pub(super) content_bytes: u64,
    /// What a browser may take for a list of fonts, or for their size.
    pub(super) fonts: Option<&'a str>,
    pub(super) is_table_part: bool,
    /// Whether it may have the element laid out twice.
    pub(crate) is_relayout: bool,
}

impl Cost<'_> {
    pub(crate) fn is_free_to_repeat(&self) -> bool {
        self.paint == 0 && !self.is_table_part && !self.is_relayout
    }
}

/// The same for all the declarations of a body so far.
#[derive(Debug)]
pub(crate) struct Load {
    spare_paint: u64,
    spare_table_parts: u64,
    /// Each font and each list of them. It is made when the first comes, since most bodies have none.
    fonts: Option<HashSet<Box<str>>>,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            spare_paint: PAINT_MAX,
            spare_table_parts: STYLED_TABLE_PARTS_MAX,
            fonts: None,
        }
    }
}

impl Load {
    /// Counts a declaration that applies to so many `elements`.
    pub(crate) fn add(&mut self, cost: &Cost<'_>, elements: u64) -> Check {
        spend(&mut self.spare_paint, cost.paint.saturating_mul(elements))?;
        spend(
            &mut self.spare_table_parts,
            u64::from(cost.is_table_part) * elements,
        )?;
        cost.fonts.map_or(Ok(()), |list| self.add_fonts(list))
    }

    /// Counts a list of fonts with commas. Mail repeats one list hundreds of times.
    pub(crate) fn add_fonts(&mut self, list: &str) -> Check {
        let fonts = self.fonts.get_or_insert_default();
        if fonts.contains(list) {
            return Ok(());
        }
        for font in list.split(',').chain([list]) {
            if !fonts.contains(font) {
                require(fonts.len() < FONTS_MAX, Rejection::Limit)?;
                fonts.insert(font.into());
            }
        }
        Ok(())
    }
}
