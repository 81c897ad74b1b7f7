//! Checks one declaration, as `name:value` with an optional `!important`.

use super::load::Cost;
use super::number::{pixels_per, split_number};
use super::vocabulary::{self, Effect, Property, VARIABLE_PREFIX};
use super::{is_in_name, split_string, split_while};
use crate::limits::{CSS_DEPTH_MAX, VALUE_MAX_BYTES, VARIABLE_MAX_BYTES};
use crate::rejection::{Check, require};
use crate::{Gate, Rejection, Terms, url};

const LIGHT_LAYER: u64 = 2;
const HEAVY_LAYER: u64 = 8;
/// What a shadow costs beside that, for each of these pixels in its longest length.
const SHADOW_PIXELS: f32 = 2.0;
const STEPS_PER_DECLARATION: u64 = 4;
/// A value with `var()` is parsed again for each element.
const STEPS_PER_VARIABLE: u64 = 1000;

/// The pieces of `style` between semicolons that are outside strings. Nothing rests on where it cuts,
/// since each piece is then checked whole.
pub(crate) fn declarations(mut style: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (mut at, mut is_in_string) = (0, false);
        while let Some(offset) = memchr::memchr3(b';', b'"', b'\\', style.as_bytes().get(at..)?) {
            at += offset;
            match style.as_bytes()[at] {
                b';' if !is_in_string => {
                    let piece = &style[..at];
                    style = &style[at + 1..];
                    return Some(piece);
                }
                b'"' => is_in_string = !is_in_string,
                b'\\' if at + 1 < style.len() => at += 1,
                _ => {}
            }
            at += 1;
        }
        Some(std::mem::take(&mut style)).filter(|last| !last.is_empty())
    })
}

/// In a box, the properties are those of the [`vocabulary`]. Outside one, they are those of `gate`.
pub(crate) fn check_declaration<'d>(
    declaration: &'d str,
    gate: &Gate,
    terms: &Terms<'_>,
    is_in_box: bool,
) -> Check<Cost<'d>> {
    let (name, rest) = split_while(declaration, is_in_name);
    let value = rest.strip_prefix(':').ok_or(Rejection::Style)?;
    let plain = value
        .strip_suffix("important")
        .and_then(|start| start.trim_end().strip_suffix('!'));
    let value = plain.unwrap_or(value);
    let is_variable = is_in_box && name.starts_with(VARIABLE_PREFIX);
    let property = match vocabulary::property(name) {
        _ if is_variable => Property::VARIABLE,
        Some(known) if is_in_box => known,
        known if !is_in_box && gate.properties.iter().any(|listed| listed == name) => Property {
            takes_images: true,
            ..known.unwrap_or(Property::PLAIN)
        },
        _ => return Err(Rejection::Style),
    };
    let mut reader = ValueReader {
        rest: value,
        property,
        gate,
        terms,
        is_in_box,
        is_in_image_set: false,
        url_bytes: 0,
        variables: 0,
        paint: 0,
        pixels: 0.0,
    };
    let items = reader.components(0)?;
    require(
        reader.rest.is_empty() && !value.is_empty(),
        Rejection::Style,
    )?;
    let bytes_max = if is_variable {
        VARIABLE_MAX_BYTES
    } else {
        VALUE_MAX_BYTES
    };
    let bytes = value.len() - reader.url_bytes;
    require(
        bytes <= bytes_max && items <= property.items_max,
        Rejection::Limit,
    )?;
    // A variable may stand for another but not build on it, or a chain of them grows without end.
    let is_alias = || value.starts_with("var(") && value.find(')') == Some(value.len() - 1);
    require(
        !is_variable || reader.variables == 0 || is_alias(),
        Rejection::Limit,
    )?;

    let mut cost = Cost {
        paint: reader.paint,
        steps: STEPS_PER_DECLARATION + bytes as u64 / 8 + reader.variables * STEPS_PER_VARIABLE,
        content_bytes: if name.ends_with("content") {
            bytes as u64
        } else {
            0
        },
        ..Cost::default()
    };
    let is = |keywords: &[&str]| {
        keywords
            .iter()
            .any(|one| one.eq_ignore_ascii_case(value.trim_end()))
    };
    // These can stand for the costliest value.
    let is_unknown = || reader.variables > 0 || is(&["inherit"]);
    match property.effect {
        Effect::Font => {
            cost.fonts = Some(value).filter(|_| !(is_variable && value.starts_with('#')))
        }
        Effect::Background if is_unknown() || is(&["currentcolor"]) => {
            cost.paint += if property.takes_images {
                HEAVY_LAYER
            } else {
                LIGHT_LAYER
            };
        }
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "it is small"
        )]
        Effect::Shadow if !is(&["none"]) => {
            cost.paint += items as u64 * (HEAVY_LAYER + (reader.pixels / SHADOW_PIXELS) as u64)
        }
        Effect::Layer
            if !is(&[
                "none",
                "0",
                "1",
                "0px",
                "initial",
                "border-box",
                "padding-box",
            ]) =>
        {
            cost.paint += LIGHT_LAYER
        }
        Effect::None | Effect::Background | Effect::Shadow | Effect::Layer => {}
        Effect::Relayout => cost.is_relayout = !is(&["visible", "initial"]),
        Effect::Height => cost.is_relayout = value.contains('%') || is_unknown(),
        Effect::Display => {
            cost.is_table_part =
                value.contains('-') && value.to_ascii_lowercase().contains("table-");
            // An inline element has a box on every line. Two keywords can spell either of these.
            cost.is_relayout =
                is(&["inline", "flow-root", "initial", "unset"]) || value.trim_end().contains(' ');
        }
    }
    Ok(cost)
}

struct ValueReader<'a> {
    rest: &'a str,
    property: Property,
    gate: &'a Gate,
    terms: &'a Terms<'a>,
    is_in_box: bool,
    /// A string would be a URL there, and `var()` could bring one in.
    is_in_image_set: bool,
    url_bytes: usize,
    variables: u64,
    paint: u64,
    /// The longest length.
    pixels: f32,
}

impl<'a> ValueReader<'a> {
    /// Reads up to a closing bracket or the end, and returns how many items the commas part that into.
    fn components(&mut self, depth: usize) -> Check<usize> {
        require(depth <= CSS_DEPTH_MAX, Rejection::Limit)?;
        let (mut items, mut numbers) = (1, 0);
        loop {
            match *self.rest.as_bytes() {
                [] | [b')' | b']', ..] => return Ok(items),
                [b',', ..] => {
                    (items, numbers) = (items + 1, 0);
                    self.rest = &self.rest[1..];
                    continue;
                }
                [b' ', ..] => {
                    self.rest = &self.rest[1..];
                    continue;
                }
                [b'/' | b'*' | b'+' | b'-', b' ', ..] => self.rest = &self.rest[1..],
                [b'(', ..] => self.block(')', depth)?,
                [b'[', ..] => self.block(']', depth)?,
                [b'"', ..] if !self.is_in_image_set => {
                    let bytes = self.string()?.len();
                    require(bytes <= self.property.string_max_bytes, Rejection::Limit)?;
                }
                [b'#', ..] => {
                    let digits;
                    (digits, self.rest) =
                        split_while(&self.rest[1..], |byte| byte.is_ascii_hexdigit());
                    self.note_color(digits.len() % 3 == 0);
                }
                [b'0'..=b'9' | b'.' | b'+', ..] | [b'-', b'0'..=b'9' | b'.', ..] => {
                    numbers += 1;
                    require(
                        depth > 0 || numbers <= self.property.numbers_max,
                        Rejection::Limit,
                    )?;
                    self.number(depth)?;
                }
                _ => self.word(depth)?,
            }
            // So no two tokens can be read as one, and no `/*` can start a comment.
            let ends = matches!(self.rest.as_bytes(), [] | [b' ' | b',' | b')' | b']', ..]);
            require(ends, Rejection::Style)?;
        }
    }

    /// Reads from an opening bracket through its `closer`.
    fn block(&mut self, closer: char, depth: usize) -> Check {
        self.rest = &self.rest[1..];
        self.components(depth + 1)?;
        self.rest = self.rest.strip_prefix(closer).ok_or(Rejection::Style)?;
        Ok(())
    }

    fn note_color(&mut self, is_opaque: bool) {
        if self.property.effect == Effect::Background && !is_opaque {
            self.paint += LIGHT_LAYER;
        }
    }

    fn string(&mut self) -> Check<&'a str> {
        let text;
        (text, self.rest) = split_string(self.rest).ok_or(Rejection::Style)?;
        Ok(text)
    }

    /// Reads a string between brackets.
    fn string_argument(&mut self) -> Check<&'a str> {
        self.rest = &self.rest[1..];
        let text = self.string()?;
        self.rest = self.rest.strip_prefix(')').ok_or(Rejection::Style)?;
        Ok(text)
    }

    fn number(&mut self, depth: usize) -> Check {
        let (number, rest) = split_number(self.rest).ok_or(Rejection::Style)?;
        let unit;
        (unit, self.rest) = split_while(rest, |byte| byte.is_ascii_alphabetic() || byte == b'%');
        require(unit == "%" || !unit.contains('%'), Rejection::Style)?;
        let is_within = match unit {
            _ if depth > 0 && !self.property.takes_arithmetic => true,
            "" => number <= self.property.number_max,
            "%" => number <= self.property.percent_max,
            _ => {
                self.pixels = self.pixels.max(number * pixels_per(unit));
                self.pixels <= self.property.pixels_max
            }
        };
        require(is_within, Rejection::Limit)
    }

    fn word(&mut self, depth: usize) -> Check {
        let word;
        (word, self.rest) = split_while(self.rest, is_in_name);
        // A name with two hyphens is one that the page has defined: an anchor, a timeline, a palette.
        require(
            !word.is_empty() && !word.starts_with("--"),
            Rejection::Style,
        )?;
        if self.rest.starts_with('(') {
            return self.function(&word.to_ascii_lowercase(), depth);
        }
        // So many tracks as fit could be any number.
        require(
            depth == 0 || !word.to_ascii_lowercase().starts_with("auto-fi"),
            Rejection::Limit,
        )?;
        let is_listed = |list: &str| list.split(' ').any(|one| one.eq_ignore_ascii_case(word));
        require(
            depth > 0 || self.property.keywords.is_none_or(is_listed),
            Rejection::Style,
        )
    }

    fn function(&mut self, name: &str, depth: usize) -> Check {
        let Property {
            takes_images,
            takes_arithmetic,
            ..
        } = self.property;
        match name {
            "url" if takes_images => {
                let url = self.string_argument()?;
                self.url_bytes += url.len();
                require(!url.contains('\\'), Rejection::Url)?;
                url::check_load(url, self.gate, self.terms)
            }
            "image-set" | "-webkit-image-set" if takes_images && !self.is_in_image_set => {
                self.is_in_image_set = true;
                self.block(')', depth)
                    .map(|()| self.is_in_image_set = false)
            }
            "type" if self.is_in_image_set => self.string_argument().map(drop),
            "var" if self.property.takes_variables && !self.is_in_image_set => self.variable(depth),
            _ if name.ends_with("gradient") => {
                require(
                    takes_images && vocabulary::is_function(name),
                    Rejection::Style,
                )?;
                self.paint += if name.ends_with("linear-gradient") {
                    LIGHT_LAYER
                } else {
                    HEAVY_LAYER
                };
                self.block(')', depth)
            }
            _ if vocabulary::is_color_function(name) => {
                let start = self.rest;
                self.block(')', depth)?;
                let arguments = &start[1..start.len() - self.rest.len()];
                let is_opaque = matches!(name, "rgb" | "hsl")
                    && !arguments.contains(['/', '('])
                    && arguments.matches(',').count() < 3;
                self.note_color(is_opaque);
                Ok(())
            }
            _ if takes_arithmetic && vocabulary::is_function(name) => self.block(')', depth),
            _ => Err(Rejection::Style),
        }
    }

    /// Reads from the bracket after `var` through its end. In a box, it cannot name one of the page's.
    fn variable(&mut self, depth: usize) -> Check {
        let name;
        (name, self.rest) = split_while(&self.rest[1..], is_in_name);
        let prefix = if self.is_in_box {
            VARIABLE_PREFIX
        } else {
            "--"
        };
        require(name.starts_with(prefix), Rejection::Style)?;
        self.variables += 1;
        if self.rest.starts_with(',') {
            return self.block(')', depth);
        }
        self.rest = self.rest.strip_prefix(')').ok_or(Rejection::Style)?;
        Ok(())
    }
}
