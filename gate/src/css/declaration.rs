//! Checks one declaration, as `name:value` with an optional `!important`.

use super::load::Cost;
use super::value::{self, Found};
use super::vocabulary::{self, Effect, Property, VARIABLE_PREFIX, is_listed};
use super::{is_in_name, take_while};
use crate::NameKind::StyleProperty;
use crate::Rejection::{Limit, Style};
use crate::rejection::{Check, require};
use crate::spelling::places;
use crate::values::Body;

pub(super) const LIGHT_LAYER: u64 = 2;
pub(super) const IMAGE_LAYER: u64 = 4;
pub(super) const HEAVY_LAYER: u64 = 8;
/// What a shadow costs beside that, for each of these pixels in its longest length.
const SHADOW_PIXELS: f32 = 2.0;
/// A border or a radius of more than this is an [edge](Effect::Edge) that counts.
const NARROW_PIXELS: f32 = 24.0;
/// The values with which a [layer](Effect::Layer) costs nothing.
const NO_LAYER: &str = "none 0 1 initial border-box padding-box";
const STEPS_PER_DECLARATION: u64 = 112;
const STEPS_PER_BYTE: u64 = 4;
/// A value with `var()` is parsed again for each element.
const STEPS_PER_VARIABLE: u64 = 3000;
/// `all` is hundreds of declarations.
const STEPS_PER_ALL: u64 = 9000;

/// The pieces of `style` between semicolons that are outside strings. Nothing rests on where it cuts,
/// since each piece is then checked whole.
pub(crate) fn declarations(style: &str) -> impl Iterator<Item = &str> {
    let (mut start, mut is_in_string, mut escaped_at) = (0, false, None);
    let signs = places(style.as_bytes(), *b";\"\\");
    let mut semicolons = signs.filter(move |&at| {
        let sign = (escaped_at != Some(at)).then(|| style.as_bytes()[at]);
        escaped_at = (sign == Some(b'\\')).then_some(at + 1);
        is_in_string ^= sign == Some(b'"');
        sign == Some(b';') && !is_in_string
    });
    std::iter::from_fn(move || {
        let end = (start < style.len()).then(|| semicolons.next().unwrap_or(style.len()))?;
        Some(&style[std::mem::replace(&mut start, end + 1)..end])
    })
}

/// In a box, the properties are those of the [`vocabulary`]. Outside one, they are those of the gate.
pub(crate) fn check_declaration<'d>(mut text: &'d str, body: &Body<'_>) -> Check<Cost<'d>> {
    let name = take_while(&mut text, |byte| byte != b':');
    let value = text.strip_prefix(':').ok_or(Style)?;
    let important = (value.strip_suffix("!important")).or(value.strip_suffix(" ! important"));
    // It would undo the rules that every box starts with.
    require(important.is_none() || !name.ends_with("all"), Style)?;
    let value = important.unwrap_or(value);
    let is_variable = name.starts_with(VARIABLE_PREFIX) && name.bytes().all(is_in_name);
    let mut listed;
    let property = match vocabulary::property(name) {
        known if body.census.is_none() => {
            require(body.gate.allows(StyleProperty, name), Style)?;
            listed = *known.unwrap_or(&Property::PLAIN);
            listed.takes_images = true;
            &listed
        }
        _ if is_variable => &Property::VARIABLE,
        known => known.ok_or(Style)?,
    };
    let found = value::read(value, property, body)?;
    let bytes = value.len() - found.url_bytes;
    require(bytes <= property.max_bytes, Limit)?;
    require(found.items <= property.items_max, Limit)?;
    // A variable may stand for another but not build on it, or a chain of them grows without end.
    let is_alias = || value.starts_with("var(") && value.find(')') == Some(value.len() - 1);
    require(!is_variable || found.variables == 0 || is_alias(), Limit)?;
    Ok(cost(property.effect, value, &found))
}

fn cost<'d>(effect: Effect, value: &'d str, found: &Found) -> Cost<'d> {
    let (mut cost, bytes) = (Cost::default(), (value.len() - found.url_bytes) as u64);
    cost.steps =
        STEPS_PER_DECLARATION + bytes * STEPS_PER_BYTE + found.variables * STEPS_PER_VARIABLE;
    let is = |keywords| is_listed(keywords, value.trim_ascii());
    let is_revert = || is("revert revert-layer");
    // These can stand for the costliest value.
    let is_unknown = || found.variables > 0 || is("inherit");
    let is_wide = || found.pixels > NARROW_PIXELS || found.is_relative || value.contains('*');
    let is_table_prefix = |bytes: &[u8]| bytes.eq_ignore_ascii_case(b"table-");
    let shadow = HEAVY_LAYER + (found.pixels / SHADOW_PIXELS) as u64;
    cost.paint = found.paint;
    match effect {
        // A colour in a variable is no font.
        Effect::Font | Effect::FontSize if !value.starts_with('#') => cost.fonts = Some(value),
        Effect::Content => cost.content_bytes = bytes,
        Effect::Background if is_unknown() || is("currentcolor") => cost.paint += IMAGE_LAYER,
        Effect::Shadow if !is("none") => cost.paint += shadow * found.items as u64,
        Effect::Layer if !is(NO_LAYER) => cost.paint += LIGHT_LAYER,
        Effect::Edge if is_wide() || is_unknown() => cost.paint += LIGHT_LAYER,
        Effect::All => (cost.steps, cost.is_relayout) = (STEPS_PER_ALL, !is_revert()),
        Effect::Relayout => cost.is_relayout = !is("visible initial normal"),
        Effect::Height => cost.is_relayout = value.contains('%') || is_unknown(),
        Effect::Display => {
            cost.is_table_part = value.as_bytes().windows(6).any(is_table_prefix);
            // An inline element has a box on every line. Two keywords can spell either of these.
            cost.is_relayout = is("inline flow-root initial unset") || value.contains(' ');
        }
        _ => {}
    }
    cost
}
