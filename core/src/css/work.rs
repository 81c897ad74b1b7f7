//! An upper bound on the steps that a browser takes to apply a sheet to some markup.
//!
//! Limits on the sheet alone cannot give one: a thousand rules are nothing for a thousand elements,
//! and a minute for half a million. A browser files each selector under a class, id or tag of its
//! last compound, and tries it on the elements that have that key. Each try may walk the ancestors,
//! and for `~` the siblings.

/// Keys share counters, which can only raise the bound.
const COUNTERS: usize = 1024;

/// A class, id or tag name, as the number of its counter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key(usize);

impl Key {
    /// A page with no doctype matches names in any case.
    pub(super) fn of(name: &str) -> Self {
        let step = |hash: usize, byte: u8| hash.wrapping_mul(31).wrapping_add((byte | 0x20).into());
        Self(name.bytes().fold(0, step) % COUNTERS)
    }
}

/// What the markup holds, as far as the cost of a sheet depends on it.
#[derive(Debug)]
pub(crate) struct Census {
    by_key: Vec<u32>,
    elements: u64,
    depth: u64,
    siblings: u64,
}

impl Census {
    pub(crate) fn new() -> Self {
        Self {
            by_key: vec![0; COUNTERS],
            elements: 0,
            depth: 1,
            siblings: 1,
        }
    }

    /// Counts an element `depth` levels down that is the `position`th child of its parent.
    pub(crate) fn count_element(&mut self, tag: &str, depth: usize, position: usize) {
        self.elements += 1;
        self.depth = self.depth.max(depth as u64);
        self.siblings = self.siblings.max(position as u64);
        self.count_name(tag);
    }

    /// Counts a class or an id.
    pub(crate) fn count_name(&mut self, name: &str) {
        let count = &mut self.by_key[Key::of(name).0];
        *count = count.saturating_add(1);
    }
}

/// What one selector costs for the elements of one key.
#[derive(Clone, Copy, Debug)]
pub(super) struct SelectorCost {
    /// `None` if it is tried on every element.
    pub(super) key: Option<Key>,
    pub(super) parts: u64,
    /// How many `~` it has.
    pub(super) sibling_walks: u32,
    /// The steps for an element that matches.
    pub(super) application: u64,
    /// Its cost in [`paint`](super::load::paint).
    pub(super) paint: u64,
}

impl SelectorCost {
    pub(super) fn tries(&self, census: &Census) -> u64 {
        self.key
            .map_or(census.elements, |key| census.by_key[key.0].into())
    }

    pub(super) fn steps(&self, census: &Census) -> u64 {
        (self.parts * census.depth)
            .saturating_mul(census.siblings.saturating_pow(self.sibling_walks))
            .saturating_add(self.application)
            .saturating_mul(self.tries(census))
    }
}
