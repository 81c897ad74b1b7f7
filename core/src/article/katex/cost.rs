//! What the formulas of a body may cost a browser with KaTeX's sheet, in microseconds. The weights are those of
//! the costliest formulas that the `pages` benchmark has.

use fumehood_gate::limits::{HEIGHTS_MAX, RELAYOUT_DEPTH_MAX};

use super::classes::Classes;
use super::styles::Style;

const TIME_MAX: f32 = 2e6;
/// A fraction takes seven levels.
const DEPTH_MAX: u8 = 100;
/// `\Huge`, and a little for rounding.
const SCALE_MAX: f32 = 2.5;
const PIXELS_PER_EM: f32 = 20.0;
/// KaTeX's longest path has about half of this.
const SHAPE_BYTES_MAX: usize = 4096;

const PER_SPAN: f32 = 35.0;
/// Chromium takes the square of the spans in one line.
const PER_EARLIER_SPAN: f32 = 0.015;
/// A block splits each of the spans around it.
const PER_LEVEL_OF_BLOCK: f32 = 90.0;
const PER_BOX: f32 = 150.0;
const PER_LAYER: f32 = 100.0;
const PER_BACKGROUND: f32 = 2500.0;
const PER_PIXEL_OF_BORDER: f32 = 6.0;
const PER_BYTE_OF_TEXT: f32 = 4.0;
const PER_BYTE_OF_SHADOW: f32 = 40.0;
/// For each byte of a shape, and each pixel of its height.
const PER_EDGE: f32 = 0.12;

/// What a span has from those around it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    depth: u8,
    /// How many of them are [costly](Classes::is_costly).
    layers: usize,
    scale: f32,
    has_shadow: bool,
    /// Its own, in pixels.
    height: Option<f32>,
    pub(super) children: usize,
}

impl Place {
    pub(super) const BOX: Self = Self {
        depth: 0,
        layers: 0,
        scale: 1.0,
        has_shadow: false,
        height: None,
        children: 0,
    };
}

/// By the formulas of a body so far. Each method gives `None` once that is too much.
#[derive(Clone, Copy, Default)]
pub(in crate::article) struct Spent {
    time: f32,
    pixels_of_height: f32,
    spans_in_box: f32,
    /// Whether the formula at hand has lost its layout for its cost.
    pub(in crate::article) was_too_much: bool,
}

#[expect(clippy::cast_precision_loss, reason = "they are estimates")]
impl Spent {
    pub(super) fn on_box(&mut self) -> Option<()> {
        self.spans_in_box = 0.0;
        self.add(PER_BOX)
    }

    pub(super) fn on_span(
        &mut self,
        classes: &Classes,
        style: &Style,
        parent: &mut Place,
    ) -> Option<Place> {
        parent.children += 1;
        let scale = parent.scale * classes.scale();
        let pixels = |em: f32| em * scale * PIXELS_PER_EM;
        let place = Place {
            depth: parent.depth + 1,
            layers: parent.layers + usize::from(classes.is_costly),
            scale,
            has_shadow: parent.has_shadow || style.has_shadow,
            height: style.height.map(pixels),
            children: 0,
        };
        // KaTeX's tables have two rows of two cells at most.
        let is_usual = (!classes.is_row_or_cell || parent.children <= 2)
            && place.depth <= DEPTH_MAX
            && place.layers <= RELAYOUT_DEPTH_MAX
            && scale <= SCALE_MAX;
        self.allow(is_usual)?;
        self.spans_in_box += 1.0;
        self.pixels_of_height += pixels(style.heights);
        self.add(
            PER_SPAN
                + PER_EARLIER_SPAN * self.spans_in_box
                + PER_LEVEL_OF_BLOCK
                    * f32::from(place.depth)
                    * f32::from(style.is_block || classes.is_block)
                + PER_LAYER * parent.layers as f32
                + PER_BACKGROUND * f32::from(style.has_background)
                + PER_PIXEL_OF_BORDER * pixels(style.borders),
        )?;
        Some(place)
    }

    pub(super) fn on_text(&mut self, text: &str, place: Place) -> Option<()> {
        let per_byte = PER_BYTE_OF_TEXT + PER_BYTE_OF_SHADOW * f32::from(place.has_shadow);
        self.add(per_byte * text.len() as f32)
    }

    /// For an element of SVG with so many `bytes` of attributes. Its span has to say how tall it is.
    pub(super) fn on_drawing(&mut self, bytes: usize, span: Place) -> Option<()> {
        self.allow(bytes <= SHAPE_BYTES_MAX)?;
        let height = span.height?;
        self.add(PER_SPAN + PER_EDGE * (bytes + 100) as f32 * (height + 50.0))
    }

    fn add(&mut self, time: f32) -> Option<()> {
        self.time += time;
        self.allow(self.time <= TIME_MAX && self.pixels_of_height <= HEIGHTS_MAX as f32)
    }

    fn allow(&mut self, is_within_limits: bool) -> Option<()> {
        self.was_too_much |= !is_within_limits;
        is_within_limits.then_some(())
    }
}
