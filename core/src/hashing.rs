//! Hash tables for keys that a stranger chooses.
//!
//! The usual hashers take their secret from the system. WebAssembly has none to ask, so there the host
//! calls [`seed`], or else anyone who has the module could work out keys that collide.

use std::collections;
use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};
use std::sync::{LazyLock, OnceLock};

use foldhash::SharedSeed;
use foldhash::fast::{self, FoldHasher, SeedableRandomState};

pub type HashMap<K, V> = collections::HashMap<K, V, StrongState>;
pub type HashSet<K> = collections::HashSet<K, StrongState>;
pub(crate) type FastMap<K, V> = collections::HashMap<K, V, FastState>;
pub(crate) type FastSet<K> = collections::HashSet<K, FastState>;

type Secrets = LazyLock<(u128, SharedSeed), Box<dyn FnOnce() -> (u128, SharedSeed) + Send>>;

static SECRETS: OnceLock<Secrets> = OnceLock::new();

/// Keys every table that is made from now on with bits from `random`. Only the first call counts.
///
/// It is asked when a key is first hashed. Most bodies have no such key, and Node.js takes as long to
/// load its source of random bits as to load the module.
pub fn seed(random: fn() -> u64) {
    let secrets = move || {
        let strong = u128::from(random()) << 64 | u128::from(random());
        (strong, SharedSeed::from_u64(random()))
    };
    SECRETS.get_or_init(|| LazyLock::new(Box::new(secrets)));
}

/// The standard library's hasher. It takes no key from outside, so it hashes the host's secret first.
#[derive(Clone, Debug)]
pub struct StrongState(RandomState, Option<&'static Secrets>);

impl Default for StrongState {
    #[inline]
    fn default() -> Self {
        Self(RandomState::new(), SECRETS.get())
    }
}

impl BuildHasher for StrongState {
    type Hasher = DefaultHasher;

    #[inline]
    fn build_hasher(&self) -> DefaultHasher {
        let mut hasher = self.0.build_hasher();
        if let Some(secrets) = self.1 {
            hasher.write_u128(secrets.0);
        }
        hasher
    }
}

/// foldhash, for tables on a hot path.
#[derive(Clone, Debug)]
pub(crate) struct FastState(fast::RandomState, Option<&'static Secrets>);

impl Default for FastState {
    #[inline]
    fn default() -> Self {
        Self(fast::RandomState::default(), SECRETS.get())
    }
}

impl BuildHasher for FastState {
    type Hasher = FoldHasher<'static>;

    #[inline]
    fn build_hasher(&self) -> FoldHasher<'static> {
        match self.1 {
            Some(secrets) => SeedableRandomState::with_seed(0, &secrets.1).build_hasher(),
            None => self.0.build_hasher(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hosts_secret_keys_later_tables_and_leaves_earlier_ones_working() {
        let earlier: (HashSet<_>, FastSet<_>) = (0..100).map(|key| (key, key)).unzip();
        seed(|| 7);
        assert!((0..100).all(|key| earlier.0.contains(&key) && earlier.1.contains(&key)));

        let strong = StrongState::default();
        let secret = 7_u128 << 64 | 7;
        assert_eq!(strong.hash_one("a"), strong.0.hash_one((secret, "a")));
        let secret = const { &SharedSeed::from_u64(7) };
        let expected = SeedableRandomState::with_seed(0, secret).hash_one("a");
        assert_eq!(FastState::default().hash_one("a"), expected);
    }
}
