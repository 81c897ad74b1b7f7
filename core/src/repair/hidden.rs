//! What the reader of the original page never saw.

use crate::markup::{Kind, Namespace, StartTag};
use crate::policy::style::Style;

const DIMENSIONS: [&str; 2] = ["width", "height"];

/// Whether the element goes, with all that is in it.
pub(super) fn is_hidden(tag: &StartTag<'_, '_>, style: &Style<'_>) -> bool {
    let name = &*tag.element.name;
    let by_nature = match tag.namespace {
        Namespace::Svg => true,
        Namespace::MathMl => matches!(name, "annotation" | "annotation-xml"),
        Namespace::Html => {
            matches!(name, "datalist" | "noembed" | "noframes" | "template")
                || (name == "dialog" && tag.get("open").is_none())
        }
    };
    by_nature
        || matches!(tag.element.kind, Kind::Script | Kind::Style | Kind::Title)
        // Text that is hidden "until found" is a collapsed section, which a click or a search opens.
        || tag.get("hidden").is_some_and(|state| !state.eq_ignore_ascii_case("until-found"))
        || (!style.is_empty() && is_hidden_by_style(name, style))
}

fn is_hidden_by_style(name: &str, style: &Style<'_>) -> bool {
    let is_zero = |property| style.get(property).and_then(pixels) == Some(0.0);
    // An image or a block that starts transparent is usually about to be faded in.
    let fades_in = || {
        matches!(name, "img" | "picture" | "video")
            || ["animation", "transform", "transition"]
                .iter()
                .any(|property| style.get(property).is_some())
    };
    style.is("display", "none")
        || style.is("visibility", "hidden")
        || style.is("visibility", "collapse")
        || (is_zero("max-height") && style.is("overflow", "hidden"))
        || (is_zero("opacity") && !fades_in())
}

/// Whether an image or frame is there only to be fetched: no stated dimension is over a pixel.
pub(super) fn is_pixel(tag: &StartTag<'_, '_>, style: &Style<'_>) -> bool {
    let is_tiny_in = |dimension| match style.get(dimension) {
        Some(length) => Some(is_tiny(length)),
        None => tag
            .get(dimension)
            .filter(|length| !length.is_empty())
            .map(|length| is_tiny(&length)),
    };
    matches!(
        DIMENSIONS.map(is_tiny_in),
        [Some(true), Some(true) | None] | [None, Some(true)]
    )
}

/// For an image that is no pixel, the attributes that say it is one. Some frameworks write
/// `width="0"` and give the real size in a `style`, which does not stay.
pub(super) fn overridden_pixel_sizes(tag: &StartTag<'_, '_>) -> impl Iterator<Item = &'static str> {
    let is_pixel_without_style = is_pixel(tag, &Style::default());
    DIMENSIONS
        .into_iter()
        .filter(move |_| is_pixel_without_style)
}

fn is_tiny(length: &str) -> bool {
    pixels(length).is_some_and(|pixels| pixels <= 1.0)
}

/// A length with no unit or in `px`, or zero in any unit.
fn pixels(length: &str) -> Option<f32> {
    let length = length.trim_ascii().trim_end_matches(';');
    let number = length.trim_end_matches(|next: char| next.is_ascii_alphabetic() || next == '%');
    let unit = &length[number.len()..];
    let number: f32 = number.trim_ascii_end().parse().ok()?;
    (number == 0.0 || unit.is_empty() || unit.eq_ignore_ascii_case("px")).then_some(number)
}
