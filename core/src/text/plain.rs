//! Plain text from sanitized markup.

use super::characters::{has_no_width, is_emoji, is_space};
use super::looks::{Hidden, Spacing};
use super::numbering::{Numbering, is_list};
use super::pieces::{Piece, Pieces, WrittenTag};
use super::signature::{before_signature, is_signature};
use crate::policy::QUOTE_ATTRIBUTE;

pub(crate) fn from_sanitized(html: &str) -> String {
    PlainText::new(html).read_all()
}

/// The text without quotes and signature.
pub(crate) fn new_text(html: &str) -> String {
    let without = |leaves_out| {
        let plain = PlainText {
            leaves_out,
            ..PlainText::new(html)
        };
        plain.read_all()
    };
    let mut text = without(|tag| is_quote(tag) || is_signature(tag));
    // People do write their whole mail in the place of the signature.
    if text.is_empty() {
        text = without(is_quote);
    }
    text.truncate(before_signature(&text).len());
    text
}

pub(crate) fn has_quote(html: &str) -> bool {
    let mut tags = Pieces::new(html).tags();
    html.contains(QUOTE_ATTRIBUTE)
        && tags.any(|piece| matches!(piece, Piece::Start(tag) if is_quote(tag)))
}

fn is_quote(tag: WrittenTag<'_>) -> bool {
    tag.get(QUOTE_ATTRIBUTE).is_some()
}

pub(super) fn parts_words(element: &str) -> bool {
    Gap::around(element) != Gap::None
}

/// What stands between two words. Of several gaps in a row, the widest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    Cell,
    Line,
    Block,
}

impl Gap {
    fn around(element: &str) -> Self {
        match element {
            "img" | "input" | "video" | "audio" | "iframe" | "button" | "marquee" => Self::Space,
            "td" | "th" => Self::Cell,
            "br" | "li" | "dt" | "dd" | "tr" | "caption" | "summary" | "figcaption" | "legend"
            | "option" => Self::Line,
            "address" | "article" | "aside" | "blockquote" | "center" | "details" | "dialog"
            | "dir" | "div" | "dl" | "fieldset" | "figure" | "footer" | "h1" | "h2" | "h3"
            | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr" | "listing" | "main" | "menu"
            | "nav" | "ol" | "p" | "pre" | "search" | "section" | "table" | "ul" => Self::Block,
            _ => Self::None,
        }
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Space => " ",
            Self::Cell => "\t",
            Self::Line => "\n",
            Self::Block => "\n\n",
        }
    }
}

/// The text of some markup, written as far as it has been read.
pub(super) struct PlainText<'a> {
    pieces: Pieces<'a>,
    text: String,
    gap: Gap,
    /// Mail programs write each line as a `div`, and an empty one between paragraphs.
    is_mail: bool,
    numbering: Numbering<'a>,
    /// The numbers of the open list items that have had no word yet.
    numbers: Vec<String>,
    hidden: Hidden<'a>,
    /// Tells the elements whose text is not wanted, though it shows.
    leaves_out: fn(WrittenTag<'_>) -> bool,
    depth: usize,
    /// The depth at which the element that is being left out began.
    left_out: Option<usize>,
    spacing: Spacing,
    /// The depth of each open element that has a spacing of its own, and the spacing outside it.
    outer_spacings: Vec<(usize, Spacing)>,
    /// Ruby readings and their brackets, which would break up the words that they annotate.
    open_readings: usize,
    open_formulas: usize,
    gap_after_formula: Gap,
    /// Whether the open formula has had a token.
    is_after_token: bool,
    /// Whether there has been a character with no width since the last visible one.
    is_after_no_width: bool,
}

impl<'a> PlainText<'a> {
    pub(super) fn new(html: &'a str) -> Self {
        Self {
            pieces: Pieces::new(html),
            text: String::new(),
            gap: Gap::None,
            is_mail: html.starts_with("<div class=\"fumehood-mail\""),
            numbering: Numbering::new(html),
            numbers: Vec::new(),
            hidden: Hidden::in_markup(html),
            leaves_out: |_| false,
            depth: 0,
            left_out: None,
            spacing: Spacing::Collapsed,
            outer_spacings: Vec::new(),
            open_readings: 0,
            open_formulas: 0,
            gap_after_formula: Gap::None,
            is_after_token: false,
            is_after_no_width: false,
        }
    }

    /// Reads one tag or character. False at the end of the markup.
    #[inline]
    pub(super) fn advance(&mut self) -> bool {
        match self.pieces.next() {
            Some(Piece::Character(character)) => self.character(character),
            Some(Piece::Start(tag)) => self.start(tag),
            Some(Piece::End(name)) => self.end(name),
            None => return false,
        }
        true
    }

    /// The text so far. Only white space or a character with no width can be taken back from its end.
    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn unread_bytes(&self) -> usize {
        self.pieces.unread_bytes()
    }

    pub(super) fn is_in_formula(&self) -> bool {
        self.open_formulas > 0
    }

    pub(super) fn into_string(mut self) -> String {
        self.trim_end();
        self.text
    }

    fn read_all(mut self) -> String {
        while self.advance() {}
        self.into_string()
    }

    /// Takes in what the styles of an element say, until its end.
    fn enter(&mut self, tag: WrittenTag<'_>) {
        if self.left_out.is_none()
            && (tag.has_attributes() || matches!(tag.name, "mphantom" | "pre"))
        {
            let style = tag.get("style").unwrap_or_default();
            if tag.name == "mphantom" || self.hidden.contains(tag, &style) || (self.leaves_out)(tag)
            {
                self.left_out = Some(self.depth);
            } else if let Some(spacing) = Spacing::of(tag.name, &style) {
                let outer = std::mem::replace(&mut self.spacing, spacing);
                self.outer_spacings.push((self.depth, outer));
            }
        }
        self.depth += 1;
    }

    fn leave(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        self.left_out.take_if(|start| *start == self.depth);
        if let Some((_, outer)) = self.outer_spacings.pop_if(|own| own.0 == self.depth) {
            self.spacing = outer;
        }
    }

    fn start(&mut self, tag: WrittenTag<'_>) {
        if !tag.is_void() {
            self.enter(tag);
        }
        match tag.name {
            "rp" | "rt" | "rtc" => self.open_readings += 1,
            "math" => {
                self.open_formulas += 1;
                if tag.get("display").is_some_and(|own| own == "block") {
                    self.widen_gap(Gap::Line);
                    self.gap_after_formula = Gap::Line;
                }
            }
            "svg" => {
                self.open_formulas += 1;
                tag.get("aria-label")
                    .iter()
                    .flat_map(|label| label.chars())
                    .for_each(|next| self.character(next));
            }
            // Without its layout, a half would read as twelve.
            "mi" | "mn" | "mo" | "ms" | "mtext" => {
                if self.is_after_token {
                    self.widen_gap(Gap::Space);
                }
                self.is_after_token = true;
            }
            "img" => {
                if let Some(emoji) = tag.get("alt").filter(|alt| is_emoji(alt.trim())) {
                    return (emoji.trim().chars()).for_each(|part| self.character(part));
                }
            }
            "br" => self.break_line(),
            "li" => self.numbers.extend(self.numbering.number(tag)),
            name if is_list(name) => self.numbering.open_list(tag),
            _ => {}
        }
        self.pass_tag(tag.name);
    }

    fn end(&mut self, name: &str) {
        self.leave();
        match name {
            "rp" | "rt" | "rtc" => self.open_readings = self.open_readings.saturating_sub(1),
            "math" | "svg" => {
                self.open_formulas = self.open_formulas.saturating_sub(1);
                self.is_after_token = false;
                let gap = std::mem::take(&mut self.gap_after_formula);
                self.widen_gap(gap);
            }
            "li" => _ = self.numbers.pop(),
            name if is_list(name) => self.numbering.close_list(),
            _ => {}
        }
        self.pass_tag(name);
    }

    fn pass_tag(&mut self, name: &str) {
        self.widen_gap(match name {
            "div" if self.is_mail => Gap::Line,
            _ => Gap::around(name),
        });
    }

    fn widen_gap(&mut self, gap: Gap) {
        if self.open_readings == 0 {
            self.gap = self.gap.max(gap);
        }
    }

    #[inline]
    fn character(&mut self, character: char) {
        match (self.spacing, character) {
            _ if self.open_readings > 0 || self.left_out.is_some() => {}
            (Spacing::Kept, '\u{a0}') => self.write(' '),
            (Spacing::Kept, _) => self.write(character),
            (Spacing::Lines, '\n') => self.break_line(),
            _ if is_space(character) => self.widen_gap(Gap::Space),
            _ if has_no_width(character) => self.no_width(character),
            _ => self.write(character),
        }
    }

    fn break_line(&mut self) {
        // Two line breaks are how many authors write a paragraph.
        self.widen_gap(if self.gap == Gap::Line {
            Gap::Block
        } else {
            Gap::Line
        });
    }

    /// Keeps `character` if it follows a letter and turns out to be the only one before the next.
    fn no_width(&mut self, character: char) {
        if std::mem::replace(&mut self.is_after_no_width, true) {
            if self.text.ends_with(has_no_width) {
                self.text.pop();
            }
        } else if self.gap == Gap::None && !self.text.is_empty() {
            self.text.push(character);
        }
    }

    #[inline]
    fn write(&mut self, character: char) {
        if self.gap != Gap::None {
            self.write_gap();
        }
        self.text.push(character);
        self.is_after_no_width = false;
    }

    fn write_gap(&mut self) {
        let gap = std::mem::take(&mut self.gap);
        if gap == Gap::Block {
            self.trim_end();
        }
        if !self.text.is_empty() {
            self.text.push_str(gap.as_str());
        }
        for number in self.numbers.drain(..) {
            self.text.extend([&number, ". "]);
        }
    }

    /// A `pre` often ends in a line break.
    fn trim_end(&mut self) {
        self.text.truncate(self.text.trim_ascii_end().len());
    }
}
