//! What the markup of a box holds, as far as the cost of a sheet depends on it.

use crate::limits::RELAYOUT_DEPTH_MAX;

/// Names share counters, which can only raise a count. The last of the first half counts every element.
const COUNTERS: usize = 2048;
pub(super) const EVERY_ELEMENT: usize = NEXT_ELEMENT as usize;
const NEXT_ELEMENT: u16 = 1023;
/// The two stand-ins and the scope, which are around all content.
const BOX_DEPTH: u64 = 3;
const CROWDED_NAMES: usize = 300;

/// Sums over some elements.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub(super) elements: u64,
    /// Their ancestors, up to the scope.
    pub(super) ancestors: u64,
    /// Those, and the earlier siblings of each element and of each ancestor.
    pub(super) predecessors: u64,
    /// What is inside them, once the census is [finished](Census::finish).
    pub(super) descendants: u64,
}

impl Sums {
    fn add(&mut self, more: Self) {
        self.elements += more.elements;
        self.ancestors += more.ancestors;
        self.predecessors += more.predecessors;
        self.descendants += more.descendants;
    }

    /// For the elements that are among both.
    pub(super) fn least(self, other: Self) -> Self {
        Self {
            elements: self.elements.min(other.elements),
            ancestors: self.ancestors.min(other.ancestors),
            predecessors: self.predecessors.min(other.predecessors),
            ..other
        }
    }
}

#[derive(Default)]
pub(crate) struct Census {
    pub(super) counters: Vec<Sums>,
    /// In order, each element's depth with each of its counters. [`EVERY_ELEMENT`] comes first.
    log: Vec<[u16; 2]>,
    pub(super) depth_max: u64,
    /// On one element.
    pub(super) classes_max: u64,
    /// Whether an element's ancestors have so many names that a browser's filter of them is of no use.
    pub(super) is_crowded: bool,
    /// The element that the next class or id belongs to.
    current: Sums,
    /// At each depth down to the last element, the predecessors of the last one there.
    trail: Vec<u64>,
}

impl Census {
    pub(crate) fn new(input_bytes: usize) -> Self {
        let mut census = Self::default();
        census.log.reserve(input_bytes / 32);
        census.counters.resize(COUNTERS, Sums::default());
        census
    }

    /// Makes the names that follow count as those of `stand_in`, which is around all the content.
    pub(crate) fn count_stand_in(&mut self, stand_in: &str) {
        self.trail.clear();
        self.count_element(counter(stand_in), 0);
        self.current.descendants = self.counters[EVERY_ELEMENT].elements;
        self.count_name(stand_in, 0);
    }

    /// Counts the descendants, which only now are known.
    pub(crate) fn finish(&mut self) {
        // Each open element's depth and counters, with the number of elements up to it.
        let (mut open, mut elements) = (Vec::<([u16; 2], u64)>::new(), 0);
        for &[depth, counter] in self.log.iter().chain([&[0, NEXT_ELEMENT]]) {
            if counter == NEXT_ELEMENT {
                while let Some(([_, closed], before)) = open.pop_if(|it| it.0[0] >= depth) {
                    self.counters[usize::from(closed)].descendants += elements - before;
                }
                elements += 1;
            }
            open.push(([depth, counter], elements));
            self.is_crowded |= open.len() > CROWDED_NAMES;
        }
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
            descendants: 0,
        };
        self.depth_max = self.depth_max.max(self.current.ancestors);
        self.count(EVERY_ELEMENT);
        self.count(counter);
    }

    /// Counts a class or an id of the last element, which is known to have so many `classes`.
    pub(crate) fn count_name(&mut self, name: &str, classes: u64) {
        self.classes_max = self.classes_max.max(classes);
        self.count(counter(name));
    }

    fn count(&mut self, counter: usize) {
        self.counters[counter].add(self.current);
        self.log.push([self.trail.len() as u16, counter as u16]);
    }

    /// Of the `counters` whose elements a sheet lays out twice, those with one that is inside too many.
    pub(crate) fn nested_too_deep(&self, counters: impl Iterator<Item = usize>) -> Vec<bool> {
        let (mut lays_out_twice, mut too_deep) = ([false; COUNTERS], vec![false; COUNTERS]);
        counters.for_each(|counter| lays_out_twice[counter] = true);
        // The depths of the open elements that it lays out twice, and the depth from which on they have
        // closed since the last was added.
        let (mut open, mut closed) = (Vec::new(), u16::MAX);
        for &[depth, counter] in &self.log {
            let counter = usize::from(counter);
            closed = closed.min([u16::MAX, depth][usize::from(counter == EVERY_ELEMENT)]);
            if lays_out_twice[counter] {
                open.truncate(open.partition_point(|&other| other < closed));
                closed = u16::MAX;
                open.extend(Some(depth).filter(|depth| open.last() != Some(depth)));
                too_deep[counter] |= open.len() > RELAYOUT_DEPTH_MAX;
            }
        }
        too_deep
    }
}

/// From the last letters and digits, since the first are a prefix. A page with no doctype matches names
/// in any case. Names with punctuation, as a prefix gives them, have a half of their own: in a counter with
/// `td`, a class would seem to be nested as deeply as the tables are.
pub(crate) fn counter(name: &str) -> usize {
    let letters = name.bytes().rev().filter(u8::is_ascii_alphanumeric);
    let step = |hash: u64, byte: u8| hash.wrapping_mul(31).wrapping_add((byte | 0x20).into());
    let half = usize::from(name.bytes().rev().any(|byte| !byte.is_ascii_alphanumeric()));
    half * COUNTERS / 2 + (letters.take(12).fold(0, step) % u64::from(NEXT_ELEMENT)) as usize
}
