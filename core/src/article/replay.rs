//! Hands a finished draft on: as events, or as markup for a parser.

use super::draft::{Draft, Element, Event};
use super::store::Span;
use crate::budget::{Meter, Stop};
use crate::html::{Attribute, KNOWN_NAMES, StartTag, Visitor, tag};
use crate::large_vec::LargeVec;

const EVENTS_PER_REPORT: usize = 256;

impl Draft<'_> {
    /// Whether parsing [`take_markup`](Self::take_markup) is sure to give the events that
    /// [`visit`](Self::visit) gives.
    pub(crate) fn parses_as_it_is(&self) -> bool {
        !self.needs_parser
    }

    pub(crate) fn visit(&self, visitor: &mut impl Visitor, meter: &Meter<'_>) -> Result<(), Stop> {
        let (mut open, mut attributes) = (Vec::with_capacity(24), Vec::with_capacity(8));
        for events in self.events.chunks(EVENTS_PER_REPORT) {
            // Text follows most tags. Asking for that first is easier to predict than a jump table.
            let mut rest = events;
            loop {
                if let [Event::Text(span), after @ ..] = rest {
                    visitor.text(self.text_of(*span));
                    rest = after;
                }
                match rest {
                    [Event::Close, after @ ..] => {
                        visitor.close(open.pop().unwrap_or_default());
                        rest = after;
                    }
                    [Event::Open(element), after @ ..] => {
                        open.push_large(if element.attributes.is_empty() {
                            visitor.open(&self.start_tag(*element, &[]))?
                        } else {
                            attributes.clear();
                            for attribute in self.attributes.iter(element.attributes) {
                                attributes.push(attribute);
                            }
                            visitor.open(&self.start_tag(*element, &attributes))?
                        });
                        rest = after;
                    }
                    [] => break,
                    // A second text waits for the next turn.
                    [other, ..] => rest = &rest[usize::from(matches!(other, Event::Gone))..],
                }
            }
            meter.work_on_tokens(events.len())?;
        }
        Ok(())
    }

    /// Appends the draft to `markup`, and frees its events, since a parser is about to need the room.
    pub(crate) fn take_markup(
        &mut self,
        mut markup: String,
        meter: &Meter<'_>,
    ) -> Result<String, Stop> {
        let mut open = Vec::new();
        for event in std::mem::take(&mut self.events) {
            meter.work_on_tokens(1)?;
            match event {
                Event::Open(element) => {
                    let attributes: Vec<_> = self.attributes.iter(element.attributes).collect();
                    self.start_tag(element, &attributes)
                        .write_unfiltered(&mut markup);
                    meter.check_output(markup.len())?;
                    let name = self.start_tag(element, &[]).name_text();
                    open.push((!element.name().shape().is_void()).then_some(name));
                }
                Event::Close => markup.extend(
                    open.pop()
                        .flatten()
                        .into_iter()
                        .flat_map(|name| ["</", name, ">"]),
                ),
                Event::Text(span) => markup.push_str(self.text_of(span)),
                Event::Gone => {}
            }
        }
        Ok(markup)
    }

    #[inline(always)]
    fn start_tag<'a>(&'a self, element: Element, attributes: &'a [Attribute<'a>]) -> StartTag<'a> {
        let mut tag = match self
            .other_names
            .get(element.name().index().wrapping_sub(KNOWN_NAMES))
        {
            Some(name) => StartTag::with_other_name(name, attributes),
            None => StartTag::new(element.name(), attributes),
        };
        tag.namespace = element.namespace;
        tag
    }

    /// Takes off the characters of which each parse would drop one more: a byte order mark at the very
    /// start, and a newline at the start of a `pre`.
    pub(super) fn trim_as_a_parser_would(&mut self) {
        self.trim_start(0, '\u{feff}');
        for number in 0..self.landmark_count() {
            if let Some((index, element)) = self.landmark(number)
                && matches!(element.name(), tag::listing | tag::pre)
            {
                self.trim_start(index + 1, '\n');
            }
        }
    }

    fn trim_start(&mut self, index: usize, character: char) {
        for event in &mut self.events[index..] {
            match event {
                Event::Text(span) => {
                    let end = span.range().end;
                    let left = self.text.get(*span).trim_start_matches(character);
                    *span = Span::new(end - left.len()..end);
                    if !left.is_empty() {
                        return;
                    }
                    *event = Event::Gone;
                }
                Event::Gone => {}
                Event::Open(_) | Event::Close => return,
            }
        }
    }
}
