//! Decides what stands for the start of an element.

use super::{OwnText, Region, Repairer};
use crate::article::draft::Ending;
use crate::article::hidden;
use crate::article::inline_style::{Display, InlineStyle};
use crate::article::tag::{CELLS, Tag, is_block, is_table_part, starts_a_line};
use crate::article::watch::Question;
use crate::article::words::has_value;
use crate::budget::Stop;
use crate::html::{Namespace, tag as name};
use crate::policy::{Content, FIGURE_ATTRIBUTE, KATEX_ELEMENT, PolicyOption, Treatment};

/// Looking for the words that give away a placeholder or clutter.
const WORK_PER_ATTRIBUTE_BYTE: usize = 8;

impl<'p> Repairer<'p> {
    /// Writes whatever stands for the start of `tag`, and returns what stands for its end.
    #[inline(never)]
    pub(super) fn start(&mut self, tag: &Tag<'p, '_>) -> Result<Ending, Stop> {
        self.meter.work_on_tokens(2)?;
        if tag.is_copy {
            self.pay_for_copy(tag)?;
        } else {
            let bytes = tag.attributes.iter().map(|attribute| attribute.text.len());
            self.meter
                .work_per_byte(WORK_PER_ATTRIBUTE_BYTE, bytes.sum())?;
        }
        if self.formulas.is_open() {
            if self.scope.region == Region::Layout {
                return self.start_in_layout(tag);
            } else if self.starts_layout(tag) {
                return Ok(Ending::Nothing);
            }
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
        let is_figure = tag.name == name::svg
            && tag.element.is_allowed()
            && tag.get(FIGURE_ATTRIBUTE).is_some();
        let follows_formula = self.has_formula && !tag.is_copy && !self.formulas.is_cut_short(tag);
        if self.is_dropped(tag)
            || (removes_hidden && !is_figure && hidden::is_never_shown(tag, follows_formula))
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
            (Region::Html, Namespace::Svg) if is_figure && !self.scope.is_invisible => {
                self.scope.region = Region::Nowhere;
                self.write(tag, &[])
            }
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
            name::span => {
                if let Some(ending) = self.katex_span(tag)? {
                    return Ok(ending);
                }
            }
            other if CELLS.contains(other) => self.pairs.separate(),
            // Only the repairs may write this.
            other if other.known_text().is_none() && &*element.name == KATEX_ELEMENT => {
                return Ok(Ending::Nothing);
            }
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
    pub(super) fn stand_in(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Ending, Stop> {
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
}
