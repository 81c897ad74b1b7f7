//! Gives a body in a right-to-left script its direction, where the author gave none. A page's own
//! `dir="auto"` cannot: it goes by the first letter, and many such bodies start with a Latin name.

use std::borrow::Cow;

use wide::bytemuck::cast;
use wide::u8x16;

use crate::article::draft::{Draft, Element, Event};
use crate::budget::{Meter, Stop};
use crate::html::{Name, NameSet, StartTag, tag};
use crate::policy::AttributeFilter;

const COUNT_WORK_PER_BYTE: usize = 6;

/// Code and formulas are in Latin letters, whatever the language around them.
#[rustfmt::skip]
static NOT_PROSE: NameSet = NameSet::of(&[
    tag::code, tag::kbd, tag::listing, tag::math, tag::pre, tag::samp, tag::tt, tag::var,
]);

/// Puts `<div dir="rtl">` around the body if most letters of its prose run right to left. Text that has a
/// direction is not counted, so a second clean finds nothing to count.
pub(in crate::article) fn wrap_right_to_left<'p>(
    draft: &mut Draft<'p>,
    filter: AttributeFilter<'p>,
    meter: &Meter<'_>,
) -> Result<(), Stop> {
    if !may_have_right_to_left_letter(draft) {
        return Ok(());
    }
    let (mut lead, mut listings) = (0, Vec::new());
    // The depth of the element whose text is not counted, while there is one.
    let (mut depth, mut skipped_at) = (0, None);
    for (index, event) in draft.events.iter().enumerate() {
        meter.work_on_tokens(1)?;
        match *event {
            Event::Open(element) => {
                depth += 1;
                if skipped_at.is_some() {
                    continue;
                }
                let (name, is_directed) = (element.name(), has_direction(draft, element));
                skipped_at = (is_directed || NOT_PROSE.contains(name)).then_some(depth);
                if name == tag::pre && !is_directed {
                    listings.push((index, element));
                }
            }
            Event::Close => {
                skipped_at = skipped_at.filter(|&skipped| skipped < depth);
                depth -= 1;
            }
            Event::Text(span) if skipped_at.is_none() => {
                meter.work_per_byte(COUNT_WORK_PER_BYTE, span.range().len())?;
                lead += right_to_left_lead(draft.text_of(span));
            }
            Event::Text(_) | Event::Gone => {}
        }
    }
    if lead <= 0 {
        return Ok(());
    }
    let Some(wrapper) = directed(draft, filter, tag::div, None, "rtl", meter)? else {
        return Ok(());
    };
    // Or the wrapper would turn their lines of code around.
    for (index, listing) in listings {
        if let Some(listing) = directed(draft, filter, tag::pre, Some(listing), "auto", meter)? {
            draft.events[index] = Event::Open(listing);
        }
    }
    draft.events.reserve_exact(2);
    draft.events.insert(0, Event::Open(wrapper));
    draft.events.push(Event::Close);
    Ok(())
}

fn may_have_right_to_left_letter(draft: &Draft<'_>) -> bool {
    // The store holds the input and then, after a gap of one, the text that was decoded from it.
    let input = draft.text.bytes_from(0);
    let decoded = draft.text.bytes_from(input.len() + 1);
    has_lead_byte(input) || (!decoded.is_empty() && has_lead_byte(decoded))
}

/// Whether there is a byte from 0xD7 to 0xDF, with which every right-to-left letter starts in UTF-8.
/// This is all that other bodies pay, so it is written as minimums, with no branch.
fn has_lead_byte(bytes: &[u8]) -> bool {
    let (chunks, rest) = bytes.as_chunks::<64>();
    let mut tail = [0; 64];
    match bytes.last_chunk() {
        Some(overlapping) => tail = *overlapping,
        None => tail[..rest.len()].copy_from_slice(rest),
    }
    let mut least = u8x16::splat(u8::MAX);
    let mut compare = |chunk: &[u8; 64]| {
        let ([a, b, c, d], first) = (cast::<_, [u8x16; 4]>(*chunk), u8x16::splat(0xD7));
        least = least.min((a - first).min(b - first).min((c - first).min(d - first)));
    };
    chunks.iter().for_each(&mut compare);
    compare(&tail);
    least.simd_le(u8x16::splat(0xDF - 0xD7)).to_bitmask() != 0
}

fn has_direction(draft: &Draft<'_>, element: Element) -> bool {
    let is_valid = |value: Cow<'_, str>| {
        (["ltr", "rtl", "auto"].iter()).any(|valid| value.eq_ignore_ascii_case(valid))
    };
    draft.get(element, "dir").is_some_and(is_valid)
}

/// How many more of the letters run right to left than left to right. Addresses are left out.
fn right_to_left_lead(escaped: &str) -> isize {
    let mut lead = 0;
    for word in escaped.split_ascii_whitespace() {
        let (mut own, mut is_in_escape) = (0, false);
        let mut is_address = word.starts_with("www.");
        for (at, letter) in word.char_indices() {
            match letter {
                '&' | ';' => is_in_escape = letter == '&',
                '@' => is_address = true,
                ':' => is_address |= word[at..].starts_with("://"),
                _ if is_in_escape => {}
                _ => own += direction_of(letter),
            }
        }
        lead += if is_address { 0 } else { own };
    }
    lead
}

/// 1 for right to left, -1 for left to right, and 0 for neither. Whole blocks are near enough for a
/// majority, and need no table.
fn direction_of(letter: char) -> isize {
    match letter {
        // Hebrew, Arabic without its digits and vowel marks, Syriac, Thaana and N'Ko
        '\u{5d0}'..='\u{5f2}'
        | '\u{620}'..='\u{64a}'
        | '\u{66e}'..='\u{6d5}'
        | '\u{710}'..='\u{7ea}' => 1,
        // Latin to Armenian, the scripts of South Asia and their neighbours, and those of East Asia
        'A'..='Z'
        | 'a'..='z'
        | '\u{c0}'..='\u{58f}'
        | '\u{900}'..='\u{1fff}'
        | '\u{3040}'..='\u{d7ff}' => -1,
        _ => 0,
    }
}

/// An element with the attributes of `old` and this `direction`, if the policy allows that.
fn directed<'p>(
    draft: &mut Draft<'p>,
    filter: AttributeFilter<'p>,
    name: Name,
    old: Option<Element>,
    direction: &str,
    meter: &Meter<'_>,
) -> Result<Option<Element>, Stop> {
    let rule = filter.element(&StartTag::new(name, &[]));
    let Some(dir) = (rule.attribute("dir")).filter(|dir| dir.allows_value(direction)) else {
        return Ok(None);
    };
    // An element's attributes lie side by side, so one more means a copy of them all.
    let mut kept = Vec::new();
    for attribute in old
        .iter()
        .flat_map(|old| draft.attributes.iter(old.attributes))
    {
        meter.work_on_tokens(1)?;
        match rule.rule_for(attribute.name) {
            Some(own) if own.name == dir.name => {}
            Some(own) => kept.push((own, attribute.value().into_owned())),
            None => return Ok(None),
        }
    }
    let first_attribute = draft.attributes.count();
    for (own, value) in kept {
        draft.attributes.add(own, &value);
    }
    draft.attributes.add(dir, direction);
    Ok(Some(draft.element(rule, first_attribute)))
}
