//! Line breaks and indentation that only `white-space` keeps.

use super::{Region, Repairer};
use crate::article::inline_style::{InlineStyle, WhiteSpace};
use crate::article::tag::Tag;
use crate::html::tag;

const SPACE: &str = "&nbsp;";
const TAB: &str = "&nbsp;&nbsp;&nbsp;&nbsp;";

impl<'p> Repairer<'p> {
    /// Notes the `white-space` of an element. A block of code becomes a `pre`.
    #[inline]
    pub(super) fn follow_white_space(&mut self, element: &mut Tag<'p, '_>, style: &InlineStyle) {
        let Some(white_space) = style.white_space else {
            return;
        };
        self.scope.white_space = white_space;
        let is_code = white_space == WhiteSpace::Preformatted
            || (white_space == WhiteSpace::KeepsLinesAndSpaces && style.is_monospace);
        if is_code
            && !self.scope.in_pre
            && matches!(element.name, tag::div | tag::p)
            && self.rule(tag::pre).is_allowed()
        {
            element.element = self.rule(tag::pre);
        }
    }

    /// Outside a `pre`, writes each newline as a `br` and indents with spaces that do not collapse.
    pub(super) fn show_with_white_space(&mut self, escaped: &str) {
        if self.scope.in_pre
            || self.scope.region != Region::Html
            || self.draft.open.is_between_items()
        {
            return self.draft.write_text(escaped);
        }
        for (index, mut line) in escaped.split(['\n', '\r']).enumerate() {
            if !self.pays_for_growth() {
                return;
            }
            if index > 0 {
                self.break_line();
            }
            while self.scope.white_space != WhiteSpace::KeepsLines
                && self.draft.is_at_line_start()
                && self.pays_for_growth()
                && let Some(rest) = line.strip_prefix([' ', '\t', '\x0c'])
            {
                self.draft
                    .indent(if line.starts_with('\t') { TAB } else { SPACE });
                line = rest;
            }
            self.draft.write_text(line);
        }
    }

    /// A character becomes many here, so the limits cannot wait for the next tag.
    fn pays_for_growth(&mut self) -> bool {
        self.status = (self.status)
            .and_then(|()| self.meter.work_on_tokens(1))
            .and_then(|()| self.draft.check_size(self.meter));
        self.status.is_ok()
    }
}
