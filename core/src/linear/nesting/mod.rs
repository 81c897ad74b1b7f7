//! Nesting: HTML's tree construction, for as long as it only ever appends.
//!
//! This file holds the stack of open elements and sends each token to its rules: [`body`],
//! [`formatting`], [`table`] or [`foreign`]. Since nothing is ever moved out of a table, the current
//! element tells the standard's "insertion mode", and there is no state for that.
//!
//! Every search of the stack and every reopened element is paid for from an allowance in proportion
//! to the input, which is what keeps the pass linear.

mod body;
mod foreign;
mod formatting;
mod table;

use std::ops::Range;
use std::ptr;

use formatting::ActiveFormatting;

use super::{Decline, Halt};
use crate::markup::{Attribute, Kind, Namespace, StartTag, Visitor};
use crate::policy::{Element, Rules};

const STEPS_PER_BYTE: usize = 8;
/// So that a short body can reopen a long tag a few times.
const FREE_STEPS: usize = 4096;

pub(super) struct Nesting<'i, 'p, V: Visitor<'p>> {
    pub(super) visitor: V,
    input: &'i str,
    rules: &'p Rules,
    has_scripting: bool,
    stack: Vec<Open<'i, 'p, V::Open>>,
    /// Of the last element on the stack.
    current: State,
    formatting: ActiveFormatting<'i, 'p>,
    /// The standard's "form element pointer". No other form is ever on the stack.
    has_form: bool,
    steps_left: usize,
}

/// A start tag as it was written.
pub(super) struct Tag<'i> {
    pub(super) name: &'i str,
    pub(super) self_closing: bool,
    /// Where the input has it, from `<` to `>`, for scanning it again.
    pub(super) source: Range<usize>,
}

#[derive(Clone, Copy)]
struct State {
    kind: Kind,
    /// "Has a `p` element in button scope", kept up to date because every block asks.
    in_paragraph: bool,
}

struct Open<'i, 'p, Visit> {
    element: &'p Element,
    /// As written. It tells apart the names that the policy has no entry for.
    name: &'i str,
    kind: Kind,
    parent: State,
    visit: Visit,
}

impl<Visit> Open<'_, '_, Visit> {
    #[inline]
    fn is(&self, element: &Element, name: &str) -> bool {
        ptr::eq(self.element, element)
            && (element.is_known() || self.name.eq_ignore_ascii_case(name))
    }
}

impl<'i, 'p, V: Visitor<'p>> Nesting<'i, 'p, V> {
    pub(super) fn new(input: &'i str, rules: &'p Rules, has_scripting: bool, visitor: V) -> Self {
        Self {
            visitor,
            input,
            rules,
            has_scripting,
            stack: Vec::with_capacity(16),
            current: State {
                kind: Kind::Division,
                in_paragraph: false,
            },
            formatting: ActiveFormatting::default(),
            has_form: false,
            steps_left: input
                .len()
                .saturating_mul(STEPS_PER_BYTE)
                .saturating_add(FREE_STEPS),
        }
    }

    pub(super) fn finish(mut self) -> V {
        self.pop_through(0);
        self.visitor
    }

    #[inline]
    pub(super) fn current_element(&self) -> Option<&'p Element> {
        self.stack.last().map(|open| open.element)
    }

    pub(super) fn is_in_raw_text(&self) -> bool {
        let kind = self.current.kind;
        kind.holds_raw_text() && (kind != Kind::Noscript || self.has_scripting)
    }

    pub(super) fn nul(&self) -> Result<(), Decline> {
        let is_ignored = !self.current.kind.is_foreign() && !self.current.kind.is_table_frame();
        is_ignored.then_some(()).ok_or(Decline::Nul)
    }

    pub(super) fn comment(&self, source: &str) -> Result<(), Decline> {
        if self.current.kind.is_foreign() && source.starts_with("<![CDATA[") {
            return Err(Decline::CharacterData);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        if let Some(open) = self.stack.pop() {
            self.current = open.parent;
            self.formatting.on_pop(open.kind);
            self.visitor.close(open.visit);
        }
    }

    /// Closes the element at `depth` and everything inside it.
    fn pop_through(&mut self, depth: usize) {
        while self.stack.len() > depth {
            self.pop();
        }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Decline> {
        self.steps_left = self
            .steps_left
            .checked_sub(steps)
            .ok_or(Decline::TooManySteps)?;
        Ok(())
    }

    /// The depth of the innermost element that is `wanted`, unless a `barrier` comes first.
    fn find(
        &mut self,
        wanted: impl Fn(&Open<'i, 'p, V::Open>) -> bool,
        barrier: impl Fn(&Open<'i, 'p, V::Open>) -> bool,
    ) -> Result<Option<usize>, Decline> {
        self.find_at_cost(1, wanted, barrier)
    }

    /// The same, paying `steps_each` for every element that it looks at.
    fn find_at_cost(
        &mut self,
        steps_each: usize,
        wanted: impl Fn(&Open<'i, 'p, V::Open>) -> bool,
        barrier: impl Fn(&Open<'i, 'p, V::Open>) -> bool,
    ) -> Result<Option<usize>, Decline> {
        let stop = self
            .stack
            .iter()
            .rposition(|open| wanted(open) || barrier(open));
        self.spend((self.stack.len() - stop.unwrap_or(0)).saturating_mul(steps_each))?;
        Ok(stop.filter(|&depth| wanted(&self.stack[depth])))
    }

    fn find_in_scope(
        &mut self,
        wanted: impl Fn(&Open<'i, 'p, V::Open>) -> bool,
    ) -> Result<Option<usize>, Decline> {
        self.find(wanted, |open| open.kind.ends_scope())
    }

    fn pop_through_if_found(&mut self, depth: Option<usize>) {
        self.pop_through(depth.unwrap_or(usize::MAX));
    }
}

impl<'i, 'p, V: Visitor<'p>> Nesting<'i, 'p, V>
where
    Halt: From<V::Error>,
{
    #[inline]
    pub(super) fn text(&mut self, escaped: &str) -> Result<(), Halt> {
        if !self.current.kind.is_table_frame() {
            self.reopen_formatting()?;
        } else if !escaped.trim_ascii_start().is_empty() {
            return Err(Decline::MisplacedInTable.into());
        }
        self.visitor.text(escaped);
        Ok(())
    }

    #[inline]
    pub(super) fn start(
        &mut self,
        element: &'p Element,
        tag: &Tag<'i>,
        attributes: &[Attribute<'_>],
    ) -> Result<(), Halt> {
        let start = StartTag::html(element, attributes);
        if self.current.kind.is_foreign() {
            return self.start_in_foreign(start, tag);
        }
        if element.kind.is_table_part() {
            return self.start_table_part(&start, tag);
        }
        if self.current.kind.is_table_frame() {
            self.expect_allowed_in_table(matches!(element.kind, Kind::Script | Kind::Style))?;
        }
        self.start_in_body(&start, tag)
    }

    #[inline(always)]
    pub(super) fn end(&mut self, element: &'p Element, name: &str) -> Result<(), Halt> {
        // Whatever its kind, the end tag of the current element closes that and nothing else. Only
        // a formatting element that waits to be reopened can claim it first.
        let kind = self.current.kind;
        if self.stack.last().is_some_and(|open| open.is(element, name))
            && (!kind.is_formatting() || self.formatting.all_are_open())
        {
            self.pop();
            self.has_form &= kind != Kind::Form;
            if kind.is_formatting() {
                self.formatting.forget_last();
            }
            return Ok(());
        }
        self.end_the_long_way(element, name)
    }

    fn end_the_long_way(&mut self, element: &'p Element, name: &str) -> Result<(), Halt> {
        if self.current.kind.is_foreign() {
            return Ok(self.end_in_foreign(element, name)?);
        }
        if element.kind == Kind::Table || element.kind.is_table_part() {
            return Ok(self.end_table_part(element)?);
        }
        if self.current.kind.is_table_frame() {
            // These two end tags make an element.
            self.expect_allowed_in_table(!matches!(element.kind, Kind::Paragraph | Kind::Break))?;
        }
        self.end_in_body(element, name)
    }

    #[inline]
    fn push(&mut self, start: &StartTag<'p, '_>, name: &'i str) -> Result<(), Halt> {
        let kind = match start.namespace {
            Namespace::Html => start.element.kind,
            Namespace::Svg => Kind::Svg,
            Namespace::MathMl => Kind::MathMl,
        };
        let visit = self.visitor.open(start)?;
        let parent = self.current;
        let shields_paragraph = kind.ends_scope() || kind == Kind::Button;
        let in_paragraph = kind == Kind::Paragraph || (parent.in_paragraph && !shields_paragraph);
        self.current = State { kind, in_paragraph };
        self.stack.push(Open {
            element: start.element,
            name,
            kind,
            parent,
            visit,
        });
        if kind.fences_formatting() {
            self.formatting.fence();
        }
        Ok(())
    }

    /// An element that closes as soon as it opens.
    #[inline]
    fn insert_empty(&mut self, start: &StartTag<'p, '_>) -> Result<(), Halt> {
        let visit = self.visitor.open(start)?;
        self.visitor.close(visit);
        Ok(())
    }
}
