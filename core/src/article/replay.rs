//! Hands a finished draft on: as events, or as markup for a parser.

use super::draft::{Draft, Event};
use crate::budget::{Meter, Stop};
use crate::html::{Namespace, StartTag, Visitor, escape_attribute, tag};
use crate::policy::ElementRule;

const EVENTS_PER_REPORT: usize = 256;

impl<'p> Draft<'p> {
    /// Whether parsing [`to_markup`](Self::to_markup) is sure to give the events that
    /// [`visit`](Self::visit) gives.
    pub(crate) fn parses_as_it_is(&self) -> bool {
        !self.needs_parser
    }

    pub(crate) fn visit(&self, visitor: &mut impl Visitor, meter: &Meter<'_>) -> Result<(), Stop> {
        let (mut open, mut attributes) = (Vec::with_capacity(16), Vec::new());
        for (index, event) in self.events.iter().enumerate() {
            match *event {
                Event::Open(element) => {
                    attributes.clear();
                    for attribute in self.attributes(element) {
                        attributes.push(attribute);
                    }
                    let ElementRule {
                        name,
                        known_name,
                        has_mathml_name,
                        ..
                    } = element.rule;
                    let mut tag = match *known_name {
                        tag::nameless => StartTag::with_other_name(name, &attributes),
                        known => StartTag::new(known, &attributes),
                    };
                    if *has_mathml_name {
                        tag.namespace = Namespace::MathMl;
                    }
                    open.push(visitor.open(&tag)?);
                }
                Event::Close => visitor.close(open.pop().unwrap_or_default()),
                Event::Text(span) => visitor.text(self.as_parsed(index, self.text_of(span))),
                Event::Gone => {}
            }
            if index % EVENTS_PER_REPORT == EVENTS_PER_REPORT - 1 {
                meter.work_on_tokens(EVENTS_PER_REPORT)?;
            }
        }
        Ok(())
    }

    pub(crate) fn to_markup(&self) -> String {
        let (mut markup, mut open) = (String::new(), Vec::<&'p ElementRule>::new());
        for (index, event) in self.events.iter().enumerate() {
            match *event {
                Event::Open(element) => {
                    markup.push_str(&element.rule.opener);
                    for attribute in self.attributes(element) {
                        markup.extend([" ", attribute.name.as_str(), "=\""]);
                        escape_attribute(&attribute.value(), |piece| markup.push_str(piece));
                        markup.push('"');
                    }
                    markup.push('>');
                    open.push(element.rule);
                }
                Event::Close => markup.extend(open.pop().map(|rule| &*rule.end_tag)),
                Event::Text(span) => markup.push_str(self.as_parsed(index, self.text_of(span))),
                Event::Gone => {}
            }
        }
        markup
    }

    /// The text at `index` of a compact draft, without the characters of which each parse would drop one
    /// more: a byte order mark at the very start, and a newline at the start of a `pre`.
    #[inline]
    fn as_parsed<'t>(&self, index: usize, text: &'t str) -> &'t str {
        match self.events[..index].last() {
            None => text.trim_start_matches('\u{feff}'),
            Some(Event::Open(element)) if matches!(element.name(), tag::listing | tag::pre) => {
                text.trim_start_matches('\n')
            }
            Some(_) => text,
        }
    }
}
