//! One page of a long list.

use std::fmt;

/// A page that exists. An empty list has one page.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Page {
    /// How many pages come before it.
    index: usize,
    size: usize,
    total: usize,
}

impl Page {
    /// The page of that `number`, counted from 1, in a list of `total` items.
    pub(crate) fn numbered(number: usize, size: usize, total: usize) -> Option<Self> {
        let index = number.checked_sub(1)?;
        let page = Self { index, size, total };
        (number <= page.count()).then_some(page)
    }

    pub(crate) fn number(self) -> usize {
        self.index + 1
    }

    /// How many pages the list has.
    pub(crate) fn count(self) -> usize {
        self.total.div_ceil(self.size).max(1)
    }

    pub(crate) fn previous(self) -> Option<usize> {
        (self.index > 0).then_some(self.index)
    }

    pub(crate) fn next(self) -> Option<usize> {
        (self.number() < self.count()).then(|| self.number() + 1)
    }

    /// This page's share of all the `items` of the list.
    pub(crate) fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.skipped()..self.end()]
    }

    pub(crate) fn total(self) -> usize {
        self.total
    }

    fn end(self) -> usize {
        self.total.min(self.skipped() + self.size)
    }

    /// How many items are on earlier pages.
    pub(crate) fn skipped(self) -> usize {
        self.index * self.size
    }
}

/// `31–60 of 1,434`
impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.total.min(self.skipped() + 1);
        let [first, last, total] = [first, self.end(), self.total].map(in_thousands);
        write!(f, "{first}–{last} of {total}")
    }
}

fn in_thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", in_thousands(thousands), number % 1000),
    }
}
