//! Scanning: HTML's tokenizer, a run at a time instead of a character at a time.
//!
//! Text comes out escaped, so a run that needs no change is a slice of the input.

use memchr::{memchr, memchr_iter, memmem};

use super::Decline;
use crate::markup::search::{NBSP_LEAD, NameEnd, TextEnd, ValueEnd, find, find_far};
use crate::markup::{Attribute, Literal, Name, Place, Spelling, character_reference, escape_text};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// What comes next. The caller reads it with the method that each names.
pub(super) enum Next {
    /// [`Scanner::text`]
    Text,
    /// [`Scanner::skip_nul`]
    Nul,
    /// [`Scanner::comment`]. A doctype or a processing instruction counts as one.
    Comment,
    /// [`Scanner::skip_opener`] or [`Scanner::tag_name`], then [`Scanner::rest_of_tag`].
    StartTag,
    /// [`Scanner::skip`], or [`Scanner::tag_name`] and then [`Scanner::rest_of_tag`].
    EndTag,
    EndOfInput,
}

/// How a tag ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Plain,
    /// `/>`
    SelfClosing,
    /// The input ends inside the tag, which then counts for nothing.
    Cut,
}

pub(super) struct Scanner<'i> {
    input: &'i str,
    at: usize,
    attributes: Vec<Attribute<'i>>,
    decoded: String,
    escaped: String,
}

impl<'i> Scanner<'i> {
    pub(super) fn new(input: &'i str) -> Self {
        Self {
            input,
            at: if input.starts_with(BYTE_ORDER_MARK) {
                BYTE_ORDER_MARK.len()
            } else {
                0
            },
            attributes: Vec::new(),
            decoded: String::new(),
            escaped: String::new(),
        }
    }

    pub(super) fn position(&self) -> usize {
        self.at
    }

    #[inline(always)]
    fn since(&self, position: usize) -> &'i str {
        &self.input[position..self.at]
    }

    pub(super) fn attributes(&self) -> &[Attribute<'i>] {
        &self.attributes
    }

    /// Steps over `end_tag` if it comes next, which spares most end tags a scan and a look-up.
    #[inline(always)]
    pub(super) fn skip(&mut self, end_tag: &Literal) -> bool {
        let is_next = end_tag.is_prefix_of(self.rest()) && !end_tag.is_empty();
        if is_next {
            self.at += end_tag.len();
        }
        is_next
    }

    /// Steps over `opener`, such as `<p`, if the next start tag plainly has that name. An empty one
    /// is followed by the `<`, and so never matches.
    #[inline(always)]
    pub(super) fn skip_opener(&mut self, opener: &Literal) -> bool {
        let is_next = opener.is_prefix_of(self.rest())
            && matches!(self.rest().get(opener.len()), Some(b'>' | b' '));
        if is_next {
            self.at += opener.len();
        }
        is_next
    }

    #[inline]
    pub(super) fn rest(&self) -> &'i [u8] {
        &self.input.as_bytes()[self.at..]
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Next {
        match *self.rest() {
            [b'<', b'/', first, ..] if first.is_ascii_alphabetic() => Next::EndTag,
            [b'<', first, ..] if first.is_ascii_alphabetic() => Next::StartTag,
            [b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..] => Next::Comment,
            [b'\0', ..] => Next::Nul,
            [] => Next::EndOfInput,
            _ => Next::Text,
        }
    }

    pub(super) fn skip_nul(&mut self) {
        self.at += 1;
    }

    /// The longest run that is written as it stands, or else one character that is not, escaped.
    #[inline(always)]
    pub(super) fn text(&mut self) -> &str {
        let start = self.at;
        loop {
            self.at = find_far::<TextEnd>(self.input, self.at);
            self.at += match *self.rest() {
                // The usual end, asked first.
                [b'<', ..] if self.at > start => return self.since(start),
                [b'&', b'l' | b'g', b't', b';', ..] => 4,
                [b'&', b'a', b'm', b'p', b';', ..] => 5,
                [b'&', b'n', b'b', b's', b'p', b';', ..] => 6,
                [NBSP_LEAD, second, ..] if second != 0xA0 => 2,
                _ if self.at > start => return self.since(start),
                _ => return self.respelled_character(),
            };
        }
    }

    fn respelled_character(&mut self) -> &str {
        self.decoded.clear();
        let rest = &self.input[self.at..];
        if let Some(length) = character_reference(rest, Place::Text, &mut self.decoded) {
            self.at += length;
            self.escaped.clear();
            escape_text(&self.decoded, |piece| self.escaped.push_str(piece));
            return &self.escaped;
        }
        let (escaped, length) = match *self.rest() {
            [b'\r', b'\n', ..] => ("\n", 2),
            [b'\r', ..] => ("\n", 1),
            [b'<', ..] => ("&lt;", 1),
            [b'>', ..] => ("&gt;", 1),
            [b'&', ..] => ("&amp;", 1),
            // Of the bytes that end a run, only the no-break space is left.
            _ => ("&nbsp;", 2),
        };
        self.at += length;
        escaped
    }

    /// The name after `opener`, which is `<` or `</`.
    #[inline(always)]
    pub(super) fn tag_name(&mut self, opener: &str) -> Name<'i> {
        self.at += opener.len();
        self.name()
    }

    /// Reads up to the `>`. What it finds is in [`attributes`](Self::attributes) until the next tag.
    #[inline(always)]
    pub(super) fn rest_of_tag(&mut self) -> Result<Ending, Decline> {
        self.attributes.clear();
        if let [b'>', ..] = self.rest() {
            self.at += 1;
            return Ok(Ending::Plain);
        }
        self.collect_attributes()
    }

    #[inline(always)]
    fn name(&mut self) -> Name<'i> {
        let start = self.at;
        self.at = find::<NameEnd>(self.input, start);
        Name::within(self.input, start..self.at)
    }

    fn collect_attributes(&mut self) -> Result<Ending, Decline> {
        loop {
            match *self.rest() {
                [] => return Ok(Ending::Cut),
                [b'>', ..] => {
                    self.at += 1;
                    return Ok(Ending::Plain);
                }
                [b'/', b'>', ..] => {
                    self.at += 2;
                    return Ok(Ending::SelfClosing);
                }
                [byte, ..] if byte == b'/' || byte.is_ascii_whitespace() => self.at += 1,
                [b'=' | b'\0'..=b' ', ..] => return Err(Decline::OddName),
                _ => {
                    let name = self.name();
                    let (text, spelling) = self.value();
                    self.attributes.push(Attribute {
                        name,
                        text,
                        spelling,
                    });
                }
            }
        }
    }

    /// Whatever follows an attribute's name and belongs to it.
    #[inline]
    fn value(&mut self) -> (&'i str, Spelling) {
        if let [b'=', b'"', ..] = self.rest() {
            let start = self.at + 2;
            let end = find_far::<ValueEnd>(self.input, start);
            if self.input.as_bytes().get(end) == Some(&b'"') {
                self.at = end + 1;
                return (&self.input[start..end], Spelling::Plain);
            }
        }
        (self.value_in_any_spelling(), Spelling::Source)
    }

    fn value_in_any_spelling(&mut self) -> &'i str {
        self.skip_whitespace();
        let [b'=', ..] = self.rest() else {
            return "";
        };
        self.at += 1;
        self.skip_whitespace();
        let (quotes, length) = match *self.rest() {
            [quote @ (b'"' | b'\''), ref value @ ..] => (1, memchr(quote, value)),
            ref value => (
                0,
                value
                    .iter()
                    .position(|b| *b == b'>' || b.is_ascii_whitespace()),
            ),
        };
        let Some(length) = length else {
            self.at = self.input.len();
            return "";
        };
        let start = self.at + quotes;
        self.at = start + length + quotes;
        &self.input[start..start + length]
    }

    fn skip_whitespace(&mut self) {
        self.at = self.input.len() - self.rest().trim_ascii_start().len();
    }

    /// `<!--…-->`, or anything else from `<!`, `<?` or `</` to the next `>`.
    pub(super) fn comment(&mut self) -> &'i str {
        let (start, rest) = (self.at, self.rest());
        let ends_here = |&end: &usize| match rest[..end].strip_prefix(b"<!--") {
            None => true,
            Some(body) => matches!(
                body,
                [] | [b'-'] | [.., b'-', b'-'] | [.., b'-', b'-', b'!']
            ),
        };
        self.at += memchr_iter(b'>', rest)
            .find(ends_here)
            .map_or(rest.len(), |end| end + 1);
        self.since(start)
    }

    /// Skips the newline that may follow `<pre>` and `<textarea>`.
    pub(super) fn skip_newline(&mut self) -> Result<(), Decline> {
        self.decoded.clear();
        character_reference(&self.input[self.at..], Place::Text, &mut self.decoded);
        self.at += match self.rest() {
            _ if self.decoded == "\n" => return Err(Decline::EncodedNewline),
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => 0,
        };
        Ok(())
    }

    pub(super) fn expect_no_byte_order_mark(&self) -> Result<(), Decline> {
        if self.rest().starts_with(BYTE_ORDER_MARK.as_bytes()) {
            return Err(Decline::ByteOrderMark);
        }
        Ok(())
    }

    /// The source up to the end tag of the raw-text element `name`, which is skipped too.
    pub(super) fn raw_text(&mut self, name: &str, is_script: bool) -> Result<&'i str, Decline> {
        let rest = &self.input[self.at..];
        let end = memmem::find_iter(rest.as_bytes(), "</")
            .find(|at| starts_with_name(&rest.as_bytes()[at + 2..], name));
        let source = &rest[..end.unwrap_or(rest.len())];
        let opens_script = |at: usize| starts_with_name(&rest.as_bytes()[at + 1..], name);
        if is_script
            && source.contains("<!--")
            && memchr_iter(b'<', source.as_bytes()).any(opens_script)
        {
            return Err(Decline::EscapedScript);
        }
        self.at += source.len();
        if end.is_some() {
            // An end tag can have attributes, and so a `>` in quotes.
            self.tag_name("</");
            self.rest_of_tag()?;
        }
        self.expect_no_byte_order_mark()?;
        Ok(source)
    }
}

/// Whether `source` starts with the whole tag name `name`: `script>`, but not `scriptx>`.
fn starts_with_name(source: &[u8], name: &str) -> bool {
    source
        .split_at_checked(name.len())
        .is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(name.as_bytes())
                && matches!(
                    rest,
                    [b'>' | b'/' | b' ' | b'\t' | b'\n' | b'\x0C' | b'\r', ..]
                )
        })
}
