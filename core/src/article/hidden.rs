//! What the reader of the original page never saw.

use super::has_class;
use super::inline_style::{Extent, InlineStyle};
use super::tag::Tag;
use crate::html::{Namespace, tag};
use crate::policy::Treatment;

/// Whether the element goes, with all that is in it.
#[inline]
pub(super) fn is_hidden(tag: &Tag<'_, '_>, style: &InlineStyle) -> bool {
    let by_nature = match (tag.namespace, tag.name) {
        (Namespace::Svg, _)
        | (_, tag::script | tag::style | tag::title)
        | (Namespace::MathMl, tag::annotation | tag::annotation_xml)
        | (Namespace::Html, tag::datalist | tag::noembed | tag::noframes | tag::template) => true,
        (Namespace::Html, tag::dialog) => tag.get("open").is_none(),
        _ => false,
    };
    by_nature
        || tag.element.treatment == Treatment::Drop
        || style.is_invisible
        // Text that is hidden "until found" is a collapsed section, which a click or a search opens.
        || tag.get("hidden").is_some_and(|state| !state.eq_ignore_ascii_case("until-found"))
}

/// `KaTeX` follows its MathML with the same formula in spans, which is a jumble without their styles.
pub(super) fn repeats_formula(tag: &Tag<'_, '_>) -> bool {
    has_class(tag, &["katex-html"])
}

/// Whether an image or frame is there only to be fetched: no stated dimension is over a pixel.
pub(super) fn is_pixel(tag: &Tag<'_, '_>, style: &InlineStyle) -> bool {
    let extent = |dimension, styled| match styled {
        // Next.js writes `width="0"` on pictures that come in several sizes.
        Extent::Natural if tag.get("srcset").is_some() => Extent::Larger,
        Extent::Unstated | Extent::Natural => {
            (tag.get(dimension)).map_or(Extent::Unstated, |length| stated_extent(&length))
        }
        styled => styled,
    };
    let size = [
        extent("width", style.size[0]),
        extent("height", style.size[1]),
    ];
    size.contains(&Extent::Tiny) && !size.contains(&Extent::Larger)
}

/// A browser reads the number and ignores what follows: `1px`, or the `1/` of `<img height=1/>`.
fn stated_extent(length: &str) -> Extent {
    let length = length.trim_ascii_start();
    let unit = length.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    let most = if unit.starts_with('%') { 0.0 } else { 1.0 };
    match length[..length.len() - unit.len()].parse::<f32>() {
        Ok(number) if number <= most => Extent::Tiny,
        Ok(_) => Extent::Larger,
        Err(_) => Extent::Unstated,
    }
}
