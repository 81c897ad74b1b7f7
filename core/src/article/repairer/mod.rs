//! Decides what becomes of each element and each piece of text, as the parser gives them. This
//! file has the state, and the others have the rest of its methods:
//!
//! | Module | Job |
//! |---|---|
//! | [`start`], [`text`], [`finish`] | An element, a piece of text, and the end of the body |
//! | [`scope`] | What the open elements mean for the next one |
//! | [`routine`] | The elements that need no repair |
//! | [`mod@write`] | Start tags |
//! | [`copies`] | The formatting elements that the parser reopens |
//! | [`emphasis`], [`white_space`] | Meaning that only a style carries |
//! | [`media`], [`escaped`] | Images and players, with their real sources |
//! | [`embeds`], [`scripted`] | Frames, and elements that need a script to show anything |
//! | [`katex`] | Formulas from KaTeX |
//! | [`watching`] | Elements whose fate depends on what they turn out to hold |
//! | [`whole_page`] | `base`, `html` and `body` |

mod copies;
mod embeds;
mod emphasis;
mod escaped;
mod finish;
mod katex;
mod media;
mod routine;
mod scope;
mod scripted;
mod start;
mod text;
mod watching;
mod white_space;
mod whole_page;
mod write;

use smallvec::SmallVec;

use self::copies::Copies;
use self::scope::{OwnText, Region, Scope};
use super::draft::{Draft, Ending};
use super::emphasis::Emphasis;
use super::page::Page;
use super::pairs::Pairs;
use super::revealable::Revealable;
use super::tag::{Tag, is_heading};
use super::watch::Watch;
use crate::budget::{Meter, Stop};
use crate::html::{KNOWN_NAMES, Name, RawText, StartTag, Visitor, tag as name};
use crate::policy::{AttributeFilter, ElementRule, PolicyOption};

const WORK_PER_SHEET_BYTE: usize = 32;

#[expect(
    clippy::struct_excessive_bools,
    reason = "independent facts about the body"
)]
pub(crate) struct Repairer<'p> {
    filter: AttributeFilter<'p>,
    meter: &'p Meter<'p>,
    draft: Draft<'p>,
    scope: Scope,
    /// For each open element that is [`Opened::WithCare`].
    closings: SmallVec<[Closing; 8]>,
    /// The scope outside each of those, without repeats, since deep nesting has little else.
    outsides: SmallVec<[Scope; 8]>,
    pairs: Pairs,
    page: Page<'p>,
    watches: Vec<Watch>,
    /// The text directly inside a `noscript` since the last tag.
    held_text: String,
    /// How many of the innermost open elements were added for the [`Emphasis`] of the current text,
    /// once that has been decided.
    open_emphasis: Option<usize>,
    /// A stop that came while an element closed, which cannot fail.
    status: Result<(), Stop>,
    /// Whether the outermost open `object` has had its link.
    is_object_linked: bool,
    has_formula: bool,
    formulas: katex::Formulas,
    copies: Copies,
    revealable: Revealable,
    /// Whether the input has a tag of HTML, as `List<T>` does not.
    has_markup: bool,
    has_table: bool,
    has_raw_figures: bool,
}

/// The parser keeps one for each open element, and so it is no more than a word.
#[derive(Clone, Copy, Default)]
pub(crate) enum Opened {
    /// There is nothing to do when it closes.
    #[default]
    Done,
    /// Where among the events it opens, and all that it can change of the [`Scope`] outside it.
    Routine {
        index: u32,
        given: Emphasis,
        in_code: bool,
    },
    WithCare,
}

/// What is left to do when an element closes.
#[derive(Clone, Copy)]
struct Closing {
    ending: Ending,
    /// Whether it added the last of the repairer's `outsides`.
    has_own_outside: bool,
    is_watched: bool,
}

impl<'p> Repairer<'p> {
    #[cfg_attr(not(small_build), inline(always))]
    pub(super) fn new(
        raw: &'p str,
        filter: AttributeFilter<'p>,
        revealed: &'p [usize],
        has_raw_figures: bool,
        meter: &'p Meter<'p>,
    ) -> Self {
        Self {
            filter,
            meter,
            draft: Draft::new(raw),
            scope: Scope::default(),
            closings: SmallVec::new(),
            outsides: SmallVec::new(),
            pairs: Pairs::default(),
            page: Page::new(revealed),
            watches: Vec::new(),
            held_text: String::new(),
            open_emphasis: None,
            status: Ok(()),
            is_object_linked: false,
            has_formula: false,
            formulas: katex::Formulas::default(),
            copies: Copies::default(),
            revealable: Revealable::default(),
            has_markup: false,
            has_table: false,
            has_raw_figures,
        }
    }

    #[inline(always)]
    fn has(&self, option: PolicyOption) -> bool {
        self.filter.has(option)
    }

    fn rule(&self, name: Name) -> &'p ElementRule {
        self.filter.element(&StartTag::new(name, &[]))
    }

    #[inline(never)]
    fn open_with_care(&mut self, tag: &StartTag<'_>) -> Result<Opened, Stop> {
        if tag.name == name::svg && self.has_raw_figures {
            return Err(Stop::TooEarly);
        } else if self.scope.region == Region::Nowhere {
            return Ok(Opened::Done);
        }
        if self.scope.in_noscript {
            self.pairs.follows_empty_noscript = false;
        }
        self.end_text();
        self.status?;
        self.has_markup |= tag.name.known_text().is_some();
        let tag = &Tag {
            element: self.filter.element(tag),
            start: *tag,
        };
        if self.is_routine_image(tag) {
            return self.show_routine_image(tag).map(|()| Opened::Done);
        }
        let (outside, watches) = (self.scope, self.watches.len());
        let ending = self.start(tag)?;
        let has_own_outside = self.outsides.last() != Some(&outside);
        self.outsides.extend(has_own_outside.then_some(outside));
        self.closings.push(Closing {
            ending,
            has_own_outside,
            is_watched: self.watches.len() > watches,
        });
        if is_heading(tag.name) || tag.name == name::p {
            self.page.note_block(self.scope.is_invisible);
        }
        Ok(Opened::WithCare)
    }

    #[inline(never)]
    fn close_with_care(&mut self) {
        let Some(closing) = self.closings.pop() else {
            return;
        };
        if closing.is_watched {
            self.end_watched(closing.ending);
        } else {
            self.end(closing.ending);
        }
        self.scope = self.outsides.last().copied().unwrap_or(self.scope);
        if closing.has_own_outside {
            self.outsides.pop();
        }
    }

    #[inline(never)]
    fn end(&mut self, ending: Ending) {
        match ending {
            Ending::Nothing => {}
            Ending::WordBreak => self.draft.part_words(),
            Ending::Tag(index) => self.draft.close(index as usize),
            Ending::Katex => self.end_katex(),
            Ending::InLayout => self.with_layout(|layout, _| layout.close()),
        }
    }

    fn break_line(&mut self) {
        let rule = self.rule(name::br);
        if rule.is_allowed() && !self.draft.open.is_in_table_frame() && self.pays_for_element() {
            self.draft.open_bare(rule);
            self.draft.close_innermost();
        } else {
            self.draft.part_words();
        }
    }

    /// For an element that has no tag in the input, whose length therefore does not bound it.
    fn pays_for_element(&mut self) -> bool {
        self.status = (self.status)
            .and_then(|()| self.meter.add_node(0))
            .and_then(|()| self.meter.work_on_tokens(1));
        self.status.is_ok()
    }
}

impl Visitor for Repairer<'_> {
    type Open = Opened;

    #[cfg_attr(not(small_build), inline(always))]
    fn open(&mut self, tag: &StartTag<'_>) -> Result<Opened, Stop> {
        // Once the compiler sees that it is a known name, the tables need no bounds checks.
        let name = tag.name;
        if name.index() < KNOWN_NAMES
            && let Some(rule) = self.routine_rule(name, tag)
        {
            return self.open_routine(name, tag, rule);
        }
        self.open_with_care(tag)
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn close(&mut self, opened: Opened) {
        self.end_text();
        match opened {
            Opened::Routine {
                index,
                given,
                in_code,
            } => {
                self.draft.close(index as usize);
                (self.scope.given, self.scope.in_code) = (given, in_code);
            }
            Opened::WithCare => self.close_with_care(),
            Opened::Done => {}
        }
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn text(&mut self, escaped: &str) {
        if self.is_text_routine() {
            self.pairs.add_text(escaped);
            self.draft.write_text(escaped);
        } else {
            self.text_with_care(escaped);
        }
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        match self.scope.region {
            Region::Nowhere => {}
            Region::Sheet => {
                let sheet = text.decoded();
                self.meter
                    .note_work(WORK_PER_SHEET_BYTE.saturating_mul(sheet.len()));
                self.revealable.add_sheet(&sheet);
            }
            Region::Tex => self.show_tex(&text.decoded()),
            _ => text.escape(|escaped| self.text(escaped)),
        }
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        self.has_markup = true;
        if self.has(PolicyOption::UsePageContext) {
            self.wrap_page(tag);
        }
    }
}
