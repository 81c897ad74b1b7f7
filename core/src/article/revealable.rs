//! In a box the sheets stay, and a responsive mail shows on a phone what it hides inline:
//! `@media (max-width: 600px) { .mobile { display: block !important } }`.

use crate::css::{Declaration, declarations};
use crate::hashing::HashSet;
use crate::html::StartTag;

/// The classes and ids that the sheets so far may show. A name too many keeps an element that is hidden
/// anyway, so this reads them roughly.
#[derive(Default)]
pub(super) struct Revealable(HashSet<String>);

impl Revealable {
    pub(super) fn add_sheet(&mut self, sheet: &str) {
        for (selectors, block) in sheet.split('}').filter_map(|rule| rule.rsplit_once('{')) {
            if declarations(block).any(|declaration| shows(&declaration)) {
                let is_in_name = |next: char| next.is_alphanumeric() || matches!(next, '-' | '_');
                let names = selectors.split(|next| !is_in_name(next));
                self.0.extend(names.map(str::to_owned));
            }
        }
    }

    pub(super) fn has(&self, element: &StartTag<'_>) -> bool {
        let is_named =
            |names: &str| (names.split_ascii_whitespace()).any(|name| self.0.contains(name));
        !self.0.is_empty()
            && ["class", "id"]
                .iter()
                .any(|name| element.get(name).is_some_and(|names| is_named(&names)))
    }
}

/// Only an important declaration overrides an inline one.
fn shows(declaration: &Declaration<'_>) -> bool {
    let value = declaration.value;
    declaration.is_important
        && match &*declaration.name {
            "display" => !value.has_keyword("none"),
            "visibility" => value.has_keyword("visible"),
            "height" | "max-height" | "max-width" | "opacity" | "width" => {
                value.pixels() != Some(0.0)
            }
            _ => false,
        }
}
