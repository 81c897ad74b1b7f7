//! Decides what becomes of each element and each piece of text, as the parser gives them. This
//! file has the state and the usual steps, and the others have the rest of its methods:
//!
//! | Module | Job |
//! |---|---|
//! | [`routine`] | The elements that need no repair |
//! | [`mod@write`] | Start tags |
//! | [`copies`] | The formatting elements that the parser reopens |
//! | [`emphasis`], [`white_space`] | Meaning that only a style carries |
//! | [`media`], [`escaped`] | Images and players, with their real sources |
//! | [`embeds`], [`scripted`] | Frames, and elements that need a script to show anything |
//! | [`watching`] | Elements whose fate depends on what they turn out to hold |
//! | [`whole_page`] | `base`, `html` and `body` |

mod copies;
mod embeds;
mod emphasis;
mod escaped;
mod media;
mod routine;
mod scripted;
mod watching;
mod white_space;
mod whole_page;
mod write;

use smallvec::SmallVec;

use self::copies::Copies;
use super::draft::{Draft, Ending};
use super::emphasis::Emphasis;
use super::hidden;
use super::inline_style::{Display, InlineStyle, WhiteSpace};
use super::page::Page;
use super::pairs::Pairs;
use super::passes;
use super::revealable::Revealable;
use super::tag::{CELLS, Tag, is_block, is_heading, is_table_part, starts_a_line};
use super::watch::{Question, Watch};
use super::words::has_value;
use crate::budget::{Meter, Stop};
use crate::html::{KNOWN_NAMES, Name, Namespace, RawText, StartTag, Visitor, tag as name};
use crate::policy::{AttributeFilter, Content, ElementRule, PolicyOption, Treatment};

const PASS_WORK_PER_EVENT: usize = 8;
/// Looking for the words that give away a placeholder or clutter.
const WORK_PER_ATTRIBUTE_BYTE: usize = 8;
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
    copies: Copies,
    revealable: Revealable,
    /// Whether the input has a tag of HTML, as `List<T>` does not.
    has_markup: bool,
    has_table: bool,
}

/// What the open elements mean for the next one.
#[derive(Clone, Copy, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "independent facts about the open elements"
)]
struct Scope {
    region: Region,
    own_text: OwnText,
    white_space: WhiteSpace,
    /// What styles ask for, and what the tags that stay give already.
    wanted: Emphasis,
    given: Emphasis,
    /// Under `visibility: hidden`, which a child can undo.
    is_invisible: bool,
    in_flex_or_grid: bool,
    in_code: bool,
    in_pre: bool,
    in_noscript: bool,
    in_object: bool,
    /// Whether the innermost table is gone, without which a parser ignores its parts.
    lacks_table: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Region {
    #[default]
    Html,
    Formula,
    /// In `mi` and its kin, where the parser would take a child for HTML. Only text stays.
    FormulaToken,
    /// In a script that holds a formula's source. Only that stays.
    Tex,
    /// In a `style` element, where the body goes into a box.
    Sheet,
    /// Not shown, but measured, since it may turn out to be the whole body.
    Hidden,
    Nowhere,
}

/// What becomes of the text directly inside the current element.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum OwnText {
    #[default]
    Shown,
    /// It is invisible or has no size. A child may have a size again, from a style sheet.
    Unseen,
    /// It may be [escaped] markup.
    Held,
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
    outside: Scope,
    is_watched: bool,
}

impl<'p> Repairer<'p> {
    pub(super) fn new(
        raw: &'p str,
        filter: AttributeFilter<'p>,
        revealed: &'p [usize],
        meter: &'p Meter<'p>,
    ) -> Self {
        Self {
            filter,
            meter,
            draft: Draft::new(raw),
            scope: Scope::default(),
            closings: SmallVec::new(),
            pairs: Pairs::default(),
            page: Page::new(revealed),
            watches: Vec::new(),
            held_text: String::new(),
            open_emphasis: None,
            status: Ok(()),
            is_object_linked: false,
            has_formula: false,
            copies: Copies::default(),
            revealable: Revealable::default(),
            has_markup: false,
            has_table: false,
        }
    }

    /// `own` has the caller's context, whatever base the body has named.
    pub(super) fn finish(&mut self, own: AttributeFilter<'_>) -> Result<&mut Draft<'p>, Stop> {
        let (filter, meter, draft) = (self.filter, self.meter, &mut self.draft);
        self.status?;
        draft.check_spans(meter)?;
        draft.end();
        let has = |option| filter.has(option);
        (self.pairs).remove_extras(draft, has(PolicyOption::RemoveTrackingPixels), meter)?;
        if has(PolicyOption::FormatPlainText) {
            passes::plain_text::keep_lines(draft, filter, self.has_markup);
        }
        meter.work(PASS_WORK_PER_EVENT * draft.events.len())?;
        if has(PolicyOption::RemoveClutter) {
            if self.has_table {
                passes::gutters::remove(draft);
            }
            passes::permalinks::remove(draft);
            // Tests run the pass anyway, to see that it had nothing to do.
            let is_needed = draft.may_have_blank_run();
            if is_needed || cfg!(debug_assertions) {
                passes::blanks::shorten_runs(draft, has(PolicyOption::StyledBox));
                debug_assert_eq!(draft.may_have_blank_run(), is_needed);
            }
        }
        draft.trim_as_a_parser_would();
        draft.compact();
        draft.check_spans(meter)?;
        let is_needed = draft.may_have_bare_url();
        if has(PolicyOption::LinkBareUrls) && (is_needed || cfg!(debug_assertions)) {
            let events = draft.events.len();
            passes::links::link_bare_urls(draft, filter, meter)?;
            debug_assert!(is_needed || draft.events.len() == events);
        }
        if has(PolicyOption::PrefixIdReferences) {
            passes::links::lead_within_page(draft, filter, own, meter)?;
        }
        draft.check_spans(meter)?;
        Ok(draft)
    }

    #[inline]
    fn has(&self, option: PolicyOption) -> bool {
        self.filter.has(option)
    }

    fn rule(&self, name: Name) -> &'p ElementRule {
        self.filter.element(&StartTag::new(name, &[]))
    }

    #[inline(never)]
    fn open_with_care(&mut self, tag: &StartTag<'_>) -> Result<Opened, Stop> {
        if self.scope.region == Region::Nowhere {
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
        self.closings.push(Closing {
            ending,
            outside,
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
        self.scope = closing.outside;
    }

    /// Writes whatever stands for the start of `tag`, and returns what stands for its end.
    #[inline(never)]
    fn start(&mut self, tag: &Tag<'p, '_>) -> Result<Ending, Stop> {
        self.meter.work_on_tokens(2)?;
        if tag.is_copy {
            self.pay_for_copy(tag)?;
        } else {
            let bytes = tag.attributes.iter().map(|attribute| attribute.text.len());
            self.meter
                .work_per_byte(WORK_PER_ATTRIBUTE_BYTE, bytes.sum())?;
        }
        if tag.name == name::script {
            return Ok(self.script(tag));
        }
        let removes_hidden = self.has(PolicyOption::RemoveHiddenContent);
        if tag.name == name::style
            && removes_hidden
            && self.has(PolicyOption::StyledBox)
            && tag.namespace == Namespace::Html
        {
            self.scope.region = Region::Sheet;
            return Ok(Ending::Nothing);
        }
        if self.is_dropped(tag)
            || (removes_hidden && hidden::is_never_shown(tag, self.has_formula && !tag.is_copy))
        {
            self.scope.region = Region::Nowhere;
            return Ok(Ending::Nothing);
        }
        self.page.note(tag);
        if self.scope.region == Region::Hidden {
            return Ok(Ending::Nothing);
        }
        let (read, remembered);
        let style = match tag.attributes.iter().find(|own| own.name.is_named("style")) {
            Some(attribute) if tag.is_copy => {
                remembered = self.style_of_copy(attribute)?;
                &*remembered
            }
            Some(attribute) => {
                read = InlineStyle::read(&attribute.value(), self.meter)?;
                &read
            }
            None => &InlineStyle::NONE,
        };
        self.scope.own_text = OwnText::Shown;
        // A copy is not looked up, since its class may be long.
        if removes_hidden && (tag.is_copy || !self.revealable.has(tag)) {
            self.follow_visibility(tag, style);
        }
        match (self.scope.region, tag.namespace) {
            (Region::Html | Region::Formula, Namespace::MathMl) => self.start_in_formula(tag),
            (Region::Html, Namespace::Html) => self.start_in_html(tag, style),
            _ => Ok(Ending::Nothing),
        }
    }

    /// Whether the filter would drop the element with its content. It does that to one that is out of
    /// its namespace, whose words the repairs can keep.
    #[inline]
    fn is_dropped(&self, tag: &Tag<'p, '_>) -> bool {
        let is_stray = match tag.namespace {
            Namespace::Html => tag.element.has_foreign_name,
            Namespace::MathMl => self.scope.region == Region::Html && tag.name != name::math,
            Namespace::Svg => return tag.name != name::svg,
        };
        tag.element.treatment == Treatment::Drop
            || (tag.element.content == Content::Dropped && tag.name != name::iframe)
            || tag.name == name::style
            || (is_stray && !self.has(PolicyOption::KeepWordsApart))
    }

    #[inline]
    fn follow_visibility(&mut self, tag: &Tag<'p, '_>, style: &InlineStyle) {
        let is_hidden = hidden::is_hidden(tag, style, self.scope.in_flex_or_grid);
        let turns_invisible = style.is_visible == Some(false) && !self.scope.is_invisible;
        if (is_hidden || turns_invisible) && !self.page.is_revealed() {
            let keeps_its_place = !is_hidden && is_table_part(tag.name);
            self.watch(Question::Hidden {
                start: self.page.start_hiding(tag),
                keeps_its_place,
            });
            if is_hidden {
                self.scope.region = Region::Hidden;
            }
            self.scope.is_invisible = true;
        } else if style.is_visible == Some(true) {
            self.scope.is_invisible = false;
        }
        if self.scope.is_invisible || style.has_no_font_size {
            self.scope.own_text = OwnText::Unseen;
        }
        self.scope.in_flex_or_grid = style.display == Some(Display::Layout);
    }

    fn start_in_formula(&mut self, tag: &Tag<'p, '_>) -> Result<Ending, Stop> {
        let element = tag.element;
        let has_root = self.scope.region == Region::Formula || tag.name == name::math;
        if !(has_root && element.is_allowed() && element.has_mathml_name) {
            return Ok(Ending::Nothing);
        }
        self.has_formula = true;
        self.scope.region = match tag.name {
            name::mi | name::mn | name::mo | name::ms | name::mtext => Region::FormulaToken,
            _ => Region::Formula,
        };
        self.write(tag, &[])
    }

    #[inline]
    fn start_in_html(&mut self, tag: &Tag<'p, '_>, style: &InlineStyle) -> Result<Ending, Stop> {
        let element = tag.element;
        match tag.name {
            name::img => return self.image(tag, style),
            name::audio | name::video | name::source | name::track if element.is_allowed() => {
                return self.player(tag);
            }
            name::iframe | name::embed | name::object | name::param => {
                return self.embed(tag, style);
            }
            // Where the policy makes every input a checkbox, the others go.
            name::input if !element.forced.is_empty() && !has_value(tag, "type", "checkbox") => {
                return Ok(Ending::Nothing);
            }
            name::noscript if self.has(PolicyOption::LoadLazyImages) => {
                self.scope.in_noscript = true;
                if self.scope.own_text == OwnText::Shown {
                    self.scope.own_text = OwnText::Held;
                }
                self.pairs.follows_empty_noscript = true;
                return Ok(Ending::Nothing);
            }
            name::table => {
                self.scope.lacks_table = !element.is_allowed();
                self.has_table = true;
            }
            other if CELLS.contains(other) => self.pairs.separate(),
            other if other.known_text().is_none() && !element.is_allowed() => {
                if let Some(ending) = self.custom_element(tag, style)? {
                    return Ok(ending);
                }
            }
            _ => {}
        }
        if !tag.attributes.is_empty() || tag.name == name::button || tag.name.known_text().is_none()
        {
            self.watch_if_doubtful(tag, style)?;
        }
        let mut written = *tag;
        if self.has(PolicyOption::TranslateStyles) {
            self.follow_emphasis(&mut written, style);
            self.follow_white_space(&mut written, style);
        }
        let is_pre = matches!(
            written.element.known_name,
            name::listing | name::plaintext | name::pre | name::xmp
        );
        self.scope.in_pre |= is_pre;
        self.scope.in_code |= is_pre || tag.name == name::code;

        let is_stranded =
            self.scope.lacks_table && (tag.name == name::table || is_table_part(tag.name));
        if !written.element.is_allowed() || element.has_foreign_name || is_stranded {
            self.stand_in(tag, style)
        } else {
            self.write_styled(&written, style)
        }
    }

    /// Keeps the words of an element that is not allowed from running into their neighbours.
    fn stand_in(&mut self, tag: &Tag<'p, '_>, style: &InlineStyle) -> Result<Ending, Stop> {
        let stand_in = match tag.name {
            _ if !self.has(PolicyOption::KeepWordsApart) => return Ok(Ending::Nothing),
            // A parser leaves an empty `form` between the rows of a table.
            _ if self.draft.open.is_in_table_frame() => None,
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
        if let Some(element) = stand_in
            .map(|name| self.rule(name))
            .filter(|element| element.is_allowed())
        {
            return self.write_styled(&Tag { element, ..*tag }, style);
        }
        self.draft.part_words();
        Ok(Ending::WordBreak)
    }

    #[inline(never)]
    fn end(&mut self, ending: Ending) {
        match ending {
            Ending::Nothing => {}
            Ending::WordBreak => self.draft.part_words(),
            Ending::Tag(index) => self.draft.close(index as usize),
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

    #[inline(never)]
    fn text_with_care(&mut self, escaped: &str) {
        match (self.scope.region, self.scope.own_text) {
            (Region::Nowhere, _) => {}
            (Region::Hidden, _) => self.page.note_hidden_text(escaped),
            (_, OwnText::Shown) => self.show(escaped),
            (_, OwnText::Held) => self.held_text.push_str(escaped),
            (_, OwnText::Unseen) => {
                self.page.note_hidden_text(escaped);
                if escaped.bytes().any(|byte| byte.is_ascii_whitespace()) {
                    self.draft.part_words();
                }
            }
        }
    }

    fn show(&mut self, escaped: &str) {
        self.pairs.add_text(escaped);
        if self.scope.in_noscript {
            self.page.note_noscript_text(escaped);
        }
        if self.scope.wanted == Emphasis::NONE || self.open_emphasis.is_some() {
            return self.write_text(escaped);
        }
        // The result must not depend on where the parser cuts a text into pieces.
        let (space, words) = escaped.split_at(escaped.len() - escaped.trim_ascii_start().len());
        self.write_text(space);
        if !words.is_empty() {
            self.start_emphasis();
            self.write_text(words);
        }
    }

    #[inline(never)]
    fn write_text(&mut self, escaped: &str) {
        if self.scope.white_space == WhiteSpace::Collapses {
            self.draft.write_text(escaped);
        } else {
            self.show_with_white_space(escaped);
        }
    }

    /// Finishes the text that came before a tag.
    #[inline]
    fn end_text(&mut self) {
        if !self.held_text.is_empty() || self.open_emphasis.is_some() {
            self.end_unusual_text();
        }
    }

    #[inline(never)]
    fn end_unusual_text(&mut self) {
        if !self.held_text.is_empty() {
            self.status = self.status.and_then(|()| self.release_held_text());
        }
        for _ in 0..self.open_emphasis.take().unwrap_or(0) {
            self.draft.close_innermost();
        }
    }
}

impl Visitor for Repairer<'_> {
    type Open = Opened;

    #[inline(always)]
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

    #[inline(always)]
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

    #[inline(always)]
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
