//! Finds the last entry of a kind in a stack, in amortised constant time.
//!
//! Ordinary bodies find everything among a stack's last few entries, and never pay for this index: it
//! is brought up to date only when it is asked. Nor is it told of removals. It checks each position
//! before it answers, and forgets the ones that no longer hold.

use crate::large_vec::LargeVec;
use smallvec::SmallVec;

/// A search looks at this many entries before it asks the index. Unit tests use few, so that short
/// inputs reach the index.
pub(super) const SCANNED_MAX: usize = if cfg!(any(test, fuzzing)) { 2 } else { 24 };

/// A position, an index or a key in half the room, since a hostile body has a million of each.
#[inline(always)]
#[expect(
    clippy::cast_possible_truncation,
    reason = "that many tags would not fit in memory"
)]
pub(super) fn narrow(number: usize) -> u32 {
    number as u32
}

#[derive(Default)]
pub(super) struct Positions {
    /// For each key, in ascending order, every indexed position that has the key and some that had.
    by_key: Vec<SmallVec<[u32; 4]>>,
    /// The entries from here on are not indexed.
    indexed: usize,
}

impl Positions {
    /// To be called whenever the stack shrinks to `length`.
    #[inline(always)]
    pub(super) fn truncate(&mut self, length: usize) {
        self.indexed = self.indexed.min(length);
    }

    /// Indexes a stack of `length` entries.
    pub(super) fn update<Keys: IntoIterator<Item = usize>>(
        &mut self,
        length: usize,
        mut keys_at: impl FnMut(usize) -> Keys,
    ) {
        for position in self.indexed..length {
            for key in keys_at(position) {
                while self.by_key.len() <= key {
                    self.by_key.push_large(SmallVec::new());
                }
                let positions = &mut self.by_key[key];
                while positions.last() >= Some(&narrow(position)) {
                    positions.pop();
                }
                positions.push(narrow(position));
            }
        }
        self.indexed = length;
    }

    /// The last position that has `key`, not counting the `skipped` last ones.
    pub(super) fn last(
        &mut self,
        key: usize,
        skipped: usize,
        has_key: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let positions = self.by_key.get_mut(key)?;
        let mut passed = 0;
        loop {
            let index = positions.len().checked_sub(passed + 1)?;
            if !has_key(positions[index] as usize) {
                positions.remove(index);
            } else if passed == skipped {
                return Some(positions[index] as usize);
            } else {
                passed += 1;
            }
        }
    }

    /// Whether the entry at `position` is indexed.
    pub(super) fn covers(&self, position: usize) -> bool {
        position < self.indexed
    }

    /// Notes that an indexed entry with `key` has moved up to `position`, past none with that key.
    /// So whatever is overwritten no longer holds, and the order stays.
    #[cfg_attr(small_build, optimize(speed))]
    pub(super) fn move_up(&mut self, key: usize, position: usize) {
        let positions = &mut self.by_key[key];
        let after = positions.partition_point(|&other| other <= narrow(position));
        positions[after - 1] = narrow(position);
    }

    /// The same for one that has moved down.
    #[cfg_attr(small_build, optimize(speed))]
    pub(super) fn move_down(&mut self, key: usize, position: usize) {
        let positions = &mut self.by_key[key];
        let first = positions.partition_point(|&other| other < narrow(position));
        positions[first] = narrow(position);
    }
}
