//! The size of an image or a frame, from its attributes and its style.

use super::inline_style::{Axis, InlineStyle, Length};
use super::tag::Change;
use crate::html::{StartTag, tag};

const SIDES: [&str; 2] = ["width", "height"];

/// Up to this many pixels, an image is part of a line of text.
pub(super) const ICON_MAX: f32 = 32.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Unstated,
    /// A pixel or less.
    Tiny,
    Larger,
}

/// Whether an image or frame is there only to be fetched: no stated side is over a pixel.
pub(super) fn is_pixel(element: &StartTag<'_>, style: &InlineStyle) -> bool {
    let extent_of = |side: usize| match (styled_extent(&style.axes[side]), style.axes[side].size) {
        // Next.js writes `width="0"` on pictures that come in several sizes.
        (Extent::Unstated, Length::Auto) if element.get("srcset").is_some() => Extent::Larger,
        (Extent::Unstated, _) => extent(stated(element, side)),
        (styled, _) => styled,
    };
    match extent_of(0) {
        Extent::Larger => false,
        Extent::Tiny => extent_of(1) != Extent::Larger,
        Extent::Unstated => extent_of(1) == Extent::Tiny,
    }
}

fn extent(length: Length) -> Extent {
    match length {
        Length::Unstated | Length::Auto => Extent::Unstated,
        _ if length.exceeds(1.0) => Extent::Larger,
        _ => Extent::Tiny,
    }
}

fn styled_extent(axis: &Axis) -> Extent {
    match (extent(axis.min_size), extent(axis.max_size)) {
        (Extent::Larger, _) => Extent::Larger,
        (_, Extent::Tiny) => Extent::Tiny,
        _ => extent(axis.size),
    }
}

/// A browser reads the number and ignores what follows: `1px`, or the `1/` of `<img height=1/>`.
fn stated(element: &StartTag<'_>, side: usize) -> Length {
    let text = if side == 0 {
        element.get(SIDES[0])
    } else {
        element.get(SIDES[1])
    };
    let Some(text) = text else {
        return Length::Unstated;
    };
    if let (Ok(pixels), false) = (text.parse::<u16>(), text.starts_with('+')) {
        return Length::Pixels(pixels.into());
    }
    let text = text.trim_ascii_start();
    let unit = text.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    match text[..text.len() - unit.len()].parse() {
        Ok(number) if unit.starts_with('%') => Length::Percent(number),
        Ok(number) => Length::Pixels(number),
        Err(_) => Length::Unstated,
    }
}

enum Side {
    Unchanged,
    Removed,
    Set(String),
}

/// What the `width` and `height` attributes become, once the style that overrode them is gone.
pub(super) struct Size {
    sides: [Side; 2],
    /// The larger side, if one is known in pixels.
    pub(super) pixels: Option<f32>,
}

impl Size {
    /// For an element that is not a [pixel](is_pixel). Unless it `translates`, the style only removes
    /// sizes that would hide the element.
    pub(super) fn of(element: &StartTag<'_>, style: &InlineStyle, translates: bool) -> Self {
        let own = [stated(element, 0), stated(element, 1)];
        let is_styled =
            |axis: &Axis| [axis.size, axis.min_size, axis.max_size] != [Length::Unstated; 3];
        if !style.axes.iter().any(is_styled) && !own.map(extent).contains(&Extent::Tiny) {
            return Self {
                sides: [Side::Unchanged, Side::Unchanged],
                pixels: own.into_iter().filter_map(Length::pixels).reduce(f32::max),
            };
        }
        // Some frameworks write `width="0"` and give the real size in a style.
        let is_false = |side: usize| {
            extent(own[side]) == Extent::Tiny
                && (styled_extent(&style.axes[side]) == Extent::Larger
                    || (extent(own[1 - side]) != Extent::Larger && !is_pixel(element, style)))
        };
        let mut sides = [0, 1].map(|side| {
            if is_false(side) {
                Side::Removed
            } else {
                Side::Unchanged
            }
        });
        let mut pixels = own.map(|length| length.pixels().filter(|&pixels| pixels > 1.0));
        let styled = [0, 1]
            .map(|side| styled_pixels(&style.axes[side], pixels[side]).filter(|_| translates));
        if styled != [None; 2] {
            let scaled = |side: usize| Some(pixels[side]? * styled[1 - side]? / pixels[1 - side]?);
            pixels = [0, 1].map(|side| styled[side].or_else(|| scaled(side)).map(f32::round));
            sides = pixels
                .map(|side| side.map_or(Side::Removed, |pixels| Side::Set(pixels.to_string())));
        }
        let Axis { size, min_size, .. } = style.axes[0];
        // A frame has no width of its own to fall back on.
        if let (
            tag::iframe,
            true,
            (Length::Percent(percent @ 2.0..), _) | (_, Length::Percent(percent @ 2.0..)),
        ) = (element.name, translates, (size, min_size))
        {
            sides[0] = Side::Set(format!("{}%", percent.round().min(100.0)));
        }
        Self {
            sides,
            pixels: pixels.into_iter().flatten().reduce(f32::max),
        }
    }

    pub(super) fn square(pixels: f32) -> Self {
        Self {
            sides: [(); 2].map(|()| Side::Set(pixels.to_string())),
            pixels: Some(pixels),
        }
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        (SIDES.into_iter().zip(&self.sides)).filter_map(|(name, side)| match side {
            Side::Unchanged => None,
            Side::Removed => Some((name, None)),
            Side::Set(value) => Some((name, Some(value.as_str()))),
        })
    }
}

/// The side that the style gives, if that is in pixels and could differ from the `own` one.
fn styled_pixels(axis: &Axis, own: Option<f32>) -> Option<f32> {
    const SIDE_MAX: f32 = 100_000.0;
    let limit = axis.max_size.pixels().unwrap_or(f32::INFINITY);
    let pixels = match (axis.size, own) {
        (Length::Pixels(pixels), _) => pixels.min(limit),
        (_, Some(own)) if own > limit => limit,
        (_, None) if limit <= ICON_MAX => limit,
        _ => return None,
    };
    let pixels = pixels.max(axis.min_size.pixels().unwrap_or(0.0));
    (2.0..SIDE_MAX).contains(&pixels).then_some(pixels)
}
