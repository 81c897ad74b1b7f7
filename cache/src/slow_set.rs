//! The keys of inputs that are not worth computing again.

use hashlink::LinkedHashSet;

use crate::Key;

/// A bounded set of keys. When it is full, the key that joined first leaves.
#[derive(Debug)]
pub struct SlowSet {
    /// The oldest comes first.
    keys: LinkedHashSet<Key>,
    max_keys: usize,
}

impl SlowSet {
    /// Makes an empty set. With a bound of zero, it keeps nothing.
    #[must_use]
    pub fn new(max_keys: usize) -> Self {
        Self {
            keys: LinkedHashSet::new(),
            max_keys,
        }
    }

    /// Adds `key`. One that is already there keeps its age.
    pub fn insert(&mut self, key: Key) {
        // Unlike `insert`, this does not move a key to the back.
        self.keys.replace(key);
        if self.keys.len() > self.max_keys {
            self.keys.pop_front();
        }
    }

    /// Whether the set holds `key`.
    #[must_use]
    pub fn contains(&self, key: &Key) -> bool {
        self.keys.contains(key)
    }
}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(proptest_config(256))]

        #[test]
        fn behaves_like_a_plain_queue(max_keys in 0..6_usize, insertions in vec(0..8_u8, 0..32)) {
            let mut set = SlowSet::new(max_keys);
            let mut model = Vec::new();

            for inserted in insertions {
                set.insert(Key::of([[inserted]]));
                if !model.contains(&inserted) {
                    model.push(inserted);
                }
                model.drain(..model.len().saturating_sub(max_keys));

                for n in 0..8 {
                    prop_assert_eq!(set.contains(&Key::of([[n]])), model.contains(&n));
                }
            }
        }
    }
}
