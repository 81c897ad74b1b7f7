//! A fixed set of known tag names. Unlike a long `matches!`, a look-up has no branch to mispredict.

use super::{KNOWN_NAMES, Name};

/// The last entry stands for every name that is not a known one.
pub(crate) struct NameSet([bool; KNOWN_NAMES + 1]);

impl NameSet {
    pub(crate) const fn of(names: &[Name]) -> Self {
        Self([false; KNOWN_NAMES + 1]).and(names)
    }

    pub(crate) const fn and(&self, mut names: &[Name]) -> Self {
        let mut set = self.0;
        while let [name, rest @ ..] = names {
            (set[name.index()], names) = (true, rest);
        }
        Self(set)
    }

    #[inline(always)]
    pub(crate) const fn contains(&self, name: Name) -> bool {
        self.0[name.table_index()]
    }
}
