//! [Tokenization], a run at a time instead of a character at a time.
//!
//! Text comes out escaped, so a run that needs no change is a slice of the input. Parse errors are not
//! reported, since nothing depends on them but [`Tokenizer::skip_newline`].
//!
//! [Tokenization]: https://html.spec.whatwg.org/multipage/parsing.html#tokenization

mod attributes;
mod raw_text;

use memchr::{memchr, memchr_iter, memmem};

pub(super) use attributes::read_attributes;
use attributes::{TagEnd, tag_name_end};

use super::entities::character_reference;
use super::name::Names;
use super::search::{NBSP_LEAD, TextEnd, find_far};
use super::{Attribute, Name, Namespace, RawName, StartTag, TextKind, escape_text, tag};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// What comes next. The caller reads it with the method of the same name.
pub(super) enum TokenKind {
    Text,
    StartTag,
    EndTag,
    /// [`Tokenizer::skip_null`], [`Tokenizer::cdata_section`] or
    /// [`Tokenizer::skip_comment_or_doctype`].
    Other,
    EndOfInput,
}

pub(super) struct TagToken<'a> {
    pub(super) tag: StartTag<'a>,
    pub(super) self_closing: bool,
    /// Where [`read_attributes`] can read them again.
    pub(super) attributes_at: usize,
    pub(super) is_before_byte_order_mark: bool,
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
    at: usize,
    names: Names<'i>,
    attributes: Vec<Attribute<'i>>,
    decoded: String,
    escaped: String,
}

impl<'i> Tokenizer<'i> {
    pub(super) fn new(input: &'i str) -> Self {
        let mut tokenizer = Self {
            input,
            at: 0,
            names: Names::default(),
            attributes: Vec::new(),
            decoded: String::new(),
            escaped: String::new(),
        };
        tokenizer.skip_byte_order_mark();
        tokenizer
    }

    pub(super) fn into_names(self) -> Names<'i> {
        self.names
    }

    #[inline(always)]
    fn rest(&self) -> &'i [u8] {
        &self.input.as_bytes()[self.at..]
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> TokenKind {
        match *self.rest() {
            [b'<', b'/', first, ..] if first.is_ascii_alphabetic() => TokenKind::EndTag,
            [b'<', first, ..] if first.is_ascii_alphabetic() => TokenKind::StartTag,
            [b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..] | [b'\0', ..] => TokenKind::Other,
            [] => TokenKind::EndOfInput,
            _ => TokenKind::Text,
        }
    }

    /// The longest run that is written as it stands, or else one character that is not, escaped.
    #[inline(always)]
    pub(super) fn text(&mut self) -> &str {
        let (start, mut end) = (self.at, self.at);
        loop {
            end = find_far::<TextEnd>(self.input, end);
            end += match self.input.as_bytes()[end..] {
                // The usual end, asked first.
                [b'<', ..] => break,
                [b'&', b'l' | b'g', b't', b';', ..] => 4,
                [b'&', b'a', b'm', b'p', b';', ..] => 5,
                [b'&', b'n', b'b', b's', b'p', b';', ..] => 6,
                [NBSP_LEAD, second, ..] if second != 0xA0 => 2,
                _ => break,
            };
        }
        if end == start {
            return self.respelled_character();
        }
        self.at = end;
        &self.input[start..end]
    }

    fn respelled_character(&mut self) -> &str {
        self.decoded.clear();
        let rest = &self.input[self.at..];
        if let Some(length) = character_reference(rest, TextKind::Text, &mut self.decoded) {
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

    /// `None` if the input ends inside the tag, which then counts for nothing.
    #[inline(always)]
    pub(super) fn start_tag(&mut self) -> Option<TagToken<'_>> {
        let name = if let Some((name, length)) = Name::common_at(self.rest()) {
            self.at += length;
            name
        } else {
            self.tag_name("<")
        };
        let attributes_at = self.at;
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
            is_before_byte_order_mark: self.rest().starts_with(BYTE_ORDER_MARK),
        })
    }

    /// The same for an end tag. Most are the `likely` one, which spares them a scan and a look-up.
    #[inline(always)]
    pub(super) fn end_tag(&mut self, likely: Name) -> Option<Name> {
        if let Some(length) = likely.end_tag_at(self.rest()) {
            self.at += length;
            return Some(likely);
        }
        self.any_end_tag()
    }

    fn any_end_tag(&mut self) -> Option<Name> {
        let name = self.tag_name("</");
        // An end tag can have attributes, and so a `>` in quotes.
        self.rest_of_tag().map(|_| name)
    }

    fn tag_name(&mut self, opener: &str) -> Name {
        let start = self.at + opener.len();
        self.at = tag_name_end(self.input, start);
        self.names
            .intern(RawName::within(self.input, start..self.at))
    }

    #[inline(always)]
    fn rest_of_tag(&mut self) -> Option<TagEnd> {
        if let [b'>', ..] = self.rest() {
            self.attributes.clear();
            self.at += 1;
            return Some(TagEnd::Plain);
        }
        let end;
        (self.at, end) = read_attributes(self.input, self.at, &mut self.attributes);
        end
    }

    /// Steps over a NUL, if that comes next.
    pub(super) fn skip_null(&mut self) -> bool {
        let is_next = self.rest().starts_with(b"\0");
        self.at += usize::from(is_next);
        is_next
    }

    /// The source inside `<![CDATA[…]]>`, if that comes next. Only SVG and MathML have these.
    pub(super) fn cdata_section(&mut self) -> Option<&'i str> {
        let rest = self.input[self.at..].strip_prefix("<![CDATA[")?;
        let (section, after) = match memmem::find(rest.as_bytes(), b"]]>") {
            Some(end) => (&rest[..end], &rest[end + "]]>".len()..]),
            None => (rest, ""),
        };
        self.at = self.input.len() - after.len();
        Some(section)
    }

    /// Steps over `<!--…-->`, or anything else from `<!`, `<?` or `</` to the next `>`. Returns
    /// whether that was a comment: the tree builder never hears of a doctype or of `</>`.
    pub(super) fn skip_comment_or_doctype(&mut self) -> bool {
        let rest = self.rest();
        let end = match rest.strip_prefix(b"<!--") {
            Some(_) => memchr_iter(b'>', rest).find(|&end| {
                matches!(
                    rest["<!--".len()..end],
                    [] | [b'-'] | [.., b'-', b'-'] | [.., b'-', b'-', b'!']
                )
            }),
            None => memchr(b'>', rest),
        };
        self.at += end.map_or(rest.len(), |end| end + 1);
        let is_doctype = (rest.get(.."<!doctype".len()))
            .is_some_and(|start| start.eq_ignore_ascii_case(b"<!doctype"));
        !is_doctype && !rest.starts_with(b"</>")
    }

    /// Steps over the newline that may follow `<pre>`, `<listing>` and `<textarea>`.
    pub(super) fn skip_newline(&mut self) {
        self.decoded.clear();
        let rest = &self.input[self.at..];
        self.at += match character_reference(rest, TextKind::Text, &mut self.decoded) {
            // With no semicolon, html5ever first reports an error, and so forgets to skip.
            Some(length) if self.decoded == "\n" && rest[..length].ends_with(';') => length,
            _ if rest.starts_with("\r\n") => 2,
            _ => usize::from(rest.starts_with(['\r', '\n'])),
        };
    }

    /// html5ever drops a U+FEFF at the start, and also wherever it has paused: after a script, and
    /// after a tag that declares an encoding.
    pub(super) fn skip_byte_order_mark(&mut self) {
        if self.rest().starts_with(BYTE_ORDER_MARK) {
            self.at += BYTE_ORDER_MARK.len();
        }
    }

    /// The source up to the end tag of the raw-text element `name`, which is stepped over too.
    pub(super) fn raw_text(&mut self, name: Name) -> &'i str {
        let rest = &self.input[self.at..];
        let end = match name {
            tag::script => raw_text::script_end(rest.as_bytes()),
            _ => raw_text::end(rest.as_bytes(), name.known_text().unwrap_or_default()),
        };
        let source = &rest[..end.unwrap_or(rest.len())];
        self.at += source.len();
        if end.is_some() && self.any_end_tag() == Some(tag::script) {
            self.skip_byte_order_mark();
        }
        source
    }

    /// All the source that is left.
    pub(super) fn plaintext(&mut self) -> &'i str {
        let start = std::mem::replace(&mut self.at, self.input.len());
        &self.input[start..]
    }
}
