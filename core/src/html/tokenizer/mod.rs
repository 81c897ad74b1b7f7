//! [Tokenization], a run at a time instead of a character at a time.
//!
//! Text comes out escaped, so a run that needs no change is a slice of the input. Parse errors are not
//! reported, since nothing depends on them but [`Tokenizer::skip_newline`].
//!
//! [Tokenization]: https://html.spec.whatwg.org/multipage/parsing.html#tokenization

mod attributes;
mod raw_text;
pub(super) mod scanner;

use memchr::{memchr, memchr_iter, memmem};

pub(super) use attributes::read_attributes;
use attributes::{TagEnd, read_new_attributes, tag_name_end};

use super::entities::character_reference;
use super::name::Names;
use super::search::NBSP_LEAD;
use super::{
    Attribute, Name, Namespace, RawName, StartTag, TextKind, escape_text, escaped_text_end, tag,
};
use crate::budget::{Meter, Stop};

/// A token with respelled characters ends after this many, or before a longer run of plain text.
const RESPELLED_MAX: usize = 32;
const COPIED_RUN_MAX_BYTES: usize = 1024;
/// A name that is not known is hashed, and may be stored and indexed (`shortest-names`).
const WORK_PER_OTHER_NAME: usize = 256;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// What comes next. The caller reads it with the method of the same name.
pub(super) enum TokenKind {
    Text,
    StartTag,
    EndTag,
    /// [`Tokenizer::skip_null`], [`Tokenizer::cdata_section`] or
    /// [`Tokenizer::comment_or_doctype`].
    Other,
    EndOfInput,
}

pub(super) struct TagToken<'a> {
    pub(super) tag: StartTag<'a>,
    pub(super) self_closing: bool,
    /// Where [`read_attributes`] can read them again.
    pub(super) attributes_at: usize,
}

/// How the tree builder wants the input after a start tag to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Switch {
    None,
    SkipNewline,
    SkipByteOrderMark,
    /// As text, up to the element's end tag.
    RawText(TextKind),
    /// As text, to the end.
    Plaintext,
}

pub(super) struct Tokenizer<'i> {
    input: &'i str,
    /// The end of `input` that has yet to be read.
    rest: &'i [u8],
    names: Names<'i>,
    attributes: Vec<Attribute<'i>>,
    decoded: String,
    escaped: String,
    meter: &'i Meter<'i>,
    /// Set if the meter stopped the reading of a tag. The input then seems to end there.
    stop: Option<Stop>,
}

impl<'i> Tokenizer<'i> {
    pub(super) fn new(input: &'i str, meter: &'i Meter<'i>) -> Self {
        let mut tokenizer = Self {
            input,
            rest: input.as_bytes(),
            names: Names::default(),
            attributes: Vec::with_capacity(12),
            decoded: String::new(),
            escaped: String::new(),
            meter,
            stop: None,
        };
        tokenizer.skip_byte_order_mark();
        tokenizer
    }

    /// The names that were met, unless the input only seemed to end.
    pub(super) fn finish(self) -> Result<Names<'i>, Stop> {
        self.stop.map_or(Ok(self.names), Err)
    }

    #[inline(always)]
    fn at(&self) -> usize {
        self.input.len() - self.rest.len()
    }

    #[inline(always)]
    fn advance(&mut self, length: usize) {
        self.rest = &self.rest[length..];
    }

    fn rest_of_text(&self) -> &'i str {
        &self.input[self.at()..]
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> TokenKind {
        match *self.rest {
            [b'<', ref after @ ..] => match *after {
                [first, ..] if first.is_ascii_alphabetic() => TokenKind::StartTag,
                [b'/', first, ..] if first.is_ascii_alphabetic() => TokenKind::EndTag,
                [b'!' | b'?', ..] | [b'/', _, ..] => TokenKind::Other,
                _ => TokenKind::Text,
            },
            [b'\0', ..] => TokenKind::Other,
            [_, ..] => TokenKind::Text,
            [] => TokenKind::EndOfInput,
        }
    }

    /// A run of text, escaped: a slice of the input if it is written as it stands.
    #[inline(always)]
    pub(super) fn text(&mut self) -> &str {
        let length = escaped_text_end(self.rest);
        if length == 0 {
            return self.respelled_text();
        }
        let start = self.at();
        self.advance(length);
        &self.input[start..start + length]
    }

    /// A character that is not written as it stands, and more of its text: one such often has others
    /// after it, and each token costs its visitor more than a copy does.
    #[inline(never)]
    #[cfg_attr(small_build, optimize(speed))]
    fn respelled_text(&mut self) -> &str {
        self.escaped.clear();
        if self.escaped.capacity() == 0 {
            self.escaped.reserve(COPIED_RUN_MAX_BYTES);
        }
        let mut count = 0;
        while count < RESPELLED_MAX && self.respell_next() {
            count += 1;
            let length = escaped_text_end(self.rest);
            if length > COPIED_RUN_MAX_BYTES {
                break;
            }
            self.escaped.push_str(&self.rest_of_text()[..length]);
            self.advance(length);
        }
        if let Err(stop) = self.meter.work_on_tokens(count) {
            self.halt::<()>(stop);
        }
        &self.escaped
    }

    /// Appends the next character to `escaped`, if it is text that is not written as it stands.
    #[inline(always)]
    fn respell_next(&mut self) -> bool {
        match *self.rest {
            [b'<', ..] if !matches!(self.peek(), TokenKind::Text) => return false,
            [b'&', b'#' | b'a'..=b'z' | b'A'..=b'Z', ..] => self.respell_reference(),
            [b'\r', b'\n', ..] => self.replace(2, "\n"),
            [NBSP_LEAD, 0xA0, ..] => self.replace(2, "&nbsp;"),
            [b'\r', ..] => self.replace(1, "\n"),
            [b'&', ..] => self.replace(1, "&amp;"),
            [b'<', ..] => self.replace(1, "&lt;"),
            [b'>', ..] => self.replace(1, "&gt;"),
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn replace(&mut self, length: usize, escaped: &str) {
        self.escaped.push_str(escaped);
        self.advance(length);
    }

    /// The same for the `&` that comes next, with whatever belongs to it.
    fn respell_reference(&mut self) {
        let (rest, start) = (self.rest_of_text(), self.escaped.len());
        self.meter.note_look_up();
        let Some(length) = character_reference(rest, TextKind::Text, &mut self.escaped) else {
            return self.replace(1, "&amp;");
        };
        self.advance(length);
        // No reference has such a character in second place.
        if let [b'&' | b'<' | b'>', ..] | [NBSP_LEAD, 0xA0, ..] = self.escaped.as_bytes()[start..] {
            self.decoded.clear();
            self.decoded.push_str(&self.escaped[start..]);
            self.escaped.truncate(start);
            escape_text(&self.decoded, |piece| self.escaped.push_str(piece));
        }
    }

    /// `None` if the input ends inside the tag, which then counts for nothing.
    #[inline(always)]
    pub(super) fn start_tag(&mut self) -> Option<TagToken<'_>> {
        let name = if let Some((name, rest)) = Name::strip_common(self.rest) {
            self.rest = rest;
            name
        } else {
            self.tag_name("<")
        };
        let attributes_at = self.at();
        let self_closing = self.rest_of_tag()? == TagEnd::SelfClosing;
        Some(TagToken {
            tag: StartTag {
                name,
                other_name: self.names.other_text(name),
                namespace: Namespace::Html,
                attributes: &self.attributes,
                is_copy: false,
            },
            self_closing,
            attributes_at,
        })
    }

    /// The same for an end tag. Most are the `likely` one, which spares them a scan and a look-up.
    #[inline(always)]
    pub(super) fn end_tag(&mut self, likely: Name) -> Option<Name> {
        if let Some(rest) = likely.strip_end_tag(self.rest) {
            self.rest = rest;
            return Some(likely);
        }
        self.any_end_tag()
    }

    fn any_end_tag(&mut self) -> Option<Name> {
        let name = self.tag_name("</");
        // An end tag can have attributes, and so a `>` in quotes.
        self.rest_of_tag()?;
        match self.meter.work_on_parsing(self.attributes.len()) {
            Ok(()) => Some(name),
            Err(stop) => self.halt(stop),
        }
    }

    #[cfg_attr(small_build, optimize(speed))]
    fn tag_name(&mut self, opener: &str) -> Name {
        let start = self.at() + opener.len();
        let end = tag_name_end(self.input, start);
        self.rest = &self.input.as_bytes()[end..];
        let name = self.names.intern(RawName::within(self.input, start..end));
        if name.known_text().is_none() {
            self.meter.note_work(WORK_PER_OTHER_NAME);
        }
        name
    }

    #[inline(always)]
    fn rest_of_tag(&mut self) -> Option<TagEnd> {
        if let [b'>', ..] = self.rest {
            self.attributes.clear();
            self.advance(1);
            return Some(TagEnd::Plain);
        }
        match read_new_attributes(self.input, self.at(), &mut self.attributes, self.meter) {
            Ok((after, end)) => {
                self.rest = &self.input.as_bytes()[after..];
                end
            }
            Err(stop) => self.halt(stop),
        }
    }

    #[cold]
    fn halt<T>(&mut self, stop: Stop) -> Option<T> {
        (self.stop, self.rest) = (Some(stop), &[]);
        None
    }

    /// Steps over a NUL, if that comes next.
    pub(super) fn skip_null(&mut self) -> bool {
        let is_next = self.rest.starts_with(b"\0");
        self.advance(usize::from(is_next));
        is_next
    }

    /// The source inside `<![CDATA[…]]>`, if that comes next. Only SVG and MathML have these.
    pub(super) fn cdata_section(&mut self) -> Option<&'i str> {
        let rest = self.rest_of_text().strip_prefix("<![CDATA[")?;
        let (section, after) = match memmem::find(rest.as_bytes(), b"]]>") {
            Some(end) => (&rest[..end], &rest[end + "]]>".len()..]),
            None => (rest, ""),
        };
        self.rest = after.as_bytes();
        Some(section)
    }

    /// Steps over `<!--…-->`, or anything else from `<!`, `<?` or `</` to the next `>`. Returns its text if
    /// that was a comment: the tree builder never hears of a doctype or of `</>`.
    pub(super) fn comment_or_doctype(&mut self) -> Option<&'i str> {
        let rest = self.rest_of_text();
        let (text, length) = comment(rest);
        self.advance(length.unwrap_or(rest.len()));
        let is_doctype = (rest.get(.."<!doctype".len()))
            .is_some_and(|start| start.eq_ignore_ascii_case("<!doctype"));
        (!is_doctype && !rest.starts_with("</>")).then_some(text)
    }

    /// Steps over the newline that may follow `<pre>`, `<listing>` and `<textarea>`.
    pub(super) fn skip_newline(&mut self) {
        self.decoded.clear();
        let rest = self.rest_of_text();
        let length = match character_reference(rest, TextKind::Text, &mut self.decoded) {
            // With no semicolon, html5ever first reports an error, and so forgets to skip.
            Some(length) if self.decoded == "\n" && rest[..length].ends_with(';') => length,
            _ if rest.starts_with("\r\n") => 2,
            _ => usize::from(rest.starts_with(['\r', '\n'])),
        };
        self.advance(length);
    }

    /// html5ever drops a U+FEFF at the start, and also wherever it has paused: after a script, and
    /// after a tag that declares an encoding.
    pub(super) fn skip_byte_order_mark(&mut self) {
        if self.rest.starts_with(BYTE_ORDER_MARK) {
            self.advance(BYTE_ORDER_MARK.len());
        }
    }

    /// The source up to the end tag of the raw-text element `name`, which is stepped over too.
    pub(super) fn raw_text(&mut self, name: Name) -> &'i str {
        let rest = self.rest_of_text();
        let end = match name {
            tag::script => raw_text::script_end(rest.as_bytes()),
            _ => raw_text::end(rest.as_bytes(), name.known_text().unwrap_or_default()),
        };
        let source = &rest[..end.unwrap_or(rest.len())];
        self.advance(source.len());
        if end.is_some() && self.any_end_tag() == Some(tag::script) {
            self.skip_byte_order_mark();
        }
        source
    }

    /// All the source that is left.
    pub(super) fn plaintext(&mut self) -> &'i str {
        let source = self.rest_of_text();
        self.rest = &[];
        source
    }
}

/// The text of the comment that starts `source`, and the length of the whole unless the input ends first.
#[cfg_attr(small_build, optimize(speed))]
fn comment(source: &str) -> (&str, Option<usize>) {
    let Some(inside) = source.strip_prefix("<!--") else {
        let start = if source.starts_with("<?") { 1 } else { 2 };
        let end = memchr(b'>', source.as_bytes());
        return (
            &source[start..end.unwrap_or(source.len())],
            end.map(|end| end + 1),
        );
    };
    let closed = memchr_iter(b'>', inside.as_bytes()).find_map(|end| {
        let text = match &inside[..end] {
            "" | "-" => "",
            text => text.strip_suffix("--").or(text.strip_suffix("--!"))?,
        };
        Some((text, Some("<!--".len() + end + 1)))
    });
    closed.unwrap_or_else(|| {
        let text = ["--!", "--", "-"]
            .iter()
            .find_map(|end| inside.strip_suffix(end));
        (text.unwrap_or(inside), None)
    })
}
