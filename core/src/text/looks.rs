//! What styles mean for the text: whether it shows, and whether its white space does.

use super::pieces::WrittenTag;
use crate::css::{Value, winners};
use crate::hashing::FastSet;

/// What becomes of white space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    Collapsed,
    /// Line breaks stay, and spaces collapse.
    Lines,
    Kept,
}

impl Spacing {
    /// `None` if the element inherits it.
    pub(super) fn of(element: &str, style: &str) -> Option<Self> {
        let declared = style.contains("white-space").then(|| {
            let [value] = winners(style, |found| (found.name == "white-space").then_some(0));
            value?.keyword()
        });
        match declared.flatten().as_deref() {
            Some("pre" | "pre-wrap" | "break-spaces") => Some(Self::Kept),
            Some("pre-line") => Some(Self::Lines),
            Some("normal" | "nowrap") => Some(Self::Collapsed),
            _ => (element == "pre").then_some(Self::Kept),
        }
    }
}

const PROPERTIES: [&str; 5] = ["display", "visibility", "opacity", "max-height", "overflow"];

fn may_hide_or_show(style: &str) -> bool {
    PROPERTIES[..4].iter().any(|name| style.contains(name))
}

/// Whether these declarations keep an element from being seen.
pub(crate) fn hides(style: &str) -> bool {
    let has = |word| style.contains(word);
    if !((has("display") && has("none")) || has("hidden") || has("opacity")) {
        return false;
    }
    let [display, visibility, opacity, max_height, overflow] = winners(style, |found| {
        PROPERTIES.iter().position(|name| found.name == *name)
    });
    let is =
        |value: Option<Value<'_>>, keyword| value.is_some_and(|value| value.has_keyword(keyword));
    let is_zero = |value: Option<Value<'_>>| value.and_then(Value::pixels) == Some(0.0);
    is(display, "none")
        || is(visibility, "hidden")
        || is_zero(opacity)
        || (is_zero(max_height) && is(overflow, "hidden"))
}

/// Tells the elements that a reader does not see.
pub(super) struct Hidden<'a> {
    /// Selectors such as `.preheader` and `span.preheader`, as their tag and class.
    selectors: FastSet<(&'a str, &'a str)>,
}

impl<'a> Hidden<'a> {
    /// Of a mail's sheet, it takes the classes that are hidden at every width.
    pub(super) fn in_markup(html: &'a str) -> Self {
        let sheet = (html.split_once('>')).and_then(|(_, rest)| rest.strip_prefix("<style>"));
        let sheet = sheet.and_then(|rest| rest.split('<').next());
        let (mut selectors, mut may_show) = (FastSet::default(), FastSet::default());
        let mut open_blocks = 0_usize;
        for rule in sheet.unwrap_or_default().split('}') {
            open_blocks += rule.matches('{').count();
            let mut from_end = rule.rsplit('{');
            if let (Some(style), Some(list)) = (from_end.next(), from_end.next())
                && may_hide_or_show(style)
            {
                // Each selector starts with the scope.
                let own = list.split(',').filter_map(|one| one.split_once("] "));
                if hides(style) {
                    let always = own.filter(|_| open_blocks == 1);
                    selectors.extend(always.filter_map(|(_, one)| one.split_once('.')));
                } else {
                    may_show.extend(own.flat_map(|(_, one)| one.split(['.', ' ', '>', ':'])));
                }
            }
            open_blocks = open_blocks.saturating_sub(1);
        }
        selectors.retain(|(_, class)| !may_show.contains(class));
        Self { selectors }
    }

    /// `style` is the tag's own.
    pub(super) fn contains(&self, tag: WrittenTag<'_>, style: &str) -> bool {
        let has_hidden_class = || {
            let classes = tag.get("class").unwrap_or_default();
            let mut selectors =
                (classes.split(' ')).flat_map(|class| [("", class), (tag.name, class)]);
            selectors.any(|selector| self.selectors.contains(&selector))
        };
        tag.get("hidden").is_some()
            || hides(style)
            || (!self.selectors.is_empty() && !style.contains("display") && has_hidden_class())
    }
}
