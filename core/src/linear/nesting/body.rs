//! The "in body" insertion mode: which tags close which.

use super::{Decline, Halt, Nesting, Open, Tag};
use crate::markup::{Kind, Namespace, StartTag, Visitor};
use crate::policy::Element;

/// Two unknown names may differ only in their last byte, so comparing them costs their length.
const NAME_BYTES_PER_STEP: usize = 8;

impl<'i, 'p, V: Visitor<'p>> Nesting<'i, 'p, V>
where
    Halt: From<V::Error>,
{
    #[inline]
    pub(super) fn start_in_body(
        &mut self,
        start: &StartTag<'p, '_>,
        tag: &Tag<'i>,
    ) -> Result<(), Halt> {
        let kind = start.element.kind;
        match kind {
            Kind::Inline | Kind::Player | Kind::Object | Kind::Void | Kind::Break => {
                self.reopen_formatting()?;
            }
            Kind::Formatting | Kind::Link | Kind::NoBreak => {
                self.start_formatting(start.element, tag)?;
            }
            Kind::Paragraph
            | Kind::Block
            | Kind::Division
            | Kind::Dialog
            | Kind::List
            | Kind::Preformatted
            | Kind::Table
            | Kind::Rule => self.close_paragraph(),
            Kind::Heading => {
                self.close_paragraph();
                if self.current.kind == Kind::Heading {
                    self.pop();
                }
            }
            Kind::ListItem | Kind::Definition => {
                self.close_previous_item(kind)?;
                self.close_paragraph();
            }
            Kind::Form if self.has_form => return Ok(()),
            Kind::Form => {
                self.close_paragraph();
                self.has_form = true;
            }
            Kind::Button => {
                let outer = self.find_in_scope(|open| open.kind == Kind::Button)?;
                self.pop_through_if_found(outer);
                self.reopen_formatting()?;
            }
            Kind::RubyBase | Kind::RubyText => self.close_previous_ruby_part(kind)?,
            Kind::Noscript if !self.has_scripting => self.reopen_formatting()?,
            Kind::Metadata
            | Kind::Script
            | Kind::Style
            | Kind::RawText
            | Kind::Noscript
            | Kind::Title
            | Kind::TextArea => {}
            Kind::Svg => return self.enter_foreign(*start, Namespace::Svg, tag),
            Kind::MathMl => return self.enter_foreign(*start, Namespace::MathMl, tag),
            // The parts of a table mean nothing outside one.
            Kind::Ignored
            | Kind::Caption
            | Kind::ColumnGroup
            | Kind::Column
            | Kind::RowGroup
            | Kind::Row
            | Kind::Cell => return Ok(()),
            Kind::Rare => return Err(Decline::RareElement.into()),
        }
        if kind.is_void() {
            self.insert_empty(start)
        } else {
            self.push(start, tag.name)
        }
    }

    /// An end tag that is not the current element's.
    pub(super) fn end_in_body(&mut self, element: &'p Element, name: &str) -> Result<(), Halt> {
        let is_named = |open: &Open<'i, 'p, V::Open>| open.is(element, name);
        let depth = match element.kind {
            Kind::Paragraph if self.current.in_paragraph => self.find_in_scope(is_named)?,
            // `</p>` with none open makes an empty one, and `</br>` is `<br>`.
            Kind::Paragraph => return self.insert_empty(&StartTag::html(element, &[])),
            Kind::Break => {
                self.reopen_formatting()?;
                return self.insert_empty(&StartTag::html(element, &[]));
            }
            Kind::Block
            | Kind::Division
            | Kind::Dialog
            | Kind::List
            | Kind::Preformatted
            | Kind::Definition
            | Kind::Button
            | Kind::Object => self.find_in_scope(is_named)?,
            Kind::ListItem => self.find(is_named, |open| {
                open.kind.ends_scope() || open.kind == Kind::List
            })?,
            // Any heading's end tag closes any heading.
            Kind::Heading => self.find_in_scope(|open| open.kind == Kind::Heading)?,
            Kind::Form => return Ok(self.end_form()?),
            Kind::Formatting | Kind::Link | Kind::NoBreak => {
                return Ok(self.end_formatting(element)?);
            }
            _ => {
                let steps_each = 1 + name.len() / NAME_BYTES_PER_STEP;
                self.find_at_cost(steps_each, is_named, |open| open.kind.is_special())?
            }
        };
        self.pop_through_if_found(depth);
        Ok(())
    }

    #[inline]
    fn close_paragraph(&mut self) {
        // A `p` in scope has no other in scope outside it.
        while self.current.in_paragraph {
            self.pop();
        }
    }

    fn close_previous_item(&mut self, kind: Kind) -> Result<(), Decline> {
        let previous = self.find(
            |open| open.kind == kind,
            |open| open.kind.is_special() && !matches!(open.kind, Kind::Division | Kind::Paragraph),
        )?;
        self.pop_through_if_found(previous);
        Ok(())
    }

    fn close_previous_ruby_part(&mut self, kind: Kind) -> Result<(), Decline> {
        if self
            .find_in_scope(|open| &*open.element.name == "ruby")?
            .is_some()
        {
            while let Some(open) = self.stack.last()
                && open.kind.has_implied_end()
                && (kind == Kind::RubyBase || &*open.element.name != "rtc")
            {
                self.pop();
            }
        }
        Ok(())
    }

    fn end_form(&mut self) -> Result<(), Decline> {
        self.has_form = false;
        if let Some(depth) = self.find(|open| open.kind == Kind::Form, |_| false)? {
            if !self.stack[depth + 1..]
                .iter()
                .all(|open| open.kind.has_implied_end())
            {
                return Err(Decline::MisnestedForm);
            }
            self.pop_through(depth);
        }
        Ok(())
    }
}
