//! The outermost start tag of a figure, which says how large it is and where it stands in its line.

use std::fmt::Write;

use fumehood_gate::escape_value;
use fumehood_gate::svg::{FITTED, OWN_LINE};

use super::cost::Prices;
use super::document::{Node, Root};
use super::geometry::{numbers, pixels};

/// A decoration up to this size, in pixels, is an icon: it needs its site's styles to make sense.
const ICON_MAX: f32 = 48.0;
const SIDE_MAX: f32 = 20_000.0;
const SHIFT_MAX: f32 = 200.0;
/// What a width in percent can come to.
const PAGE_WIDTH: f32 = 1280.0;
const LABEL_CHARS_MAX: usize = 500;

pub(super) struct Frame {
    pub(super) start_tag: String,
    pub(super) prices: Prices,
}

impl Frame {
    /// `None` for an `svg` that is hidden, is an icon, or states no size.
    pub(super) fn of(svg: &Node<'_>, root: &Root) -> Option<Self> {
        let view: Vec<_> = numbers(svg.get("viewBox").unwrap_or_default())
            .take(5)
            .collect();
        let ratio = match view[..] {
            [_, _, width, height]
                if width > 0.0 && height > 0.0 && view.iter().all(|own| own.abs() < 1e9) =>
            {
                Some(width / height)
            }
            _ => None,
        };
        let stated = |name| {
            svg.get(name)
                .and_then(|value| Some((value.to_owned(), pixels(value)?)))
        };
        let derived = |side: f32| (format!("{side:.2}"), side);
        let (width, height) = match (stated("width"), stated("height")) {
            (Some(width), Some(height)) => (width, height),
            (None, Some(height)) if svg.get("width") == Some("100%") => {
                (("100%".into(), PAGE_WIDTH), height)
            }
            (None, Some(height)) => (derived(height.1 * ratio?), height),
            (Some(width), None) => (width.clone(), derived(width.1 / ratio?)),
            (None, None) => return None,
        };
        let size = [width.1, height.1];
        // MathJax hides a formula from screen readers too, and gives its size in `ex`.
        let is_decoration = svg.get("aria-hidden") == Some("true") && !height.0.ends_with("ex");
        if size.iter().any(|side| !(1.0..=SIDE_MAX).contains(side))
            || (is_decoration && size.iter().all(|&side| side <= ICON_MAX))
            || svg.get("display") == Some("none")
            || svg.get("hidden").is_some()
        {
            return None;
        }
        let mut start_tag = format!(r#"<svg height="{}" width="{}""#, height.0, width.0);
        if ratio.is_some() {
            _ = write!(
                start_tag,
                r#" viewBox="{} {} {} {}""#,
                view[0], view[1], view[2], view[3]
            );
        }
        let shift = svg.get("vertical-align").filter(|shift| {
            pixels(shift.strip_prefix('-').unwrap_or(shift)).is_some_and(|shift| shift <= SHIFT_MAX)
        });
        let style = if root.has_own_line || svg.get("style") == Some(OWN_LINE) {
            Some(OWN_LINE.to_owned())
        } else if size[0] > PAGE_WIDTH {
            // KaTeX makes its bars 400 em long, for its own styles to cut.
            Some(FITTED.to_owned())
        } else {
            shift.map(|shift| format!("vertical-align:{shift}"))
        };
        let label = svg
            .get("aria-label")
            .unwrap_or(&root.label)
            .split_whitespace();
        let label: String = label
            .flat_map(|word| word.chars().chain([' ']))
            .take(LABEL_CHARS_MAX)
            .collect();
        let label = Some(label.trim_end()).filter(|label| !label.is_empty());
        let others = [
            ("preserveAspectRatio", svg.get("preserveAspectRatio")),
            ("style", style.as_deref()),
            ("role", label.map(|_| "img")),
            ("aria-label", label),
        ];
        for (name, value) in others {
            if let Some(value) = value {
                start_tag.extend([" ", name, "=\""]);
                escape_value(value, &mut start_tag);
                start_tag.push('"');
            }
        }
        start_tag.push('>');
        let scale = ratio.map_or(1.0, |_| (size[0] / view[2]).max(size[1] / view[3]));
        let prices = Prices::new(size, scale, ratio.map_or(size, |_| [view[2], view[3]]));
        Some(Self { start_tag, prices })
    }
}
