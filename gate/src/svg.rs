//! A static figure in SVG, which is checked whole.
//!
//! A parser leaves SVG only at the name of an HTML element, or inside `foreignObject`, `desc` or `title`.
//! None of those is listed, so a browser reads back what was written.
//!
//! A reference may find an element of another body on the page. So every element with an id is small
//! and refers to nothing, and then no reference can stand for much.

pub mod formula;

use crate::Rejection::{Limit, Name, Prefix, Spelling, Style, Url};
use crate::css::{self, is_listed};
use crate::limits::{DEPTH_MAX, SHAPES_PER_REFERENCE, SPACING_MAX, TARGET_BYTES_MAX};
use crate::rejection::{Check, require, spend};
use crate::values::{Body, Kind};
use crate::{is_raster_image, nesting::Role};

/// The elements of a figure.
pub const ELEMENTS: &str = "svg circle clipPath defs ellipse g image line linearGradient path pattern \
    polygon polyline radialGradient rect stop text tspan use";
/// The attributes that give them their shape and place.
pub const GEOMETRY: &str = "clipPathUnits cx cy d dx dy fx fy gradientTransform gradientUnits height \
    offset patternUnits points preserveAspectRatio r rx ry spreadMethod transform viewBox width x x1 x2 y y1 y2";
/// The attributes that a style can set too.
pub const PRESENTATION: &str = "clip-path clip-rule color dominant-baseline fill fill-opacity fill-rule \
    font-family font-size font-style font-weight opacity overflow paint-order stop-color stop-opacity stroke \
    stroke-dasharray stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width text-anchor visibility";
/// The `style` of one that is wider than a page.
pub const FITTED: &str = "max-width:100%";
/// The `style` of one that has a line of its own. Any other gives only its `vertical-align`.
pub const OWN_LINE: &str = "display:block;margin:1em auto";
const FUNCTIONS: &str = "hsl hsla matrix oklab oklch rgb rgba rotate scale skewX skewY translate";

/// Whether `value` can name nothing: it has no escape, and no function but a colour or a transform.
pub fn is_plain(value: &str) -> bool {
    let is_known = |before: &str| {
        let mut words = before.trim_end().rsplit(|it: char| !it.is_alphabetic());
        words.next().is_some_and(|name| is_listed(FUNCTIONS, name))
    };
    !value.contains(['\\', '&']) && value.rsplit('(').skip(1).all(is_known)
}

/// Whether every browser takes `value` for a length, which does not depend on the figure's content.
pub fn is_length(value: &str) -> bool {
    let (number, unit) = value.split_at(value.trim_end_matches(char::is_alphabetic).len());
    let is_whole = number.ends_with(char::is_numeric) && !number.starts_with('-');
    is_whole && number.parse::<f32>().is_ok() && is_listed(" px pt em ex cm mm in", unit)
}

/// For a figure or a [formula] inside `depth` elements.
pub(crate) fn check(markup: &str, depth: usize, body: &mut Body<'_>) -> Check {
    // A formula's classes have no prefix, which those in a mail box need.
    let frame = formula::frame(markup).filter(|_| body.census.is_none());
    // The name of each open element, and the place by which it has to close.
    let mut open = Vec::new();
    for at in memchr::memchr_iter(b'<', markup.as_bytes()) {
        let (tag, _) = markup[at + 1..].split_once('>').ok_or(Spelling)?;
        let (name, mut rest) = tag.split_at(tag.find(' ').unwrap_or(tag.len()));
        let (parent, mut end) = open.last().copied().unwrap_or(("", usize::MAX));
        require(open.is_empty() == (at == 0), Spelling)?;
        require(at <= end && depth + open.len() < DEPTH_MAX, Limit)?;
        if let Some(closed) = tag.strip_prefix('/') {
            require(open.pop().is_some() && closed == parent, Spelling)?;
            continue;
        }
        let is_in_html = matches!(parent, "" | "rp" | "span");
        match frame.as_ref().and_then(|frame| frame.get(open.len())) {
            Some(fixed) => require(fixed.contains(&tag), Name).map(|()| rest = "")?,
            None if !is_in_html => require(is_listed(ELEMENTS, name), Name)?,
            None if (parent, name) == ("span", "span") => {}
            None => require(tag.starts_with("svg height=\""), Spelling)?,
        }
        spend(&mut body.outline.spare_shapes, 1)?;
        if let Some(census) = &mut body.census {
            census.count_element(css::counter(name), depth + open.len());
        }
        if rest.contains(" id=\"") {
            end = end.min(at + TARGET_BYTES_MAX);
        }
        open.push((name, end));
        while let Some(next) = rest.strip_prefix(' ') {
            let (attribute, value) = next.split_once("=\"").ok_or(Spelling)?;
            let (value, after) = value.split_once('"').ok_or(Spelling)?;
            match (name, attribute) {
                (_, "aria-label" | "role") | ("span", "class") => {}
                ("span", "style") => formula::check_style(value, body)?,
                ("span", _) => return Err(Name),
                _ if is_in_html => check_outermost(attribute, value, body)?,
                (_, "href") if is_listed("image", name) => require(is_raster_image(value), Url)?,
                _ => check_inner(attribute, value, end == usize::MAX, body)?,
            }
            rest = after;
        }
        require(rest.is_empty(), Spelling)?;
    }
    require(open.is_empty() && markup.ends_with('>'), Spelling)
}

/// The outermost element clips all the rest, and nothing here moves it or makes it grow.
fn check_outermost(name: &str, value: &str, body: &mut Body<'_>) -> Check {
    let (property, length) = value.split_once(':').unwrap_or_default();
    let is_short = is_length(length.trim_start_matches('-')) && css::pixels(length) <= SPACING_MAX;
    match name {
        "height" if !is_length(value) => Err(Spelling),
        "height" | "width" => body.check(Role::Image, Kind::of(name), value),
        "style" if is_listed("vertical-align width", property) => require(is_short, Style),
        "style" => require([FITTED, OWN_LINE].contains(&value), Style),
        _ => require(matches!(name, "preserveAspectRatio" | "viewBox"), Name),
    }
}

fn check_inner(name: &str, value: &str, may_refer: bool, body: &mut Body<'_>) -> Check {
    let is_known = is_listed(GEOMETRY, name) || is_listed(PRESENTATION, name);
    let id = match (name, value.strip_suffix(')')) {
        ("id", _) => return body.check(Role::Plain, Kind::Id, value),
        ("href", _) => value.strip_prefix('#'),
        _ if is_known && is_plain(value) => return Ok(()),
        ("clip-path" | "fill" | "stroke", Some(start)) => start.strip_prefix("url(#"),
        _ => return Err(Name),
    };
    let id = id.filter(|id| is_plain(id)).ok_or(Url)?;
    require(id.starts_with(body.terms.prefix), Prefix)?;
    require(may_refer, Limit)?;
    spend(&mut body.outline.spare_shapes, SHAPES_PER_REFERENCE)
}
