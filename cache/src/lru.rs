//! The cache of results. Both of its bounds hold after every operation.

use std::fmt;

use hashlink::LinkedHashMap;

use crate::Key;

/// A least-recently-used cache, bounded both in entries and in the bytes of its values.
pub struct Lru<V> {
    /// The least recently used comes first.
    entries: LinkedHashMap<Key, Entry<V>>,
    bytes: usize,
    max_entries: usize,
    max_bytes: usize,
}

struct Entry<V> {
    value: V,
    bytes: usize,
}

impl<V> Lru<V> {
    /// Makes an empty cache. If either bound is zero, it keeps nothing.
    #[must_use]
    pub fn new(max_entries: usize, max_bytes: usize) -> Self {
        Self {
            entries: LinkedHashMap::new(),
            bytes: 0,
            max_entries,
            max_bytes,
        }
    }

    /// Returns the value under `key`, which becomes the most recently used.
    pub fn get(&mut self, key: &Key) -> Option<&V> {
        self.entries.to_back(key).map(|entry| &entry.value)
    }

    /// Keeps `value`, which counts for `bytes`, in place of any other under `key`, and evicts the
    /// least recently used entries to make room.
    ///
    /// A value that could not fit even alone is dropped, and the cache stays as it was.
    #[expect(clippy::missing_panics_doc, reason = "no argument can cause it")]
    pub fn insert(&mut self, key: Key, value: V, bytes: usize) {
        if self.max_entries == 0 || self.max_bytes == 0 || bytes > self.max_bytes {
            return;
        }
        if let Some(replaced) = self.entries.remove(&key) {
            self.bytes -= replaced.bytes;
        }
        while self.len() == self.max_entries || self.bytes > self.max_bytes - bytes {
            let (_, evicted) = self.entries.pop_front().expect("the value fits alone");
            self.bytes -= evicted.bytes;
        }
        self.entries.insert(key, Entry { value, bytes });
        self.bytes += bytes;
    }

    /// The number of entries.
    #[must_use]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no entry.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The bytes that the values count for, together.
    #[must_use]
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// Leaves the values out: they may be private, and large.
impl<V> fmt::Debug for Lru<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lru")
            .field("len", &self.len())
            .field("bytes", &self.bytes)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn key(n: u8) -> Key {
        Key::of([[n]])
    }

    #[test]
    fn reading_an_entry_saves_it_from_eviction() {
        let mut cache = Lru::new(2, 100);
        cache.insert(key(1), "one", 3);
        cache.insert(key(2), "two", 3);
        cache.get(&key(1));
        cache.insert(key(3), "three", 5);
        assert_eq!(cache.get(&key(1)), Some(&"one"));
        assert_eq!(cache.get(&key(2)), None);
    }

    #[test]
    fn value_over_the_byte_bound_is_not_kept_and_evicts_nothing() {
        let mut cache = Lru::new(1, 10);
        cache.insert(key(1), "fits", 10);
        cache.insert(key(2), "too long", 11);
        assert_eq!(cache.get(&key(1)), Some(&"fits"));
        assert_eq!(cache.get(&key(2)), None);
    }

    #[test]
    fn bound_of_zero_keeps_not_even_an_empty_value() {
        for mut cache in [Lru::new(0, 10), Lru::new(10, 0)] {
            cache.insert(key(1), "", 0);
            assert!(cache.is_empty());
        }
    }

    #[test]
    fn largest_sizes_do_not_overflow() {
        let mut cache = Lru::new(usize::MAX, usize::MAX);
        cache.insert(key(1), (), usize::MAX);
        cache.insert(key(2), (), usize::MAX);
        assert_eq!((cache.len(), cache.bytes()), (1, usize::MAX));
    }

    #[test]
    fn debug_shows_totals_and_no_value() {
        let mut cache = Lru::new(1, 10);
        cache.insert(key(1), "secret", 6);
        assert_eq!(format!("{cache:?}"), "Lru { len: 1, bytes: 6, .. }");
    }

    proptest! {
        #![proptest_config(proptest_config(512))]

        /// An operation with a size is an insertion; one without is a read.
        #[test]
        fn behaves_like_a_plain_list(
            max_entries in 0..6_usize,
            max_bytes in 0..24_usize,
            operations in vec((0..8_u8, prop::option::of(0..12_usize)), 0..64),
        ) {
            let mut cache = Lru::new(max_entries, max_bytes);
            // Key, value and bytes, the least recently used first.
            let mut model: Vec<(Key, usize, usize)> = Vec::new();
            let total = |list: &[(Key, usize, usize)]| list.iter().map(|e| e.2).sum::<usize>();

            for (value, (n, size)) in operations.into_iter().enumerate() {
                let key = key(n);
                if let Some(bytes) = size {
                    cache.insert(key, value, bytes);
                    if max_bytes > 0 && bytes <= max_bytes {
                        model.retain(|entry| entry.0 != key);
                        model.push((key, value, bytes));
                    }
                    while model.len() > max_entries || total(&model) > max_bytes {
                        model.remove(0);
                    }
                } else {
                    let found = model.extract_if(.., |entry| entry.0 == key).next();
                    model.extend(found);
                    prop_assert_eq!(cache.get(&key).copied(), found.map(|entry| entry.1));
                }

                let held: Vec<_> =
                    cache.entries.iter().map(|(key, e)| (*key, e.value, e.bytes)).collect();
                prop_assert_eq!(&held, &model);
                prop_assert_eq!((cache.len(), cache.bytes()), (held.len(), total(&held)));
                prop_assert_eq!(cache.is_empty(), held.is_empty());
                prop_assert!(cache.len() <= max_entries && cache.bytes() <= max_bytes);
            }
        }
    }
}
