//! [Tree construction], for a fragment inside a `div`.
//!
//! This file sends each token to the rules of the insertion mode, which are in [`in_body`],
//! [`in_table`], [`in_template`] and [`in_foreign_content`], with the [`adoption_agency`] on its own.
//! They work through [`insertion`] on the [`open_elements`] and the [`active_formatting`] elements.
//!
//! A fragment starts "in body" and has no `head`, `body` or `frameset`, so the modes before and after
//! those never occur. Nor does quirks mode. Steps that only report an error are left out, and so is
//! "generate implied end tags" where the next step pops those elements anyway.
//!
//! [Tree construction]: https://html.spec.whatwg.org/multipage/parsing.html#tree-construction

mod active_formatting;
mod adoption_agency;
mod categories;
mod in_body;
mod in_foreign_content;
mod in_table;
mod in_template;
mod insertion;
mod open_elements;
mod positions;

use active_formatting::ActiveFormatting;
use categories::Categories;
use open_elements::OpenElements;

use super::sink::{Location, TreeSink};
use super::tokenizer::{Switch, TagToken};
use super::{Dialect, Name, RawText};
use crate::budget::{Meter, Stop};

/// <https://html.spec.whatwg.org/multipage/parsing.html#the-insertion-mode>
///
/// The "text" mode lasts for [`TreeBuilder::raw_text`], and so needs no value.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "the standard's names")]
enum InsertionMode {
    InBody,
    InCell,
    InCaption,
    InTemplate,
    InTable,
    InTableText,
    InColumnGroup,
    InTableBody,
    InRow,
}

/// What a mode's rules leave to be done with a tag.
#[derive(Clone, Copy)]
enum Step {
    Done,
    Reprocess,
    /// The "in body" rules, which include those of "in head".
    UseBodyRules,
    /// The same, with foster parenting.
    FosterParent,
}

pub(super) struct TreeBuilder<'i, S: TreeSink> {
    sink: S,
    meter: &'i Meter<'i>,
    has_scripting: bool,
    mode: InsertionMode,
    /// The mode to return to from "in table text".
    original_mode: InsertionMode,
    /// One for each open `template`.
    template_modes: Vec<InsertionMode>,
    open: OpenElements<S::Node>,
    formatting: ActiveFormatting<'i>,
    /// The "form element pointer": where the stack has that form, unless it has closed.
    form: Option<usize>,
    is_foster_parenting: bool,
    pending_table_text: String,
}

impl<'i, S: TreeSink> TreeBuilder<'i, S> {
    pub(super) fn new(
        input: &'i str,
        dialect: &Dialect<'_>,
        meter: &'i Meter<'i>,
        sink: S,
    ) -> Self {
        Self {
            meter,
            has_scripting: dialect.has_scripting(),
            mode: InsertionMode::InBody,
            original_mode: InsertionMode::InBody,
            template_modes: Vec::new(),
            open: OpenElements::new(sink.root()),
            formatting: ActiveFormatting::new(input, meter, dialect.copy_bytes_max()),
            form: None,
            is_foster_parenting: false,
            pending_table_text: String::new(),
            sink,
        }
    }

    #[inline(always)]
    pub(super) fn current_name(&self) -> Name {
        self.open.current().name
    }

    #[inline(always)]
    pub(super) fn is_in_foreign_element(&self) -> bool {
        self.open.current().is(Categories::FOREIGN)
    }

    /// A run of characters, escaped. It is not empty and holds no NUL.
    #[inline(always)]
    pub(super) fn text(&mut self, escaped: &str) -> Result<(), S::Error> {
        use InsertionMode::{InBody, InCaption, InCell, InTemplate};
        let is_in_body = matches!(self.mode, InBody | InCell | InCaption | InTemplate);
        if (!is_in_body || self.formatting.has_closed())
            && !self.open.current().is(Categories::FOREIGN_CONTENT)
        {
            if !is_in_body {
                return self.text_in_table(escaped);
            }
            self.reconstruct_formatting()?;
        }
        let current = Location::Current(self.open.current_node());
        self.sink.insert_text(current, escaped)
    }

    pub(super) fn null(&mut self) -> Result<(), S::Error> {
        if self.open.current().is(Categories::FOREIGN_CONTENT) {
            return self.insert_text("\u{FFFD}");
        }
        if self.mode == InsertionMode::InColumnGroup {
            self.leave_column_group();
        }
        Ok(())
    }

    /// It has a `source` if it is to be kept.
    pub(super) fn comment(&mut self, source: Option<&str>) -> Result<(), S::Error> {
        self.end_table_text()?;
        let insert = |source| self.sink.insert_comment(self.open.current_node(), source);
        Ok(source.map_or(Ok(()), insert)?)
    }

    /// The content of the raw-text element that has just opened.
    pub(super) fn raw_text(&mut self, text: RawText<'_>) -> Result<(), Stop> {
        self.sink.insert_raw_text(self.open.current_node(), text)
    }

    #[inline(never)]
    pub(super) fn end_raw_text(&mut self) {
        self.pop();
    }

    #[inline(always)]
    pub(super) fn start_tag(&mut self, token: &TagToken<'_>) -> Result<Switch, S::Error> {
        if (self.mode != InsertionMode::InBody || self.is_in_foreign_element())
            && !self.start_tag_outside_body(token)?
        {
            return Ok(Switch::None);
        }
        let switch = self.start_tag_in_body(token)?;
        self.is_foster_parenting = false;
        Ok(switch)
    }

    /// Returns whether the "in body" rules come next.
    #[inline(never)]
    fn start_tag_outside_body(&mut self, token: &TagToken<'_>) -> Result<bool, S::Error> {
        if self.is_in_foreign_element() && self.start_tag_in_foreign_content(token)? {
            return Ok(false);
        }
        let (tag, name) = (&token.tag, token.tag.name);
        self.follow_mode(|builder| match builder.mode {
            InsertionMode::InBody => Ok(Step::UseBodyRules),
            InsertionMode::InTable => builder.start_tag_in_table(tag),
            InsertionMode::InTableText => builder.end_table_text().map(|()| Step::Reprocess),
            InsertionMode::InCaption => Ok(builder.start_tag_in_caption(name)),
            InsertionMode::InColumnGroup => builder.start_tag_in_column_group(tag),
            InsertionMode::InTableBody => builder.start_tag_in_table_body(tag),
            InsertionMode::InRow => builder.start_tag_in_row(tag),
            InsertionMode::InCell => Ok(builder.start_tag_in_cell(name)),
            InsertionMode::InTemplate => Ok(builder.start_tag_in_template(name)),
        })
    }

    #[inline(always)]
    pub(super) fn end_tag(&mut self, name: Name) -> Result<(), S::Error> {
        // Nearly every end tag is that of the current node, and the rules come down to popping it.
        let current = self.open.current();
        if current.name != name {
            return self.end_tag_by_the_rules(name);
        }
        if !current.is(Categories::CLOSES_SIMPLY) {
            match self.formatting_index(self.open.top()) {
                Some(index) if self.formatting.is_last(index) && self.template_modes.is_empty() => {
                    self.formatting.truncate(index);
                }
                _ => return self.end_tag_by_the_rules(name),
            }
        }
        self.open.pop(|node| self.sink.close(node));
        Ok(())
    }

    #[inline(never)]
    pub(super) fn end_tag_by_the_rules(&mut self, name: Name) -> Result<(), S::Error> {
        if self.is_in_foreign_element() && self.end_tag_in_foreign_content(name) {
            return Ok(());
        }
        let uses_body_rules = self.follow_mode(|builder| {
            Ok(match builder.mode {
                InsertionMode::InBody => Step::UseBodyRules,
                InsertionMode::InTable => builder.end_tag_in_table(name),
                InsertionMode::InTableText => builder.end_table_text().map(|()| Step::Reprocess)?,
                InsertionMode::InCaption => builder.end_tag_in_caption(name),
                InsertionMode::InColumnGroup => builder.end_tag_in_column_group(name),
                InsertionMode::InTableBody => builder.end_tag_in_table_body(name),
                InsertionMode::InRow => builder.end_tag_in_row(name),
                InsertionMode::InCell => builder.end_tag_in_cell(name),
                InsertionMode::InTemplate => in_template::end_tag(name),
            })
        })?;
        if uses_body_rules {
            self.end_tag_in_body(name)?;
            self.is_foster_parenting = false;
        }
        Ok(())
    }

    /// Applies `rules` until they are done with the token, or pass it to the "in body" rules.
    #[inline(always)]
    fn follow_mode(
        &mut self,
        rules: impl Fn(&mut Self) -> Result<Step, S::Error>,
    ) -> Result<bool, S::Error> {
        loop {
            match rules(self)? {
                Step::Done => return Ok(false),
                Step::Reprocess => {}
                Step::UseBodyRules => return Ok(true),
                Step::FosterParent => {
                    self.is_foster_parenting = true;
                    return Ok(true);
                }
            }
        }
    }

    pub(super) fn finish(mut self) -> Result<S, S::Error> {
        self.end_table_text()?;
        self.pop_through(1);
        Ok(self.sink)
    }
}
