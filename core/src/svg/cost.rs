//! What figures may cost a browser to paint, in nanoseconds. The weights are those of the costliest shapes that
//! the `pages` benchmark has, painted with no graphics card.

use std::ops::RangeInclusive;

use fumehood_gate::limits::TARGET_BYTES_MAX;

use super::document::Node;
use super::geometry::{length, numbers, outline, transform};
use super::pen::{EDGES_PER_GLYPH, Pen};

/// For all figures of a body.
pub(super) const PAINT_MAX: f32 = 2e9;
/// A browser paints no more than about this of one figure at a time.
const WINDOW: [f32; 2] = [1280.0, 1200.0];

pub(super) const PER_FIGURE: f32 = 400_000.0;
const PER_ELEMENT: f32 = 30_000.0;
/// Firefox compares a shape with those before it.
pub(super) const PER_EARLIER_SHAPE: f32 = 16.0;
const PER_TEXT: f32 = 200_000.0;
/// For each family that is looked up, and for each size and script that a text has.
pub(super) const PER_FONT: f32 = 3_000_000.0;
const PER_PIXEL: f32 = 1.5;
/// In a figure with both sides this long, Firefox gives a rectangle a layer of its own, at this price.
const LARGE_SIDE: f32 = 500.0;
const PER_PIXEL_OF_RECTANGLE: f32 = 32.0;
/// For a gradient, an image or an `opacity`.
const PER_PIXEL_OF_LAYER: f32 = 5.0;
const PER_PIXEL_OF_EDGE: f32 = 80.0;
/// For each two edges of one path that go right across the figure.
const PER_CROSSING: f32 = 6.0;
const PER_TILE: f32 = 1_000_000.0;
/// In pixels. matplotlib's hatching has 96.
const TILE_SIDES: RangeInclusive<f32> = 4.0..=400.0;
const EDGES_PER_DASH: f32 = 6.0;

/// The prices at one place in a figure.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    area: f32,
    side: f32,
    is_large: bool,
    /// Pixels for one unit of the drawing.
    scale: f32,
    /// In those units. None of these gets smaller further in, since a browser may not take a new value.
    stroke: f32,
    miter: f32,
    font: f32,
    pen: Pen,
}

#[expect(clippy::cast_precision_loss, reason = "they are estimates")]
impl Prices {
    pub(super) fn new([width, height]: [f32; 2], scale: f32, view: [f32; 2]) -> Self {
        let (width, height) = (width.min(WINDOW[0]), height.min(WINDOW[1]));
        Self {
            area: width * height,
            side: 20.0 + width.midpoint(height),
            is_large: width.min(height) >= LARGE_SIDE,
            scale,
            stroke: 1.0,
            miter: 4.0,
            font: 32.0,
            pen: Pen::new(scale, view[0].max(view[1])),
        }
    }

    /// The same for `node` and what is inside it.
    pub(super) fn inside(mut self, node: &Node<'_>) -> Self {
        let steps = node.get("transform").and_then(transform);
        let enlargement = steps.map_or(1.0, |(_, scale)| scale);
        self.pen = self.pen.inside(node, enlargement);
        if node.parent.is_some() {
            self.scale *= enlargement;
            if node.get("viewBox").or(node.get("clipPathUnits")).is_some() || self.scale.is_nan() {
                self.scale = f32::INFINITY;
            }
        }
        for (most, name) in [
            (&mut self.stroke, "stroke-width"),
            (&mut self.miter, "stroke-miterlimit"),
            (&mut self.font, "font-size"),
        ] {
            *most = most.max(node.get(name).map_or(0.0, length));
        }
        self
    }

    /// `gradients` is how many of its fill and its stroke are one.
    pub(super) fn element(self, node: &Node<'_>, gradients: usize) -> f32 {
        let per_pixel = PER_PIXEL + PER_PIXEL_OF_LAYER * gradients as f32;
        let (outline, count) = outline(node);
        let has_stroke = !node.is_container() && node.name != "image";
        let (own, area) = match node.name {
            "" => {
                let size = self.pixels(self.font + self.stroke * self.miter);
                let glyph = PER_PIXEL_OF_EDGE * EDGES_PER_GLYPH * size.min(self.side)
                    + per_pixel * (size * size).min(self.area);
                (glyph * node.text.len() as f32, 0.0)
            }
            "text" | "textPath" | "tspan" => (PER_TEXT, self.area),
            "a" | "g" | "switch" | "use" => (0.0, self.area),
            "image" | "rect" if self.is_large => {
                let side = |name| {
                    self.pixels(node.get(name).map_or(f32::INFINITY, length) + 2.0 * self.stroke)
                };
                let area = (side("width") * side("height")).min(self.area);
                (
                    PER_PIXEL_OF_RECTANGLE * area
                        + self.edges(2.0 * (side("width") + side("height")).min(4.0 * self.side)),
                    area,
                )
            }
            "image" | "svg" | "symbol" => (PER_PIXEL_OF_LAYER * self.area, self.area),
            _ => {
                let corner = self.stroke * self.miter;
                let area = self.pixels(outline + 2.0 * corner).powi(2).min(self.area);
                let edges = self
                    .pixels(outline + count as f32 * corner)
                    .min(count as f32 * self.side);
                (per_pixel * area + self.edges(edges + count as f32), area)
            }
        };
        let is_translucent = node.get("opacity").is_some_and(|opacity| opacity != "1");
        PER_ELEMENT
            + own
            + if has_stroke {
                self.pen.cost(node, outline)
            } else {
                0.0
            }
            + if is_translucent {
                PER_PIXEL_OF_LAYER * area
            } else {
                0.0
            }
    }

    /// For one use of a clip with these `parts`. A browser needs no mask for one rectangle.
    pub(super) fn clip(self, parts: &[&Node<'_>]) -> f32 {
        match parts {
            [only] if only.name == "rect" && only.get("rx").or(only.get("ry")).is_none() => {
                PER_ELEMENT + 0.2 * self.area
            }
            _ => parts
                .iter()
                .map(|part| {
                    Self {
                        scale: f32::INFINITY,
                        ..self
                    }
                    .element(part, 0)
                })
                .sum(),
        }
    }

    /// For one use of a `pattern` with these `parts`, which a browser paints anew. `None` if it is too large.
    pub(super) fn tile(self, pattern: &Node<'_>, parts: &[&Node<'_>]) -> Option<f32> {
        let view = [
            length(pattern.get("width")?),
            length(pattern.get("height")?),
        ];
        let size = view.map(|side| self.pixels(side));
        size.iter()
            .all(|side| TILE_SIDES.contains(side))
            .then_some(())?;
        let tile = Self::new(size, self.scale, view).inside(pattern);
        let parts = parts.iter().map(|part| tile.inside(part).element(part, 0));
        Some(PER_TILE + PER_PIXEL_OF_LAYER * tile.area + parts.sum::<f32>())
    }

    /// For a reference, whatever it turns out to stand for.
    pub(super) fn any_target(self) -> f32 {
        self.edges((TARGET_BYTES_MAX / 2) as f32 * self.side) + 8.0 * PER_PIXEL_OF_LAYER * self.area
    }

    pub(super) fn fonts(family: &str) -> f32 {
        PER_FONT * family.split(',').count() as f32
    }

    /// For drawing `shape` with the dashes of `pattern`.
    pub(super) fn dashes(self, shape: &Node<'_>, pattern: &str) -> f32 {
        let period = 2.0 * length(pattern) / numbers(pattern).count() as f32;
        if !period.is_normal() || matches!(shape.name, "text" | "textPath" | "tspan") {
            return f32::INFINITY;
        }
        let edge = (8.0 + self.pixels(self.stroke)).min(self.side);
        self.edges(EDGES_PER_DASH * edge * outline(shape).0 / period)
    }

    fn edges(self, pixels: f32) -> f32 {
        PER_PIXEL_OF_EDGE * pixels + PER_CROSSING * (pixels / self.side).powi(2)
    }

    fn pixels(self, units: f32) -> f32 {
        Some(units * self.scale)
            .filter(|pixels| !pixels.is_nan())
            .unwrap_or(f32::INFINITY)
    }
}
