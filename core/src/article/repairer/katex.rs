//! Puts a stand-in in the place of the span around one of KaTeX's formulas. Its content is the MathML, and an
//! attribute holds the [`Layout`].

use super::{Region, Repairer};
use crate::article::draft::{Ending, Event, Mark};
use crate::article::katex::{Layout, Spent};
use crate::article::tag::Tag;
use crate::article::words::{has_class, is_any_class};
use crate::budget::Stop;
use crate::html::{Attribute, Keywords, StartTag, find_katex_end, tag as name};
use crate::policy::{FIGURE_ATTRIBUTE, KATEX_ELEMENT};

const WORK_PER_BYTE: usize = 48;
const WORK_PER_ELEMENT: usize = 400;

/// The formulas of a body.
#[derive(Default)]
pub(super) struct Formulas {
    open: Option<Box<Formula>>,
    spent: Spent,
    /// The address in the input up to which formulas have been searched for their ends, and whether the last had one.
    searched: (usize, bool),
}

impl Formulas {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether `tag` is in a formula that has no end. Its spans are then like any others.
    pub(super) fn is_cut_short(&self, tag: &StartTag<'_>) -> bool {
        let (end, is_whole) = self.searched;
        !is_whole && tag.attributes.first().is_some_and(|own| own.place() < end)
    }
}

struct Formula {
    /// Just after the start of its span.
    mark: Mark,
    /// Those of the span around it, if it has a line of its own.
    display_classes: Option<&'static str>,
    layout: Option<Layout>,
}

impl<'p> Repairer<'p> {
    /// `None` for a span that is none of those around the two forms of a formula.
    #[inline(never)]
    pub(super) fn katex_span(&mut self, span: &Tag<'p, '_>) -> Result<Option<Ending>, Stop> {
        let class = span.get("class").unwrap_or_default();
        if !class.starts_with("katex") {
            return Ok(None);
        }
        self.search_for_end(span)?;
        if !self.filter.lists.keeps_katex() || self.formulas.is_cut_short(span) {
            return Ok(None);
        }
        let is_display = is_any_class(&class, &const { Keywords::new(&["katex-display"]) });
        let has = |own| class.split(' ').any(|class| class == own);
        match &mut self.formulas.open {
            None if is_display || has("katex") => {
                let display_classes = is_display.then(|| match (has("leqno"), has("fleqn")) {
                    (true, true) => "katex-display leqno fleqn",
                    (true, false) => "katex-display leqno",
                    (false, true) => "katex-display fleqn",
                    (false, false) => "katex-display",
                });
                self.write(span, &[])?;
                self.formulas.open = Some(Box::new(Formula {
                    mark: self.draft.mark(),
                    display_classes,
                    layout: None,
                }));
                Ok(Some(Ending::Katex))
            }
            None => Ok(None),
            Some(_) => Ok((has("katex") || has("katex-mathml")).then_some(Ending::Nothing)),
        }
    }

    /// No byte is searched twice, so a formula that follows one with no end in the same paragraph counts as its part.
    fn search_for_end(&mut self, span: &StartTag<'_>) -> Result<(), Stop> {
        let input = self.draft.text.bytes_from(0);
        let start = span.attributes.first().map_or(0, Attribute::place);
        if start > self.formulas.searched.0
            && let Some(source) = input.get(start.wrapping_sub(input.as_ptr().addr())..)
        {
            let (length, is_whole) = find_katex_end(source);
            self.formulas.searched = (start + length, is_whole);
            self.meter.work_per_byte(2, length)?;
        }
        Ok(())
    }

    /// Whether `tag` starts the layout of the open formula.
    #[inline(never)]
    pub(super) fn starts_layout(&mut self, tag: &StartTag<'_>) -> bool {
        let Some(formula) = &mut self.formulas.open else {
            return false;
        };
        let starts = formula.layout.is_none()
            && self.scope.region == Region::Html
            && !self.scope.is_invisible
            && tag.name == name::span
            && has_class(tag, &const { Keywords::new(&["katex-html"]) });
        if starts {
            formula.layout = Some(Layout::new(formula.display_classes));
            self.scope.region = Region::Layout;
        }
        starts
    }

    #[inline(never)]
    pub(super) fn start_in_layout(&mut self, tag: &StartTag<'_>) -> Result<Ending, Stop> {
        let bytes = tag.attributes.iter().map(|own| own.text.len());
        let bytes = if tag.is_copy { 0 } else { bytes.sum() };
        self.meter.work_per_byte(WORK_PER_BYTE, bytes)?;
        self.meter.work(WORK_PER_ELEMENT)?;
        self.with_layout(|layout, spent| layout.open(tag, spent));
        if matches!(tag.name, name::script | name::style) {
            self.scope.region = Region::Nowhere;
        }
        Ok(Ending::InLayout)
    }

    pub(super) fn with_layout(&mut self, then: impl FnOnce(&mut Layout, &mut Spent)) {
        let Formulas { open, spent, .. } = &mut self.formulas;
        if let Some(layout) = open.as_mut().and_then(|open| open.layout.as_mut()) {
            then(layout, spent);
        }
    }

    pub(super) fn end_katex(&mut self) {
        let Some(Formula {
            mark,
            display_classes,
            layout,
        }) = self.formulas.open.take().map(|open| *open)
        else {
            return;
        };
        let index = mark.events - 1;
        let is_empty = !self.draft.has_text_since(mark) && !self.draft.has_picture_since(mark);
        if let Some(layout) = layout.as_ref().filter(|_| is_empty) {
            self.write_as_math(&layout.text);
        }
        // A block inside it may have closed it early.
        let is_whole = self.draft.open.is_innermost(index);
        self.draft.close(index);
        let markup = layout.and_then(Layout::into_markup);
        let was_too_much = std::mem::take(&mut self.formulas.spent.was_too_much);
        if !(is_whole && (markup.is_some() || self.draft.has_picture_since(mark))) {
            return;
        }
        // An empty one tells the filter that the layout went for its cost.
        let markup = markup.or(was_too_much.then(String::new));
        let stand_in = (self.filter.rules).element_named(KATEX_ELEMENT, &self.filter);
        let first_attribute = self.draft.attributes.count();
        for (name, value) in [
            ("class", display_classes),
            (FIGURE_ATTRIBUTE, markup.as_deref()),
        ] {
            if let (Some(rule), Some(value)) = (stand_in.attribute(name), value) {
                self.draft.attributes.add(rule, value);
            }
        }
        let element = self.draft.element(stand_in, first_attribute);
        if let Event::Open(span) = &mut self.draft.events[index] {
            span.turn_into(element);
        }
        self.status = self.status.and_then(|()| self.draft.check_size(self.meter));
    }

    /// For a formula that has no MathML: its characters in a row.
    fn write_as_math(&mut self, escaped: &str) {
        let opened = [name::math, name::mtext].map(|name| self.draft.open_bare(self.rule(name)));
        self.draft.write_text(escaped);
        for index in opened.into_iter().rev() {
            self.draft.close(index);
        }
        self.has_formula = true;
    }
}
