//! Checks one selector, which is to follow the scope and a space, and bounds what it costs.
//!
//! It starts with a compound, so all its compounds match inside the scope. `:not()`, `:is()` and
//! `:where()` take compounds only, since a combinator in them would look at the scope's ancestors. It
//! can read the value of no attribute that may hold one of the service's URLs.
//!
//! Limits on a sheet alone cannot bound its cost: a thousand rules are nothing for a thousand elements,
//! and a minute for half a million. A browser files each selector under a class, an id or the tag of its
//! last compound, and tries it on the elements that have that name. Where the compound matches, it
//! walks the ancestors, and for `~` their earlier siblings too.

use std::borrow::Cow;

use super::census::{Census, EVERY_ELEMENT, Sums, counter};
use super::load::Cost;
use super::{is_in_name, is_pseudo, split_string, split_while};
use crate::Rejection;
use crate::limits::{CSS_DEPTH_MAX, SELECTOR_PARTS_MAX};
use crate::rejection::{Check, require};

/// Lists the attribute selectors that an element matched, by number, as it was sent.
pub const MATCHES_ATTRIBUTE: &str = "data-fumehood-matches";

/// A pseudo-element is a box to lay out, and its `content` is text to shape.
const STEPS_PER_PSEUDO_ELEMENT: u64 = 3000;
const STEPS_PER_CONTENT_BYTE: u64 = 600;

/// Upper bounds for one selector, or for those of one rule together.
#[derive(Debug, Default)]
pub(crate) struct Reach {
    pub(crate) parts: u64,
    pub(crate) matches: u64,
    pseudo_elements: u64,
    /// To find the matches.
    pub(crate) steps: u64,
}

impl Reach {
    pub(crate) fn add(&mut self, more: &Self) {
        self.matches += more.matches;
        self.pseudo_elements += more.pseudo_elements;
        self.steps = self.steps.saturating_add(more.steps);
    }

    pub(crate) fn steps_to_apply(&self, cost: &Cost<'_>) -> u64 {
        let text =
            (self.pseudo_elements).saturating_mul(cost.content_bytes * STEPS_PER_CONTENT_BYTE);
        self.matches.saturating_mul(cost.steps).saturating_add(text)
    }
}

/// Also returns a counter of the census that has every element that it matches.
pub(crate) fn check_selector(selector: &str, census: &Census) -> Check<(Reach, usize)> {
    let mut reader = SelectorReader {
        rest: selector,
        census,
        parts: 0,
        has_pseudo_element: false,
    };
    let (mut walks_siblings, mut can_match, mut earlier_parts) = (false, true, 0);
    let last = loop {
        let compound = reader.compound(0)?;
        can_match &= compound.matches.elements > 0;
        match reader.rest.as_bytes() {
            [] => break compound,
            [sign @ (b' ' | b'>' | b'+' | b'~'), ..] => walks_siblings |= *sign == b'~',
            _ => return Err(Rejection::Style),
        }
        (reader.rest, earlier_parts) = (&reader.rest[1..], reader.parts);
    };
    let walk = if walks_siblings {
        last.matches.predecessors
    } else {
        last.matches.ancestors
    };
    let matches = if can_match { last.matches.elements } else { 0 };
    let pseudo_elements = if reader.has_pseudo_element {
        matches
    } else {
        0
    };
    let reach = Reach {
        parts: reader.parts,
        matches,
        pseudo_elements,
        steps: (walk.saturating_mul(earlier_parts.max(1)))
            .saturating_add(last.tries * (reader.parts - earlier_parts))
            .saturating_add(pseudo_elements * STEPS_PER_PSEUDO_ELEMENT),
    };
    Ok((reach, last.counter))
}

/// The elements that a compound is tried on, and those that it may match.
struct Compound {
    tries: u64,
    matches: Sums,
    counter: usize,
}

struct SelectorReader<'a> {
    rest: &'a str,
    census: &'a Census,
    parts: u64,
    has_pseudo_element: bool,
}

impl<'a> SelectorReader<'a> {
    fn compound(&mut self, depth: usize) -> Check<Compound> {
        require(depth <= CSS_DEPTH_MAX, Rejection::Limit)?;
        let (parts_before, sums) = (self.parts, &self.census.counters);
        let (mut matches, mut own, mut by_name) = (sums[EVERY_ELEMENT], EVERY_ELEMENT, None);
        loop {
            let is_first = self.parts == parts_before;
            match self.rest.as_bytes().first() {
                Some(b'.' | b'#') => {
                    self.rest = &self.rest[1..];
                    own = counter(&self.name()?);
                    by_name = by_name.max(Some(sums[own].elements));
                }
                Some(b'[') => self.attribute()?,
                Some(b':') => self.pseudo(depth)?,
                Some(b'*') if is_first => self.rest = &self.rest[1..],
                _ if is_first => own = counter(&self.name()?),
                _ => {
                    return Ok(Compound {
                        tries: by_name.unwrap_or(matches.elements),
                        matches,
                        counter: own,
                    });
                }
            }
            matches = matches.least(sums[own]);
            self.parts += 1;
            require(self.parts <= SELECTOR_PARTS_MAX, Rejection::Limit)?;
        }
    }

    /// Reads a name, and resolves its escapes.
    fn name(&mut self) -> Check<Cow<'a, str>> {
        let (plain, mut rest) = split_while(self.rest, is_in_name);
        let mut name = Cow::Borrowed(plain);
        while let Some(escape) = rest.strip_prefix('\\') {
            let (character, after) = match split_while(escape, |byte| byte.is_ascii_hexdigit()) {
                ("", _) => (
                    escape
                        .chars()
                        .next()
                        .filter(|&c| c.is_ascii() && c >= ' ' && c != '<'),
                    escape.get(1..),
                ),
                (hex, after) => {
                    let code = u8::from_str_radix(hex, 16).ok().filter(|_| hex.len() <= 2);
                    (code.map(char::from), after.strip_prefix(' '))
                }
            };
            let plain;
            (plain, rest) = split_while(after.ok_or(Rejection::Style)?, is_in_name);
            name.to_mut().push(character.ok_or(Rejection::Style)?);
            name.to_mut().push_str(plain);
        }
        self.rest = rest;
        require(!name.is_empty(), Rejection::Style).map(|()| name)
    }

    /// Reads `[name]`, `[name="…"]` or `[name~="…"]`.
    fn attribute(&mut self) -> Check {
        let (name, mut rest) = split_while(&self.rest[1..], is_in_name);
        if let Some(value) = rest.strip_prefix("~=").or(rest.strip_prefix('=')) {
            require(
                matches!(name, "class" | "id" | MATCHES_ATTRIBUTE),
                Rejection::Style,
            )?;
            let names;
            (names, rest) = split_string(value).ok_or(Rejection::Style)?;
            self.parts += names.matches(' ').count() as u64;
        }
        self.rest = rest.strip_prefix(']').ok_or(Rejection::Style)?;
        Ok(())
    }

    fn pseudo(&mut self, depth: usize) -> Check {
        let length = split_while(self.rest, |byte| byte == b':').0.len();
        let after = split_while(&self.rest[length..], is_in_name).1;
        let after = after.strip_prefix('(').unwrap_or(after);
        let name = &self.rest[..self.rest.len() - after.len()];
        require(is_pseudo(name), Rejection::Style)?;
        self.has_pseudo_element |= name.starts_with("::");
        self.rest = after;
        if !name.ends_with('(') {
            return Ok(());
        }
        if name.starts_with(":nth-") {
            self.rest = split_while(after, |byte| b"0123456789n+-".contains(&byte)).1;
        } else {
            self.compound(depth + 1)?;
            while let Some(next) = self.rest.strip_prefix(',') {
                self.rest = next;
                self.compound(depth + 1)?;
            }
        }
        self.rest = self.rest.strip_prefix(')').ok_or(Rejection::Style)?;
        Ok(())
    }
}

/// Checks the head of a group, such as `@media (width >= 600px)`. It has words, numbers, comparisons
/// and balanced brackets, and no function.
pub(crate) fn check_group(head: &str) -> Check {
    let condition = head
        .strip_prefix("@media ")
        .or(head.strip_prefix("@supports "));
    let (mut depth, mut last) = (0_usize, b' ');
    for byte in condition.ok_or(Rejection::Style)?.bytes() {
        depth = match byte {
            b'(' if !is_in_name(last) && depth < CSS_DEPTH_MAX => depth + 1,
            b')' if depth > 0 => depth - 1,
            _ if is_in_name(byte) || b" %+,./:=>".contains(&byte) => depth,
            _ => return Err(Rejection::Style),
        };
        last = byte;
    }
    require(depth == 0, Rejection::Style)
}
