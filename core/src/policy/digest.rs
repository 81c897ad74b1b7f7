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

/// The digests of the even and of the odd blocks of `text`, which together stand for it. Each round of SHA-256
/// waits for the last, so a processor gets through two in turns sooner than through one (the `mail` benchmark).
pub(super) fn of_halves(text: &str) -> [[u8; 32]; 2] {
    let (pairs, rest) = text.as_bytes().as_chunks::<128>();
    let mut halves = [Sha256::new(), Sha256::new()];
    for pair in pairs {
        halves[0].update(&pair[..64]);
        halves[1].update(&pair[64..]);
    }
    halves[0].update(rest);
    halves.map(|half| half.finalize().into())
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_byte_of_a_text_counts_in_its_halves() {
        let plain = (0..300).map(|length| "a".repeat(length));
        let changed = (0..300).map(|at| ["a".repeat(at), "a".repeat(299 - at)].join("b"));
        let digests: HashSet<_> = plain.chain(changed).map(|text| of_halves(&text)).collect();
        assert_eq!(digests.len(), 600);
    }
}
