//! Turns a `text/plain` part into HTML for the sanitizer.
//!
//! `format=flowed` is <https://www.rfc-editor.org/rfc/rfc3676#section-4>.

use linkify::{LinkFinder, LinkKind};

use crate::text::is_searchable;
use fumehood_gate::escape_value;

/// Quotes nested deeper show their further `>` as text.
const QUOTE_DEPTH_MAX: usize = 32;
const SIGNATURE_SEPARATOR: &str = "-- ";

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
/// The text is escaped, lines and indentation are kept, web and mail addresses become links, and
/// lines that start with `>` become quotes.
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
        html: String::from(r#"<div style="white-space:pre-wrap;overflow-wrap:anywhere">"#),
        depth: 0,
        links: LinkFinder::new(),
    };
    writer.links.url_must_have_scheme(false);
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut lines = text.lines().map(|line| unquote(line, format)).peekable();
    let mut paragraph = String::new();
    while let Some((depth, line)) = lines.next() {
        let flows =
            format != TextFormat::Fixed && line.ends_with(' ') && line != SIGNATURE_SEPARATOR;
        let deletes_space = flows && format == TextFormat::FlowedDeleteSpace;
        paragraph.push_str(&line[..line.len() - usize::from(deletes_space)]);
        let continues = |next: &(usize, &str)| next.0 == depth && next.1 != SIGNATURE_SEPARATOR;
        if !(flows && lines.peek().is_some_and(continues)) {
            writer.paragraph(depth, &paragraph);
            paragraph.clear();
        }
    }
    writer.quote_to(0);
    writer.html + "</div>"
}

/// A line's depth of quoting, and its text.
fn unquote(mut line: &str, format: TextFormat) -> (usize, &str) {
    let is_fixed = format == TextFormat::Fixed;
    let mut depth = 0;
    while depth < QUOTE_DEPTH_MAX {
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
    links: LinkFinder,
}

impl TextWriter {
    fn quote_to(&mut self, depth: usize) {
        let opening =
            std::iter::repeat_n("<blockquote type=cite>", depth.saturating_sub(self.depth));
        let closing = std::iter::repeat_n("</blockquote>", self.depth.saturating_sub(depth));
        self.html.extend(opening.chain(closing));
        self.depth = depth;
    }

    fn paragraph(&mut self, depth: usize, text: &str) {
        self.quote_to(depth);
        for word in text.split_inclusive(char::is_whitespace) {
            if word.contains('.') && is_searchable(word) {
                self.link(word);
            } else {
                escape_value(word, &mut self.html);
            }
        }
        self.html.push('\n');
    }

    fn link(&mut self, word: &str) {
        for span in self.links.spans(word) {
            let text = span.as_str();
            let starts_with = |start: &str| {
                text.get(..start.len())
                    .is_some_and(|own| own.eq_ignore_ascii_case(start))
            };
            let scheme = match span.kind() {
                Some(LinkKind::Email) => "mailto:",
                Some(LinkKind::Url) if starts_with("https://") || starts_with("http://") => "",
                Some(LinkKind::Url) if starts_with("www.") => "https://",
                _ => {
                    escape_value(text, &mut self.html);
                    continue;
                }
            };
            self.html.extend(["<a href=\"", scheme]);
            escape_value(text, &mut self.html);
            self.html.push_str("\">");
            escape_value(text, &mut self.html);
            self.html.push_str("</a>");
        }
    }
}
