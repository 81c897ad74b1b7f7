//! Follows a body's elements and text, and notes its lines as a reader sees them.

use std::ops::Range;

use super::markers::{self, Container, Sign};
use super::phrases::{self, Phrase};
use super::quotes::{self, Above, Line};
use crate::budget::Meter;
use crate::html::search::{NotBlank, find};
use crate::html::{NameSet, StartTag, tag};
use crate::policy::MailKind;
use crate::text::hides;

/// No line of a mail program's is longer, but for a field, which is known by its start.
const LINE_MAX_BYTES: usize = 400;
/// The same with all its white space.
const WRITTEN_MAX_BYTES: usize = 2048;
const OPENING_MAX_BYTES: usize = 1000;
const WORK_PER_LINE: usize = 60;
/// For a line that is compared with the phrases of every language (`message-attributions`).
const WORK_PER_READING: usize = 2000;
const WORK_PER_READ_BYTE: usize = 40;

/// The elements that have lines of their own.
#[rustfmt::skip]
pub(super) const BLOCKS: NameSet = NameSet::of(&[
    tag::address, tag::article, tag::aside, tag::blockquote, tag::caption, tag::center, tag::dd,
    tag::details, tag::dir, tag::div, tag::dl, tag::dt, tag::fieldset, tag::figcaption, tag::figure,
    tag::footer, tag::h1, tag::h2, tag::h3, tag::h4, tag::h5, tag::h6, tag::header, tag::hr, tag::li,
    tag::main, tag::menu, tag::nav, tag::ol, tag::p, tag::pre, tag::section, tag::summary, tag::table,
    tag::tbody, tag::td, tag::tfoot, tag::th, tag::thead, tag::tr, tag::ul,
]);

/// What the open elements mean for the text in them.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    container: Container,
    is_attribution: bool,
    is_hidden: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct OpenLine {
    outside: Surroundings,
    ends_line: bool,
}

/// The line that is being read.
#[derive(Default)]
struct Current {
    start: usize,
    /// Its start, escaped, from its first word on.
    written: String,
    is_cut: bool,
    has_picture: bool,
    /// What all its content has in common, once it has any.
    surroundings: Option<Surroundings>,
}

impl Current {
    /// Most lines need not be read, since every phrase has a colon or starts with a sign.
    fn may_be_phrase(&self) -> bool {
        let bytes = self.written.as_bytes();
        matches!(bytes, [b'-' | b'_' | b'&' | 0xE2, ..])
            || memchr::memchr2(b':', 0xEF, bytes).is_some()
    }

    /// Its start with single spaces, and whether that is all of it.
    fn text(&self) -> (String, bool) {
        let (mut text, mut rest) = (String::with_capacity(LINE_MAX_BYTES + 4), &*self.written);
        while let Some(next) = rest.chars().next()
            && text.len() <= LINE_MAX_BYTES
        {
            let after_spaces = if next.is_ascii_alphanumeric() {
                rest
            } else {
                skip_spaces(rest)
            };
            if after_spaces.len() < rest.len() {
                text.extend((!after_spaces.is_empty()).then_some(' '));
                rest = after_spaces;
            } else {
                text.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        (text, rest.is_empty() && !self.is_cut)
    }
}

#[derive(Default)]
pub(super) struct Lines {
    ended: Vec<Line>,
    surroundings: Surroundings,
    current: Current,
    previous: Current,
    /// Where the previous line ended.
    gap_start: usize,
    above: Above,
    /// Whether the next line is under Outlook's rule.
    awaits_header: bool,
    /// The first lines, up to any that a program may have written.
    opening: String,
    is_opening_over: bool,
    has_own_words: bool,
}

impl Lines {
    /// With room for the usual mail, since each vector would otherwise grow many times.
    pub(super) fn new() -> Self {
        let mut lines = Self::default();
        lines.ended.reserve(16);
        lines.opening.reserve(2 * OPENING_MAX_BYTES);
        lines.current.written.reserve(LINE_MAX_BYTES);
        lines.previous.written.reserve(LINE_MAX_BYTES);
        lines
    }

    pub(super) fn quoted(mut self, kind: MailKind, meter: &Meter<'_>) -> Vec<Range<usize>> {
        self.end_line(usize::MAX, meter);
        quotes::quoted(&self.ended, &self.opening, kind)
    }

    #[inline]
    pub(super) fn open(
        &mut self,
        tag: &StartTag<'_>,
        position: usize,
        meter: &Meter<'_>,
    ) -> OpenLine {
        let (outside, is_block) = (self.surroundings, BLOCKS.contains(tag.name));
        if is_block {
            self.end_line(position, meter);
        }
        match tag.name {
            tag::hr => self.above = self.above.max(Above::Rule),
            tag::audio | tag::img | tag::video => {
                self.current.has_picture = true;
                self.note_content();
            }
            _ => {}
        }
        match markers::sign(tag) {
            Some(Sign::Container(own)) => self.surroundings.container = outside.container.max(own),
            Some(Sign::Attribution) => self.surroundings.is_attribution = true,
            // One that is within a quote ends with that.
            _ if outside.container == Container::Quote => {}
            Some(Sign::History) if is_block => self.above = self.above.max(Above::History),
            Some(Sign::Header) => self.awaits_header = true,
            Some(Sign::Forward) => self.above = Above::Forward,
            _ => {}
        }
        // It matters only whether any of the sender's words show.
        if !(self.has_own_words || self.surroundings.is_hidden || tag.is_copy) {
            self.surroundings.is_hidden =
                tag.get("hidden").is_some() || tag.get("style").is_some_and(|style| hides(&style));
        }
        OpenLine {
            outside,
            ends_line: is_block || tag.name == tag::br,
        }
    }

    #[inline]
    pub(super) fn close(&mut self, open: OpenLine, position: usize, meter: &Meter<'_>) {
        if open.ends_line {
            self.end_line(position + 1, meter);
        }
        self.surroundings = open.outside;
    }

    #[inline(always)]
    pub(super) fn text(&mut self, escaped: &str) {
        let (line, trimmed) = (&mut self.current, &escaped[find::<NotBlank>(escaped, 0)..]);
        // Most text of a mail is the indent before a tag.
        if trimmed.is_empty() && line.written.is_empty() {
            return;
        }
        let words = skip_spaces(trimmed);
        let more = if line.written.is_empty() {
            words
        } else {
            escaped
        };
        if !line.is_cut && !more.is_empty() {
            // However the parser has cut the text into pieces, the same start is kept.
            let mut end = more.len().min(WRITTEN_MAX_BYTES - line.written.len());
            while !more.is_char_boundary(end) {
                end -= 1;
            }
            line.written.push_str(&more[..end]);
            line.is_cut = end < more.len();
        }
        if !words.is_empty() {
            self.note_content();
        }
    }

    fn note_content(&mut self) {
        let own = self.surroundings;
        let common = self.current.surroundings.get_or_insert(own);
        common.container = common.container.min(own.container);
        common.is_attribution &= own.is_attribution;
        common.is_hidden &= own.is_hidden;
    }

    /// The next one starts at `position`.
    #[inline]
    fn end_line(&mut self, position: usize, meter: &Meter<'_>) {
        if let Some(surroundings) = self.current.surroundings {
            self.add_line(surroundings, meter);
            std::mem::swap(&mut self.current, &mut self.previous);
            self.current.written.clear();
            self.current = Current {
                written: std::mem::take(&mut self.current.written),
                ..Current::default()
            };
            self.gap_start = position;
        }
        self.current.start = position;
    }

    fn add_line(&mut self, surroundings: Surroundings, meter: &Meter<'_>) {
        let (start, may_be_phrase) = (self.current.start, self.current.may_be_phrase());
        let (text, is_whole) = &if may_be_phrase {
            self.current.text()
        } else {
            (String::new(), false)
        };
        let is_read = *is_whole && phrases::needs_reading(text);
        let reading = WORK_PER_READING + text.len() * WORK_PER_READ_BYTE;
        meter.note_work(WORK_PER_LINE + if is_read { reading } else { 0 });
        let introduces = is_read && text.ends_with([':', '：']);
        let mut line = Line {
            start,
            gap_start: self.gap_start,
            count: 1,
            phrase: match phrases::of(text, *is_whole) {
                Phrase::Attribution | Phrase::None if self.current.has_picture => Phrase::None,
                Phrase::None
                    if introduces
                        && surroundings.is_attribution
                        && phrases::is_one_sentence(text) =>
                {
                    Phrase::Attribution
                }
                phrase => phrase,
            },
            container: surroundings.container,
            above: std::mem::take(&mut self.above),
            has_visible_words: !surroundings.is_hidden
                && (text.contains(|own: char| !"-_ ".contains(own))
                    || !(may_be_phrase || self.current.written.is_empty())),
        };
        if std::mem::take(&mut self.awaits_header) && text.contains([':', '：']) {
            line.above = line.above.max(Above::History);
        }
        let may_join = |last: &&mut Line| {
            last.phrase == Phrase::None
                && last.container == line.container
                && line.above == Above::Nothing
        };
        let is_wrapped = introduces
            && start == self.gap_start
            && !self.previous.has_picture
            && matches!(self.previous.text(), (first, true) if phrases::is_wrapped_attribution(&first, text));
        match self.ended.last_mut().filter(may_join) {
            Some(last) if is_wrapped => {
                line.phrase = Phrase::Attribution;
                if last.count == 1 {
                    last.phrase = line.phrase;
                } else {
                    (line.start, line.gap_start) = (self.previous.start, self.previous.start);
                    self.ended.push(line);
                }
            }
            Some(last) if line.phrase == Phrase::None => {
                last.count = last.count.saturating_add(1);
                last.has_visible_words |= line.has_visible_words;
            }
            _ => self.ended.push(line),
        }
        let is_own = line.phrase == Phrase::None && line.container == Container::None;
        self.has_own_words |= is_own && line.has_visible_words;
        self.is_opening_over |= line.container >= Container::Blockquote
            || matches!(
                line.phrase,
                Phrase::Attribution | Phrase::Field(_) | Phrase::Original
            );
        if !self.is_opening_over && self.opening.len() < OPENING_MAX_BYTES {
            self.opening.extend([&self.current.written, "\n"]);
        }
    }
}

/// What follows the spaces, of any width or none, that start `escaped`.
#[inline]
fn skip_spaces(mut escaped: &str) -> &str {
    let is_space =
        |own: char| matches!(own, '\u{2000}'..='\u{200f}' | '\u{202a}'..='\u{202f}' | '\u{feff}');
    loop {
        escaped = &escaped[find::<NotBlank>(escaped, 0)..];
        match (escaped.strip_prefix(is_space)).or_else(|| escaped.strip_prefix("&nbsp;")) {
            Some(rest) => escaped = rest,
            None => return escaped,
        }
    }
}
