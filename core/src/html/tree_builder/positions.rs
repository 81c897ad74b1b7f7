//! Finds the last entry of a kind in a stack, in amortised constant time.
//!
//! Ordinary bodies find everything among a stack's last few entries, and never pay for this index: it
//! is brought up to date only when it is asked. Nor is it told of removals. It checks each position
//! before it answers, and forgets the ones that no longer hold.

/// A search looks at this many entries before it asks the index. Unit tests use few, so that short
/// inputs reach the index.
pub(super) const SCANNED_MAX: usize = if cfg!(any(test, fuzzing)) { 2 } else { 24 };

#[derive(Default)]
pub(super) struct Positions {
    /// For each key, in ascending order, every indexed position that has the key and some that had.
    by_key: Vec<Vec<usize>>,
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
                if self.by_key.len() <= key {
                    self.by_key.resize_with(key + 1, Vec::new);
                }
                let positions = &mut self.by_key[key];
                while positions.pop_if(|last| *last >= position).is_some() {}
                positions.push(position);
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
            if !has_key(positions[index]) {
                positions.remove(index);
            } else if passed == skipped {
                return Some(positions[index]);
            } else {
                passed += 1;
            }
        }
    }

    /// Notes that two indexed entries, with none but removed ones between them, have changed places.
    pub(super) fn swap(&mut self, lower: (usize, &[usize]), upper: (usize, &[usize])) {
        // Whatever is overwritten lies between the two, so it no longer holds, and the order stays.
        for &key in lower.1.iter().filter(|key| !upper.1.contains(key)) {
            let positions = &mut self.by_key[key];
            let after = positions.partition_point(|&position| position <= upper.0);
            positions[after - 1] = upper.0;
        }
        for &key in upper.1.iter().filter(|key| !lower.1.contains(key)) {
            let positions = &mut self.by_key[key];
            let first = positions.partition_point(|&position| position < lower.0);
            positions[first] = lower.0;
        }
    }
}
