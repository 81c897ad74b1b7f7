//! What a stroke costs, in nanoseconds. A browser splits all of a curve to stroke it, even what is out of sight,
//! and takes up to a fifth of a second for one huge circle.

use super::document::Node;
use super::geometry::{numbers, pixels};

pub(super) const EDGES_PER_GLYPH: f32 = 12.0;
/// The largest font that a style can give the text around a figure.
const PAGE_FONT_MAX: f32 = 200.0;
/// Browsers draw no larger font.
const FONT_MAX: f32 = 10_000.0;
const PER_PIXEL_OF_CURVE: f32 = 25.0;
const PER_SQUARE_OF_WIDTH: f32 = 100.0;

#[derive(Clone, Copy)]
pub(super) struct Pen {
    is_down: bool,
    /// Pixels for one unit, at most.
    scale: f32,
    /// In those units, as is the longer side of the nearest view.
    width: f32,
    view: f32,
    font: f32,
}

impl Pen {
    pub(super) fn new(scale: f32, view: f32) -> Self {
        Self {
            is_down: false,
            scale,
            width: 1.0,
            view,
            font: PAGE_FONT_MAX,
        }
    }

    /// The same for `node` and what is inside it, where its transform has this `enlargement`.
    pub(super) fn inside(mut self, node: &Node<'_>, enlargement: f32) -> Self {
        self.is_down |= node.get("stroke").is_some_and(|own| own != "none");
        if let Some(size) = node.get("font-size") {
            self.font = pixels(size)
                .filter(|_| !is_by_font(size))
                .unwrap_or(FONT_MAX);
        }
        self.width = self.length(node, "stroke-width").unwrap_or(self.width);
        if node.parent.is_none() {
            return self;
        }
        self.scale *= enlargement;
        if !matches!(node.name, "svg" | "symbol" | "use") {
            return self;
        }
        // A `use` can size a symbol, so no side counts as less than the view around it.
        let sides = ["width", "height"].map(|name| self.length(node, name).unwrap_or(0.0));
        self.view = self.view.max(sides[0]).max(sides[1]);
        let view: Vec<_> = numbers(node.get("viewBox").unwrap_or_default())
            .take(4)
            .collect();
        if let [_, _, width, height] = view[..] {
            let fit = node.get("preserveAspectRatio").unwrap_or_default();
            let is_filled = fit.contains("none") || fit.contains("slice");
            let side = if is_filled {
                width.min(height)
            } else {
                width.max(height)
            };
            self.scale *= (self.view / side.abs()).max(1.0);
            self.view = self.view.max(width).max(height);
        }
        self
    }

    /// For drawing `node`, which is some text or a shape with this `outline`.
    #[expect(clippy::cast_precision_loss, reason = "it is an estimate")]
    pub(super) fn cost(self, node: &Node<'_>, outline: f32) -> f32 {
        if !self.is_down || self.width == 0.0 {
            return 0.0;
        }
        let radii = ["r", "rx", "ry"].map(|name| self.length(node, name).unwrap_or(0.0));
        let curves = match node.name {
            "" => EDGES_PER_GLYPH * self.font * node.text.len() as f32,
            "path" => outline,
            _ => 4.0 * radii.iter().sum::<f32>(),
        };
        let cost = PER_PIXEL_OF_CURVE * curves * self.scale
            + PER_SQUARE_OF_WIDTH * (self.width * self.scale).powi(2);
        // This takes infinity for what is not a number.
        f32::INFINITY.min(cost)
    }

    /// `None` for a word such as `inherit`.
    fn length(self, node: &Node<'_>, name: &str) -> Option<f32> {
        let value = node
            .get(name)
            .filter(|own| own.contains(char::is_numeric))?;
        Some(match value.strip_suffix('%') {
            Some(percent) => pixels(percent).map_or(f32::INFINITY, |own| own / 100.0 * self.view),
            None if is_by_font(value) => {
                pixels(value).map_or(f32::INFINITY, |own| own / 8.0 * self.font)
            }
            None => pixels(value).unwrap_or(f32::INFINITY),
        })
    }
}

fn is_by_font(length: &str) -> bool {
    matches!(length.as_bytes(), [.., b'e' | b'E', _])
}
