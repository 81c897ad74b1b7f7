//! Puts our attribute on quotes, and takes away any of ours that the sender has written.
//!
//! Whether an element gets it depends on what comes after its start tag. So a first pass only surveys
//! the body, and if that finds any [`Marks`], a second applies them.
//!
//! Both count *positions* alike: the tags are at 1, 3, 5 and so on, and any text is between them.

use std::ops::Range;

use super::lines::{BLOCKS, Lines, OpenLine};
use crate::budget::{Meter, Stop};
use crate::html::{Attribute, RawName, RawText, Spelling, StartTag, Visitor, tag};
use crate::policy::{
    AttributeFilter, Content, LEADS_TO_ATTRIBUTE, MailKind, PolicyOption, QUOTE_ATTRIBUTE,
    Treatment,
};

/// What a survey has found.
#[derive(Default)]
pub(crate) struct Marks {
    /// Positions, in order.
    quotes: Vec<Range<usize>>,
    /// The position of each element's end, by its number.
    ends: Vec<usize>,
}

impl Marks {
    pub(crate) fn is_empty(&self) -> bool {
        self.quotes.is_empty()
    }

    fn quote_at(&self, position: usize) -> Option<&Range<usize>> {
        let next = self.quotes.partition_point(|quote| quote.end <= position);
        self.quotes.get(next).filter(|it| it.start <= position)
    }
}

/// What one pass does about marks.
#[derive(Clone, Copy)]
pub(crate) enum Marking<'a> {
    Off,
    Survey,
    Apply(&'a Marks),
}

impl Marking<'_> {
    /// For the pass after one that found `marks`.
    pub(crate) fn then(self, marks: &Marks) -> Marking<'_> {
        match self {
            Self::Off => Marking::Off,
            Self::Survey | Self::Apply(_) => Marking::Apply(marks),
        }
    }
}

pub(crate) struct Marker<'a, V: Visitor> {
    next: V,
    settings: &'a AttributeFilter<'a>,
    meter: &'a Meter<'a>,
    marking: Marking<'a>,
    position: usize,
    elements: usize,
    /// They are there in a survey.
    lines: Option<Lines>,
    found: Marks,
    /// Whether the open element needs no more looking at: it is dropped, or all of it is marked.
    is_settled: bool,
    /// The `span` that marks quoted lines which are not a block of their own.
    span: Option<V::Open>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OpenMark<Next> {
    next: Next,
    element: usize,
    line: Option<OpenLine>,
    was_settled: bool,
}

fn attribute<'a>(name: &'a str, text: &'a str) -> Attribute<'a> {
    Attribute {
        name: RawName::new(name),
        text,
        spelling: Spelling::Source,
    }
}

fn is_mark(attribute: &Attribute<'_>) -> bool {
    attribute.name.is_named(QUOTE_ATTRIBUTE) || attribute.name.is_named(LEADS_TO_ATTRIBUTE)
}

impl<'a, V: Visitor> Marker<'a, V> {
    pub(crate) fn new(
        settings: &'a AttributeFilter<'a>,
        meter: &'a Meter<'a>,
        marking: Marking<'a>,
        next: V,
    ) -> Self {
        let finds_quotes = matches!(marking, Marking::Survey)
            && settings.has(PolicyOption::MarkQuotes)
            && settings.context.mail_kind() != MailKind::Forward;
        Self {
            next,
            settings,
            meter,
            marking,
            position: 0,
            elements: 0,
            lines: finds_quotes.then(Lines::new),
            found: Marks {
                quotes: Vec::new(),
                ends: Vec::with_capacity(256),
            },
            is_settled: false,
            span: None,
        }
    }

    /// Gives back the next stage, and what a survey has found.
    pub(crate) fn finish(mut self) -> (V, Marks) {
        self.close_span();
        if let Some(lines) = self.lines {
            self.found.quotes = lines.quoted(self.settings.context.mail_kind(), self.meter);
        }
        (self.next, self.found)
    }

    fn survey(&mut self, tag: &StartTag<'_>, position: usize) -> Option<OpenLine> {
        self.found.ends.push(usize::MAX);
        let rule = self.settings.element(tag);
        self.is_settled |= rule.treatment == Treatment::Drop || rule.content != Content::Filtered;
        if self.is_settled {
            return None;
        }
        Some(self.lines.as_mut()?.open(tag, position, self.meter))
    }

    /// Whether `tag` is to be marked as a quote. It may be put in the span instead.
    fn place(&mut self, tag: &StartTag<'_>, position: usize, marks: &Marks) -> bool {
        let quote = marks.quote_at(position);
        let end = marks.ends.get(self.elements).copied().unwrap_or(usize::MAX);
        let is_quoted = quote.is_some_and(|quote| end < quote.end);
        let is_block = BLOCKS.contains(tag.name);
        // A mark on an element that is unwrapped would be lost, so what it holds gets one. And no rule
        // of a page could hide an element whose own `display` is important.
        let is_marked = is_quoted
            && self.settings.element(tag).is_allowed()
            && !matches!(tag.name, tag::col | tag::colgroup)
            && !(is_block && tag.get("style").is_some_and(|style| style.contains('!')));
        if !is_marked || is_block {
            self.close_span();
        } else if tag.name != tag::br {
            self.open_span();
        }
        self.is_settled = is_marked;
        is_marked && is_block
    }

    fn open_span(&mut self) {
        if self.span.is_none() {
            let mark = [attribute(QUOTE_ATTRIBUTE, "")];
            // An error is a limit that has been passed, which the next element or the end reports again.
            self.span = self.next.open(&StartTag::new(tag::span, &mark)).ok();
        }
    }

    fn close_span(&mut self) {
        if let Some(span) = self.span.take() {
            self.next.close(span);
        }
    }
}

impl<V: Visitor> Visitor for Marker<'_, V> {
    type Open = OpenMark<V::Open>;

    #[inline(always)]
    fn open(&mut self, tag: &StartTag<'_>) -> Result<Self::Open, Stop> {
        let (element, was_settled, position) = (self.elements, self.is_settled, self.position + 1);
        let (mut surveyed, mut quote) = (None, None);
        match self.marking {
            Marking::Off => {}
            Marking::Survey => surveyed = self.survey(tag, position),
            Marking::Apply(marks) => {
                let is_quote = !was_settled && self.place(tag, position, marks);
                quote = is_quote.then(|| attribute(QUOTE_ATTRIBUTE, ""));
            }
        }
        (self.elements, self.position) = (element + 1, position + 1);
        let is_forged =
            || !matches!(self.marking, Marking::Off) && tag.attributes.iter().any(is_mark);
        let (attributes, changed): (Vec<_>, _);
        let tag = if quote.is_some() || is_forged() {
            let others = tag.attributes.iter().filter(|own| !is_mark(own));
            attributes = others.copied().chain(quote).collect();
            changed = tag.with_attributes(&attributes);
            &changed
        } else {
            tag
        };
        let next = self.next.open(tag)?;
        Ok(OpenMark {
            next,
            element,
            line: surveyed,
            was_settled,
        })
    }

    #[inline(always)]
    fn close(&mut self, open: Self::Open) {
        let position = self.position + 1;
        self.position += 2;
        if let Some(end) = self.found.ends.get_mut(open.element) {
            *end = position;
        }
        if let (Some(lines), Some(line)) = (&mut self.lines, open.line) {
            lines.close(line, position, self.meter);
        }
        if !self.is_settled {
            self.close_span();
        }
        self.is_settled = open.was_settled;
        self.next.close(open.next);
    }

    #[inline(always)]
    fn text(&mut self, mut escaped: &str) {
        match self.marking {
            _ if self.is_settled => {}
            Marking::Off => {}
            Marking::Survey => {
                if let Some(lines) = &mut self.lines {
                    lines.text(escaped);
                }
            }
            Marking::Apply(marks) if marks.quote_at(self.position).is_none() => self.close_span(),
            Marking::Apply(_) => {
                let space;
                (space, escaped) =
                    escaped.split_at(escaped.len() - escaped.trim_ascii_start().len());
                self.next.text(space);
                if escaped.is_empty() {
                    return;
                }
                self.open_span();
            }
        }
        self.next.text(escaped);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        // That of a `textarea` or an `xmp` shows.
        if matches!(self.marking, Marking::Survey) && !self.is_settled {
            text.escape(|escaped| self.lines.iter_mut().for_each(|lines| lines.text(escaped)));
        }
        self.next.raw_text(text);
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        self.next.page_tag(tag);
    }
}
