//! The [list of active formatting elements]: in `<p><b>one<p>two`, it makes both words bold.
//!
//! Open entries are in the order of the stack of open elements, and after the last marker the closed
//! ones come last. A removed entry leaves a gap, so that the others keep their indices.
//!
//! [list of active formatting elements]: https://html.spec.whatwg.org/multipage/parsing.html#the-list-of-active-formatting-elements

use std::num::NonZeroU32;
use std::ops::Range;

use super::positions::{Positions, SCANNED_MAX, narrow};
use crate::budget::{Meter, Stop};
use crate::hashing::HashMap;
use crate::html::tokenizer::read_attributes;
use crate::html::{Attribute, KNOWN_NAMES, Name, StartTag, tag};
use crate::large_vec::LargeVec;

/// The "Noah's Ark clause": with this many equal entries, one more makes the earliest go.
const EQUAL_ENTRIES_MAX: usize = 3;

/// Reading, sorting and hashing an entry's attributes, and then indexing a new kind (`distinct-bold`).
const WORK_PER_DESCRIBED_BYTE: usize = 12;
const WORK_PER_LIKENESS: usize = 400;
/// One attribute, in a vector that doubles.
const ATTRIBUTE_BYTES: usize = 96;
/// What a copy counts for beside its attributes: its two tags, and a `rel` that it may gain.
const COPY_BYTES: usize = 40;

pub(super) struct ActiveFormatting<'i> {
    input: &'i str,
    meter: &'i Meter<'i>,
    entries: Vec<Entry>,
    /// The index of the first entry after the last marker, and the same for each earlier marker.
    start: usize,
    earlier_starts: Vec<usize>,
    /// By name, and by [`Entry::likeness`].
    positions: Positions,
    likenesses: HashMap<Box<str>, NonZeroU32>,
    /// The attributes of the entries that have been copied, so that none is read twice, with the bytes
    /// that a copy counts for.
    copies: Vec<(Box<[Attribute<'i>]>, usize)>,
    /// `None` if there is no [bound](crate::html::Dialect::Adapted).
    copy_bytes_left: Option<usize>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Nameless in a gap.
    name: Name,
    /// On the stack of open elements, where the root is at zero. `None` once the element has closed.
    position: Option<NonZeroU32>,
    attributes_at: usize,
    /// A key that the entries with the same name and attributes share. It is set when first needed.
    likeness: Option<NonZeroU32>,
    /// How long `copies` was once it had this entry's attributes.
    copy: Option<NonZeroU32>,
}

impl<'i> ActiveFormatting<'i> {
    pub(super) fn new(input: &'i str, meter: &'i Meter<'i>, copy_bytes_max: Option<usize>) -> Self {
        Self {
            input,
            meter,
            entries: Vec::with_capacity(8),
            start: 0,
            earlier_starts: Vec::new(),
            positions: Positions::default(),
            likenesses: HashMap::default(),
            copies: Vec::new(),
            copy_bytes_left: copy_bytes_max,
        }
    }

    pub(super) fn push_marker(&mut self) {
        self.earlier_starts.push_large(self.start);
        self.start = self.entries.len();
    }

    pub(super) fn clear_to_last_marker(&mut self) {
        let start = self.start;
        self.start = self.earlier_starts.pop().unwrap_or(0);
        self.truncate(start);
    }

    /// Whether there is no entry after the last marker.
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.entries.len() <= self.start
    }

    /// Lists the element that is about to take `position`, and returns its index.
    #[inline(always)]
    pub(super) fn push(&mut self, name: Name, attributes_at: usize, position: usize) -> usize {
        self.entries.push_large(Entry {
            name,
            position: NonZeroU32::new(narrow(position)),
            attributes_at,
            likeness: None,
            copy: None,
        });
        if self.entries.len() > self.start + EQUAL_ENTRIES_MAX {
            self.remove_fourth_equal(name);
        }
        self.entries.len() - 1
    }

    #[inline(never)]
    fn remove_fourth_equal(&mut self, name: Name) {
        let reachable = &self.entries[self.start..];
        let namesakes = reachable.iter().filter(|entry| entry.name == name);
        if reachable.len() <= SCANNED_MAX && namesakes.count() <= EQUAL_ENTRIES_MAX {
            return;
        }
        self.update_positions();
        let entries = &self.entries;
        let likeness = entries.last().and_then(|entry| entry.likeness);
        let is_equal = |index| {
            entries
                .get(index)
                .is_some_and(|entry: &Entry| entry.likeness == likeness)
        };
        let fourth = likeness.and_then(|key| {
            self.positions
                .last(key.get() as usize, EQUAL_ENTRIES_MAX, is_equal)
        });
        if let Some(index) = fourth.filter(|&index| index >= self.start) {
            self.remove(index);
        }
    }

    /// The index of the last entry named `name` after the last marker.
    #[inline]
    pub(super) fn last_named(&mut self, name: Name) -> Option<usize> {
        let reachable = &self.entries[self.start..];
        let is_named = |entry: &Entry| entry.name == name;
        match reachable.iter().rev().take(SCANNED_MAX).position(is_named) {
            Some(distance) => Some(self.entries.len() - 1 - distance),
            None if reachable.len() <= SCANNED_MAX => None,
            None => {
                self.update_positions();
                let is_at = |index| self.entries.get(index).is_some_and(is_named);
                let index = self.positions.last(name.index(), 0, is_at)?;
                (index >= self.start).then_some(index)
            }
        }
    }

    /// Where the stack has the element of the entry at `index`, if there is one and it is open.
    #[inline(always)]
    pub(super) fn position(&self, index: usize) -> Option<usize> {
        Some(self.entries.get(index)?.position?.get() as usize)
    }

    /// Zero says that the element has closed.
    #[inline(always)]
    pub(super) fn set_position(&mut self, index: usize, position: usize) {
        self.entries[index].position = NonZeroU32::new(narrow(position));
    }

    /// Whether the entry at `index` is the last, with no marker after it.
    #[inline(always)]
    pub(super) fn is_last(&self, index: usize) -> bool {
        !self.is_empty() && index == self.entries.len() - 1
    }

    /// Whether the last entry waits to be reopened, or is a gap that [`closed`](Self::closed) will remove.
    #[inline(always)]
    pub(super) fn has_closed(&self) -> bool {
        !self.is_empty() && self.position(self.entries.len() - 1).is_none()
    }

    /// The indices of the entries that wait to be reopened, once the gaps between them are gone.
    pub(super) fn closed(&mut self) -> Range<usize> {
        let reachable = &self.entries[self.start..];
        let last_open = reachable.iter().rposition(|entry| entry.position.is_some());
        let first = self.start + last_open.map_or(0, |index| index + 1);
        let mut end = first;
        for index in first..self.entries.len() {
            if self.entries[index].name == tag::nameless {
                self.positions.truncate(end);
            } else {
                self.entries[end] = self.entries[index];
                end += 1;
            }
        }
        self.entries.truncate(end);
        first..end
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize) {
        let entry = &mut self.entries[index];
        (entry.name, entry.position, entry.likeness) = (tag::nameless, None, None);
    }

    /// Removes the entries from `length` on, which are after the last marker.
    #[inline(always)]
    pub(super) fn truncate(&mut self, length: usize) {
        self.entries.truncate(length);
        self.positions.truncate(length);
    }

    /// Exchanges two entries that have nothing but gaps between them.
    pub(super) fn swap(&mut self, lower: usize, upper: usize) {
        if self.positions.covers(lower) {
            self.update_positions();
            self.swap_positions(lower, upper);
        }
        self.entries.swap(lower, upper);
    }

    fn swap_positions(&mut self, lower: usize, upper: usize) {
        let [lower_keys, upper_keys] = [lower, upper].map(|index| self.entries[index].keys());
        for (lower_key, upper_key) in lower_keys
            .into_iter()
            .zip(upper_keys)
            .filter(|(lower, upper)| lower != upper)
        {
            self.positions.move_up(lower_key, upper);
            self.positions.move_down(upper_key, lower);
        }
    }

    pub(super) fn may_copy(&self) -> bool {
        self.copy_bytes_left != Some(0)
    }

    /// The start tag for another copy of the entry at `index`, paid for.
    pub(super) fn copy(&mut self, index: usize) -> Result<StartTag<'_>, Stop> {
        let (entry, meter) = (&mut self.entries[index], self.meter);
        if entry.copy.is_none() {
            let mut attributes = Vec::new();
            read_attributes(self.input, entry.attributes_at, &mut attributes);
            meter.add_tree_bytes(ATTRIBUTE_BYTES * attributes.len())?;
            let bytes = self.copy_bytes_left.map_or(0, |_| copy_bytes(&attributes));
            self.copies.push((attributes.into(), bytes));
            entry.copy = NonZeroU32::new(narrow(self.copies.len()));
        }
        let copy = entry
            .copy
            .map(|count| &self.copies[count.get() as usize - 1]);
        let (attributes, bytes) = copy.map_or((&[][..], 0), |copy| (&copy.0, copy.1));
        self.copy_bytes_left = self.copy_bytes_left.map(|left| left.saturating_sub(bytes));
        meter.add_node(attributes.len())?;
        meter.work_on_tokens(3 + attributes.len())?;
        Ok(StartTag {
            is_copy: true,
            ..StartTag::new(entry.name, attributes)
        })
    }

    #[cfg_attr(small_build, optimize(speed))]
    fn update_positions(&mut self) {
        let mut attributes = Vec::new();
        self.positions.update(self.entries.len(), |index| {
            let entry = &mut self.entries[index];
            if entry.likeness.is_none() && entry.name != tag::nameless {
                read_attributes(self.input, entry.attributes_at, &mut attributes);
                // The keys are the names, then one for each bare tag, then those for descriptions.
                let key =
                    |number: usize| NonZeroU32::MIN.saturating_add(narrow(KNOWN_NAMES + number));
                entry.likeness = Some(if attributes.is_empty() {
                    key(entry.name.index())
                } else {
                    let unused = key(KNOWN_NAMES + self.likenesses.len());
                    let description = description(entry.name, &mut attributes);
                    self.meter
                        .note_work(WORK_PER_DESCRIBED_BYTE * description.len());
                    *self.likenesses.entry(description).or_insert_with(|| {
                        self.meter.note_work(WORK_PER_LIKENESS);
                        unused
                    })
                });
            }
            entry.keys()
        });
    }
}

impl Entry {
    fn keys(&self) -> [usize; 2] {
        [
            self.name.index(),
            self.likeness.map_or(0, |key| key.get() as usize),
        ]
    }
}

fn copy_bytes(attributes: &[Attribute<'_>]) -> usize {
    let mut bytes = COPY_BYTES;
    for attribute in attributes {
        bytes += attribute.name.as_str().len() + " =''".len();
        let value = attribute.value();
        let mut escaped = String::new();
        fumehood_gate::escape_value(&value, &mut escaped);
        bytes += escaped.len();
        if attribute.name.is_named("href") {
            // Resolving it may percent-encode these.
            let is_kept = |byte: &u8| byte.is_ascii_alphanumeric() || b"/.-_?=&%:".contains(byte);
            bytes += 2 * value.bytes().filter(|byte| !is_kept(byte)).count();
        }
    }
    bytes
}

/// Equal for two tags exactly if they differ only in spelling and in the order of their attributes.
fn description(name: Name, attributes: &mut [Attribute<'_>]) -> Box<str> {
    attributes.sort_by_cached_key(|attribute| attribute.name.normalized());
    let length =
        |attribute: &Attribute<'_>| attribute.name.as_str().len() + attribute.text.len() + 2;
    let name = name.known_text().unwrap_or_default();
    let mut description =
        String::with_capacity(name.len() + attributes.iter().map(length).sum::<usize>());
    description.push_str(name);
    for attribute in attributes {
        // Neither a name nor a value holds a NUL once it is decoded.
        for part in [attribute.name.normalized(), attribute.value()] {
            description.push('\0');
            description.push_str(&part);
        }
    }
    description.into()
}
