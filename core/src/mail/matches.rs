//! Tries a sheet's attribute selectors on each element, within a fixed amount of work.

use std::fmt::Write;

use crate::css::AttributeTest;
use crate::html::StartTag;

/// Some tens of milliseconds (`css-attribute-tests`). Past it those selectors go.
const WORK_MAX: usize = 8_000_000;
const WORK_PER_TRY: usize = 16;

#[derive(Default)]
pub(super) struct Matcher {
    pub(super) work: usize,
    /// The fewest tests that there were for any element with attributes.
    fewest_tests: Option<usize>,
}

impl Matcher {
    /// The numbers of the `tests` that `tag` passes, with spaces between them.
    #[inline]
    pub(super) fn matches(&mut self, tag: &StartTag<'_>, tests: &[AttributeTest]) -> String {
        if !tag.attributes.is_empty() {
            self.fewest_tests.get_or_insert(tests.len());
        }
        if tests.is_empty() {
            return String::new();
        }
        self.try_each(tag, tests)
    }

    fn try_each(&mut self, tag: &StartTag<'_>, tests: &[AttributeTest]) -> String {
        let mut numbers = String::new();
        for attribute in tag.attributes {
            if self.is_exhausted() {
                break;
            }
            self.work += tests.len();
            let mut value = None;
            for (number, test) in tests.iter().enumerate() {
                if attribute.name.as_str().eq_ignore_ascii_case(&test.name) {
                    self.work += WORK_PER_TRY + attribute.text.len();
                    if !self.is_exhausted()
                        && test.accepts(value.get_or_insert_with(|| attribute.value()))
                    {
                        _ = write!(numbers, "{number} ");
                    }
                }
            }
        }
        numbers.pop();
        numbers
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.work > WORK_MAX
    }

    /// Whether some of the `tests` came after an element that they are for.
    pub(super) fn has_missed(&self, tests: &[AttributeTest]) -> bool {
        self.fewest_tests.is_some_and(|fewest| fewest < tests.len())
    }
}
