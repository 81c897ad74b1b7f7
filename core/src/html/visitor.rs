//! A parsed body as a stream of events. The linear pass and the tree give the same one.

use std::borrow::Cow;

use super::{Attribute, Name, RawName, TextKind, decode, escape_text};
use crate::budget::Stop;

/// Receives elements and text in document order, properly nested. The content of a `template` comes
/// as its children.
pub(crate) trait Visitor {
    /// What the visitor wants back when an element closes.
    type Open: Copy + Default;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<Self::Open, Stop>;

    fn close(&mut self, open: Self::Open);

    /// A piece of text, already escaped.
    fn text(&mut self, escaped: &str);

    /// The whole content of a `script`, a `style`, a `textarea` or their like.
    fn raw_text(&mut self, text: RawText<'_>) {
        text.escape(|escaped| self.text(escaped));
    }

    /// It comes only in a [dialect](super::Dialect) that keeps them.
    fn comment(&mut self, _: &str) -> Result<(), Stop> {
        Ok(())
    }

    /// An `html` or `body` start tag. In a fragment it makes no element.
    fn page_tag(&mut self, _: &StartTag<'_>) {}
}

/// For a pass whose earlier stages only look.
impl Visitor for () {
    type Open = ();

    fn open(&mut self, _: &StartTag<'_>) -> Result<(), Stop> {
        Ok(())
    }

    fn close(&mut self, (): ()) {}

    fn text(&mut self, _: &str) {}
}

impl<V: Visitor> Visitor for &mut V {
    type Open = V::Open;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<V::Open, Stop> {
        V::open(self, tag)
    }

    fn close(&mut self, open: V::Open) {
        V::close(self, open);
    }

    fn text(&mut self, escaped: &str) {
        V::text(self, escaped);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        V::raw_text(self, text);
    }

    fn comment(&mut self, text: &str) -> Result<(), Stop> {
        V::comment(self, text)
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        V::page_tag(self, tag);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Namespace {
    Html,
    Svg,
    MathMl,
}

#[derive(Clone, Copy)]
pub(crate) struct StartTag<'a> {
    pub(crate) name: Name,
    /// The text of `name`, unless that is a known one.
    pub(super) other_name: &'a str,
    pub(crate) namespace: Namespace,
    /// In source order, each name once.
    pub(crate) attributes: &'a [Attribute<'a>],
    /// Whether the parser made this element as a copy of an earlier one. The input's length does not
    /// bound the copies, so whoever reads their attributes has to tell the meter.
    pub(crate) is_copy: bool,
}

impl<'a> StartTag<'a> {
    /// An HTML element with a known name.
    pub(crate) fn new(name: Name, attributes: &'a [Attribute<'a>]) -> Self {
        Self {
            name,
            other_name: "",
            namespace: Namespace::Html,
            attributes,
            is_copy: false,
        }
    }

    /// An HTML element with a name, in lower case, that is not a known one.
    pub(crate) fn with_other_name(name: &'a str, attributes: &'a [Attribute<'a>]) -> Self {
        Self {
            other_name: name,
            ..Self::new(Name::from_index(super::KNOWN_NAMES), attributes)
        }
    }

    /// The same element with other attributes.
    pub(crate) fn with_attributes(&self, attributes: &'a [Attribute<'a>]) -> Self {
        Self {
            attributes,
            ..*self
        }
    }

    /// The name, in lower case.
    pub(crate) fn name_text(&self) -> &'a str {
        self.name.known_text().unwrap_or(self.other_name)
    }

    /// Appends markup that a parser reads back as this tag. Nothing is checked: it is input again.
    pub(crate) fn write_unfiltered(&self, markup: &mut String) {
        markup.extend(["<", self.name_text()]);
        for attribute in self.attributes {
            markup.extend([" ", attribute.name.as_str(), "=\""]);
            fumehood_gate::escape_value(&attribute.value(), markup);
            markup.push('"');
        }
        markup.push('>');
    }

    /// The decoded value of the attribute `name`.
    #[cfg_attr(not(small_build), inline(always))]
    pub(crate) fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        let key = RawName::new(name).key();
        self.attributes
            .iter()
            .find(|attribute| attribute.name.is(name, key))
            .map(Attribute::value)
    }
}

/// Text that has yet to be decoded, since most of it is dropped unread.
#[derive(Clone, Copy)]
pub(crate) struct RawText<'a> {
    pub(super) source: &'a str,
    pub(super) kind: TextKind,
}

impl<'a> RawText<'a> {
    pub(crate) fn decoded(self) -> Cow<'a, str> {
        decode(self.source, self.kind)
    }

    /// Hands `write` the pieces of the text, escaped.
    pub(crate) fn escape(self, write: impl FnMut(&str)) {
        escape_text(&self.decoded(), write);
    }
}
