//! KaTeX gives a formula twice: as MathML, and laid out in spans that need its style sheet. This writes the
//! spans anew as a [figure for the gate](fumehood_gate::svg::formula), which shows only on a page with that sheet.
//!
//! It reads its own output back to the same, and keeps only KaTeX's [`classes`] and [`styles`], within a [`cost`].

mod classes;
mod cost;
mod styles;

use fumehood_gate::svg::formula::{BLOCK, BOX, BREAK, GAP, LEFT, NUMBER, PART, RIGHT, ROOT};

use super::words::has_class;
use crate::html::{Keywords, Namespace, StartTag, tag};
use classes::Classes;
use cost::Place;
pub(super) use cost::Spent;
use styles::Style;

static LINE_BREAKS: Keywords = Keywords::new(&["katex-newline", "newline"]);
static NUMBERS: Keywords = Keywords::new(&["katex-tag", "tag"]);

/// The spans of one formula, as far as they have been read.
pub(super) struct Layout {
    markup: String,
    /// Its characters, for a formula that comes without MathML.
    pub(super) text: String,
    open: Vec<Open>,
    /// The box for an equation's number.
    margin: Option<&'static str>,
    /// Whether any span has had a style. A feed may have lost them all.
    has_styles: bool,
    /// Whether it has something that KaTeX does not write, or costs too much.
    has_failed: bool,
}

struct Open {
    within: Within,
    end_tags: &'static str,
}

#[derive(Clone, Copy)]
enum Within {
    Line,
    LineBreak,
    Span(Place),
    Svg(Place),
    Nothing,
}

impl Layout {
    /// The span around a formula that has a line of its own has `display_classes`.
    pub(super) fn new(display_classes: Option<&str>) -> Self {
        Self {
            markup: ["<", display_classes.map_or(ROOT, |_| BLOCK), ">"].concat(),
            text: String::new(),
            open: Vec::new(),
            margin: display_classes.map(|own| if own.contains("leqno") { LEFT } else { RIGHT }),
            has_styles: false,
            has_failed: false,
        }
    }

    pub(super) fn open(&mut self, tag: &StartTag<'_>, spent: &mut Spent) {
        let opened = (!self.has_failed).then(|| self.write(tag, spent)).flatten();
        self.has_failed = opened.is_none();
        let (within, end_tags) = opened.unwrap_or((Within::Nothing, ""));
        self.open.push(Open { within, end_tags });
    }

    pub(super) fn close(&mut self) {
        self.markup.extend(self.open.pop().map(|own| own.end_tags));
    }

    pub(super) fn add_text(&mut self, escaped: &str, spent: &mut Spent) {
        self.text.extend(escaped.split('\u{200b}'));
        if let Some(Within::Span(place)) = self.open.last().map(|own| own.within) {
            self.has_failed |= spent.on_text(escaped, place).is_none();
            // A parser would read a carriage return back as this.
            self.markup.push_str(&escaped.replace('\r', "\n"));
        }
    }

    /// `None` if it cannot stay.
    pub(super) fn into_markup(self) -> Option<String> {
        (self.has_styles && !self.has_failed).then(|| self.markup + "</span>")
    }

    /// Returns where the content of `tag` stands, and what is to follow that.
    fn write(&mut self, tag: &StartTag<'_>, spent: &mut Spent) -> Option<(Within, &'static str)> {
        let declared = tag.get("style").unwrap_or_default();
        let is_html = tag.namespace == Namespace::Html;
        let parent = self.open.last_mut().map(|own| &mut own.within);
        match (parent.unwrap_or(&mut Within::Line), tag.name) {
            // The parser's copies of a link are not bounded by the input, and nor would reading them be.
            _ if tag.is_copy => None,
            (Within::Line, _) if has_class(tag, &LINE_BREAKS) => {
                spent.on_box()?;
                self.markup.extend(["<", BREAK, ">"]);
                self.write_gap(&declared, spent)?;
                Some((Within::LineBreak, "</rp>"))
            }
            (Within::LineBreak, _) => {
                self.write_gap(&declared, spent)?;
                Some((Within::LineBreak, ""))
            }
            (Within::Line, tag::rp) => Some((Within::Line, "")),
            (Within::Line, tag::span) => {
                spent.on_box()?;
                let is_number = has_class(tag, &NUMBERS) || declared.contains("position:absolute");
                let margin = self.margin.filter(|_| is_number);
                let (part, own) = margin.map_or((PART, BOX), |margin| (NUMBER, margin));
                self.markup.extend(["<", part, "><", own, ">"]);
                Some((Within::Span(Place::BOX), "</span></rp>"))
            }
            (Within::Span(parent), tag::a | tag::span) if is_html => {
                let classes = Classes::read(&tag.get("class").unwrap_or_default());
                (!classes.is_outdated).then_some(())?;
                // In a stack, where a strut comes first, the sheet has a rule that outweighs that of an overlay.
                let style = Style::read(&declared, classes.is_overlay && parent.children == 0);
                let place = spent.on_span(&classes, &style, parent)?;
                self.has_styles |= !style.written.is_empty();
                self.markup.push_str("<span");
                self.write_attribute("class", &classes.written);
                self.write_attribute("style", &style.written);
                self.markup.push('>');
                Some((Within::Span(place), "</span>"))
            }
            (&mut Within::Span(place), tag::svg) => {
                // The sheet gives it the height of its parent, and its width too unless it has a style.
                let height = tag.get("height").filter(|own| styles::is_size(own))?;
                self.markup.extend(["<svg height=\"", &height, "\""]);
                self.write_plain(tag, "viewBox preserveAspectRatio", place, spent)?;
                if let Some(width) = styles::width(&declared) {
                    self.write_attribute("style", &["width:", width].concat());
                }
                self.markup.push('>');
                Some((Within::Svg(place), "</svg>"))
            }
            (&mut Within::Svg(place), _) => {
                let (start, attributes, end) = match tag.name_text() {
                    "path" => ("<path", "d", "</path>"),
                    "line" => ("<line", "x1 y1 x2 y2 stroke-width", "</line>"),
                    _ => return None,
                };
                self.markup.push_str(start);
                self.write_plain(tag, attributes, place, spent)?;
                self.markup.push('>');
                Some((Within::Nothing, end))
            }
            _ => None,
        }
    }

    /// The room that `\\[1em]` leaves. As a margin it could be negative, and so lift a line out of the formula.
    fn write_gap(&mut self, declared: &str, spent: &mut Spent) -> Option<()> {
        if let Some(gap) = styles::gap(declared) {
            spent.on_box()?;
            let style = r#"><span style="display:block;height:"#;
            (self.markup).extend(["<", GAP, style, gap, "\"></span></span>"]);
        }
        Some(())
    }

    /// Writes those attributes of a part of a drawing that have these `names`.
    fn write_plain(
        &mut self,
        tag: &StartTag<'_>,
        names: &str,
        place: Place,
        spent: &mut Spent,
    ) -> Option<()> {
        let start = self.markup.len();
        for name in names.split(' ') {
            let value = tag.get(&name.to_ascii_lowercase()).unwrap_or_default();
            let is_plain = |next: char| next.is_ascii_alphanumeric() || " \n%,-.".contains(next);
            value.chars().all(is_plain).then_some(())?;
            self.write_attribute(name, &value);
        }
        spent.on_drawing(self.markup.len() - start, place)
    }

    fn write_attribute(&mut self, name: &str, value: &str) {
        if !value.is_empty() {
            self.markup.extend([" ", name, "=\"", value, "\""]);
        }
    }
}
