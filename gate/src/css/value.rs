//! Reads the value of one declaration, token by token.

use super::declaration::{HEAVY_LAYER, IMAGE_LAYER, LIGHT_LAYER};
use super::number::{enlarges, is_relative, pixels_per, split_number};
use super::vocabulary::{COLOR_FUNCTIONS, Effect, FUNCTIONS, Property, VARIABLE_PREFIX, is_listed};
use super::{is_in_name, split_string, take_while};
use crate::Rejection::{Limit, Style, Url};
use crate::limits::CSS_DEPTH_MAX;
use crate::rejection::{Check, require};
use crate::url;
use crate::values::Body;

/// What may follow the string in `url()`.
pub const NO_REFERRER: &str = " referrer-policy(no-referrer)";
/// A font size that grows with its parent's has to stand between `min(` and this.
pub const FONT_SIZE_CAP: &str = ",200px)";

/// What a value holds.
#[derive(Default)]
pub(super) struct Found {
    /// How many its commas part it into.
    pub(super) items: usize,
    pub(super) url_bytes: usize,
    pub(super) variables: u64,
    pub(super) paint: u64,
    /// The longest length.
    pub(super) pixels: f32,
    /// Whether a length depends on the font or on another element.
    pub(super) is_relative: bool,
}

/// What is around a token.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// A string would be a URL there, and `var()` could bring one in.
    is_in_image_set: bool,
    /// No number is a length there.
    is_in_color: bool,
    /// A length cannot enlarge a font there: it is a line's height, or has [`FONT_SIZE_CAP`].
    is_capped: bool,
}

pub(super) fn read(rest: &str, property: &Property, body: &Body<'_>) -> Check<Found> {
    let mut reader = Reader {
        rest,
        property,
        body,
        found: Found::default(),
    };
    reader.found.items = reader.components(Place::default())?;
    require(reader.rest.is_empty() && !rest.is_empty(), Style).map(|()| reader.found)
}

struct Reader<'a> {
    rest: &'a str,
    property: &'a Property,
    body: &'a Body<'a>,
    found: Found,
}

impl<'a> Reader<'a> {
    /// Reads up to a closing bracket or the end, and returns how many items the commas part that into.
    fn components(&mut self, mut place: Place) -> Check<usize> {
        let (mut items, mut numbers, property) = (1, 0, self.property);
        let is_outermost = place.depth == 0;
        loop {
            match *self.rest.as_bytes() {
                [] | [b')' | b']', ..] => return Ok(items),
                [separator @ (b' ' | b','), ..] => {
                    if separator == b',' {
                        (items, numbers) = (items + 1, 0);
                    }
                    self.rest = &self.rest[1..];
                    continue;
                }
                [b'/' | b'*' | b'+' | b'-', b' ', ..] => {
                    let is_separator = is_outermost || place.is_in_color;
                    require(is_separator || property.takes_arithmetic, Limit)?;
                    place.is_capped |= is_outermost;
                    self.rest = &self.rest[1..];
                }
                [b'(', ..] => self.block(')', place)?,
                [b'[', ..] => self.block(']', place)?,
                [b'"', ..] if !place.is_in_image_set => {
                    require(self.string()?.len() <= property.string_max_bytes, Limit)?;
                }
                [b'#', ..] => {
                    self.rest = &self.rest[1..];
                    let digits = take_while(&mut self.rest, |byte| byte.is_ascii_hexdigit());
                    self.note_color(digits.len().is_multiple_of(3));
                }
                [b'0'..=b'9' | b'.' | b'+', ..] | [b'-', b'0'..=b'9' | b'.', ..] => {
                    numbers += usize::from(is_outermost);
                    require(numbers <= property.numbers_max, Limit)?;
                    self.number(place)?;
                }
                _ => self.word(place)?,
            }
            // So no two tokens can be read as one, and no `/*` can start a comment.
            let ends = matches!(self.rest.as_bytes(), [] | [b' ' | b',' | b')' | b']', ..]);
            require(ends, Style)?;
        }
    }

    /// Reads from an opening bracket through its `closer`.
    fn block(&mut self, closer: char, mut place: Place) -> Check {
        (self.rest, place.depth) = (&self.rest[1..], place.depth + 1);
        require(place.depth <= CSS_DEPTH_MAX, Limit)?;
        self.components(place)?;
        self.expect(closer)
    }

    fn expect(&mut self, next: char) -> Check {
        (self.rest.strip_prefix(next).ok_or(Style)).map(|rest| self.rest = rest)
    }

    fn note_color(&mut self, is_opaque: bool) {
        if self.property.effect == Effect::Background && !is_opaque {
            self.found.paint += LIGHT_LAYER;
        }
    }

    fn string(&mut self) -> Check<&'a str> {
        let text;
        (text, self.rest) = split_string(self.rest).ok_or(Style)?;
        Ok(text)
    }

    /// Reads a string between brackets.
    fn string_argument(&mut self) -> Check<&'a str> {
        let text = self.expect('(').and_then(|()| self.string())?;
        self.rest = self.rest.strip_prefix(NO_REFERRER).unwrap_or(self.rest);
        self.expect(')').map(|()| text)
    }

    fn number(&mut self, place: Place) -> Check {
        let number;
        (number, self.rest) = split_number(self.rest).ok_or(Style)?;
        let unit = take_while(&mut self.rest, |it| it.is_ascii_alphabetic() || it == b'%');
        self.found.is_relative |= is_relative(unit);
        let is_capped = self.property.effect != Effect::FontSize || place.is_capped;
        require(is_capped || !enlarges(number, unit), Limit)?;
        match unit {
            "%" => require(number <= self.property.percent_max, Limit),
            _ if unit.contains('%') => Err(Style),
            _ if place.is_in_color => Ok(()),
            "" => require(number <= self.property.number_max, Limit),
            unit => {
                self.found.pixels = self.found.pixels.max(number * pixels_per(unit));
                require(self.found.pixels <= self.property.pixels_max, Limit)
            }
        }
    }

    fn word(&mut self, place: Place) -> Check {
        let word = take_while(&mut self.rest, is_in_name);
        // A name with two hyphens is one that the page has defined: an anchor, a timeline, a palette.
        require(!word.is_empty() && !word.starts_with("--"), Style)?;
        match self.property.keywords {
            _ if self.rest.starts_with('(') => self.function(&word.to_ascii_lowercase(), place),
            // So many tracks as fit could be any number.
            _ if place.depth > 0 => require(!is_listed("auto-fill auto-fit", word), Limit),
            _ if word.eq_ignore_ascii_case("larger") => Err(Limit),
            keywords => require(keywords.is_none_or(|list| is_listed(list, word)), Style),
        }
    }

    fn function(&mut self, name: &str, mut place: Place) -> Check {
        let (takes_images, arguments) = (self.property.takes_images, self.rest);
        match name {
            "url" if takes_images => {
                let url = self.string_argument()?;
                self.found.url_bytes += url.len();
                self.found.paint += IMAGE_LAYER;
                require(!url.contains('\\'), Url)?;
                return url::check_load(url, self.body.gate, &self.body.terms);
            }
            "type" if place.is_in_image_set => return self.string_argument().map(drop),
            "var" if !place.is_in_image_set => return self.variable(place),
            "image-set" | "-webkit-image-set" if takes_images => place.is_in_image_set = true,
            "min" => {
                let inside = arguments[1..].split_inclusive(['(', ')']).next();
                place.is_capped |= inside.is_some_and(|it| it.ends_with(FONT_SIZE_CAP));
            }
            _ if is_listed(COLOR_FUNCTIONS, name) => place.is_in_color = true,
            _ => require(is_listed(FUNCTIONS, name), Style)?,
        }
        self.block(')', place)?;
        if let Some(kind) = name.strip_suffix("gradient") {
            require(takes_images, Style)?;
            let is_linear = kind.ends_with("linear-");
            self.found.paint += if is_linear { LIGHT_LAYER } else { HEAVY_LAYER };
        } else if place.is_in_color {
            let inside = &arguments[1..arguments.len() - self.rest.len()];
            let has_alpha = inside.contains(['/', '(']) || inside.split(',').count() > 3;
            self.note_color(matches!(name, "rgb" | "hsl") && !has_alpha);
        }
        Ok(())
    }

    /// Reads from the bracket after `var` through its end. In a box, it cannot name one of the page's.
    fn variable(&mut self, place: Place) -> Check {
        self.expect('(')?;
        let name = take_while(&mut self.rest, is_in_name);
        let is_own = self.body.census.is_none() || name.starts_with(VARIABLE_PREFIX);
        require(self.property.takes_variables && is_own, Style)?;
        self.found.variables += 1;
        if self.rest.starts_with(',') {
            return self.block(')', place);
        }
        self.expect(')')
    }
}
