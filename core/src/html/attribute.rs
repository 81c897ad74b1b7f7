//! An attribute as it was written. Its value is decoded only if someone asks for it.

use std::borrow::Cow;

use super::{RawName, TextKind, decode};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute<'a> {
    pub(crate) name: RawName<'a>,
    pub(crate) text: &'a str,
    pub(crate) spelling: Spelling,
}

/// How an attribute's `text` relates to its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// It is the value, and needs no escaping.
    Plain,
    /// It has yet to be decoded.
    Source,
}

impl<'a> Attribute<'a> {
    #[inline]
    pub(crate) fn value(&self) -> Cow<'a, str> {
        match self.spelling {
            Spelling::Plain => Cow::Borrowed(self.text),
            Spelling::Source => decode(self.text, TextKind::Attribute),
        }
    }

    /// Where its name is in memory, which is the same on every copy of an element.
    pub(crate) fn place(&self) -> usize {
        self.name.as_str().as_ptr().addr()
    }

    /// The prefix and the local name that this attribute has on an SVG or MathML element. The
    /// mixed case of SVG's names is left out.
    ///
    /// <https://html.spec.whatwg.org/multipage/parsing.html#adjust-foreign-attributes>
    pub(crate) fn foreign_name(&self) -> (&'static str, Cow<'a, str>) {
        let name = self.name.normalized();
        let (prefix, local) = match name.split_once(':') {
            Some((
                "xlink",
                local @ ("actuate" | "arcrole" | "href" | "role" | "show" | "title" | "type"),
            )) => ("xlink:", local),
            Some(("xml", local @ ("lang" | "space"))) => ("xml:", local),
            Some(("xmlns", local @ "xlink")) => ("xmlns:", local),
            None if name == "definitionurl" => ("", "definitionURL"),
            _ => return ("", name),
        };
        (prefix, Cow::Owned(local.to_owned()))
    }
}
