//! Cache keys. Inputs come from strangers, so a key is a hash that nobody can make collide.

use std::fmt;

use sha2::{Digest, Sha256};

/// The SHA-256 of a list of byte strings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key([u8; 32]);

impl Key {
    /// Hashes `parts`, each behind its length, so that different lists never hash the same bytes.
    ///
    /// ```
    /// use fumehood_cache::Key;
    ///
    /// assert_ne!(Key::of(["ab", "c"]), Key::of(["a", "bc"]));
    /// ```
    pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            let part = part.as_ref();
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn is_the_sha256_of_the_framed_parts() {
        // printf '\3\0\0\0\0\0\0\0abc' | sha256sum
        assert_eq!(
            format!("{:?}", Key::of(["abc"])),
            "ce91dc5eec0139adf091900d225971d6ad246a845bad791b5693a9d0d55dd391"
        );
    }

    #[test]
    fn lists_that_join_to_the_same_bytes_differ() {
        let lists: [&[&str]; 9] = [
            &[],
            &[""],
            &["", ""],
            &["\0\0\0\0\0\0\0\0"],
            &["ab"],
            &["a", "b"],
            &["ab", ""],
            &["", "ab"],
            &["a\x01\0\0\0\0\0\0\0b"],
        ];
        let keys: HashSet<_> = lists.into_iter().map(Key::of).collect();
        assert_eq!(keys.len(), lists.len());
    }
}
