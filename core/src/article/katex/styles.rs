//! The declarations that KaTeX writes. All others go.

use fumehood_gate::svg::formula::{FIXED, LENGTHS, LOOKS};
use fumehood_gate::svg::{is_length, is_plain};

/// The properties that can make a formula taller.
const HEIGHTS: &str =
    "border-bottom-width border-top-width border-width height margin vertical-align";
/// In em. A matrix of a hundred rows is less tall.
const LENGTH_MAX: f32 = 200.0;
const DECLARATIONS_MAX: usize = 12;
const VALUE_BYTES_MAX: usize = 40;

/// What stays of a `style` attribute, and what that makes of its element. Lengths are in em.
#[derive(Default)]
pub(super) struct Style {
    pub(super) written: String,
    pub(super) height: Option<f32>,
    /// All that can make the formula taller.
    pub(super) heights: f32,
    pub(super) borders: f32,
    pub(super) is_block: bool,
    pub(super) has_background: bool,
    pub(super) has_shadow: bool,
}

impl Style {
    pub(super) fn read(attribute: &str, is_block: bool) -> Self {
        let mut style = Self::default();
        let block = is_block.then_some(("display", "block"));
        for (name, value) in block
            .into_iter()
            .chain(declarations(attribute))
            .take(DECLARATIONS_MAX)
        {
            if style.takes(name, value) {
                let semicolon = if style.written.is_empty() { "" } else { ";" };
                style.written.extend([semicolon, name, ":", value]);
            }
        }
        style
    }

    fn takes(&mut self, name: &str, value: &str) -> bool {
        let is_in = |list: &str| list.split(' ').any(|own| own == name);
        if is_in(LENGTHS) {
            let Some(length) = value.split(' ').map(length).sum::<Option<f32>>() else {
                return false;
            };
            if is_in(HEIGHTS) {
                self.heights += length;
            }
            if name == "height" {
                self.height = Some(length.max(self.height.unwrap_or(0.0)));
            } else if name.starts_with("border") {
                self.borders += length;
            }
            true
        } else if name.ends_with("-style") {
            is_in(LOOKS) && matches!(value, "dashed" | "solid")
        } else if is_in(LOOKS) {
            self.has_background |= name == "background-color";
            let is_in_color = |next: char| next.is_ascii_alphanumeric() || " #(),.".contains(next);
            value.chars().all(is_in_color) && is_plain(value)
        } else {
            self.is_block |= name == "display";
            self.has_shadow |= name == "text-shadow";
            FIXED
                .split(';')
                .any(|own| own.split_once(':') == Some((name, value)))
        }
    }
}

fn declarations(attribute: &str) -> impl Iterator<Item = (&str, &str)> {
    let all = attribute.split(';').filter_map(|own| own.split_once(':'));
    all.map(|(name, value)| (name.trim_ascii(), value.trim_ascii()))
        .filter(|(_, value)| value.len() <= VALUE_BYTES_MAX)
}

/// Its magnitude. KaTeX has no other unit than em, but for a zero and a hair's breadth.
fn length(value: &str) -> Option<f32> {
    let value = value.strip_prefix('-').unwrap_or(value);
    let (number, most) = match value.strip_suffix("em") {
        Some(number) => (number, LENGTH_MAX),
        None => (value.strip_suffix("px").unwrap_or(value), 1.0),
    };
    let is_decimal = number
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.');
    let number = number
        .parse()
        .ok()
        .filter(|_| is_decimal && is_length(value))?;
    (number <= most).then_some(number)
}

pub(super) fn is_size(value: &str) -> bool {
    !value.starts_with('-') && length(value).is_some()
}

fn size_of<'a>(attribute: &'a str, names: &[&str]) -> Option<&'a str> {
    let (_, value) = declarations(attribute).find(|(name, _)| names.contains(name))?;
    is_size(value).then_some(value)
}

/// Of an `svg`.
pub(super) fn width(attribute: &str) -> Option<&str> {
    size_of(attribute, &["width"])
}

/// Between two lines, as KaTeX or [we](super::Layout) write it.
pub(super) fn gap(attribute: &str) -> Option<&str> {
    size_of(attribute, &["height", "margin-top"])
}
