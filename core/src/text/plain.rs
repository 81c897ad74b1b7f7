//! Plain text from sanitized markup.

use super::characters::{has_no_width, is_emoji, is_space};
use super::numbering::{Numbering, is_list};
use super::pieces::{Piece, Pieces, WrittenTag};

pub(crate) fn from_sanitized(html: &str) -> String {
    let mut plain = PlainText::new(html);
    while plain.advance() {}
    plain.into_string()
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
            | "dir" | "div" | "dl" | "fieldset" | "figure" | "footer" | "fumehood-block" | "h1"
            | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr" | "listing"
            | "main" | "menu" | "nav" | "ol" | "p" | "pre" | "search" | "section" | "table"
            | "ul" => Self::Block,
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
    numbering: Numbering<'a>,
    /// The numbers of the open list items that have had no word yet.
    numbers: Vec<String>,
    open_pres: usize,
    /// Ruby readings and their brackets, which would break up the words that they annotate.
    open_readings: usize,
    open_formulas: usize,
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
            numbering: Numbering::new(html),
            numbers: Vec::new(),
            open_pres: 0,
            open_readings: 0,
            open_formulas: 0,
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

    fn start(&mut self, tag: WrittenTag<'_>) {
        match tag.name {
            "pre" => self.open_pres += 1,
            "rp" | "rt" | "rtc" => self.open_readings += 1,
            "math" => self.open_formulas += 1,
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
            // Two line breaks are how many authors write a paragraph.
            "br" if self.gap == Gap::Line => self.widen_gap(Gap::Block),
            "li" => self.numbers.extend(self.numbering.number(tag)),
            name if is_list(name) => self.numbering.open_list(tag),
            _ => {}
        }
        self.widen_gap(Gap::around(tag.name));
    }

    fn end(&mut self, name: &str) {
        match name {
            "pre" => self.open_pres = self.open_pres.saturating_sub(1),
            "rp" | "rt" | "rtc" => self.open_readings = self.open_readings.saturating_sub(1),
            "math" => {
                self.open_formulas = self.open_formulas.saturating_sub(1);
                self.is_after_token = false;
            }
            "li" => _ = self.numbers.pop(),
            name if is_list(name) => self.numbering.close_list(),
            _ => {}
        }
        self.widen_gap(Gap::around(name));
    }

    fn widen_gap(&mut self, gap: Gap) {
        if self.open_readings == 0 {
            self.gap = self.gap.max(gap);
        }
    }

    #[inline]
    fn character(&mut self, character: char) {
        match (self.open_readings, self.open_pres) {
            (1.., _) => {}
            (0, 1..) if character == '\u{a0}' => self.write(' '),
            (0, 0) if is_space(character) => self.widen_gap(Gap::Space),
            (0, 0) if has_no_width(character) => self.no_width(character),
            (0, _) => self.write(character),
        }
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
