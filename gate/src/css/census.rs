//! What the markup of a box holds, as far as the cost of a sheet depends on it.

use crate::limits::RELAYOUT_DEPTH_MAX;

/// Names share counters, which can only raise a count. The last counts every element.
pub(crate) const COUNTERS: usize = 1024;
pub(super) const EVERY_ELEMENT: usize = COUNTERS - 1;
/// The two stand-ins and the scope, which are around all content.
const BOX_DEPTH: u64 = 3;

/// Sums over some elements.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub(super) elements: u64,
    /// Their ancestors, up to the scope.
    pub(super) ancestors: u64,
    /// Those, and the earlier siblings of each element and of each ancestor.
    pub(super) predecessors: u64,
}

impl Sums {
    fn add(&mut self, more: Self) {
        self.elements += more.elements;
        self.ancestors += more.ancestors;
        self.predecessors += more.predecessors;
    }

    /// For the elements that are among both.
    pub(super) fn least(self, other: Self) -> Self {
        Self {
            elements: self.elements.min(other.elements),
            ancestors: self.ancestors.min(other.ancestors),
            predecessors: self.predecessors.min(other.predecessors),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Census {
    pub(super) counters: Vec<Sums>,
    /// In order, each element's depth with each of its counters. [`EVERY_ELEMENT`] comes first.
    log: Vec<[u16; 2]>,
    /// The element that the next class or id belongs to.
    current: Sums,
    /// At each depth down to the last element, the predecessors of the last one there.
    trail: Vec<u64>,
}

impl Census {
    /// It counts the stand-ins for `html` and `body` from the start.
    pub(crate) fn new() -> Self {
        let mut census = Self {
            counters: vec![Sums::default(); COUNTERS],
            log: Vec::with_capacity(1024),
            current: Sums::default(),
            trail: Vec::new(),
        };
        for name in [crate::HTML_STAND_IN, crate::BODY_STAND_IN] {
            census.count_element(counter(name), 0);
        }
        census
    }

    /// Counts an element that is inside `depth` others of the content.
    pub(crate) fn count_element(&mut self, counter: usize, depth: usize) {
        // It follows its last sibling, or else its parent.
        let before = self.trail.get(depth).or(self.trail.last());
        let predecessors = before.map_or(BOX_DEPTH, |before| before + 1);
        self.trail.truncate(depth);
        self.trail.push(predecessors);
        self.current = Sums {
            elements: 1,
            ancestors: BOX_DEPTH + depth as u64,
            predecessors,
        };
        self.count(EVERY_ELEMENT);
        self.count(counter);
    }

    /// Counts a class or an id of the last element.
    pub(crate) fn count_name(&mut self, name: &str) {
        self.count(counter(name));
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "both are within their limits"
    )]
    fn count(&mut self, counter: usize) {
        self.counters[counter].add(self.current);
        self.log.push([self.trail.len() as u16, counter as u16]);
    }

    /// Of the counters whose elements a sheet `lays_out_twice`, those with one that is inside too many.
    pub(crate) fn nested_too_deep(&self, lays_out_twice: &[bool; COUNTERS]) -> [bool; COUNTERS] {
        // The depths of the open elements that it lays out twice.
        let (mut open, mut too_deep) = (Vec::new(), [false; COUNTERS]);
        for &[depth, counter] in &self.log {
            let counter = usize::from(counter);
            while open
                .pop_if(|other| counter == EVERY_ELEMENT && *other >= depth)
                .is_some()
            {}
            if lays_out_twice[counter] {
                open.extend(Some(depth).filter(|depth| open.last() != Some(depth)));
                too_deep[counter] |= open.len() > RELAYOUT_DEPTH_MAX;
            }
        }
        too_deep
    }
}

/// From the last letters and digits, since the first are a prefix. A page with no doctype matches names
/// in any case.
pub(crate) fn counter(name: &str) -> usize {
    let letters = name
        .bytes()
        .rev()
        .filter(u8::is_ascii_alphanumeric)
        .take(12);
    letters.fold(0_usize, |hash, byte| {
        hash.wrapping_mul(31).wrapping_add((byte | 0x20).into())
    }) % EVERY_ELEMENT
}
