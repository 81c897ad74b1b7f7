//! The repaired body: a flat list of elements and text, which passes can edit before the filter sees it.

use std::borrow::Cow;
use std::ops::Range;

use super::nesting::OpenElements;
use super::tag::starts_a_line;
use crate::budget::{Meter, Stop};
use crate::html::{Attribute, Name, RawName, Spelling, escape_attribute, tag};
use crate::policy::ElementRule;

/// A range in half the room, since a body can have a million events. [`Draft::check_size`] stops the
/// work before one overflows.
#[derive(Clone, Copy, Default)]
pub(super) struct Span(u32, u32);

impl Span {
    pub(super) fn new(range: Range<usize>) -> Self {
        Self(narrow(range.start), narrow(range.end))
    }

    pub(super) fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

fn narrow(offset: usize) -> u32 {
    u32::try_from(offset).unwrap_or(u32::MAX)
}

#[derive(Clone, Copy)]
pub(super) enum Event<'p> {
    Open(Element<'p>),
    Close,
    /// Escaped, and never empty.
    Text(Span),
    /// What a pass has removed.
    Gone,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'p> {
    pub(super) rule: &'p ElementRule,
    pub(super) attributes: Span,
    /// How many events further on it closes, until the draft is [compacted](Draft::compact).
    extent: u32,
}

impl Element<'_> {
    pub(super) fn name(self) -> Name {
        self.rule.known_name
    }

    /// Where it closes, if it opens at `index`.
    pub(super) fn end(self, index: usize) -> usize {
        index + self.extent as usize
    }
}

struct StoredAttribute {
    name: Span,
    text: Span,
    spelling: Spelling,
}

/// What the next text comes after.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    LineStart,
    Space,
    Word,
    /// A word, and then something that parted it from the next and is gone.
    LostGap,
}

/// A point in the draft, to look back to or return to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) events: usize,
    text_bytes: usize,
    pictures: usize,
    early_closes: usize,
    after: After,
}

pub(crate) struct Draft<'p> {
    pub(super) events: Vec<Event<'p>>,
    /// All text, in the order in which it was written.
    pub(super) text: String,
    attributes: Vec<StoredAttribute>,
    /// The attributes' names and values.
    attribute_text: String,
    pub(super) open: OpenElements,
    after: After,
    tag_bytes: usize,
    pictures: usize,
    /// How many elements had to close to make way for another.
    early_closes: usize,
    has_gaps: bool,
    /// Whether any `href` may have a `#`.
    pub(super) has_fragment_url: bool,
    /// Whether a parser would arrange the markup otherwise, so that it has to go through one.
    pub(super) needs_parser: bool,
}

impl<'p> Draft<'p> {
    pub(super) fn new(raw: &str) -> Self {
        let expected_tags = (raw.len() / 48).min(1024) + 4;
        Self {
            events: Vec::with_capacity(3 * expected_tags),
            text: String::with_capacity(raw.len()),
            attributes: Vec::with_capacity(expected_tags / 2),
            attribute_text: String::with_capacity(raw.len() / 2),
            open: OpenElements::default(),
            after: After::LineStart,
            tag_bytes: 0,
            pictures: 0,
            early_closes: 0,
            has_gaps: false,
            has_fragment_url: false,
            needs_parser: false,
        }
    }

    #[inline]
    pub(super) fn check_size(&self, meter: &Meter<'_>) -> Result<(), Stop> {
        let bytes = self.text.len() + self.attribute_text.len() + self.tag_bytes;
        u32::try_from(bytes).map_err(|_| Stop::OutputBytes)?;
        meter.check_output(bytes)
    }

    /// Where the attributes that are added next will start.
    pub(super) fn attribute_count(&self) -> usize {
        self.attributes.len()
    }

    pub(super) fn copy_attribute(&mut self, attribute: &Attribute<'_>) {
        let name = attribute.name.as_str();
        if attribute.spelling == Spelling::Source && attribute.text.contains("&#") {
            return self.add_attribute(name, &attribute.value());
        }
        self.store(name, |stored| {
            stored.push_str(attribute.text);
            attribute.spelling
        });
    }

    pub(super) fn add_attribute(&mut self, name: &str, value: &str) {
        self.store(name, |stored| {
            let start = stored.len();
            escape_attribute(&without_returns(value), |piece| stored.push_str(piece));
            if stored.len() - start == value.len() {
                Spelling::Plain
            } else {
                Spelling::Source
            }
        });
    }

    #[inline]
    fn store(&mut self, name: &str, write_value: impl FnOnce(&mut String) -> Spelling) {
        let start = self.attribute_text.len();
        self.attribute_text.push_str(name);
        let spelling = write_value(&mut self.attribute_text);
        if !self.has_fragment_url && name.eq_ignore_ascii_case("href") {
            // `&num;` is one too.
            self.has_fragment_url =
                memchr::memchr2(b'#', b'&', &self.attribute_text.as_bytes()[start..]).is_some();
        }
        self.attributes.push(StoredAttribute {
            name: Span::new(start..start + name.len()),
            text: Span::new(start + name.len()..self.attribute_text.len()),
            spelling,
        });
    }

    /// Changes the value of an attribute that `element` has.
    pub(super) fn replace_attribute(&mut self, element: Element<'_>, name: &str, value: &str) {
        if let Some(place) = self.place_of(element, name) {
            self.add_attribute(name, value);
            self.attributes.swap_remove(place);
        }
    }

    /// Removes an attribute from the element that opens at `index`.
    pub(super) fn remove_attribute(&mut self, index: usize, name: &str) {
        if let Event::Open(mut element) = self.events[index]
            && let Some(place) = self.place_of(element, name)
        {
            let own = element.attributes.range();
            self.attributes[place..own.end].rotate_left(1);
            element.attributes = Span::new(own.start..own.end - 1);
            self.events[index] = Event::Open(element);
        }
    }

    fn place_of(&self, element: Element<'_>, name: &str) -> Option<usize> {
        let is_named = |&place: &usize| {
            let own = self.attributes[place].name.range();
            own.len() == name.len() && self.attribute_text[own].eq_ignore_ascii_case(name)
        };
        element.attributes.range().find(is_named)
    }

    #[inline]
    pub(super) fn attributes(&self, element: Element<'_>) -> impl Iterator<Item = Attribute<'_>> {
        element
            .attributes
            .range()
            .map(|place| self.attribute(place))
    }

    pub(super) fn get(&self, element: Element<'_>, name: &str) -> Option<Cow<'_, str>> {
        Some(self.attribute(self.place_of(element, name)?).value())
    }

    #[inline]
    fn attribute(&self, place: usize) -> Attribute<'_> {
        let stored = &self.attributes[place];
        Attribute {
            name: RawName::within(&self.attribute_text, stored.name.range()),
            text: &self.attribute_text[stored.text.range()],
            spelling: stored.spelling,
        }
    }

    /// An element with the attributes from `first_attribute` on.
    pub(super) fn element(&self, rule: &'p ElementRule, first_attribute: usize) -> Element<'p> {
        let attributes = Span::new(first_attribute..self.attributes.len());
        Element {
            rule,
            attributes,
            extent: 0,
        }
    }

    /// Closes what a parser would close for `element`, and opens it. Returns its place among the events.
    #[inline]
    pub(super) fn open(&mut self, element: Element<'p>) -> usize {
        let name = element.name();
        while self.open.must_close_for(name) {
            self.close_innermost();
            self.early_closes += 1;
        }
        let index = self.events.len();
        self.needs_parser |= !self.open.push(name, index);
        self.events.push(Event::Open(element));
        self.tag_bytes += element.rule.opener.len() + element.rule.end_tag.len();
        if matches!(
            name,
            tag::audio | tag::iframe | tag::img | tag::input | tag::math | tag::video
        ) {
            self.pictures += 1;
        } else if starts_a_line(name) {
            self.after = After::LineStart;
        }
        index
    }

    pub(super) fn open_bare(&mut self, rule: &'p ElementRule) -> usize {
        self.open(self.element(rule, self.attributes.len()))
    }

    /// Ends the element that opened at `index`, unless it had to close early.
    #[inline]
    pub(super) fn close(&mut self, index: usize) {
        if self.open.innermost() == Some(index) {
            self.close_innermost();
        } else if matches!(self.events.get(index), Some(Event::Open(element)) if starts_a_line(element.name()))
        {
            self.part_words();
        }
    }

    #[inline(always)]
    pub(super) fn close_innermost(&mut self) {
        let Some(index) = self.open.pop() else { return };
        let extent = narrow(self.events.len() - index);
        if let Event::Open(element) = &mut self.events[index] {
            element.extent = extent;
            if starts_a_line(element.name()) {
                self.after = After::LineStart;
            }
        }
        self.events.push(Event::Close);
    }

    /// Closes what is still open, and makes the text such that a parser would read it back.
    pub(super) fn end(&mut self) {
        while self.open.depth() > 0 {
            self.close_innermost();
        }
        if let Cow::Owned(text) = without_returns(&self.text) {
            self.text = text;
        }
    }

    #[inline(always)]
    pub(super) fn write_text(&mut self, escaped: &str) {
        let bytes = escaped.as_bytes();
        let (Some(first), Some(last)) = (bytes.first(), bytes.last()) else {
            return;
        };
        self.needs_parser |=
            self.open.is_in_table_frame() && !escaped.trim_ascii_start().is_empty();
        let start = self.text.len();
        if self.after == After::LostGap && !first.is_ascii_whitespace() {
            self.text.push('\n');
        }
        self.text.push_str(escaped);
        match self.events.last_mut() {
            Some(Event::Text(span)) => span.1 = narrow(self.text.len()),
            _ => self
                .events
                .push(Event::Text(Span::new(start..self.text.len()))),
        }
        self.after = match self.after {
            _ if !last.is_ascii_whitespace() => After::Word,
            After::LineStart if escaped.trim_ascii_start().is_empty() => After::LineStart,
            _ => After::Space,
        };
    }

    pub(super) fn is_at_line_start(&self) -> bool {
        self.after == After::LineStart
    }

    pub(super) fn is_in_sentence(&self) -> bool {
        self.open.is_in_paragraph() && !self.is_at_line_start()
    }

    /// Writes blanks after which the line has still not begun.
    pub(super) fn indent(&mut self, escaped: &str) {
        self.write_text(escaped);
        self.after = After::LineStart;
    }

    /// Keeps the next word apart from the last, if nothing else does.
    pub(super) fn part_words(&mut self) {
        if self.after == After::Word {
            self.after = After::LostGap;
        }
    }

    /// The same, for a word that is sure to come.
    pub(super) fn part_words_now(&mut self) {
        if matches!(self.after, After::Word | After::LostGap) {
            self.write_text("\n");
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            events: self.events.len(),
            text_bytes: self.text.len(),
            pictures: self.pictures,
            early_closes: self.early_closes,
            after: self.after,
        }
    }

    pub(super) fn text_since(&self, mark: Mark) -> &str {
        &self.text[mark.text_bytes..]
    }

    pub(super) fn has_picture_since(&self, mark: Mark) -> bool {
        self.pictures > mark.pictures
    }

    /// Takes back the whole elements and the text written since `mark`. It cannot, and returns false,
    /// if an element from before that may have closed.
    pub(super) fn take_back(&mut self, mark: Mark) -> bool {
        if self.early_closes != mark.early_closes {
            return false;
        }
        self.events.truncate(mark.events);
        self.text.truncate(mark.text_bytes);
        if let Some(Event::Text(span)) = self.events.last_mut() {
            span.1 = narrow(mark.text_bytes);
        }
        (self.pictures, self.after) = (mark.pictures, mark.after);
        true
    }

    pub(super) fn text_of(&self, span: Span) -> &str {
        &self.text[span.range()]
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
        self.events.retain(|event| !matches!(event, Event::Gone));
        self.events.dedup_by(|later, earlier| {
            let (Event::Text(later), Event::Text(earlier)) = (later, earlier) else {
                return false;
            };
            let mut start = earlier.range().start;
            if earlier.range().end != text.len() {
                start = text.len();
                text.extend_from_within(earlier.range());
            }
            text.extend_from_within(later.range());
            *earlier = Span::new(start..text.len());
            true
        });
    }
}

/// A carriage return, which only `&#13;` can give, would be read back as a line feed.
fn without_returns(text: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace('\r', "\n").into(),
        None => text.into(),
    }
}
