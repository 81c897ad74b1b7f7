//! The repaired body: a flat list of elements and text, which passes can edit before the filter sees it.

mod event;
mod mark;
mod text;

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::ops::Range;

use fumehood_gate::Misfit;
use smallvec::SmallVec;

pub(super) use self::event::{Element, Ending, Event};
pub(super) use self::mark::Mark;
use super::attributes::Attributes;
use super::blanks::Blanks;
use super::open_elements::OpenElements;
use super::store::{Span, Store, narrow};
use super::tag::starts_a_line;
use super::url_signs::has_sign;
use crate::budget::{Meter, Stop};
use crate::html::{KNOWN_NAMES, Name, NameSet, Namespace, tag};
use crate::large_vec::LargeVec;
use crate::policy::ElementRule;

/// Room for more is made only when they come.
const EXPECTED_EVENTS_MAX: usize = 24 << 10;

static PICTURES: NameSet = NameSet::of(&[
    tag::audio,
    tag::iframe,
    tag::img,
    tag::input,
    tag::math,
    tag::svg,
    tag::video,
]);

/// The elements that some pass looks for.
#[rustfmt::skip]
static LANDMARKS: NameSet = NameSet::of(&[
    tag::h1, tag::h2, tag::h3, tag::h4, tag::h5, tag::h6, tag::listing, tag::pre, tag::tr,
]);

/// What the next text comes after.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    LineStart,
    Space,
    Word,
    /// A word, and then something that parted it from the next and is gone.
    LostGap,
}

/// What has been written so far, in sum.
#[derive(Clone, Copy)]
struct Tally {
    text_bytes: usize,
    pictures: usize,
    blanks: Blanks,
    after: After,
}

#[expect(
    clippy::struct_excessive_bools,
    reason = "independent facts about the body"
)]
pub(crate) struct Draft<'p> {
    pub(super) events: Vec<Event>,
    pub(super) text: Store<'p>,
    pub(super) attributes: Attributes<'p>,
    /// Those of its elements' names that are not known ones. The policy lists each.
    pub(super) other_names: Vec<&'p str>,
    pub(super) open: OpenElements,
    /// Where the [`LANDMARKS`] open, until the draft is [compacted](Self::compact).
    landmarks: SmallVec<[u32; 16]>,
    tally: Tally,
    tag_bytes: usize,
    /// How many elements had to close to make way for another.
    early_closes: usize,
    has_gaps: bool,
    has_blank_run: bool,
    has_bare_url: bool,
    /// Whether a parser would arrange the markup otherwise, so that it has to go through one.
    pub(super) needs_parser: bool,
}

impl<'p> Draft<'p> {
    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn new(input: &'p str) -> Self {
        Self {
            events: Vec::with_capacity((input.len() / 10).min(EXPECTED_EVENTS_MAX) + 12),
            text: Store::new(input),
            attributes: Attributes::new(input, (input.len() / 96).min(EXPECTED_EVENTS_MAX / 6) + 2),
            other_names: Vec::new(),
            open: OpenElements::default(),
            landmarks: SmallVec::new(),
            tally: Tally {
                text_bytes: 0,
                pictures: 0,
                blanks: Blanks::default(),
                after: After::LineStart,
            },
            tag_bytes: 0,
            early_closes: 0,
            has_gaps: false,
            has_blank_run: false,
            has_bare_url: false,
            needs_parser: false,
        }
    }

    #[inline]
    pub(super) fn check_size(&self, meter: &Meter<'_>) -> Result<(), Stop> {
        meter.check_output(self.tally.text_bytes + self.attributes.bytes + self.tag_bytes)
    }

    /// The same, and that no number has overflowed, as one could with the limits lifted.
    pub(super) fn check_spans(&self, meter: &Meter<'_>) -> Result<(), Stop> {
        let names = u16::try_from(KNOWN_NAMES + self.other_names.len());
        if !(self.text.fits() && self.attributes.fit() && names.is_ok()) {
            return Err(Stop::OutputBytes);
        }
        self.check_size(meter)
    }

    /// Removes an attribute from the element that opens at `index`.
    pub(super) fn remove_attribute(&mut self, index: usize, name: &str) {
        if let Event::Open(element) = &mut self.events[index] {
            element.attributes = self.attributes.remove(element.attributes, name);
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, element: Element, name: &str) -> Option<Cow<'_, str>> {
        self.attributes.get(element.attributes, name)
    }

    /// An element with the attributes from `first_attribute` on, which counts as written.
    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn element(&mut self, rule: &'p ElementRule, first_attribute: usize) -> Element {
        let mut element = self.html_element(rule.known_name, rule, first_attribute);
        if rule.known_name == tag::nameless {
            let name = KNOWN_NAMES + self.place_of_other(&rule.name);
            element.name = u16::try_from(name).unwrap_or(u16::MAX);
        }
        if rule.has_mathml_name {
            element.namespace = Namespace::MathMl;
        } else if rule.known_name == tag::svg {
            element.namespace = Namespace::Svg;
        }
        element
    }

    /// The same for an HTML element with a known `name`.
    #[inline(always)]
    pub(super) fn html_element(
        &mut self,
        name: Name,
        rule: &ElementRule,
        first_attribute: usize,
    ) -> Element {
        self.tag_bytes += rule.name.len() + "<>".len();
        Element {
            name: u16::try_from(name.index()).unwrap_or(u16::MAX),
            namespace: Namespace::Html,
            attributes: Span::new(first_attribute..self.attributes.count()),
            extent: 0,
        }
    }

    #[inline(never)]
    fn place_of_other(&mut self, name: &'p str) -> usize {
        (self.other_names.iter().position(|&other| other == name)).unwrap_or_else(|| {
            self.other_names.push(name);
            self.other_names.len() - 1
        })
    }

    /// Closes what a parser would close for `element`, and opens it. Returns its place among the events.
    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn open(&mut self, element: Element) -> usize {
        let name = element.name();
        if self.open.nesting().misfit(name.shape()).is_some() {
            self.make_way_for(name);
        }
        let index = self.events.len();
        self.open.push(name, index);
        self.events.push_large(Event::Open(element));
        self.tally.pictures += usize::from(PICTURES.contains(name));
        self.note_blanks(self.tally.blanks.after_start_tag(name));
        if LANDMARKS.contains(name) {
            self.landmarks.push(narrow(index));
        }
        self.note_edge(name);
        index
    }

    #[cold]
    fn make_way_for(&mut self, name: Name) {
        while let Some(misfit) = self.open.nesting().misfit(name.shape()) {
            if misfit != Misfit::Closes || self.open.is_in_table_frame() {
                self.needs_parser = true;
                return;
            }
            self.close_innermost();
            self.early_closes += 1;
        }
    }

    #[inline(always)]
    fn note_edge(&mut self, name: Name) {
        self.tally.after =
            select_unpredictable(starts_a_line(name), After::LineStart, self.tally.after);
    }

    #[inline(always)]
    fn note_blanks(&mut self, blanks: Blanks) {
        self.tally.blanks = blanks;
        self.has_blank_run |= blanks.may_be_too_many();
    }

    /// Whether there may be three line breaks or two blank paragraphs with no word between them.
    pub(super) fn may_have_blank_run(&self) -> bool {
        self.has_blank_run || self.has_gaps
    }

    /// Whether there may be a web address in the text outside links.
    pub(super) fn may_have_bare_url(&self) -> bool {
        self.has_bare_url
    }

    /// How many [`LANDMARKS`] have been written.
    pub(super) fn landmark_count(&self) -> usize {
        self.landmarks.len()
    }

    /// One of them with its place among the events, unless it is gone.
    #[inline]
    pub(super) fn landmark(&self, number: usize) -> Option<(usize, Element)> {
        let index = *self.landmarks.get(number)? as usize;
        match self.events[index] {
            Event::Open(element) => Some((index, element)),
            _ => None,
        }
    }

    /// The name of `element`, known or not.
    pub(super) fn name_text(&self, element: Element) -> &str {
        let other = self
            .other_names
            .get(element.name().index().wrapping_sub(KNOWN_NAMES));
        (other.copied().or(element.name().known_text())).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn has_url_sign(&self, text: Span) -> bool {
        has_sign(self.text.bytes_from(text.range().start), text.range().len())
    }

    pub(super) fn open_bare(&mut self, rule: &'p ElementRule) -> usize {
        let element = self.element(rule, self.attributes.count());
        self.open(element)
    }

    /// Ends the element that opened at `index`, unless it had to close early.
    #[inline(always)]
    pub(super) fn close(&mut self, index: usize) {
        if self.open.is_innermost(index) {
            self.close_innermost();
        } else if matches!(self.events.get(index), Some(Event::Open(element)) if starts_a_line(element.name()))
        {
            self.part_words();
        }
    }

    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn close_innermost(&mut self) {
        let Some((name, index)) = self.open.pop() else {
            return;
        };
        let extent = narrow(self.events.len() - index);
        if let Event::Open(element) = &mut self.events[index] {
            element.extent = extent;
        }
        self.note_edge(name);
        self.events.push_large(Event::Close);
    }

    /// Closes what is still open, and makes the text such that a parser would read it back.
    pub(super) fn end(&mut self) {
        while self.open.depth() > 0 {
            self.close_innermost();
        }
        self.text.replace_returns();
    }

    #[inline(always)]
    pub(super) fn text_of(&self, span: Span) -> &str {
        self.text.get(span)
    }

    /// Removes events among which every element both opens and closes.
    pub(super) fn remove(&mut self, events: Range<usize>) {
        self.events[events].fill(Event::Gone);
        self.has_gaps = true;
    }

    /// Leaves out what was removed, and joins the text on both sides of it.
    pub(super) fn compact(&mut self) {
        if !std::mem::take(&mut self.has_gaps) {
            return;
        }
        let text = &mut self.text;
        self.landmarks.clear();
        self.events.retain(|event| !matches!(event, Event::Gone));
        self.events.dedup_by(|later, earlier| {
            let (Event::Text(later), Event::Text(earlier)) = (later, earlier) else {
                return false;
            };
            let later = text.get(*later).to_owned();
            *earlier = text.extend(*earlier, &later);
            // The two can make an address together.
            self.has_bare_url |= text::gains_url_sign(text, *earlier, later.len());
            true
        });
    }
}
