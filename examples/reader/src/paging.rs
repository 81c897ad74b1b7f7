//! One page of a long list.

use std::fmt;

/// A page that exists. An empty list has one page.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Page {
    /// How many pages come before it.
    index: u32,
    size: u32,
    total: u32,
}

impl Page {
    /// The page of that `number`, counted from 1, in a list of `total` items.
    pub(crate) fn numbered(number: u32, size: u32, total: u32) -> Option<Self> {
        let index = number.checked_sub(1)?;
        let page = Self { index, size, total };
        (number <= page.count()).then_some(page)
    }

    /// The page of the item that has `index` others before it.
    pub(crate) fn holding(index: u32, size: u32, total: u32) -> Self {
        let index = index / size;
        Self { index, size, total }
    }

    pub(crate) fn number(self) -> u32 {
        self.index + 1
    }

    /// How many pages the list has.
    pub(crate) fn count(self) -> u32 {
        self.total.div_ceil(self.size).max(1)
    }

    pub(crate) fn previous(self) -> Option<u32> {
        (self.index > 0).then_some(self.index)
    }

    pub(crate) fn next(self) -> Option<u32> {
        (self.number() < self.count()).then(|| self.number() + 1)
    }

    pub(crate) fn size(self) -> u32 {
        self.size
    }

    pub(crate) fn total(self) -> u32 {
        self.total
    }

    /// How many items are on earlier pages.
    pub(crate) fn skipped(self) -> u32 {
        self.index * self.size
    }
}

/// `31–60 of 1,434`
impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.total.min(self.skipped() + 1);
        let last = self.total.min(self.skipped().saturating_add(self.size));
        let [first, last, total] = [first, last, self.total].map(in_thousands);
        write!(f, "{first}–{last} of {total}")
    }
}

fn in_thousands(number: u32) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", in_thousands(thousands), number % 1000),
    }
}
