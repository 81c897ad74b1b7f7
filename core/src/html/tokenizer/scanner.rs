//! Finds the tags in source text without building a tree, for the stages that rewrite the source itself.

use memchr::memchr;

use super::attributes::{TagEnd, read_new_attributes, tag_name_end};
use super::{comment, raw_text};
use crate::budget::{Meter, Stop};
use crate::html::{Attribute, Name, RawName, tag};

/// What a `<` opens.
#[derive(Clone, Copy)]
pub(crate) enum Opening<'i> {
    StartTag(RawName<'i>),
    EndTag(RawName<'i>),
    /// `<!--`
    Comment,
    /// `<!` or `<?`, which a parser takes for a comment or a doctype.
    Declaration,
    Nothing,
}

pub(crate) struct Scanner<'i> {
    input: &'i str,
    /// All before this has been read.
    pub(crate) at: usize,
    /// Those of the last [tag](Self::rest_of_tag).
    pub(crate) attributes: Vec<Attribute<'i>>,
    meter: &'i Meter<'i>,
}

impl<'i> Scanner<'i> {
    pub(crate) fn new(input: &'i str, meter: &'i Meter<'i>) -> Self {
        Self {
            input,
            at: 0,
            attributes: Vec::new(),
            meter,
        }
    }

    /// Reads through the next `<` and the name of a tag. Returns where that `<` is.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Result<Option<(usize, Opening<'i>)>, Stop> {
        let rest = &self.input.as_bytes()[self.at..];
        // Tags often follow one another.
        let offset = if rest.starts_with(b"<") {
            Some(0)
        } else {
            memchr(b'<', rest)
        };
        let Some(offset) = offset else {
            return Ok(None);
        };
        self.meter.work_on_tokens(2)?;
        let start = self.at + offset;
        self.at = start + 1;
        let opening = match rest[offset + 1..] {
            [first, ..] if first.is_ascii_alphabetic() => Opening::StartTag(self.name(start + 1)),
            [b'/', first, ..] if first.is_ascii_alphabetic() => {
                Opening::EndTag(self.name(start + 2))
            }
            [b'!', b'-', b'-', ..] => Opening::Comment,
            [b'!' | b'?', ..] => Opening::Declaration,
            _ => Opening::Nothing,
        };
        Ok(Some((start, opening)))
    }

    #[inline(always)]
    fn name(&mut self, start: usize) -> RawName<'i> {
        self.at = tag_name_end(self.input, start);
        RawName::within(self.input, start..self.at)
    }

    /// Reads from a tag's name through its end. Returns whether that is `/>`, or `None` if the input ends first.
    #[inline(always)]
    pub(crate) fn rest_of_tag(&mut self) -> Result<Option<bool>, Stop> {
        if self.input.as_bytes().get(self.at) == Some(&b'>') {
            self.attributes.clear();
            self.at += 1;
            return Ok(Some(false));
        }
        let end;
        (self.at, end) =
            read_new_attributes(self.input, self.at, &mut self.attributes, self.meter)?;
        self.meter.work_on_parsing(self.attributes.len())?;
        Ok(end.map(|end| end == TagEnd::SelfClosing))
    }

    /// Reads a comment or a declaration from after its `<`. Returns its text, and whether it has an end.
    pub(crate) fn rest_of_comment(&mut self) -> (&'i str, bool) {
        let (text, length) = comment(&self.input[self.at - 1..]);
        self.at = length.map_or(self.input.len(), |length| self.at - 1 + length);
        (text, length.is_some())
    }

    /// After the start tag of an element whose content is no markup, reads that content.
    pub(crate) fn raw_text(&mut self, name: RawName<'_>) -> &'i str {
        let rest = &self.input[self.at..];
        let end = match Name::known(name) {
            Some(tag::script) => raw_text::script_end(rest.as_bytes()),
            Some(
                name @ (tag::iframe
                | tag::noembed
                | tag::noframes
                | tag::style
                | tag::textarea
                | tag::title
                | tag::xmp),
            ) => raw_text::end(rest.as_bytes(), name.known_text().unwrap_or_default()),
            Some(tag::plaintext) => None,
            _ => Some(0),
        };
        let text = &rest[..end.unwrap_or(rest.len())];
        self.at += text.len();
        text
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.at == self.input.len()
    }

    /// The attribute `name` of the last tag.
    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute<'i>> {
        self.attributes.iter().find(|own| own.name.is_named(name))
    }
}
