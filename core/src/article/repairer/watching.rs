//! Starts each [`Watch`], and answers its question when the element closes.

use super::Repairer;
use crate::article::clutter::suspect;
use crate::article::draft::Ending;
use crate::article::inline_style::InlineStyle;
use crate::article::tag::Tag;
use crate::article::watch::{Question, Watch};
use crate::article::words::is_blank;
use crate::budget::Stop;
use crate::policy::PolicyOption;

/// Each watched element reads its text once more, so only this many inside one another are watched.
const WATCHES_MAX: usize = 8;

impl<'p> Repairer<'p> {
    /// Watches the element that is about to be written.
    pub(super) fn watch(&mut self, question: Question) {
        if self.watches.len() < WATCHES_MAX {
            let mark = self.draft.mark();
            self.watches.push(Watch { mark, question });
        }
    }

    #[inline]
    pub(super) fn watch_if_doubtful(
        &mut self,
        tag: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<(), Stop> {
        // An invisible element has been watched already, or lies in one that has.
        // A copy is no more than its original, and reading its class again would have to be paid for.
        if self.scope.is_invisible || tag.is_copy {
            return Ok(());
        }
        if self.has(PolicyOption::RemoveClutter)
            && let Some(suspicion) = suspect(tag, style, self.scope.in_code, &self.draft)
        {
            self.watch(Question::Clutter(suspicion));
        } else if let Some(background) = self.background(tag, style)? {
            self.watch(Question::Background(background));
        }
        Ok(())
    }

    pub(super) fn end_watched(&mut self, ending: Ending) {
        let Some(Watch { mark, question }) = self.watches.pop() else {
            return;
        };
        self.meter.note_work(self.draft.work_since(mark));
        let has_picture = self.draft.has_picture_since(mark);
        let goes = match question {
            Question::Hidden {
                start,
                keeps_its_place,
            } => {
                self.page.end_hiding(start);
                !self.draft.has_text_since(mark) && !has_picture && !keeps_its_place
            }
            Question::Clutter(suspicion) => {
                suspicion.is_confirmed(&self.draft.text_since(mark), has_picture)
            }
            Question::Background(background) => {
                if !has_picture && is_blank(&self.draft.text_since(mark)) {
                    self.status = self.status.and_then(|()| self.show_background(&background));
                }
                false
            }
        };
        self.end(ending);
        if goes && self.draft.take_back(mark) {
            self.pairs.forget_from(mark.events);
        }
    }
}
