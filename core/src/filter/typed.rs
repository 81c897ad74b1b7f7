//! Which of the tags that a person typed are markup under a policy.

use crate::budget::{Meter, Stop};
use crate::html::{Name, NameSet, Typing, as_typed, tag};
use crate::policy::{AttributeFilter, FIGURE_ATTRIBUTE, PolicyOption};

#[rustfmt::skip]
static TABLE_PARTS: NameSet = NameSet::of(&[
    tag::caption, tag::col, tag::colgroup, tag::tbody, tag::td, tag::tfoot, tag::th, tag::thead, tag::tr,
]);

/// `input`, with every tag that the filter would take away made text. So none can take text with it.
#[inline(never)]
pub(crate) fn escape_tags(
    input: &str,
    typing: Typing,
    settings: &AttributeFilter<'_>,
    meter: &Meter<'_>,
) -> Result<String, Stop> {
    let (rules, has_box) = (settings.rules, settings.has(PolicyOption::StyledBox));
    let (mut awaited, mut open_formulas, mut open_tables) = (None, 0_usize, 0_usize);
    as_typed(input, typing, meter, |name, start| {
        let rule = match Name::known(name) {
            Some(tag::body | tag::head | tag::html | tag::style) if has_box => return true,
            Some(known) => rules.known_element(known, settings),
            None => {
                meter.note_look_up();
                rules.element_named(&name.normalized(), settings)
            }
        };
        match (rule.known_name, start) {
            _ if !rule.is_allowed() => false,
            // Typed bare, as in "use an <iframe>", they would swallow what follows.
            (own @ (tag::iframe | tag::svg), Some(start)) => {
                let content = if own == tag::svg {
                    FIGURE_ATTRIBUTE
                } else {
                    "src"
                };
                // A frame has to be `https`, and one that is not would vanish.
                let is_plain_http = |own: &str| {
                    own.get(..5)
                        .is_some_and(|it| it.eq_ignore_ascii_case("http:"))
                };
                let content = start
                    .attribute(content)
                    .filter(|own| !is_plain_http(own.text));
                awaited = content.map(|_| own);
                awaited.is_some()
            }
            (own @ (tag::iframe | tag::svg), None) => awaited.take() == Some(own),
            (own @ (tag::math | tag::table), _) => {
                let open = if own == tag::math {
                    &mut open_formulas
                } else {
                    &mut open_tables
                };
                *open = open.saturating_add_signed(if start.is_some() { 1 } else { -1 });
                true
            }
            // A parser ignores these outside a table.
            (own, _) if typing == Typing::Escape && TABLE_PARTS.contains(own) => open_tables > 0,
            _ => !rule.has_foreign_name || open_formulas > 0,
        }
    })
}
