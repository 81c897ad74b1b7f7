//! Runs the passes over the finished draft.

use super::Repairer;
use crate::article::draft::Draft;
use crate::article::passes;
use crate::budget::Stop;
use crate::policy::{AttributeFilter, PolicyOption};

const PASS_WORK_PER_EVENT: usize = 8;

impl<'p> Repairer<'p> {
    /// `own` has the caller's context, whatever base the body has named.
    pub(in crate::article) fn finish(
        &mut self,
        own: AttributeFilter<'_>,
    ) -> Result<&mut Draft<'p>, Stop> {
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
        let links_hosts = filter.lists.options.links_bare_hosts();
        let is_needed =
            draft.may_have_bare_url() || links_hosts || filter.lists.unlinked_tags.is_some();
        if (links_hosts || has(PolicyOption::LinkBareUrls)) && (is_needed || cfg!(debug_assertions))
        {
            let events = draft.events.len();
            passes::links::link_bare_urls(draft, filter, meter)?;
            debug_assert!(is_needed || draft.events.len() == events);
        }
        if has(PolicyOption::PrefixIdReferences) {
            passes::links::lead_within_page(draft, filter, own, meter)?;
        }
        // In a box, a style sheet may give the direction.
        if has(PolicyOption::UsePageContext) && !has(PolicyOption::StyledBox) {
            passes::direction::wrap_right_to_left(draft, filter, meter)?;
        }
        draft.check_spans(meter)?;
        Ok(draft)
    }
}
