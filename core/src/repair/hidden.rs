//! What the reader of the original page never saw.

use super::has_class;
use super::looks::{Extent, Looks};
use crate::markup::{Kind, Namespace, StartTag};

/// Whether the element goes, with all that is in it.
#[inline]
pub(super) fn is_hidden(tag: &StartTag<'_, '_>, looks: &Looks) -> bool {
    let by_nature = match (tag.namespace, tag.element.kind, &*tag.element.name) {
        (Namespace::Svg, ..)
        | (_, Kind::Script | Kind::Style | Kind::Title, _)
        | (Namespace::MathMl, _, "annotation" | "annotation-xml")
        | (Namespace::Html, _, "datalist" | "noembed" | "noframes" | "template") => true,
        (Namespace::Html, Kind::Dialog, "dialog") => tag.get("open").is_none(),
        _ => false,
    };
    by_nature
        || looks.is_invisible
        // Text that is hidden "until found" is a collapsed section, which a click or a search opens.
        || tag.get("hidden").is_some_and(|state| !state.eq_ignore_ascii_case("until-found"))
}

/// `KaTeX` follows its MathML with the same formula in spans, which is a jumble without their styles.
pub(super) fn repeats_formula(tag: &StartTag<'_, '_>) -> bool {
    has_class(tag, &["katex-html"])
}

/// Whether an image or frame is there only to be fetched: no stated dimension is over a pixel.
pub(super) fn is_pixel(tag: &StartTag<'_, '_>, looks: &Looks) -> bool {
    let extent = |dimension, styled| match styled {
        // Next.js writes `width="0"` on pictures that come in several sizes.
        Extent::Natural if tag.get("srcset").is_some() => Extent::Larger,
        Extent::Unstated | Extent::Natural => {
            (tag.get(dimension)).map_or(Extent::Unstated, |length| stated_extent(&length))
        }
        styled => styled,
    };
    let size = [
        extent("width", looks.size[0]),
        extent("height", looks.size[1]),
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
