//! The article policy's repairs, which need to see a whole element or its neighbours.
//!
//! They take the events of either parser and write markup that holds only what the policy allows, for
//! the sanitizer to parse again. That second parse settles the nesting that removing a wrapper can
//! leave behind. No safety rests on this stage.
//!
//! This file decides what becomes of each element. [`hidden`] tells what a reader was never meant to
//! see, [`lazy`] finds the real source of an image, [`pairs`] matches a `noscript` copy with its
//! original, [`embeds`] turns frames into links, and [`draft`] holds the markup.

mod draft;
mod embeds;
mod hidden;
mod lazy;
mod pairs;

use std::borrow::Cow;

use draft::Draft;
use pairs::{Origin, Pairs, Picture};

use crate::Context;
use crate::markup::{Kind, Name, Namespace, StartTag, Visitor};
use crate::meter::{Meter, Stop};
use crate::policy::style::Style;
use crate::policy::{AttributeRule, Check, Element, Rules, Use, Vetter};

pub(crate) struct Repairer<'p, 'm> {
    vetter: Vetter<'p>,
    meter: &'p mut Meter<'m>,
    draft: Draft,
    scope: Scope,
    pairs: Pairs,
    /// Whether the outermost open `object` has had its link.
    is_object_linked: bool,
}

/// What the open elements mean for the next one.
#[derive(Clone, Copy, Default)]
struct Scope {
    place: Place,
    in_noscript: bool,
    in_object: bool,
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

pub(crate) struct Open<'p> {
    /// What to write when the element closes.
    ending: &'p str,
    outside: Scope,
}

/// Values that take the place of an element's own. `None` removes the attribute.
type Changes<'a> = Vec<(&'static str, Option<Cow<'a, str>>)>;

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
            is_object_linked: false,
        }
    }

    pub(crate) fn finish(self) -> Result<String, Stop> {
        let markup = self.draft.finish();
        self.meter.check_output(markup.len())?;
        Ok(markup)
    }

    /// Writes whatever stands for the start of `tag`, and returns what stands for its end.
    fn start(&mut self, tag: &StartTag<'p, '_>) -> Result<&'p str, Stop> {
        let style = Style::new(tag.get("style").unwrap_or_default());
        if self.scope.place == Place::Nowhere || hidden::is_hidden(tag, &style) {
            self.scope.place = Place::Nowhere;
            return Ok("");
        }
        match (self.scope.place, tag.namespace) {
            (Place::FormulaToken, _) => Ok(""),
            (_, Namespace::MathMl) => self.start_in_formula(tag),
            (Place::Html, _) => self.start_in_html(tag, &style),
            _ => Ok(""),
        }
    }

    fn start_in_formula(&mut self, tag: &StartTag<'p, '_>) -> Result<&'p str, Stop> {
        let element = tag.element;
        let has_root = self.scope.place == Place::Formula || element.kind == Kind::MathMl;
        if !(has_root && element.is_allowed && element.has_mathml_name) {
            return Ok("");
        }
        let is_token = matches!(&*element.name, "mi" | "mn" | "mo" | "ms" | "mtext");
        self.scope.place = if is_token {
            Place::FormulaToken
        } else {
            Place::Formula
        };
        self.write(tag, Vec::new())
    }

    fn start_in_html(
        &mut self,
        tag: &StartTag<'p, '_>,
        style: &Style<'_>,
    ) -> Result<&'p str, Stop> {
        match &*tag.element.name {
            "img" => self.image(tag, style),
            "iframe" | "embed" | "object" | "param" => self.embed(tag, style),
            "audio" | "source" | "video" if tag.element.is_allowed => {
                let changes = lazy::real_sources(tag, |check, url| self.vet(check, url))?;
                self.write(tag, changes)
            }
            "input"
                if !tag
                    .get("type")
                    .is_some_and(|kind| kind.eq_ignore_ascii_case("checkbox")) =>
            {
                Ok("")
            }
            "noscript" => {
                self.scope.in_noscript = true;
                Ok("")
            }
            _ if tag.element.is_allowed && !tag.element.has_foreign_name => {
                self.write(tag, Vec::new())
            }
            _ => self.stand_in(tag),
        }
    }

    /// Keeps the words of a block that is not allowed from running into their neighbours.
    fn stand_in(&mut self, tag: &StartTag<'p, '_>) -> Result<&'p str, Stop> {
        let kind = tag.element.kind;
        let stand_in = match &*tag.element.name {
            "listing" | "plaintext" | "pre" | "xmp" => "pre",
            _ if kind.is_block() => "div",
            "legend" | "optgroup" | "option" | "marquee" | "textarea" | "button" => "",
            _ if kind.is_table_part()
                || matches!(
                    kind,
                    Kind::Table | Kind::ListItem | Kind::Definition | Kind::Break | Kind::Rule
                ) =>
            {
                ""
            }
            _ => return Ok(""),
        };
        let element = self.element(stand_in);
        if element.is_allowed {
            return self.write(&StartTag { element, ..*tag }, Vec::new());
        }
        self.draft.part_words();
        Ok(draft::WORD_BREAK)
    }

    fn image(&mut self, tag: &StartTag<'p, '_>, style: &Style<'_>) -> Result<&'p str, Stop> {
        if !tag.element.is_allowed || hidden::is_pixel(tag, style) {
            return Ok("");
        }
        let mut changes = lazy::real_sources(tag, |check, url| self.vet(check, url))?;
        let promoted = changes
            .iter()
            .find(|(name, _)| *name == "src")
            .and_then(|(_, url)| url.clone());
        let origin = match promoted {
            _ if self.scope.in_noscript => Origin::Noscript,
            Some(_) => Origin::Promoted,
            None if lazy::lacks_source(tag) => Origin::Placeholder,
            None => Origin::Plain,
        };
        let source = match promoted.or_else(|| tag.get("src")) {
            Some(url) => self.vet(Check::Url(Use::ImgSource), url)?,
            None => None,
        };
        changes.retain(|(name, _)| *name != "src");
        changes.push(("src", source.clone()));
        changes.extend(hidden::overridden_pixel_sizes(tag).map(|name| (name, None)));

        let start = self.draft.len();
        self.write(tag, changes)?;
        let (source, alt) = (
            source.unwrap_or_default().into_owned(),
            tag.get("alt").unwrap_or_default().into_owned(),
        );
        self.pairs.add_picture(
            Picture {
                origin,
                source,
                alt,
                markup: start..self.draft.len(),
            },
            &mut self.draft,
        );
        Ok("")
    }

    fn element(&self, name: &str) -> &'p Element {
        self.vetter.rules.element(Name::new(name))
    }

    fn vet<'v>(&mut self, check: Check, value: Cow<'v, str>) -> Result<Option<Cow<'v, str>>, Stop> {
        self.vetter.vet_within_budget(check, value, self.meter)
    }

    /// Writes the start tag of an allowed element, and returns its end tag.
    fn write<'a>(
        &mut self,
        tag: &StartTag<'p, 'a>,
        mut changes: Changes<'a>,
    ) -> Result<&'p str, Stop> {
        let element = tag.element;
        changes.extend(
            element
                .forced
                .iter()
                .map(|&(name, value)| (name, Some(value.into()))),
        );
        self.draft.open_tag(element);
        for (rule, attribute) in element.allowed(tag.attributes) {
            let change = changes.iter().position(|(name, _)| *name == &*rule.name);
            let value =
                change.map_or_else(|| Some(attribute.value()), |index| changes.remove(index).1);
            self.write_attribute(rule, value)?;
        }
        for (name, value) in changes {
            if let Some(rule) = element.attribute(name) {
                self.write_attribute(rule, value)?;
            }
        }
        self.draft.close_tag(element);
        self.meter.check_output(self.draft.len())?;
        Ok(&element.end_tag)
    }

    fn write_attribute(
        &mut self,
        rule: &AttributeRule,
        value: Option<Cow<'_, str>>,
    ) -> Result<(), Stop> {
        let Some(value) = value else { return Ok(()) };
        let Some(value) = self.vet(rule.check, value)? else {
            return Ok(());
        };
        let written = self.draft.attribute(rule, &value);
        match rule.check {
            Check::Id => self.draft.note_id(&value),
            Check::Url(Use::Hyperlink) => {
                if let Some(id) = self.vetter.fragment_of_base(&value) {
                    self.draft
                        .note_link_to_self(written, self.vetter.prefixed(id).into_owned());
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'p> Visitor<'p> for Repairer<'p, '_> {
    type Open = Open<'p>;
    type Error = Stop;

    fn open(&mut self, tag: &StartTag<'p, '_>) -> Result<Open<'p>, Stop> {
        let outside = self.scope;
        Ok(Open {
            ending: self.start(tag)?,
            outside,
        })
    }

    fn close(&mut self, open: Open<'p>) {
        self.scope = open.outside;
        self.draft.end(open.ending);
    }

    fn text(&mut self, escaped: &str) {
        if self.scope.place != Place::Nowhere {
            self.pairs.add_text(escaped);
            self.draft.text(escaped);
        }
    }

    fn check_budget(&mut self) -> Result<(), Stop> {
        self.meter.check_output(self.draft.len())?;
        self.meter.check_clock()
    }
}
