//! Guesses a start tag's element from its first two letters. Checking a guess is cheaper than finding
//! the end of the name, folding its case and looking it up.

use super::Element;

/// The commonest elements in articles, no two with the same initials.
const COMMON: &str = "a b blockquote br code dd div dt em figure h1 h2 h3 h4 h5 h6 hr i img li ol p \
    pre span strong sup table tbody td th tr u ul";
const SLOTS: usize = 1 << 12;

/// Indices into a policy's elements. Zero, the unknown element, is no guess.
pub(super) struct Guesses(Box<[u32; SLOTS]>);

impl Guesses {
    pub(super) fn new(elements: &[Element]) -> Self {
        let mut slots = Box::new([0; SLOTS]);
        for (index, Element { name, .. }) in (0..).zip(elements) {
            if COMMON.split(' ').any(|common| common == &**name) {
                // A name of one letter has either of these for its second.
                for after_name in ['>', ' '] {
                    slots[slot(format!("<{name}{after_name}").as_bytes())] = index;
                }
            }
        }
        Self(slots)
    }

    #[inline(always)]
    pub(super) fn index(&self, source: &[u8]) -> usize {
        self.0[slot(source)] as usize
    }
}

#[inline(always)]
fn slot(source: &[u8]) -> usize {
    let [_, first, second] = source.first_chunk().copied().unwrap_or_default();
    (usize::from(first) * 128 + usize::from(second)) % SLOTS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Policy;

    #[test]
    fn every_common_element_is_guessed() {
        let rules = Policy::default().rules;
        for name in COMMON.split(' ') {
            for tag in [format!("<{name}>"), format!("<{name} id=a>")] {
                assert_eq!(&*rules.guess_element(tag.as_bytes()).name, name);
            }
        }
    }
}
