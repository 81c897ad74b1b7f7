//! The article policy's repairs, which need to see a whole element or its neighbours.
//!
//! They take the events of the parser and write markup that holds only what the policy allows, for
//! the sanitizer to parse again. That second parse settles the nesting that removing a wrapper can
//! leave behind. No safety rests on this stage.
//!
//! This file decides what becomes of each element. It draws on:
//!
//! | Module | Job |
//! |---|---|
//! | [`inline_style`], [`hidden`] | What an inline style does, and what a reader was never meant to see |
//! | [`media`], [`lazy`], [`placeholder`] | Images and players, with their real sources |
//! | [`embeds`] | Frames, as links |
//! | [`pairs`], [`escaped`] | The copies in `noscript` |
//! | [`mod@tag`], [`mod@write`], [`draft`] | Writing the markup |

mod draft;
mod embeds;
mod escaped;
mod hidden;
mod inline_style;
mod lazy;
mod media;
mod pairs;
mod placeholder;
mod tag;
mod write;

use draft::{Draft, Ending};
use inline_style::InlineStyle;
use pairs::Pairs;

use tag::{Tag, is_block, is_table_part, starts_a_line};

use crate::budget::{Meter, Stop};
use crate::html::tag as name;
use crate::html::{Namespace, RawText, StartTag, Visitor};
use crate::policy::AttributeFilter;

pub(crate) struct Repairer<'p> {
    filter: AttributeFilter<'p>,
    meter: &'p Meter<'p>,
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
    region: Region,
    own_text: OwnText,
    in_noscript: bool,
    in_object: bool,
    /// Whether the policy removed the innermost table, without which a parser ignores its parts.
    lacks_table: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Region {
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

#[derive(Clone, Copy, Default)]
pub(crate) struct Open<'p> {
    ending: Ending<'p>,
    outside: Scope,
}

impl<'p> Repairer<'p> {
    pub(crate) fn new(raw: &str, filter: AttributeFilter<'p>, meter: &'p Meter<'p>) -> Self {
        Self {
            filter: filter.without_hooks(),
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
    fn start(&mut self, tag: &Tag<'p, '_>) -> Result<Ending<'p>, Stop> {
        if self.scope.region == Region::Nowhere {
            return Ok(Ending::Nothing);
        }
        self.meter.work_on_tokens(2)?;
        if tag.is_copy {
            self.pay_for_copy(tag)?;
        }
        let style = InlineStyle::of(tag);
        if hidden::is_hidden(tag, &style) || (self.has_formula && hidden::repeats_formula(tag)) {
            self.scope.region = Region::Nowhere;
            return Ok(Ending::Nothing);
        }
        self.scope.own_text = if style.has_no_font_size {
            OwnText::Unseen
        } else {
            OwnText::Shown
        };
        match (self.scope.region, tag.namespace) {
            (Region::Html | Region::Formula, Namespace::MathMl) => self.start_in_formula(tag),
            (Region::Html, _) => self.start_in_html(tag, &style),
            _ => Ok(Ending::Nothing),
        }
    }

    /// Pays for the attributes that are read on any element, kept or not.
    fn pay_for_copy(&self, tag: &Tag<'p, '_>) -> Result<(), Stop> {
        for attribute in tag.attributes {
            let is = |name: &str| attribute.name.as_str().eq_ignore_ascii_case(name);
            if is("style") || is("hidden") || (self.has_formula && is("class")) {
                self.meter.add_copied_bytes(attribute.text.len() * 4)?;
            }
        }
        Ok(())
    }

    fn start_in_formula(&mut self, tag: &Tag<'p, '_>) -> Result<Ending<'p>, Stop> {
        let element = tag.element;
        let has_root = self.scope.region == Region::Formula || tag.name == name::math;
        if !(has_root && element.is_allowed() && element.has_mathml_name) {
            return Ok(Ending::Nothing);
        }
        self.has_formula = true;
        self.scope.region = match &*element.name {
            "mi" | "mn" | "mo" | "ms" | "mtext" => Region::FormulaToken,
            _ => Region::Formula,
        };
        self.write(tag, &[])
    }

    fn start_in_html(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending<'p>, Stop> {
        let element = tag.element;
        match tag.name {
            name::img => return self.image(tag, style),
            name::audio | name::video | name::source | name::track if element.is_allowed() => {
                return self.player(tag);
            }
            name::iframe | name::embed | name::object | name::param => {
                return self.embed(tag, style);
            }
            name::input if !has_value(tag, "type", "checkbox") => {
                return Ok(Ending::Nothing);
            }
            name::noscript => {
                (self.scope.in_noscript, self.scope.own_text) = (true, OwnText::Held);
                self.pairs.follows_empty_noscript = true;
                return Ok(Ending::Nothing);
            }
            name::table => self.scope.lacks_table = !element.is_allowed(),
            name::li | name::td | name::th | name::figure => self.pairs.separate(),
            _ => {}
        }
        let is_stranded = self.scope.lacks_table && is_table_part(tag.name);
        if element.is_allowed() && !element.has_foreign_name && !is_stranded {
            self.write_styled(tag, style)
        } else {
            self.stand_in(tag, style)
        }
    }

    /// Keeps the words of a block that is not allowed from running into their neighbours.
    fn stand_in(&mut self, tag: &Tag<'p, '_>, style: &InlineStyle) -> Result<Ending<'p>, Stop> {
        let stand_in = match tag.name {
            name::listing | name::plaintext | name::xmp => Some(name::pre),
            name::dir | name::menu => Some(name::ul),
            other if is_block(other) => Some(name::div),
            name::button
            | name::legend
            | name::marquee
            | name::optgroup
            | name::option
            | name::table
            | name::textarea => None,
            other if starts_a_line(other) || (is_table_part(other) && other != name::col) => None,
            _ => return Ok(Ending::Nothing),
        };
        let element = stand_in.map(|name| self.filter.element(&StartTag::new(name, &[])));
        if let Some(element) = element.filter(|element| element.is_allowed()) {
            return self.write_styled(&Tag { element, ..*tag }, style);
        }
        self.draft.part_words();
        Ok(Ending::WordBreak)
    }

    fn tag<'a>(&self, start: StartTag<'a>) -> Tag<'p, 'a> {
        Tag {
            element: self.filter.element(&start),
            start,
        }
    }

    fn show(&mut self, escaped: &str) {
        self.pairs.add_text(escaped);
        self.draft.text(escaped);
    }
}

impl<'p> Visitor for Repairer<'p> {
    type Open = Open<'p>;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<Open<'p>, Stop> {
        if self.scope.in_noscript {
            self.pairs.follows_empty_noscript = false;
            self.release_held_text()?;
        }
        let outside = self.scope;
        Ok(Open {
            ending: self.start(&self.tag(*tag))?,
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
        match (self.scope.region, self.scope.own_text) {
            (Region::Nowhere, _) => {}
            (_, OwnText::Shown) => self.show(escaped),
            (_, OwnText::Held) => self.held_text.push_str(escaped),
            (_, OwnText::Unseen) => {
                if escaped.bytes().any(|byte| byte.is_ascii_whitespace()) {
                    self.draft.part_words();
                }
            }
        }
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        if self.scope.region != Region::Nowhere {
            text.escape(|escaped| self.text(escaped));
        }
    }
}

fn has_value(tag: &Tag<'_, '_>, attribute: &str, keyword: &str) -> bool {
    tag.get(attribute)
        .is_some_and(|value| value.eq_ignore_ascii_case(keyword))
}

fn has_class(tag: &Tag<'_, '_>, classes: &[&str]) -> bool {
    tag.get("class").is_some_and(|own| {
        own.split_ascii_whitespace()
            .any(|class| is_in(classes, class))
    })
}

fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}
