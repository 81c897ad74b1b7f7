//! A parsed body as a stream of events. The linear pass and the reference tree produce the same one.

use std::borrow::Cow;

use super::{Name, Place, decode};
use crate::meter::Stop;
use crate::policy::Element;

/// Receives elements and text in document order, properly nested.
pub(crate) trait Visitor<'p> {
    /// What the visitor wants back when an element closes.
    type Open;
    type Error: From<Stop>;

    fn open(&mut self, tag: &StartTag<'p, '_>) -> Result<Self::Open, Self::Error>;
    fn close(&mut self, open: Self::Open);
    /// A piece of text, already escaped.
    fn text(&mut self, escaped: &str);
    /// Called between events, often enough to stop the work in time.
    fn check_budget(&mut self) -> Result<(), Stop>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Namespace {
    Html,
    Svg,
    MathMl,
}

#[derive(Clone, Copy)]
pub(crate) struct StartTag<'p, 'a> {
    pub(crate) element: &'p Element,
    pub(crate) namespace: Namespace,
    /// In source order. Of two with one name, the first counts.
    pub(crate) attributes: &'a [Attribute<'a>],
}

impl<'p, 'a> StartTag<'p, 'a> {
    pub(crate) fn html(element: &'p Element, attributes: &'a [Attribute<'a>]) -> Self {
        Self {
            element,
            namespace: Namespace::Html,
            attributes,
        }
    }

    /// The decoded value of the attribute `name`.
    #[inline]
    pub(crate) fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name.as_str().eq_ignore_ascii_case(name))
            .map(Attribute::value)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) text: &'a str,
    pub(crate) spelling: Spelling,
}

/// How an attribute's `text` relates to its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// It is the value, and needs no escaping.
    Plain,
    /// It is the value.
    Decoded,
    /// It has yet to be decoded.
    Source,
}

impl<'a> Attribute<'a> {
    #[inline]
    pub(crate) fn value(&self) -> Cow<'a, str> {
        match self.spelling {
            Spelling::Plain | Spelling::Decoded => Cow::Borrowed(self.text),
            Spelling::Source => decode(self.text, Place::Attribute),
        }
    }
}
