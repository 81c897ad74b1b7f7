//! The repaired markup, written so that parsing it gives back the same text.

use std::collections::HashSet;
use std::ops::Range;

use crate::markup::{Kind, escape_attribute};
use crate::policy::{AttributeRule, Element};

/// The ending of an element that leaves only a gap between words.
pub(super) const WORD_BREAK: &str = "\n";

#[derive(Default)]
pub(super) struct Draft {
    markup: String,
    /// Just past the last `<pre>`, where a parser would drop a newline.
    pre_content: Option<usize>,
    /// Whether the next text has to be parted from the text before it.
    owes_word_break: bool,
    ids: HashSet<String>,
    /// The value of each `href` that names the article itself, and the id that it would lead to.
    links_to_self: Vec<(Range<usize>, String)>,
    removed: Vec<Range<usize>>,
}

impl Draft {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self {
            markup: String::with_capacity(bytes),
            ..Self::default()
        }
    }

    pub(super) fn len(&self) -> usize {
        self.markup.len()
    }

    pub(super) fn open_tag(&mut self, element: &Element) {
        self.markup.push_str(&element.opener);
    }

    /// Returns where the value stands.
    pub(super) fn attribute(&mut self, rule: &AttributeRule, value: &str) -> Range<usize> {
        self.markup.push_str(&rule.opener);
        let start = self.len();
        escape_attribute(value, |piece| self.push_with_line_feeds(piece));
        let written = start..self.len();
        self.markup.push('"');
        written
    }

    pub(super) fn close_tag(&mut self, element: &Element) {
        self.markup.push('>');
        if element.kind == Kind::Preformatted {
            self.pre_content = Some(self.len());
        }
    }

    pub(super) fn end(&mut self, ending: &str) {
        if ending == WORD_BREAK {
            self.part_words();
        } else {
            self.markup.push_str(ending);
        }
    }

    pub(super) fn part_words(&mut self) {
        self.owes_word_break = !self.markup.is_empty();
    }

    pub(super) fn text(&mut self, mut escaped: &str) {
        // Each parse would drop one more of these.
        if self.markup.is_empty() {
            escaped = escaped.trim_start_matches('\u{FEFF}');
        } else if self.pre_content == Some(self.len()) {
            escaped = escaped.trim_start_matches(['\n', '\r']);
            self.owes_word_break = false;
        }
        if let Some(first) = escaped.bytes().next()
            && std::mem::take(&mut self.owes_word_break)
            && !first.is_ascii_whitespace()
        {
            self.markup.push_str(WORD_BREAK);
        }
        self.push_with_line_feeds(escaped);
    }

    /// A carriage return, which only `&#13;` can give, would be read back as a line feed.
    fn push_with_line_feeds(&mut self, text: &str) {
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            self.markup.push_str(&text.replace('\r', "\n"));
        } else {
            self.markup.push_str(text);
        }
    }

    /// Takes back a whole void element.
    pub(super) fn remove(&mut self, element: Range<usize>) {
        if element.end == self.len() {
            self.markup.truncate(element.start);
            while self
                .links_to_self
                .pop_if(|(href, _)| href.start >= element.start)
                .is_some()
            {}
        } else {
            self.removed.push(element);
        }
    }

    pub(super) fn note_id(&mut self, id: &str) {
        self.ids.insert(id.to_owned());
    }

    pub(super) fn note_link_to_self(&mut self, href: Range<usize>, id: String) {
        self.links_to_self.push((href, id));
    }

    /// Many feeds make `#note-1` absolute. It leads within the page again if the note is there; a
    /// summary that lacks it still links to the site.
    pub(super) fn finish(self) -> String {
        let links = self
            .links_to_self
            .into_iter()
            .filter(|(_, id)| self.ids.contains(id));
        let mut edits: Vec<_> = (links.map(|(href, id)| (href, format!("#{id}"))))
            .chain(
                self.removed
                    .into_iter()
                    .map(|element| (element, String::new())),
            )
            .collect();
        if edits.is_empty() {
            return self.markup;
        }
        edits.sort_by_key(|(range, _)| range.start);
        let (mut edited, mut at) = (String::with_capacity(self.markup.len()), 0);
        for (range, replacement) in edits {
            // A link may lie inside an element that is gone.
            if range.start >= at {
                edited.push_str(&self.markup[at..range.start]);
                escape_attribute(&replacement, |piece| edited.push_str(piece));
                at = range.end;
            }
        }
        edited + &self.markup[at..]
    }
}
