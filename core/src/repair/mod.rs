//! The article policy's repairs, which need to see a whole element or its neighbours.
//!
//! They take the events of either parser and write markup that holds only what the policy allows, for
//! the sanitizer to parse again. That second parse settles the nesting that removing a wrapper can
//! leave behind. No safety rests on this stage.
//!
//! This file decides what becomes of each element. It draws on:
//!
//! | Module | Job |
//! |---|---|
//! | [`looks`], [`hidden`] | What an inline style does, and what a reader was never meant to see |
//! | [`media`], [`lazy`], [`placeholder`] | Images and players, with their real sources |
//! | [`embeds`] | Frames, as links |
//! | [`pairs`], [`escaped`] | The copies in `noscript` |
//! | [`tags`], [`draft`] | Writing the markup |

mod draft;
mod embeds;
mod escaped;
mod hidden;
mod lazy;
mod looks;
mod media;
mod pairs;
mod placeholder;
mod tags;

use draft::{Draft, Ending};
use looks::Looks;
use pairs::Pairs;

use crate::Context;
use crate::markup::{Kind, Name, Namespace, StartTag, Visitor};
use crate::meter::{Meter, Stop};
use crate::policy::{Element, Rules, Vetter};

pub(crate) struct Repairer<'p, 'm> {
    vetter: Vetter<'p>,
    meter: &'p mut Meter<'m>,
    draft: Draft,
    scope: Scope,
    pairs: Pairs,
    /// The text directly inside a `noscript` since the last tag.
    held_text: String,
    /// A stop that came while an element closed, which cannot fail.
    status: Result<(), Stop>,
    /// Whether the outermost open `object` has had its link.
    is_object_linked: bool,
    has_formula: bool,
}

/// What the open elements mean for the next one.
#[derive(Clone, Copy, Default)]
struct Scope {
    place: Place,
    own_text: OwnText,
    in_noscript: bool,
    in_object: bool,
    /// Whether the policy removed the innermost table, without which a parser ignores its parts.
    lacks_table: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Html,
    Formula,
    /// In `mi` and its kin, where the parser would take a child for HTML. Only text stays.
    FormulaToken,
    Nowhere,
}

/// What becomes of the text directly inside the current element.
#[derive(Clone, Copy, Default)]
enum OwnText {
    #[default]
    Shown,
    /// It has no size. A child may have one again, from a style sheet.
    Unseen,
    /// It may be [`escaped`] markup.
    Held,
}

pub(crate) struct Open<'p> {
    ending: Ending<'p>,
    outside: Scope,
}

impl<'p, 'm> Repairer<'p, 'm> {
    pub(crate) fn new(
        raw: &str,
        rules: &'p Rules,
        context: &'p Context,
        meter: &'p mut Meter<'m>,
    ) -> Self {
        meter.start_pass();
        Self {
            vetter: Vetter::new(rules, context).without_hook(),
            meter,
            draft: Draft::with_capacity(raw.len()),
            scope: Scope::default(),
            pairs: Pairs::default(),
            held_text: String::new(),
            status: Ok(()),
            is_object_linked: false,
            has_formula: false,
        }
    }

    pub(crate) fn finish(self) -> Result<String, Stop> {
        self.status?;
        self.meter.check_output(self.draft.len())?;
        let duplicates = self.pairs.duplicates(self.draft.as_str());
        Ok(self.draft.finish(duplicates))
    }

    /// Writes whatever stands for the start of `tag`, and returns what stands for its end.
    fn start(&mut self, tag: &StartTag<'p, '_>) -> Result<Ending<'p>, Stop> {
        if self.scope.place == Place::Nowhere {
            return Ok(Ending::Nothing);
        }
        let looks = Looks::of(tag);
        if hidden::is_hidden(tag, &looks) || (self.has_formula && hidden::repeats_formula(tag)) {
            self.scope.place = Place::Nowhere;
            return Ok(Ending::Nothing);
        }
        self.scope.own_text = if looks.has_no_font_size {
            OwnText::Unseen
        } else {
            OwnText::Shown
        };
        match (self.scope.place, tag.namespace) {
            (Place::Html | Place::Formula, Namespace::MathMl) => self.start_in_formula(tag),
            (Place::Html, _) => self.start_in_html(tag, &looks),
            _ => Ok(Ending::Nothing),
        }
    }

    fn start_in_formula(&mut self, tag: &StartTag<'p, '_>) -> Result<Ending<'p>, Stop> {
        let element = tag.element;
        let has_root = self.scope.place == Place::Formula || element.kind == Kind::MathMl;
        if !(has_root && element.is_allowed && element.has_mathml_name) {
            return Ok(Ending::Nothing);
        }
        self.has_formula = true;
        self.scope.place = match &*element.name {
            "mi" | "mn" | "mo" | "ms" | "mtext" => Place::FormulaToken,
            _ => Place::Formula,
        };
        self.write(tag, &[])
    }

    fn start_in_html(&mut self, tag: &StartTag<'p, '_>, looks: &Looks) -> Result<Ending<'p>, Stop> {
        let element = tag.element;
        match (element.kind, &*element.name) {
            (Kind::Void, "img") => return self.image(tag, looks),
            (Kind::Player, _) | (Kind::Metadata, "source" | "track") if element.is_allowed => {
                return self.player(tag);
            }
            (Kind::RawText, "iframe")
            | (Kind::Void, "embed")
            | (Kind::Object, "object")
            | (Kind::Metadata, "param") => return self.embed(tag, looks),
            (Kind::Void, "input") if !has_value(tag, "type", "checkbox") => {
                return Ok(Ending::Nothing);
            }
            (Kind::Noscript, _) => {
                (self.scope.in_noscript, self.scope.own_text) = (true, OwnText::Held);
                self.pairs.follows_empty_noscript = true;
                return Ok(Ending::Nothing);
            }
            (Kind::Table, _) => self.scope.lacks_table = !element.is_allowed,
            (Kind::ListItem | Kind::Cell, _) | (Kind::Block, "figure") => self.pairs.separate(),
            _ => {}
        }
        let is_stranded = self.scope.lacks_table && element.kind.is_table_part();
        if element.is_allowed && !element.has_foreign_name && !is_stranded {
            self.write_styled(tag, looks)
        } else {
            self.stand_in(tag, looks)
        }
    }

    /// Keeps the words of a block that is not allowed from running into their neighbours.
    fn stand_in(&mut self, tag: &StartTag<'p, '_>, looks: &Looks) -> Result<Ending<'p>, Stop> {
        let kind = tag.element.kind;
        let stand_in = match &*tag.element.name {
            "listing" | "plaintext" | "xmp" => Some("pre"),
            "dir" | "menu" => Some("ul"),
            _ if kind.is_block() => Some("div"),
            "button" | "legend" | "marquee" | "optgroup" | "option" | "textarea" => None,
            _ if draft::starts_a_line(kind) || kind.is_table_frame() => None,
            _ => return Ok(Ending::Nothing),
        };
        let element = stand_in.map(|name| self.element(name));
        if let Some(element) = element.filter(|element| element.is_allowed) {
            return self.write_styled(&StartTag { element, ..*tag }, looks);
        }
        self.draft.part_words();
        Ok(Ending::WordBreak)
    }

    fn element(&self, name: &str) -> &'p Element {
        self.vetter.rules.element(Name::new(name))
    }

    fn show(&mut self, escaped: &str) {
        self.pairs.add_text(escaped);
        self.draft.text(escaped);
    }
}

impl<'p> Visitor<'p> for Repairer<'p, '_> {
    type Open = Open<'p>;
    type Error = Stop;

    fn open(&mut self, tag: &StartTag<'p, '_>) -> Result<Open<'p>, Stop> {
        if self.scope.in_noscript {
            self.pairs.follows_empty_noscript = false;
            self.release_held_text()?;
        }
        let outside = self.scope;
        Ok(Open {
            ending: self.start(tag)?,
            outside,
        })
    }

    fn close(&mut self, open: Open<'p>) {
        if !self.held_text.is_empty() {
            self.status = self.status.and_then(|()| self.release_held_text());
        }
        self.scope = open.outside;
        self.draft.end(open.ending);
    }

    fn text(&mut self, escaped: &str) {
        match (self.scope.place, self.scope.own_text) {
            (Place::Nowhere, _) => {}
            (_, OwnText::Shown) => self.show(escaped),
            (_, OwnText::Held) => self.held_text.push_str(escaped),
            (_, OwnText::Unseen) => {
                if escaped.bytes().any(|byte| byte.is_ascii_whitespace()) {
                    self.draft.part_words();
                }
            }
        }
    }

    fn check_budget(&mut self) -> Result<(), Stop> {
        self.status?;
        self.meter.check_output(self.draft.len())?;
        self.meter.check_clock()
    }
}

fn has_value(tag: &StartTag<'_, '_>, attribute: &str, keyword: &str) -> bool {
    tag.get(attribute)
        .is_some_and(|value| value.eq_ignore_ascii_case(keyword))
}

fn has_class(tag: &StartTag<'_, '_>, classes: &[&str]) -> bool {
    tag.get("class").is_some_and(|own| {
        own.split_ascii_whitespace()
            .any(|class| is_in(classes, class))
    })
}

fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}
