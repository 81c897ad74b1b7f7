//! Checks one selector, which is to follow the scope and a space, and bounds what it costs.
//!
//! It starts with a compound, so all its compounds match inside the scope. `:not()`, `:is()` and
//! `:where()` take compounds only, since a combinator in them would look at the scope's ancestors. It
//! can read the value of no attribute that may hold one of the service's URLs.
//!
//! Limits on a sheet alone cannot bound its cost: a thousand rules are nothing for a thousand elements,
//! and a minute for half a million. A browser files each selector under a class, an id or the tag of its
//! last compound, and tries it on the elements that have that name. Where the compound matches, it
//! walks the ancestors, and for `~` their earlier siblings too. It spares itself most walks for an
//! ancestor's name that is not there, by a filter that a sender could defeat only in part.

use std::borrow::Cow;

use super::census::{Census, EVERY_ELEMENT, Sums, counter};
use super::load::Cost;
use super::{is_in_name, is_listed, is_pseudo, split_string, take_while};
use crate::Rejection::{Limit, Style};
use crate::limits::{CSS_DEPTH_MAX, SELECTOR_PARTS_MAX};
use crate::rejection::{Check, require};

/// Lists the attribute selectors that an element matched, by number, as it was sent.
pub const MATCHES_ATTRIBUTE: &str = "data-fumehood-matches";

/// To test one simple selector on one element.
const STEPS_PER_TEST: u64 = 16;
/// To find that one ancestor is not the scope.
const STEPS_PER_ANCESTOR: u64 = 4;
/// A test counts once more for each so many classes that an element may have.
const CLASSES_PER_TEST: u64 = 64;
/// A pseudo-element is a box to lay out, and its `content` is text to shape.
const STEPS_PER_PSEUDO_ELEMENT: u64 = 20_000;
const STEPS_PER_CONTENT_BYTE: u64 = 1200;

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
pub(crate) fn check_selector(rest: &str, census: &Census) -> Check<(Reach, usize)> {
    let mut reader = SelectorReader {
        rest,
        census,
        parts: 0,
        tests: 0,
        has_pseudo_element: false,
    };
    // How many elements can be inside the ancestors that it names.
    let (mut inside, mut walks_siblings, mut earlier_tests) = (u64::MAX, false, 0);
    let (tries, last, counter) = loop {
        let (tries, sums, counter) = reader.compound(0)?;
        match reader.rest.as_bytes() {
            [] => break (tries, sums, counter),
            [b' ' | b'>', ..] if counter != EVERY_ELEMENT => {
                inside = inside.min(census.counters[counter].descendants);
            }
            [sign @ (b' ' | b'>' | b'+' | b'~'), ..] => walks_siblings |= *sign == b'~',
            _ => return Err(Style),
        }
        (reader.rest, earlier_tests) = (&reader.rest[1..], reader.tests);
    };
    let mut reach = Reach::default();
    (reach.parts, reach.matches) = (reader.parts, last.elements.min(inside));
    reach.pseudo_elements = reach.matches * u64::from(reader.has_pseudo_element);
    let mut walked = last.ancestors;
    if !census.is_crowded {
        walked = walked.min(reach.matches * census.depth_max);
    }
    let siblings = u64::from(walks_siblings) * last.predecessors / 2;
    let tests = (walked + siblings).saturating_mul(earlier_tests);
    let tests = tests.saturating_add(tries * (reader.tests - earlier_tests));
    let per_test = STEPS_PER_TEST * (1 + census.classes_max / CLASSES_PER_TEST);
    let others = walked * STEPS_PER_ANCESTOR + reach.pseudo_elements * STEPS_PER_PSEUDO_ELEMENT;
    reach.steps = (tests.saturating_mul(per_test)).saturating_add(last.ancestors + others);
    Ok((reach, counter))
}

struct SelectorReader<'a> {
    rest: &'a str,
    census: &'a Census,
    parts: u64,
    tests: u64,
    has_pseudo_element: bool,
}

impl SelectorReader<'_> {
    /// Returns how many elements it is tried on, those that it may match, and a counter that has those.
    fn compound(&mut self, depth: usize) -> Check<(u64, Sums, usize)> {
        require(depth <= CSS_DEPTH_MAX, Limit)?;
        let (parts_before, sums) = (self.parts, &self.census.counters);
        let (mut matches, mut own, mut by_name) = (sums[EVERY_ELEMENT], EVERY_ELEMENT, None);
        loop {
            if self.skip(".") || self.skip("#") {
                own = self.name()?;
                by_name = by_name.max(Some(sums[own].elements));
            } else if self.skip("[") {
                self.attribute()?;
            } else if self.rest.starts_with(':') {
                // A browser may not look into it for a name to file the selector under.
                if let Some(only) = self.pseudo(depth)? {
                    (own, by_name) = (only, by_name.or(Some(matches.elements)));
                }
            } else if self.parts > parts_before {
                return Ok((by_name.unwrap_or(matches.elements), matches, own));
            } else if !self.skip("*") {
                own = self.name()?;
            }
            matches = matches.least(sums[own]);
            (self.parts, self.tests) = (self.parts + 1, self.tests + 1);
            require(self.parts <= SELECTOR_PARTS_MAX, Limit)?;
        }
    }

    /// Reads a name, and returns its counter in the census. Escapes are resolved, as a browser does.
    fn name(&mut self) -> Check<usize> {
        let mut name = Cow::Borrowed(take_while(&mut self.rest, is_in_name));
        while self.skip("\\") {
            let hex = take_while(&mut self.rest, |byte| byte.is_ascii_hexdigit());
            let escaped = match (hex.len(), self.rest.as_bytes()) {
                (0, [sign @ (b' '..=b';' | b'='..=b'~'), ..]) => *sign,
                (1 | 2, [b' ', ..]) => u8::from_str_radix(hex, 16).map_err(|_| Style)?,
                _ => return Err(Style),
            };
            self.rest = &self.rest[1..];
            name.to_mut().push(escaped.into());
            name += take_while(&mut self.rest, is_in_name);
        }
        require(!name.is_empty(), Style).map(|()| counter(&name))
    }

    /// Reads what follows the `[` of `[name]`, `[name="…"]` or `[name~="…"]`.
    fn attribute(&mut self) -> Check {
        let name = take_while(&mut self.rest, is_in_name);
        if self.skip("~=") || self.skip("=") {
            require(matches!(name, "class" | "id" | MATCHES_ATTRIBUTE), Style)?;
            self.rest = split_string(self.rest).ok_or(Style)?.1;
            // It is a search in the text of all the classes.
            self.tests += 1 + self.census.classes_max;
        }
        require(self.skip("]"), Style)
    }

    /// For `:is()` or `:where()` with one argument, returns a counter that has all that it matches.
    fn pseudo(&mut self, depth: usize) -> Check<Option<usize>> {
        let start = self.rest;
        take_while(&mut self.rest, |byte| byte == b':');
        take_while(&mut self.rest, is_in_name);
        let is_function = self.skip("(");
        let name = &start[..start.len() - self.rest.len()];
        require(is_pseudo(name), Style)?;
        self.has_pseudo_element |= name.starts_with("::");
        let mut only = None;
        if name.starts_with(":nth-") {
            take_while(&mut self.rest, |byte| b"0123456789n+-".contains(&byte));
        } else if is_function {
            let counter = self.compound(depth + 1)?.2;
            only = (counter != EVERY_ELEMENT && is_listed(":is( :where(", name)).then_some(counter);
            while self.skip(",") {
                only = self.compound(depth + 1).map(|_| None)?;
            }
        }
        require(!is_function || self.skip(")"), Style).map(|()| only)
    }

    /// Whether `text` comes next. If it does, it has been read.
    fn skip(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        rest.inspect(|rest| self.rest = rest).is_some()
    }
}

/// Checks the head of a group, such as `@media (width >= 600px)`. It has words, numbers, comparisons
/// and balanced brackets, and no function.
pub(crate) fn check_group(head: &str) -> Check {
    let condition = (head.strip_prefix("@media "))
        .or(head.strip_prefix("@supports "))
        // With no name, it asks about the nearest container, which is the box.
        .or((head.strip_prefix("@container ")).filter(|rest| rest.starts_with('(')));
    let (mut depth, mut last) = (0_usize, b' ');
    for byte in condition.ok_or(Style)?.bytes() {
        depth = match byte {
            b'(' if !is_in_name(last) && depth < CSS_DEPTH_MAX => depth + 1,
            b')' if depth > 0 => depth - 1,
            _ if is_in_name(byte) || b" %+,./:=>".contains(&byte) => depth,
            _ => return Err(Style),
        };
        last = byte;
    }
    require(depth == 0, Style)
}
