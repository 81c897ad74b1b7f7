//! What an element's `style` attribute says, as far as the repairs care.

use std::borrow::Cow;

use super::emphasis::Emphasis;
use super::words::is_in;
use crate::budget::{Meter, Stop};
use crate::css::{Declaration, Part, Value, declarations, winners};

const WORK_PER_BYTE: usize = 12;
/// The size of text that no style has changed.
const PIXELS_PER_EM: f32 = 16.0;

/// One side of a box, or its distance from an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    Unstated,
    Auto,
    Pixels(f32),
    Percent(f32),
    /// It depends on the page, like `50vw` or `calc()`.
    Unknown,
}

impl Length {
    pub(super) fn pixels(self) -> Option<f32> {
        match self {
            Self::Pixels(pixels) => Some(pixels),
            _ => None,
        }
    }

    /// Whether it is stated, and may be more than `pixels`.
    pub(super) fn exceeds(self, pixels: f32) -> bool {
        match self {
            Self::Unstated | Self::Auto => false,
            Self::Pixels(own) => own > pixels,
            Self::Percent(percent) => percent > 0.0,
            Self::Unknown => true,
        }
    }
}

/// What a style says of the horizontal or the vertical.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) size: Length,
    pub(super) min_size: Length,
    pub(super) max_size: Length,
    /// `left` and `right`, or `top` and `bottom`.
    pub(super) insets: [Length; 2],
    /// Whether each of the two ends has padding.
    pub(super) is_padded: [bool; 2],
    pub(super) overflow: Overflow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overflow {
    Visible,
    /// It cuts off this axis alone.
    Clip,
    /// `hidden`, `auto` or `scroll`, which cut off both.
    Scroll,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Display {
    None,
    /// It has no box, so no size or opacity.
    Contents,
    /// It takes no size.
    Inline,
    /// A table or a part of one, which grows to hold its content.
    Table,
    /// A flex or grid container, whose children are all boxes.
    Layout,
    Box,
}

/// What becomes of the white space in text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum WhiteSpace {
    #[default]
    Collapses,
    KeepsLines,
    KeepsLinesAndSpaces,
    /// That, and lines do not wrap.
    Preformatted,
}

#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub(super) struct InlineStyle {
    pub(super) display: Option<Display>,
    pub(super) is_visible: Option<bool>,
    pub(super) is_transparent: bool,
    pub(super) is_animated: bool,
    pub(super) is_positioned_apart: bool,
    pub(super) floats: bool,
    /// The horizontal, then the vertical.
    pub(super) axes: [Axis; 2],
    pub(super) has_no_font_size: bool,
    /// Known only where white space is kept and lines wrap, since it matters nowhere else.
    pub(super) is_monospace: bool,
    pub(super) is_unselectable: bool,
    pub(super) white_space: Option<WhiteSpace>,
    pub(super) adds: Emphasis,
    pub(super) cancels: Emphasis,
    pub(super) background_url: Option<String>,
    pub(super) tiles_background: bool,
    /// As a value of `dir`.
    pub(super) direction: Option<&'static str>,
    /// As a list's `type`.
    pub(super) numbering: Option<&'static str>,
}

impl InlineStyle {
    /// That of an element with no `style`.
    pub(super) const NONE: Self = Self {
        display: None,
        is_visible: None,
        is_transparent: false,
        is_animated: false,
        is_positioned_apart: false,
        floats: false,
        axes: [Axis {
            size: Length::Unstated,
            min_size: Length::Unstated,
            max_size: Length::Unstated,
            insets: [Length::Unstated; 2],
            is_padded: [false; 2],
            overflow: Overflow::Visible,
        }; 2],
        has_no_font_size: false,
        is_monospace: false,
        is_unselectable: false,
        white_space: None,
        adds: Emphasis::NONE,
        cancels: Emphasis::NONE,
        background_url: None,
        tiles_background: false,
        direction: None,
        numbering: None,
    };

    pub(super) fn read(text: &str, meter: &Meter<'_>) -> Result<Self, Stop> {
        meter.work_per_byte(WORK_PER_BYTE, text.len())?;
        let (mut style, mut has_important) = (Self::NONE, false);
        for declaration in declarations(text) {
            has_important |= declaration.is_important;
            style.apply(&declaration);
        }
        if has_important {
            meter.work_per_byte(WORK_PER_BYTE, text.len())?;
            for declaration in declarations(text).filter(|found| found.is_important) {
                style.apply(&declaration);
            }
        }
        if style.white_space == Some(WhiteSpace::KeepsLinesAndSpaces) {
            meter.work_per_byte(WORK_PER_BYTE, text.len())?;
            let is_font = |found: &Declaration<'_>| matches!(&*found.name, "font" | "font-family");
            let [font] = winners(text, |found| is_font(found).then_some(0));
            style.is_monospace = font.is_some_and(is_monospace);
        }
        Ok(style)
    }

    /// A value that a browser rejects changes nothing, so each arm gives `None` for one.
    fn apply(&mut self, Declaration { name, value, .. }: &Declaration<'_>) -> Option<()> {
        let (value, [across, down]) = (*value, &mut self.axes);
        match &**name {
            "display" => self.display = Some(display(value)?),
            "visibility" => {
                self.is_visible = match &*keyword(value)? {
                    "visible" | "initial" => Some(true),
                    "hidden" | "collapse" => Some(false),
                    word if is_global(word) => None,
                    _ => return None,
                };
            }
            "opacity" => {
                self.is_transparent = match value.single()? {
                    Part::Number(opacity) | Part::Percentage(opacity) => opacity <= 0.0,
                    _ => is_global(&keyword(value)?).then_some(false)?,
                };
            }
            "animation"
            | "animation-name"
            | "transform"
            | "transition"
            | "transition-duration"
            | "will-change" => self.is_animated |= !value.has_keyword("none"),
            "position" => {
                self.is_positioned_apart = matches!(&*keyword(value)?, "absolute" | "fixed");
            }
            "float" => self.floats = matches!(&*keyword(value)?, "left" | "right"),
            "width" => across.size = size(value)?,
            "height" => down.size = size(value)?,
            "min-width" => across.min_size = size(value)?,
            "min-height" => down.min_size = size(value)?,
            "max-width" => across.max_size = size(value)?,
            "max-height" => down.max_size = size(value)?,
            "left" => across.insets[0] = length(&value.single()?)?,
            "right" => across.insets[1] = length(&value.single()?)?,
            "top" => down.insets[0] = length(&value.single()?)?,
            "bottom" => down.insets[1] = length(&value.single()?)?,
            "padding" => {
                let mut sides = value.parts().map(|side| side.pixels() != Some(0.0));
                let top = sides.next()?;
                let right = sides.next().unwrap_or(top);
                down.is_padded = [top, sides.next().unwrap_or(top)];
                across.is_padded = [sides.next().unwrap_or(right), right];
            }
            "padding-left" => across.is_padded[0] = value.pixels() != Some(0.0),
            "padding-right" => across.is_padded[1] = value.pixels() != Some(0.0),
            "padding-top" => down.is_padded[0] = value.pixels() != Some(0.0),
            "padding-bottom" => down.is_padded[1] = value.pixels() != Some(0.0),
            "overflow" => {
                let mut parts = value.parts();
                let first = overflow(&parts.next()?)?;
                down.overflow = parts
                    .next()
                    .map_or(Some(first), |second| overflow(&second))?;
                across.overflow = first;
            }
            "overflow-x" => across.overflow = overflow(&value.single()?)?,
            "overflow-y" => down.overflow = overflow(&value.single()?)?,
            "background" | "background-image" => {
                self.background_url = value.parts().find_map(|part| match part {
                    Part::Url(url) => Some(String::from(&*url)),
                    _ => None,
                });
                self.tiles_background |= self.background_url.is_some() && tiles(value);
            }
            "background-repeat" => self.tiles_background = tiles(value),
            "user-select" | "-webkit-user-select" => {
                self.is_unselectable = keyword(value)? == "none";
            }
            name => self.apply_to_text(name, value)?,
        }
        Some(())
    }

    fn apply_to_text(&mut self, name: &str, value: Value<'_>) -> Option<()> {
        match name {
            "font" => self.apply_font(value),
            "font-size" => self.has_no_font_size = value.pixels() == Some(0.0),
            "font-weight" => self.set(Emphasis::BOLD, is_bold(&value.single()?)?),
            "font-style" => {
                let is_slanted = value.has_keyword("italic") || value.has_keyword("oblique");
                (is_slanted || keyword(value)? == "normal")
                    .then(|| self.set(Emphasis::ITALIC, is_slanted))?;
            }
            "text-decoration" | "text-decoration-line" => {
                self.set(Emphasis::UNDERLINED, value.has_keyword("underline"));
                self.set(Emphasis::STRUCK, value.has_keyword("line-through"));
            }
            "vertical-align" | "font-variant-position" => {
                let word = keyword(value).unwrap_or_default();
                self.adds.set(Emphasis::RAISED, word == "super");
                self.adds.set(Emphasis::LOWERED, word == "sub");
            }
            "white-space" | "white-space-collapse" => {
                self.white_space = Some(match &*keyword(value)? {
                    "normal" | "nowrap" | "collapse" => WhiteSpace::Collapses,
                    "pre-line" | "preserve-breaks" => WhiteSpace::KeepsLines,
                    "pre-wrap" | "break-spaces" | "preserve" => WhiteSpace::KeepsLinesAndSpaces,
                    "pre" => WhiteSpace::Preformatted,
                    _ => return None,
                });
            }
            "direction" => {
                self.direction = Some(translate(value, &[("ltr", "ltr"), ("rtl", "rtl")])?);
            }
            "list-style" | "list-style-type" => {
                #[rustfmt::skip]
                const NUMBERINGS: &[(&str, &str)] = &[
                    ("lower-alpha", "a"), ("lower-latin", "a"), ("lower-roman", "i"),
                    ("upper-alpha", "A"), ("upper-latin", "A"), ("upper-roman", "I"),
                ];
                self.numbering = translate(value, NUMBERINGS);
            }
            _ => {}
        }
        Some(())
    }

    /// The weight and the slant come before the size. One that is not stated is left as it was:
    /// editors copy this shorthand onto tags that were meant to keep their emphasis.
    fn apply_font(&mut self, value: Value<'_>) {
        let is_size = |part: &Part<'_>| matches!(part, Part::Dimension(..) | Part::Percentage(_));
        for part in value.parts().take_while(|part| !is_size(part)).take(4) {
            match &part {
                Part::Keyword(word)
                    if word.eq_ignore_ascii_case("italic")
                        || word.eq_ignore_ascii_case("oblique") =>
                {
                    self.set(Emphasis::ITALIC, true);
                }
                _ if is_bold(&part) == Some(true) => self.set(Emphasis::BOLD, true),
                _ => {}
            }
        }
        self.has_no_font_size = value
            .parts()
            .next()
            .is_some_and(|size| size.pixels() == Some(0.0));
    }

    fn set(&mut self, emphasis: Emphasis, is_on: bool) {
        self.adds.set(emphasis, is_on);
        self.cancels.set(emphasis, !is_on);
    }
}

/// A `var()` may stand for anything, so it reads as a keyword that says nothing.
fn keyword(value: Value<'_>) -> Option<Cow<'_, str>> {
    let is_variable = || matches!(value.single(), Some(Part::Function(name, _)) if name.eq_ignore_ascii_case("var"));
    (value.keyword()).or_else(|| is_variable().then_some("unset".into()))
}

/// Whether every property takes `word`.
fn is_global(word: &str) -> bool {
    matches!(
        word,
        "inherit" | "initial" | "revert" | "revert-layer" | "unset"
    )
}

fn display(value: Value<'_>) -> Option<Display> {
    let Some(word) = keyword(value) else {
        let is_pair = value.has_keyword("block") || value.has_keyword("inline");
        return (is_pair && !value.has_keyword("none")).then_some(Display::Inline);
    };
    Some(match &*word {
        "none" => Display::None,
        "contents" => Display::Contents,
        "block" | "flow" | "flow-root" | "inline-block" | "list-item" | "table-caption"
        | "-webkit-box" | "-webkit-inline-box" => Display::Box,
        "flex"
        | "grid"
        | "inline-flex"
        | "inline-grid"
        | "-webkit-flex"
        | "-webkit-inline-flex" => Display::Layout,
        "inline-table" | "table" | "table-cell" | "table-column" | "table-column-group"
        | "table-footer-group" | "table-header-group" | "table-row" | "table-row-group" => {
            Display::Table
        }
        "inline" | "math" | "ruby" | "ruby-text" => Display::Inline,
        word if is_global(word) => Display::Inline,
        _ => return None,
    })
}

fn length(part: &Part<'_>) -> Option<Length> {
    let is_em = |unit: &str| unit.eq_ignore_ascii_case("em") || unit.eq_ignore_ascii_case("rem");
    Some(match part {
        Part::Percentage(percent) => Length::Percent(*percent),
        Part::Dimension(ems, unit) if is_em(unit) => Length::Pixels(ems * PIXELS_PER_EM),
        Part::Number(_) | Part::Dimension(..) => {
            part.pixels().map_or(Length::Unknown, Length::Pixels)
        }
        Part::Keyword(word) if is_in(&["auto", "initial", "none", "unset"], word) => Length::Auto,
        Part::Keyword(_) | Part::Function(..) => Length::Unknown,
        _ => return None,
    })
}

fn size(value: Value<'_>) -> Option<Length> {
    length(&value.single()?)
        .filter(|length| !matches!(length, Length::Pixels(..0.0) | Length::Percent(..0.0)))
}

fn overflow(part: &Part<'_>) -> Option<Overflow> {
    match part {
        Part::Keyword(word) if is_in(&["auto", "hidden", "overlay", "scroll"], word) => {
            Some(Overflow::Scroll)
        }
        Part::Keyword(word) if word.eq_ignore_ascii_case("clip") => Some(Overflow::Clip),
        Part::Keyword(_) | Part::Function(..) => Some(Overflow::Visible),
        _ => None,
    }
}

fn is_bold(weight: &Part<'_>) -> Option<bool> {
    match weight {
        Part::Number(weight @ 1.0..=1000.0) => Some(*weight >= 600.0),
        Part::Keyword(word) if is_in(&["bold", "bolder"], word) => Some(true),
        Part::Keyword(word) if is_in(&["normal", "lighter"], word) => Some(false),
        _ => None,
    }
}

fn is_monospace(families: Value<'_>) -> bool {
    const SIGNS: &[&str] = &[
        "consolas",
        "courier",
        "menlo",
        "monaco",
        "mono",
        "monospace",
    ];
    families.parts().any(|part| match part {
        Part::Keyword(name) | Part::String(name) => {
            name.split([' ', '-']).any(|word| is_in(SIGNS, word))
        }
        _ => false,
    })
}

fn tiles(background: Value<'_>) -> bool {
    (["repeat", "repeat-x", "repeat-y"].iter()).any(|word| background.has_keyword(word))
}

fn translate(value: Value<'_>, keywords: &[(&str, &'static str)]) -> Option<&'static str> {
    value.parts().find_map(|part| {
        let Part::Keyword(word) = part else {
            return None;
        };
        let known = keywords
            .iter()
            .find(|(css, _)| css.eq_ignore_ascii_case(&word));
        known.map(|&(_, html)| html)
    })
}
