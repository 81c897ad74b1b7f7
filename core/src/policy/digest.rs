//! SHA-256 of whatever a value's [`Hash`] writes, so that a new field is covered at once.

use std::hash::{Hash, Hasher};

use sha2::{Digest, Sha256};

/// `Hash` is [prefix-free], so values that differ have different digests.
///
/// [prefix-free]: Hash#prefix-collisions
pub(super) fn of(value: &impl Hash) -> [u8; 32] {
    let mut hasher = Sha256Hasher(Sha256::new());
    value.hash(&mut hasher);
    hasher.0.finalize().into()
}

struct Sha256Hasher(Sha256);

impl Hasher for Sha256Hasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Lengths and enums' variants come here, and are to hash alike on every target.
    fn write_usize(&mut self, number: usize) {
        self.write(&(number as u64).to_le_bytes());
    }

    fn finish(&self) -> u64 {
        unreachable!("`Hash` only writes")
    }
}
