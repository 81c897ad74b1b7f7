//! What an element's inline style does to it, read in one pass.

use super::is_in;
use super::tag::Tag;
use crate::policy::style::Style;

/// Further left or up than this, in pixels, nothing is meant to be seen.
const OFF_SCREEN: f32 = -999.0;

const DIRECTIONS: &[(&str, &str)] = &[("ltr", "ltr"), ("rtl", "rtl")];
const NUMBERINGS: &[(&str, &str)] = &[
    ("lower-alpha", "a"),
    ("lower-latin", "a"),
    ("lower-roman", "i"),
    ("upper-alpha", "A"),
    ("upper-latin", "A"),
    ("upper-roman", "I"),
];

#[derive(Default)]
pub(super) struct InlineStyle {
    pub(super) is_invisible: bool,
    pub(super) has_no_font_size: bool,
    /// The width and the height.
    pub(super) size: [Extent; 2],
    /// As a value of `dir`.
    pub(super) direction: Option<&'static str>,
    /// As a list's `type`.
    pub(super) numbering: Option<&'static str>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Extent {
    #[default]
    Unstated,
    /// `auto`: as large as the picture is.
    Natural,
    /// A pixel or less.
    Tiny,
    Larger,
}

impl InlineStyle {
    #[inline]
    pub(super) fn of(tag: &Tag<'_, '_>) -> Self {
        tag.get("style").map_or_else(Self::default, |style| {
            Self::from_style(&tag.element.name, &Style::new(style))
        })
    }

    fn from_style(element: &str, style: &Style<'_>) -> Self {
        #[rustfmt::skip]
        let [
            display, visibility, opacity, overflow, position, left, top, font_size,
            width, height, max_width, max_height, direction, list_style, list_style_type,
        ] = style.values(&[
            "display", "visibility", "opacity", "overflow", "position", "left", "top", "font-size",
            "width", "height", "max-width", "max-height", "direction", "list-style", "list-style-type",
        ]);
        let is_clipped_away = is_in(&["hidden", "clip"], overflow)
            && [width, height, max_width, max_height]
                .into_iter()
                .any(is_zero)
            && !has_room_without_size(style);
        let is_off_screen = is_in(&["absolute", "fixed"], position)
            && [left, top]
                .into_iter()
                .filter_map(pixels)
                .any(|at| at <= OFF_SCREEN);
        Self {
            is_invisible: display.eq_ignore_ascii_case("none")
                || is_in(&["hidden", "collapse"], visibility)
                || (is_zero(opacity) && !fades_in(element, style))
                || is_clipped_away
                || is_off_screen,
            has_no_font_size: is_zero(font_size),
            size: [Extent::of(width, max_width), Extent::of(height, max_height)],
            direction: translate(direction, DIRECTIONS),
            numbering: translate(list_style_type, NUMBERINGS)
                .or_else(|| translate(list_style, NUMBERINGS)),
        }
    }
}

impl Extent {
    fn of(length: &str, max_length: &str) -> Self {
        let is_tiny = |length| pixels(length).is_some_and(|pixels| (0.0..=1.0).contains(&pixels));
        if is_tiny(length) || is_tiny(max_length) {
            Self::Tiny
        } else if length.is_empty() {
            Self::Unstated
        } else if is_in(&["auto", "initial", "unset"], length) {
            Self::Natural
        } else {
            Self::Larger
        }
    }
}

/// A responsive player sits in a box with no height, which its padding holds open.
fn has_room_without_size(style: &Style<'_>) -> bool {
    let values = style.values(&["padding", "padding-bottom", "padding-top", "min-height"]);
    let mut lengths = values.into_iter().flat_map(str::split_ascii_whitespace);
    lengths.any(|length| !is_zero(length))
}

/// An image or a block that starts transparent is usually about to be shown.
fn fades_in(element: &str, style: &Style<'_>) -> bool {
    const MOTION: [&str; 6] = [
        "animation",
        "animation-name",
        "transform",
        "transition",
        "transition-duration",
        "will-change",
    ];
    matches!(element, "iframe" | "img" | "picture" | "video") || style.values(&MOTION) != [""; 6]
}

fn translate(value: &str, keywords: &[(&str, &'static str)]) -> Option<&'static str> {
    value.split_ascii_whitespace().find_map(|word| {
        let known = keywords
            .iter()
            .find(|(css, _)| css.eq_ignore_ascii_case(word));
        known.map(|&(_, html)| html)
    })
}

fn is_zero(length: &str) -> bool {
    pixels(length) == Some(0.0)
}

/// A length with no unit or in `px`, or zero in any unit.
fn pixels(length: &str) -> Option<f32> {
    let number = length.trim_end_matches(|next: char| next.is_ascii_alphabetic() || next == '%');
    if number.is_empty() {
        return None;
    }
    let unit = &length[number.len()..];
    let number: f32 = number.trim_ascii_end().parse().ok()?;
    (number == 0.0 || is_in(&["", "px"], unit)).then_some(number)
}
