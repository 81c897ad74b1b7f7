//! What figures may cost a browser to paint, in nanoseconds. It takes each shape to fill its figure and each
//! line to cross it, so it needs no geometry. The `pages` benchmark has the shapes that the weights come from.

use super::document::Node;

/// For all figures of a body.
pub(super) const PAINT_MAX: f32 = 3e9;
/// A browser paints no more than about this of one figure at a time.
const WINDOW: [f32; 2] = [1280.0, 1200.0];

const PER_ELEMENT: f32 = 20_000.0;
const PER_TEXT: f32 = 200_000.0;
const PER_FONT: f32 = 2_000_000.0;
const PER_PIXEL: f32 = 0.6;
/// For a gradient, an image, a clip or an `opacity`.
const PER_PIXEL_OF_LAYER: f32 = 4.0;
const PER_NUMBER_AND_ROW: f32 = 15.0;
const NUMBERS_PER_GLYPH: f32 = 40.0;
const NUMBERS_PER_DASH: f32 = 8.0;

/// The prices in one figure.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    area: f32,
    per_number: f32,
}

#[expect(clippy::cast_precision_loss, reason = "they are estimates")]
impl Prices {
    pub(super) fn new([width, height]: [f32; 2]) -> Self {
        let (width, height) = (width.min(WINDOW[0]), height.min(WINDOW[1]));
        Self {
            area: width * height,
            per_number: PER_NUMBER_AND_ROW * (20.0 + width.midpoint(height)),
        }
    }

    pub(super) fn element(self, node: &Node<'_>) -> f32 {
        let outline = node.get("d").or(node.get("points")).unwrap_or_default();
        let own = match node.name {
            "" => self.per_number * NUMBERS_PER_GLYPH * node.text.len() as f32,
            "text" | "textPath" | "tspan" => PER_TEXT,
            "a" | "g" | "switch" | "use" => 0.0,
            "image" | "svg" | "symbol" => self.layer(),
            _ => PER_PIXEL * self.area + self.per_number * (16 + numbers(outline).count()) as f32,
        };
        let is_translucent = node.get("opacity").is_some_and(|opacity| opacity != "1");
        PER_ELEMENT + own + if is_translucent { self.layer() } else { 0.0 }
    }

    pub(super) fn layer(self) -> f32 {
        PER_PIXEL_OF_LAYER * self.area
    }

    pub(super) fn fonts(family: &str) -> f32 {
        PER_FONT * family.split(',').count() as f32
    }

    /// For drawing `shape` with `dashes`. It has no end where a unit makes that impossible to tell.
    pub(super) fn dashes(self, shape: &Node<'_>, dashes: &str) -> f32 {
        let has_unit = |value: &str| {
            value
                .replace("px", "")
                .contains(|next: char| next == '%' || next.is_alphabetic())
        };
        let sides = "height r rx ry width x1 x2 y1 y2"
            .split(' ')
            .filter_map(|name| shape.get(name));
        if has_unit(dashes)
            || sides.clone().any(has_unit)
            || matches!(shape.name, "text" | "textPath" | "tspan")
        {
            return f32::INFINITY;
        }
        let outline = shape.get("d").or(shape.get("points")).unwrap_or_default();
        let length =
            if outline.contains(|next: char| next.is_alphabetic() && !"CLMQZz".contains(next)) {
                8.0 * numbers(outline).map(f32::abs).sum::<f32>()
            } else {
                // The way back to the start is no longer than the way out.
                2.0 * numbers(outline)
                    .zip(numbers(outline).skip(2))
                    .map(|(from, to)| (to - from).abs())
                    .sum::<f32>()
            };
        let length = length + 8.0 * sides.flat_map(numbers).map(f32::abs).sum::<f32>();
        let mean = numbers(dashes).sum::<f32>() / numbers(dashes).count() as f32;
        let cost = self.per_number * NUMBERS_PER_DASH * length / (2.0 * mean);
        if cost >= 0.0 { cost } else { f32::INFINITY }
    }
}

/// Those in `text`, where `1-2.5.5` is three.
pub(super) fn numbers(mut text: &str) -> impl Iterator<Item = f32> {
    std::iter::from_fn(move || {
        text = &text[text.find(|next: char| next.is_ascii_digit() || "-.".contains(next))?..];
        let (mut has_point, mut last) = (false, b'e');
        let length = text.bytes().enumerate().position(|(at, byte)| {
            let belongs = match byte {
                b'.' => !std::mem::replace(&mut has_point, true),
                b'+' | b'-' => last | 0x20 == b'e',
                b'e' | b'E' => text
                    .as_bytes()
                    .get(at + 1)
                    .is_some_and(|next| !next.is_ascii_alphabetic()),
                _ => byte.is_ascii_digit(),
            };
            last = byte;
            !belongs
        });
        let number;
        (number, text) = text.split_at(length.unwrap_or(text.len()));
        Some(number.parse().unwrap_or(0.0))
    })
}
