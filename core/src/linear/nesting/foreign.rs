//! SVG and MathML, for as long as they hold no HTML and end by their own end tags.

use super::{Decline, Halt, Nesting, Tag};
use crate::markup::{Kind, Namespace, StartTag, Visitor};
use crate::policy::Element;

/// Whether this start tag can end foreign content. The standard lists only some names of these
/// kinds; a name that it leaves out is declined all the same.
fn may_break_out(element: &Element) -> bool {
    match element.kind {
        Kind::Inline => matches!(&*element.name, "ruby" | "span" | "sub" | "sup" | "var"),
        Kind::Link | Kind::Script | Kind::Style | Kind::Title | Kind::Svg | Kind::MathMl => false,
        _ => &*element.name != "image",
    }
}

/// Whether start tags inside it are HTML again: an "integration point".
fn may_hold_html(element: &Element) -> bool {
    matches!(
        &*element.name,
        "mi" | "mo" | "mn" | "ms" | "mtext" | "annotation-xml" | "foreignobject" | "desc" | "title"
    )
}

impl<'i, 'p, V: Visitor<'p>> Nesting<'i, 'p, V>
where
    Halt: From<V::Error>,
{
    pub(super) fn enter_foreign(
        &mut self,
        start: StartTag<'p, '_>,
        namespace: Namespace,
        tag: &Tag<'i>,
    ) -> Result<(), Halt> {
        self.reopen_formatting()?;
        let start = StartTag { namespace, ..start };
        if tag.self_closing {
            self.insert_empty(&start)
        } else {
            self.push(&start, tag.name)
        }
    }

    pub(super) fn start_in_foreign(
        &mut self,
        start: StartTag<'p, '_>,
        tag: &Tag<'i>,
    ) -> Result<(), Halt> {
        if may_break_out(start.element)
            || self
                .stack
                .last()
                .is_some_and(|open| may_hold_html(open.element))
        {
            return Err(Decline::MixedNamespaces.into());
        }
        // A child has its parent's namespace, even if it is called `svg` or `math`.
        let namespace = if self.current.kind == Kind::Svg {
            Namespace::Svg
        } else {
            Namespace::MathMl
        };
        self.enter_foreign(start, namespace, tag)
    }

    /// The search closes all that it passes or else ends the pass, so long names cost it no steps.
    pub(super) fn end_in_foreign(&mut self, element: &Element, name: &str) -> Result<(), Decline> {
        let depth = self.find(
            |open| open.kind.is_foreign() && open.is(element, name),
            |open| !open.kind.is_foreign(),
        )?;
        self.pop_through(depth.ok_or(Decline::MixedNamespaces)?);
        Ok(())
    }
}
