//! Puts one marker on every quote, whichever program wrote it.

use super::markers::{Quote, quote};
use crate::budget::Stop;
use crate::html::{Attribute, RawName, RawText, Spelling, StartTag, Visitor, tag};
use crate::policy::{AttributeFilter, QUOTE_ATTRIBUTE};

/// No attribute with a marker is longer.
const MARKER_MAX_BYTES: usize = 512;

pub(crate) struct QuoteMarker<'a, V: Visitor> {
    next: V,
    settings: &'a AttributeFilter<'a>,
    is_on: bool,
    is_in_quote: bool,
    /// Whether the rest of the mail is quoted. Each outermost element in it is marked.
    has_rest_begun: bool,
    /// The `span` that marks bare text in that rest. It stays open, since a text comes in any
    /// number of pieces.
    span: Option<V::Open>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OpenQuote<Next> {
    next: Next,
    was_in_quote: bool,
}

fn marker() -> Attribute<'static> {
    Attribute {
        name: RawName::new(QUOTE_ATTRIBUTE),
        text: "",
        spelling: Spelling::Plain,
    }
}

fn is_marker(attribute: &Attribute<'_>) -> bool {
    attribute
        .name
        .as_str()
        .eq_ignore_ascii_case(QUOTE_ATTRIBUTE)
}

fn quote_of(tag: &StartTag<'_>) -> Option<Quote> {
    let short = tag
        .attributes
        .iter()
        .filter(|attribute| attribute.text.len() <= MARKER_MAX_BYTES);
    short
        .filter_map(|attribute| quote(tag.name, attribute))
        .max()
}

impl<'a, V: Visitor> QuoteMarker<'a, V> {
    /// Unless it `is_on`, it passes everything on as it is.
    pub(crate) fn new(settings: &'a AttributeFilter<'a>, is_on: bool, next: V) -> Self {
        Self {
            next,
            settings,
            is_on,
            is_in_quote: false,
            has_rest_begun: false,
            span: None,
        }
    }

    /// Gives back the next stage.
    pub(crate) fn finish(mut self) -> V {
        self.close_span();
        self.next
    }

    fn close_span(&mut self) {
        if let Some(span) = self.span.take() {
            self.next.close(span);
        }
    }
}

impl<V: Visitor> Visitor for QuoteMarker<'_, V> {
    type Open = OpenQuote<V::Open>;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<Self::Open, Stop> {
        self.close_span();
        let was_in_quote = self.is_in_quote;
        if !self.is_on {
            return Ok(OpenQuote {
                next: self.next.open(tag)?,
                was_in_quote,
            });
        }
        let quote = if tag.is_copy { None } else { quote_of(tag) };
        self.has_rest_begun |= quote == Some(Quote::RestOfMail) && !was_in_quote;
        // A marker on an element that is unwrapped would be lost, so its children get one.
        let is_marked = (quote == Some(Quote::Element) || (self.has_rest_begun && !was_in_quote))
            && self.settings.element(tag).is_allowed();
        self.is_in_quote |= is_marked;
        let next = if is_marked || tag.attributes.iter().any(is_marker) {
            let others = tag
                .attributes
                .iter()
                .filter(|attribute| !is_marker(attribute));
            let attributes: Vec<_> = others.copied().chain(is_marked.then(marker)).collect();
            self.next.open(&tag.with_attributes(&attributes))?
        } else {
            self.next.open(tag)?
        };
        Ok(OpenQuote { next, was_in_quote })
    }

    fn close(&mut self, open: Self::Open) {
        self.close_span();
        self.is_in_quote = open.was_in_quote;
        self.next.close(open.next);
    }

    fn text(&mut self, escaped: &str) {
        if !self.has_rest_begun || self.is_in_quote || self.span.is_some() {
            return self.next.text(escaped);
        }
        let words = escaped.trim_ascii_start();
        self.next.text(&escaped[..escaped.len() - words.len()]);
        if !words.is_empty() {
            // An error is a limit that has been passed, which the next element or the end reports again.
            self.span = self.next.open(&StartTag::new(tag::span, &[marker()])).ok();
            self.next.text(words);
        }
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        self.next.raw_text(text);
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        self.next.page_tag(tag);
    }
}
