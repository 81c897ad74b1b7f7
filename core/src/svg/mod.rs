//! Static figures in SVG. No safety rests on this: the gate checks each figure whole.
//!
//! A figure may refer to a shape in any other, so all are read before the body is parsed. [`document`]
//! reads them, with their [`sheet`]s and [`styles`], and [`figure`] writes each anew: its [`frame`], what it
//! draws, and the [`targets`] that it refers to, within a [`cost`] that its [`geometry`] and its [`pen`] bound. Each then waits in an attribute of an
//! empty `svg`, which the repairs and the filter treat as they would an image.

mod cost;
mod document;
mod figure;
mod frame;
mod geometry;
mod pen;
mod sheet;
mod styles;
mod targets;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use fumehood_gate::escape_value;
use wide::u8x16;

use crate::budget::{Meter, Stop};
use crate::policy::{AttributeFilter, FIGURE_ATTRIBUTE};
use document::Document;
use figure::{Failure, Figures};

/// `input` with a stand-in for each figure that can stay, and whether any lost something for its cost.
#[inline(never)]
pub(crate) fn stand_in_for_figures<'i>(
    input: &'i str,
    settings: &AttributeFilter<'_>,
    meter: &Meter<'_>,
) -> Result<(Cow<'i, str>, bool), Stop> {
    if !may_have_svg(input.as_bytes()) {
        return Ok((input.into(), false));
    }
    let document = Document::read(input, settings.lists, meter)?;
    let mut figures = Figures::new(&document, settings, meter);
    let (mut source, mut written) = (String::new(), 0);
    for root in &document.roots {
        match figures.write(root) {
            Ok(markup) => {
                push_without_stand_ins(&input[written..root.place.start], &mut source);
                source.extend(["<svg ", FIGURE_ATTRIBUTE, "=\""]);
                escape_value(&markup, &mut source);
                source.push_str("\"></svg>");
                meter.check_output(source.len())?;
                written = root.place.end;
            }
            Err(Failure::NotAFigure) => {}
            Err(Failure::TooCostly) => figures.is_simplified = true,
            Err(Failure::Stopped(stop)) => return Err(stop),
        }
    }
    if written == 0 && typed_stand_ins(input).next().is_none() {
        return Ok((input.into(), figures.is_simplified));
    }
    push_without_stand_ins(&input[written..], &mut source);
    Ok((source.into(), figures.is_simplified))
}

/// Where `source` has the hyphen of [`FIGURE_ATTRIBUTE`], in any letter case.
fn typed_stand_ins(source: &str) -> impl Iterator<Item = usize> {
    let before = FIGURE_ATTRIBUTE.find('-').unwrap_or_default();
    memchr::memchr_iter(b'-', source.as_bytes()).filter(move |at| {
        let start = at.checked_sub(before);
        let name = start.and_then(|start| source.get(start..start + FIGURE_ATTRIBUTE.len()));
        name.is_some_and(|name| name.eq_ignore_ascii_case(FIGURE_ATTRIBUTE))
    })
}

/// A stand-in that a stranger typed would escape the [`cost`]. A character reference spoils the attribute's name,
/// and leaves text and values as they were.
fn push_without_stand_ins(typed: &str, source: &mut String) {
    let mut from = 0;
    for hyphen in typed_stand_ins(typed) {
        source.extend([&typed[from..hyphen], "&#45;"]);
        from = hyphen + 1;
    }
    source.push_str(&typed[from..]);
}

/// Whether `input` has `<sv` in any letter case. Every article is searched, so this takes 16 bytes at a time.
pub(crate) fn may_have_svg(input: &[u8]) -> bool {
    let is_v = |chunk: [u8; 16]| {
        (u8x16::from_array(chunk) | u8x16::splat(0x20)).simd_eq(u8x16::splat(b'v'))
    };
    let hits = |(first, third): (&[u8; 16], &[u8; 16])| {
        u8x16::from_array(*first).simd_eq(u8x16::splat(b'<')) & is_v(*third)
    };
    let chunks = |start: usize| input.get(start..).unwrap_or_default().as_chunks::<16>().0;
    let from = |start: usize| chunks(start).iter().zip(chunks(start + 2));
    // This is the first to read the body, and waits less for memory if it reads both halves at once. They
    // overlap, and what is left over at the end is too short to be a figure.
    let halves = from(0).zip(from((input.len() / 2).saturating_sub(32) / 16 * 16));
    // Hardly another tag has a `v` there, so the `s` is left for a second look.
    (halves.fold(u8x16::ZERO, |all, (near, far)| all | hits(near) | hits(far))).any()
        && memchr::memchr_iter(b'<', input)
            .any(|at| matches!(input[at..], [_, b's' | b'S', b'v' | b'V', ..]))
}
