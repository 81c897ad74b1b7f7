//! What the reader of the original page never saw. A test holds these rules to Chromium.

use super::inline_style::{Axis, Display, InlineStyle, Length, Overflow};
use super::tag::{is_table_part, starts_a_line};
use super::words::has_class;
use crate::html::{Keywords, Name, Namespace, StartTag, tag};

/// Further left or up than this, in pixels, nothing is meant to be seen.
const OFF_SCREEN: f32 = -999.0;

/// Whether no style could make the element part of the article.
#[inline]
pub(super) fn is_never_shown(element: &StartTag<'_>, follows_formula: bool) -> bool {
    match (element.namespace, element.name) {
        (Namespace::Svg, _)
        | (_, tag::title)
        | (Namespace::MathMl, tag::annotation | tag::annotation_xml)
        | (Namespace::Html, tag::datalist | tag::noembed | tag::noframes) => true,
        // KaTeX follows its MathML with the same formula in spans, a jumble without their styles.
        _ => follows_formula && has_class(element, &const { Keywords::new(&["katex-html"]) }),
    }
}

/// Whether the element goes, with all that is in it. `visibility` is another matter, since a child can
/// undo it.
#[inline]
pub(super) fn is_hidden(
    element: &StartTag<'_>,
    style: &InlineStyle,
    in_flex_or_grid: bool,
) -> bool {
    if element.attributes.is_empty() {
        return element.name == tag::dialog;
    }
    match style.display {
        Some(Display::None) => return true,
        Some(Display::Contents) => return false,
        None if is_hidden_by_attribute(element) => return true,
        _ => {}
    }
    // What starts transparent is usually about to fade in.
    let fades_in = style.is_animated
        || matches!(
            element.name,
            tag::iframe | tag::img | tag::picture | tag::video
        );
    (style.is_transparent && !fades_in)
        || (style.is_positioned_apart && style.axes.iter().any(is_off_screen))
        || (is_clipped_away(style) && takes_a_size(element.name, style, in_flex_or_grid))
}

fn is_hidden_by_attribute(element: &StartTag<'_>) -> bool {
    // Text that is hidden "until found" is a collapsed section, which a click or a search opens.
    (element.get("hidden")).is_some_and(|state| !state.eq_ignore_ascii_case("until-found"))
        || (element.name == tag::dialog && element.get("open").is_none())
}

fn is_off_screen(axis: &Axis) -> bool {
    match (axis.insets, axis.size) {
        // Far out on both sides is a way to centre a box.
        ([_, Length::Pixels(..=OFF_SCREEN)], _) => false,
        ([Length::Pixels(start), _], Length::Pixels(size)) => {
            start <= OFF_SCREEN && start + size <= 0.0
        }
        ([Length::Pixels(start), _], _) => start <= OFF_SCREEN,
        _ => false,
    }
}

fn is_clipped_away(style: &InlineStyle) -> bool {
    let scrolls = style
        .axes
        .iter()
        .any(|axis| axis.overflow == Overflow::Scroll);
    let has_no_room = |axis: &Axis| {
        // A responsive player sits in a box with no height, which its padding holds open.
        [axis.size, axis.max_size].contains(&Length::Pixels(0.0))
            && !axis.min_size.exceeds(0.0)
            && axis.is_padded == [false; 2]
    };
    (style.axes.iter())
        .any(|axis| (scrolls || axis.overflow == Overflow::Clip) && has_no_room(axis))
}

/// Inline text ignores a width or a height, and a table grows to hold its content.
fn takes_a_size(name: Name, style: &InlineStyle, in_flex_or_grid: bool) -> bool {
    let display = style.display.unwrap_or(match name {
        tag::button
        | tag::embed
        | tag::iframe
        | tag::img
        | tag::input
        | tag::object
        | tag::select
        | tag::textarea
        | tag::video => Display::Box,
        _ if name == tag::table || is_table_part(name) => Display::Table,
        _ if starts_a_line(name) => Display::Box,
        _ => Display::Inline,
    });
    match display {
        Display::Box | Display::Layout => true,
        Display::Inline => in_flex_or_grid || style.floats || style.is_positioned_apart,
        Display::Contents | Display::None | Display::Table => false,
    }
}
