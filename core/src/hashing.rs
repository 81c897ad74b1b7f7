//! Hash tables for keys that a stranger chooses.
//!
//! The usual hashers take their secret from the system. WebAssembly has none to ask, so there the host
//! calls [`seed`], or else anyone who has the module could work out keys that collide.

use std::collections;
use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};
use std::sync::OnceLock;

use foldhash::SharedSeed;
use foldhash::fast::{FoldHasher, SeedableRandomState};

pub type HashMap<K, V> = collections::HashMap<K, V, StrongState>;
pub type HashSet<K> = collections::HashSet<K, StrongState>;
pub(crate) type FastMap<K, V> = collections::HashMap<K, V, FastState>;
pub(crate) type FastSet<K> = collections::HashSet<K, FastState>;

static SECRETS: OnceLock<(u128, SharedSeed)> = OnceLock::new();

/// Keys every table that is made from now on with these random bits. Only the first call counts.
pub fn seed(strong: u128, fast: u64) {
    SECRETS.get_or_init(|| (strong, SharedSeed::from_u64(fast)));
}

/// The standard library's hasher. It takes no key from outside, so it hashes the host's secret first.
#[derive(Clone, Debug)]
pub struct StrongState(RandomState, Option<&'static u128>);

impl Default for StrongState {
    #[inline]
    fn default() -> Self {
        Self(RandomState::new(), SECRETS.get().map(|(secret, _)| secret))
    }
}

impl BuildHasher for StrongState {
    type Hasher = DefaultHasher;

    #[inline]
    fn build_hasher(&self) -> DefaultHasher {
        let mut hasher = self.0.build_hasher();
        if let Some(&secret) = self.1 {
            hasher.write_u128(secret);
        }
        hasher
    }
}

/// foldhash, for tables on a hot path.
#[derive(Clone, Debug)]
pub(crate) struct FastState(SeedableRandomState);

impl Default for FastState {
    #[inline]
    fn default() -> Self {
        let seeded = |(_, secret): &'static (_, _)| SeedableRandomState::with_seed(0, secret);
        Self((SECRETS.get()).map_or_else(SeedableRandomState::random, seeded))
    }
}

impl BuildHasher for FastState {
    type Hasher = FoldHasher<'static>;

    #[inline]
    fn build_hasher(&self) -> FoldHasher<'static> {
        self.0.build_hasher()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hosts_secret_keys_later_tables_and_leaves_earlier_ones_working() {
        let earlier: (HashSet<_>, FastSet<_>) = (0..100).map(|key| (key, key)).unzip();
        seed(7, 8);
        assert!((0..100).all(|key| earlier.0.contains(&key) && earlier.1.contains(&key)));

        let strong = StrongState::default();
        assert_eq!(strong.hash_one("a"), strong.0.hash_one((7_u128, "a")));
        let secret = const { &SharedSeed::from_u64(8) };
        let expected = SeedableRandomState::with_seed(0, secret).hash_one("a");
        assert_eq!(FastState::default().hash_one("a"), expected);
    }
}
