//! The repaired markup, written so that parsing it gives back the same text.

use std::collections::HashSet;
use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::tag::starts_a_line;
use crate::html::{escape_attribute, tag};
use crate::policy::{AttributeRule, ElementRule};

/// What stands for the end of an element.
#[derive(Clone, Copy, Default)]
pub(super) enum Ending<'p> {
    #[default]
    Nothing,
    WordBreak,
    Tag(&'p ElementRule),
}

/// What the next text comes after.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum After {
    #[default]
    Gap,
    Word,
    /// A word, and then something that parted it from the next and is gone.
    LostGap,
}

#[derive(Default)]
pub(super) struct Draft {
    markup: String,
    after: After,
    /// Just past each `<pre>`, where a parser would drop a newline.
    pre_contents: Vec<usize>,
    ids: Vec<Range<usize>>,
    /// The value of each `href` that names the article itself, and the id that it would lead to.
    links_to_self: Vec<(Range<usize>, String)>,
}

impl Draft {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self {
            markup: String::with_capacity(bytes),
            ..Self::default()
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.markup
    }

    pub(super) fn len(&self) -> usize {
        self.markup.len()
    }

    pub(super) fn open_tag(&mut self, element: &ElementRule) {
        self.tag(element, &element.opener);
    }

    /// Returns where the value stands.
    pub(super) fn attribute(&mut self, rule: &AttributeRule, value: &str) -> Range<usize> {
        self.markup.push_str(&rule.opener);
        let start = self.len();
        escape_attribute(value, |piece| self.markup.push_str(piece));
        let written = start..self.len();
        self.markup.push('"');
        written
    }

    /// An attribute that no list names, since it has an allowed prefix.
    pub(super) fn unlisted_attribute(&mut self, name: &str, value: &str) {
        self.markup.extend([" ", name, "=\""]);
        escape_attribute(value, |piece| self.markup.push_str(piece));
        self.markup.push('"');
    }

    pub(super) fn close_tag(&mut self, element: &ElementRule) {
        self.markup.push('>');
        if matches!(element.known_name, tag::pre | tag::listing) {
            self.pre_contents.push(self.len());
        }
    }

    pub(super) fn end(&mut self, ending: Ending<'_>) {
        match ending {
            Ending::Nothing => {}
            Ending::WordBreak => self.part_words(),
            Ending::Tag(element) => self.tag(element, &element.end_tag),
        }
    }

    fn tag(&mut self, element: &ElementRule, markup: &str) {
        self.markup.push_str(markup);
        if starts_a_line(element.known_name) {
            self.after = After::Gap;
        }
    }

    /// Keeps the next word apart from the last, if nothing else does.
    pub(super) fn part_words(&mut self) {
        if self.after == After::Word {
            self.after = After::LostGap;
        }
    }

    /// The same, for a word that is sure to come.
    pub(super) fn part_words_now(&mut self) {
        if self.after != After::Gap {
            self.text("\n");
        }
    }

    pub(super) fn text(&mut self, mut escaped: &str) {
        // Each parse would drop one more of these.
        if self.markup.is_empty() {
            escaped = escaped.trim_start_matches('\u{FEFF}');
        } else if self.pre_contents.last() == Some(&self.len()) {
            escaped = without_leading_newlines(escaped);
        }
        let bytes = escaped.as_bytes();
        let (Some(first), Some(last)) = (bytes.first(), bytes.last()) else {
            return;
        };
        if self.after == After::LostGap && !first.is_ascii_whitespace() {
            self.markup.push('\n');
        }
        self.markup.push_str(escaped);
        self.after = if last.is_ascii_whitespace() {
            After::Gap
        } else {
            After::Word
        };
    }

    pub(super) fn note_id(&mut self, id: Range<usize>) {
        self.ids.push(id);
    }

    pub(super) fn note_link_to_self(&mut self, href: Range<usize>, id: String) {
        self.links_to_self.push((href, id));
    }

    /// The markup, without the whole elements in `removed`.
    pub(super) fn finish(mut self, removed: Vec<Range<usize>>) -> String {
        // A carriage return, which only `&#13;` can give, would be read back as a line feed.
        if memchr::memchr(b'\r', self.markup.as_bytes()).is_some() {
            self.markup = self.markup.replace('\r', "\n");
        }
        let mut edits = self.links_within_the_page();
        edits.extend(removed.into_iter().map(|element| (element, String::new())));
        if edits.is_empty() {
            return self.markup;
        }
        edits.sort_by_key(|(range, _)| range.start);
        let (mut edited, mut at) = (String::with_capacity(self.len()), 0);
        let mut uncovered_pre_content = None;
        for (range, replacement) in edits {
            // A link may lie inside an element that is gone.
            if range.start < at {
                continue;
            }
            edited.push_str(&self.markup[at..range.start]);
            edited.push_str(&replacement);
            at = range.end;
            if uncovered_pre_content == Some(range.start)
                || self.pre_contents.binary_search(&range.start).is_ok()
            {
                at = self.len() - without_leading_newlines(&self.markup[at..]).len();
                uncovered_pre_content = Some(at);
            }
        }
        edited + &self.markup[at..]
    }

    /// Many feeds make `#note-1` absolute. It leads within the page again if the note is there; a
    /// summary that lacks it still links to the site.
    fn links_within_the_page(&self) -> Vec<(Range<usize>, String)> {
        if self.links_to_self.is_empty() {
            return Vec::new();
        }
        let ids: HashSet<_> = self.ids.iter().map(|id| &self.markup[id.clone()]).collect();
        let is_here = |id: &str| ids.contains(&*escaped(id));
        (self.links_to_self.iter())
            .filter(|(_, id)| is_here(id) || is_here(&percent_decode_str(id).decode_utf8_lossy()))
            .map(|(href, id)| (href.clone(), format!("#{}", escaped(id))))
            .collect()
    }
}

fn without_leading_newlines(text: &str) -> &str {
    text.trim_start_matches(['\n', '\r'])
}

fn escaped(value: &str) -> String {
    let mut escaped = String::new();
    escape_attribute(value, |piece| escaped.push_str(piece));
    escaped
}
