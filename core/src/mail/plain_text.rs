//! Turns a `text/plain` part into HTML for the sanitizer.
//!
//! `format=flowed` is <https://www.rfc-editor.org/rfc/rfc3676#section-4>.

use fumehood_gate::escape_value;
use linkify::{LinkFinder, LinkKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::html::escape_text;
use crate::text::is_searchable;

/// Quotes nested deeper show their further `>` as text.
const QUOTE_DEPTH_MAX: usize = 32;
/// So do the quotes after this many, since one `>` becomes a hundred bytes.
const QUOTES_MAX: usize = 2000;
const SIGNATURE_SEPARATOR: &str = "-- ";

/// With `plaintext`, each line runs the way of its first letter. The property is not inherited.
const TEXT_START: &str =
    r#"<div dir=auto style="white-space:pre-wrap;overflow-wrap:anywhere;unicode-bidi:plaintext">"#;
const QUOTE_START: &str = concat!(
    r#"<blockquote type=cite dir=auto style="margin:0;padding-inline-start:1ex;"#,
    r#"border-inline-start:2px solid #999;unicode-bidi:plaintext">"#,
);

/// <https://www.rfc-editor.org/rfc/rfc6068#section-2>
const ENCODED_IN_MAILTO: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'+')
    .remove(b'@');

/// The `format` and `delsp` parameters of a `text/plain` part's `Content-Type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextFormat {
    /// Every line break is the sender's.
    #[default]
    Fixed,
    /// `format=flowed`: a line that ends in a space goes on in the next.
    Flowed,
    /// `format=flowed; delsp=yes`: the same, and that space is no part of the text.
    FlowedDeleteSpace,
}

/// A mail's `text/plain` part as HTML, for [`Policy::mail`](crate::Policy::mail) to clean.
///
/// The text is escaped, lines and indentation are kept, each line runs in the direction of its script,
/// web and mail addresses become links, and lines that start with `>` become quotes.
///
/// ```
/// use fumehood_core::{Policy, Sanitizer, TextFormat, plain_text_to_html};
///
/// let html = plain_text_to_html("Yes, 1 < 2.\r\n> Is it \r\n> true?\r\n", TextFormat::Flowed);
/// let mail = Sanitizer::new().with_policy(Policy::mail()).clean(&html)?;
/// assert!(mail.as_str().contains("Is it true?"));
/// assert_eq!(mail.snippet(), "Yes, 1 < 2.");
/// # Ok::<(), fumehood_core::Refusal>(())
/// ```
#[must_use]
pub fn plain_text_to_html(text: &str, format: TextFormat) -> String {
    let mut writer = TextWriter {
        html: String::from(TEXT_START),
        depth: 0,
        quotes: 0,
        links: LinkFinder::new(),
    };
    writer.links.url_must_have_scheme(false);
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = lines.peekable();
    let mut paragraph = String::new();
    while let Some(written) = lines.next() {
        let is_alone = writer.depth == 0 && lines.peek().is_none_or(|next| !is_quoted(next));
        let depth_max = if is_alone && !is_quoted(written) {
            0
        } else {
            writer.depth_max()
        };
        let (depth, line) = unquote(written, format, depth_max);
        writer.quote_to(depth);
        let flows =
            format != TextFormat::Fixed && line.ends_with(' ') && line != SIGNATURE_SEPARATOR;
        let deletes_space = flows && format == TextFormat::FlowedDeleteSpace;
        paragraph.push_str(&line[..line.len() - usize::from(deletes_space)]);
        let continues = |next: &&str| {
            let (next_depth, next) = unquote(next, format, writer.depth_max());
            next_depth == depth && next != SIGNATURE_SEPARATOR
        };
        if !(flows && lines.peek().is_some_and(continues)) {
            writer.paragraph(&paragraph);
            paragraph.clear();
        }
    }
    writer.quote_to(0);
    writer.html + "</div>"
}

/// Whether `line` is a quote even with none around it. A mailbox file puts `>` before the sender's own
/// `From`, and `>>>` is Python's prompt.
fn is_quoted(line: &str) -> bool {
    line.starts_with('>') && !line.starts_with(">From ") && !line.starts_with(">>> ")
}

/// A line's depth of quoting, and its text.
fn unquote(mut line: &str, format: TextFormat, depth_max: usize) -> (usize, &str) {
    let is_fixed = format == TextFormat::Fixed;
    let mut depth = 0;
    while depth < depth_max {
        // People and older programs write `> > text`. In flowed text that is one level.
        let spaced = || line.strip_prefix(" >").filter(|_| is_fixed && depth > 0);
        let Some(rest) = line.strip_prefix('>').or_else(spaced) else {
            break;
        };
        (line, depth) = (rest, depth + 1);
    }
    if depth > 0 || !is_fixed {
        line = line.strip_prefix(' ').unwrap_or(line);
    }
    (depth, line)
}

struct TextWriter {
    html: String,
    depth: usize,
    quotes: usize,
    links: LinkFinder,
}

impl TextWriter {
    fn depth_max(&self) -> usize {
        QUOTE_DEPTH_MAX.min(self.depth + QUOTES_MAX.saturating_sub(self.quotes))
    }

    fn quote_to(&mut self, depth: usize) {
        let opening = std::iter::repeat_n(QUOTE_START, depth.saturating_sub(self.depth));
        let closing = std::iter::repeat_n("</blockquote>", self.depth.saturating_sub(depth));
        self.quotes += opening.len();
        self.html.extend(opening.chain(closing));
        self.depth = depth;
    }

    fn paragraph(&mut self, text: &str) {
        for word in text.split_inclusive(char::is_whitespace) {
            if word.contains('.') && is_searchable(word) {
                self.link(word);
            } else {
                self.text(word);
            }
        }
        self.html.push_str("<br>");
    }

    fn text(&mut self, text: &str) {
        escape_text(text, |piece| self.html.push_str(piece));
    }

    fn link(&mut self, word: &str) {
        for span in self.links.spans(word) {
            let mut text = span.as_str();
            let starts_with = |start: &str| {
                text.get(..start.len())
                    .is_some_and(|own| own.eq_ignore_ascii_case(start))
            };
            let url = match span.kind() {
                Some(LinkKind::Email) => {
                    // An address may start with these, but far more often they stand around it.
                    let address = text.trim_start_matches(['\'', '`', '*', '{', '|']);
                    self.text(&text[..text.len() - address.len()]);
                    text = address;
                    format!("mailto:{}", utf8_percent_encode(text, ENCODED_IN_MAILTO))
                }
                Some(LinkKind::Url) if starts_with("https://") || starts_with("http://") => {
                    text.to_owned()
                }
                Some(LinkKind::Url) if starts_with("www.") => format!("https://{text}"),
                _ => {
                    self.text(text);
                    continue;
                }
            };
            self.html.push_str("<a href=\"");
            escape_value(&url, &mut self.html);
            self.html.push_str("\">");
            self.text(text);
            self.html.push_str("</a>");
        }
    }
}
