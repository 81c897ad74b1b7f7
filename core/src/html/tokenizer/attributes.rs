//! The inside of a tag, from its name to its `>`.
//!
//! <https://html.spec.whatwg.org/multipage/parsing.html#before-attribute-name-state>

use std::convert::Infallible;
use std::time::Duration;

use memchr::{memchr, memchr_iter};

use crate::budget::{Meter, Stop};
use crate::html::decoding_work::pay_for_values;
use crate::html::raw_name::key_of;
use crate::html::search::{NameEnd, NotSpace, PlainNameEnd, ValueEnd, find, find_far};
use crate::html::{Attribute, RawName, Spelling};

/// Up to this many attributes, comparing each with all before it is cheaper than sorting.
const COMPARED_MAX: usize = 16;

/// From this many on, repeats are removed while the tag is being read, so that they take no memory.
const HELD_MAX: usize = 1024;

/// One tag can be all of the input, so the meter hears of a long one while it is being read.
const ATTRIBUTES_PER_REPORT: usize = 8;
const SORT_NANOS_PER_ATTRIBUTE: u64 = 64;
/// A name that has one is spelled anew for each sort (`alike-attributes`).
const WORK_PER_NUL: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::html) enum TagEnd {
    Plain,
    /// `/>`
    SelfClosing,
}

/// Where the tag name that starts at `at` ends.
#[inline]
pub(super) fn tag_name_end(input: &str, mut at: usize) -> usize {
    loop {
        at = find::<NameEnd>(input, at);
        match input.as_bytes().get(at) {
            None | Some(b'/' | b'>') => return at,
            Some(byte) if byte.is_ascii_whitespace() => return at,
            Some(_) => at += 1,
        }
    }
}

/// Reads from `at` into `attributes`. Of two with one name, the first counts. Returns the offset after
/// the tag, and how it ended unless the input did so first.
#[inline(never)]
#[cfg_attr(small_build, optimize(speed))]
pub(super) fn read_new_attributes<'i>(
    input: &'i str,
    at: usize,
    attributes: &mut Vec<Attribute<'i>>,
    meter: &Meter<'_>,
) -> Result<(usize, Option<TagEnd>), Stop> {
    attributes.clear();
    let (mut rest, mut seen, mut has_source) = (&input[at..], 0, false);
    // Most tags have a few plain attributes with different names, and nothing else.
    let (end_bytes, end) = loop {
        match rest.as_bytes() {
            [b'>', ..] => break (1, TagEnd::Plain),
            [b' ', b'/', b'>', ..] => break (3, TagEnd::SelfClosing),
            [b'/', b'>', ..] => break (2, TagEnd::SelfClosing),
            _ => {}
        }
        match plain_attribute(rest) {
            Some((attribute, after))
                if seen & attribute.name.bit() == 0
                    && attributes.len() + 1 < ATTRIBUTES_PER_REPORT =>
            {
                (rest, seen) = (after, seen | attribute.name.bit());
                has_source |= attribute.spelling == Spelling::Source;
                attributes.push(attribute);
            }
            // MJML starts a line for them, and another for the `>`.
            None if matches!(
                rest.as_bytes(),
                [b'\n' | b'\r', ..] | [b' ', b' ' | b'\n' | b'>', ..]
            ) =>
            {
                rest = skip_spaces(rest);
            }
            _ => return read_remaining(input, input.len() - rest.len(), attributes, meter),
        }
    };
    if has_source {
        pay_for_values(attributes, meter)?;
    }
    Ok((input.len() - rest.len() + end_bytes, Some(end)))
}

/// Goes on at `at`, in a tag whose `attributes` so far are all different.
#[inline(never)]
#[cfg_attr(small_build, optimize(speed))]
fn read_remaining<'i>(
    input: &'i str,
    at: usize,
    attributes: &mut Vec<Attribute<'i>>,
    meter: &Meter<'_>,
) -> Result<(usize, Option<TagEnd>), Stop> {
    let (after, end) = read(input, at, attributes, |held| pay_for_long_tag(held, meter))?;
    let source = &input.as_bytes()[at..after];
    let nuls = memchr(0, source).map_or(0, |_| memchr_iter(0, source).count());
    meter.work(WORK_PER_NUL.saturating_mul(nuls))?;
    pay_for_values(attributes, meter)?;
    Ok((after, end))
}

/// The same for a tag that has been read before.
pub(in crate::html) fn read_attributes<'i>(
    input: &'i str,
    at: usize,
    attributes: &mut Vec<Attribute<'i>>,
) {
    attributes.clear();
    let Ok(_) = read(input, at, attributes, |_| Ok::<_, Infallible>(()));
}

#[cold]
fn pay_for_long_tag(held: usize, meter: &Meter<'_>) -> Result<(), Stop> {
    meter.work_on_parsing(ATTRIBUTES_PER_REPORT)?;
    if held.is_multiple_of(4 * HELD_MAX) {
        // They have yet to be sorted, which cannot be interrupted.
        meter.announce(Duration::from_nanos(held as u64 * SORT_NANOS_PER_ATTRIBUTE))?;
    }
    Ok(())
}

#[cfg_attr(not(small_build), inline(always))]
#[cfg_attr(small_build, optimize(speed))]
fn read<'i, E>(
    input: &'i str,
    at: usize,
    attributes: &mut Vec<Attribute<'i>>,
    report: impl Fn(usize) -> Result<(), E>,
) -> Result<(usize, Option<TagEnd>), E> {
    let (mut rest, mut may_repeat, mut held_max) = (&input[at..], false, HELD_MAX);
    // A bit for each name so far, which spares most names a comparison with the others.
    let mut seen = (attributes.iter()).fold(0, |seen, attribute| seen | attribute.name.bit());
    let (end_bytes, end) = loop {
        let attribute;
        (attribute, rest) = match plain_attribute(rest) {
            Some(found) => found,
            None => match rest.as_bytes() {
                [b'>', ..] => break (1, Some(TagEnd::Plain)),
                [b'/', b'>', ..] => break (2, Some(TagEnd::SelfClosing)),
                [] => break (0, None),
                [byte, ..] if *byte == b'/' || byte.is_ascii_whitespace() => {
                    rest = skip_spaces(rest);
                    continue;
                }
                _ => {
                    let (attribute, end) = any_attribute(input, input.len() - rest.len());
                    (attribute, &input[end..])
                }
            },
        };
        let bit = attribute.name.bit();
        if seen & bit != 0 && !may_repeat {
            may_repeat = attributes.len() > COMPARED_MAX
                || (attributes.iter()).any(|other| other.name.may_equal(attribute.name));
        }
        seen |= bit;
        attributes.push(attribute);
        if attributes.len().is_multiple_of(ATTRIBUTES_PER_REPORT) {
            report(attributes.len())?;
            if attributes.len() >= held_max {
                remove_repeats(attributes);
                held_max = held_max.max(attributes.len() * 3);
            }
        }
    };
    if may_repeat {
        remove_repeats(attributes);
    }
    Ok((input.len() - rest.len() + end_bytes, end))
}

/// Skips one byte and the white space after it, but not a last space that may start a plain attribute.
#[inline(never)]
#[cfg_attr(small_build, optimize(speed))]
fn skip_spaces(source: &str) -> &str {
    let end = find::<NotSpace>(source, 1);
    let keeps_last = end > 1 && !source[end..].starts_with('>');
    &source[end - usize::from(keeps_last)..]
}

/// ` name="value"`, as nearly all are written, and what follows it.
#[inline(always)]
fn plain_attribute(source: &str) -> Option<(Attribute<'_>, &str)> {
    let (name, rest) = plain_name(source)?;
    let (mut value_end, mut spelling) = (find_far::<ValueEnd>(rest, 0), Spelling::Plain);
    if *rest.as_bytes().get(value_end)? != b'"' {
        value_end += memchr(b'"', &rest.as_bytes()[value_end..])?;
        spelling = Spelling::Source;
    }
    let (text, rest) = rest.split_at_checked(value_end)?;
    let attribute = Attribute {
        name,
        text,
        spelling,
    };
    Some((attribute, rest.strip_prefix('"')?))
}

/// The name in ` name="`, and what follows that.
#[inline(always)]
fn plain_name(source: &str) -> Option<(RawName<'_>, &str)> {
    let source = source.strip_prefix(' ')?;
    // With a guess, the processor can start on the value at once. The tree needs a slice of the input.
    if let Some(rest) = source.strip_prefix("class=\"") {
        return Some((
            RawName::with_key(&source[.."class".len()], key_of("class")),
            rest,
        ));
    }
    if let Some(rest) = source.strip_prefix("href=\"") {
        return Some((
            RawName::with_key(&source[.."href".len()], key_of("href")),
            rest,
        ));
    }
    let first_bytes = *source.as_bytes().first_chunk()?;
    let (name, rest) = source.split_at_checked(find::<PlainNameEnd>(source, 0))?;
    let rest = rest.strip_prefix("=\"").filter(|_| !name.is_empty())?;
    Some((RawName::in_lower_case(name, first_bytes), rest))
}

#[inline(never)]
#[cfg_attr(small_build, optimize(speed))]
fn any_attribute(input: &str, start: usize) -> (Attribute<'_>, usize) {
    let bytes = input.as_bytes();
    let position = |from: usize, is_end: fn(u8) -> bool| {
        let length = bytes[from..].iter().position(|&byte| is_end(byte));
        length.map_or(bytes.len(), |length| from + length)
    };
    let is_visible = |byte: u8| !byte.is_ascii_whitespace();
    // The first character belongs to the name even if it is `=`.
    let name_end = position(start + 1, |byte| {
        matches!(byte, b'/' | b'>' | b'=') || byte.is_ascii_whitespace()
    });
    let after_name = position(name_end, is_visible);
    let (value, end) = if bytes.get(after_name) == Some(&b'=') {
        let at = position(after_name + 1, is_visible);
        if let [quote @ (b'"' | b'\''), ref rest @ ..] = bytes[at..] {
            let value_end = at + 1 + memchr(quote, rest).unwrap_or(rest.len());
            (at + 1..value_end, bytes.len().min(value_end + 1))
        } else {
            let end = position(at, |byte| byte == b'>' || byte.is_ascii_whitespace());
            (at..end, end)
        }
    } else {
        (name_end..name_end, name_end)
    };
    let attribute = Attribute {
        name: RawName::within(input, start..name_end).with_normal_key(),
        spelling: if value.is_empty() {
            Spelling::Plain
        } else {
            Spelling::Source
        },
        text: &input[value],
    };
    (attribute, end)
}

#[inline(never)]
#[expect(
    clippy::stable_sort_primitive,
    reason = "in a small build the unstable one is a slow heapsort"
)]
fn remove_repeats(attributes: &mut Vec<Attribute<'_>>) {
    // Sorting needs no hash that a stranger could aim at, and has no bad case.
    let mut order: Vec<_> = (attributes
        .iter()
        .map(|attribute| attribute.name.key())
        .zip(0..))
    .collect();
    order.sort();
    let mut is_repeat = vec![false; attributes.len()];
    let mut names = Vec::new();
    let alike = order.chunk_by(|left, right| left.0 == right.0);
    for alike in alike.filter(|alike| alike.len() > 1) {
        // Once for each, since one long name can be compared with all the others.
        let normalized = |&(_, place): &(u64, usize)| (attributes[place].name.normalized(), place);
        names.clear();
        names.extend(alike.iter().map(normalized));
        names.sort();
        for pair in names.windows(2) {
            is_repeat[pair[1].1] = pair[0].0 == pair[1].0;
        }
    }
    let mut is_repeat = is_repeat.into_iter();
    attributes.retain(|_| is_repeat.next() == Some(false));
}
