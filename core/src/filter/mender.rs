//! Changes as little as it can of what the gate turns down, and keeps the text.
//!
//! A tree need not survive being written and parsed again. Once `object` is unwrapped from
//! `<li><div><object><li>`, the second `li` closes the first and the `div`, and the `</div>` that is
//! left over closes the page's own.
//!
//! | The gate says | The mend | Shortest case |
//! |---|---|---|
//! | A browser would close an element here | Close it | `<p><object><div>` |
//! | It needs a parent | Write one, for it and for its like that follow | `<li>`, `<table><tfoot><tr>` |
//! | It is astray, or past a limit | Leave out its tags. A `br` or a space parts the words of blocks. | `<td>` with no `table` allowed |
//! | A table has too many slots | Go on in a new table | A wide row above many narrow ones |

use fumehood_gate::{Misfit, Rejection};

use super::{Given, Output};
use crate::budget::{Meter, Stop};
use crate::html::{Name, tag};
use crate::policy::{ElementRule, KeptAttribute, Rules, Settings};

pub(crate) struct Mender<'a, O> {
    pub(crate) output: O,
    rules: &'a Rules,
    settings: &'a dyn Settings,
    meter: &'a Meter<'a>,
    /// The open elements that are ours, each with the depth inside it.
    added: Vec<(Name, usize)>,
    /// Whether a block that lost its tags has begun or ended since the last word.
    owes_break: bool,
    /// Whether either of those two may have a say in what comes next.
    needs_care: bool,
    /// What went wrong where a visitor cannot say so.
    status: Result<(), Stop>,
}

/// What is left to do at the end of an element: to close all that is deeper than this.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Written(u16);

impl Written {
    pub(crate) const NOTHING: Self = Self(u16::MAX);
    const LOST_BLOCK: Self = Self(u16::MAX - 1);

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "the gate limits the depth")]
    fn at(depth: usize) -> Self {
        Self(depth as u16)
    }
}

impl Default for Written {
    fn default() -> Self {
        Self::NOTHING
    }
}

/// What to do about something that was turned down.
enum Next {
    TryAgain,
    LeaveOut,
}

impl<'a, O: Output<'a>> Mender<'a, O> {
    #[inline(always)]
    pub(crate) fn new(
        output: O,
        rules: &'a Rules,
        settings: &'a dyn Settings,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            output,
            rules,
            settings,
            meter,
            added: Vec::new(),
            owes_break: false,
            needs_care: false,
            status: Ok(()),
        }
    }

    #[inline(always)]
    pub(crate) fn finish(mut self) -> Result<O, Stop> {
        self.status?;
        self.close_to(0);
        self.meter.check_output(self.output.bytes())?;
        Ok(self.output)
    }

    #[inline(always)]
    pub(crate) fn open(
        &mut self,
        rule: &'a ElementRule,
        attributes: Given<'_>,
    ) -> Result<Written, Stop> {
        let depth = self.output.depth();
        if !self.needs_care {
            match self.output.open(rule, attributes) {
                Ok(()) => return Ok(Written::at(depth)),
                Err(Rejection::Nesting(_) | Rejection::Limit) => {}
                Err(bug) => return Err(bug.into()),
            }
        }
        self.open_with_care(rule, attributes)
    }

    /// The same for attributes that may have grown, as the input does not bound those.
    #[inline(never)]
    pub(crate) fn open_checked(
        &mut self,
        rule: &'a ElementRule,
        attributes: &[KeptAttribute<'_>],
    ) -> Result<Written, Stop> {
        let written = self.open(rule, Given::Checked(attributes))?;
        self.meter
            .check_output(self.output.bytes())
            .map(|()| written)
    }

    #[inline(never)]
    fn open_with_care(
        &mut self,
        rule: &'a ElementRule,
        attributes: Given<'_>,
    ) -> Result<Written, Stop> {
        loop {
            if self.needs_care {
                self.end_added_before(rule.known_name);
            }
            let depth = self.output.depth();
            let Err(rejection) = self.offer(rule, attributes) else {
                self.owes_break &= !rule.shape.is_block();
                return Ok(Written::at(depth));
            };
            if let Next::LeaveOut = self.make_way(rule.known_name, rejection)? {
                if !(rule.shape.is_block() || rule.shape.is_table_part()) {
                    return Ok(Written::NOTHING);
                }
                self.owe_break();
                return Ok(Written::LOST_BLOCK);
            }
        }
    }

    /// So that all the mends share one copy of this code.
    #[inline(never)]
    fn offer(&mut self, rule: &'a ElementRule, attributes: Given<'_>) -> Result<(), Rejection> {
        self.output.open(rule, attributes)
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, written: Written) {
        if usize::from(written.0) + 1 == self.output.depth() && !self.needs_care {
            self.output.close();
        } else if written != Written::NOTHING {
            self.close_with_care(written);
        }
    }

    #[inline(never)]
    fn close_with_care(&mut self, written: Written) {
        if written == Written::LOST_BLOCK {
            self.owe_break();
        }
        self.close_to(written.0.into());
    }

    fn close_to(&mut self, depth: usize) {
        while self.output.depth() > depth {
            self.output.close();
        }
        if self.needs_care {
            self.forget_closed();
        }
    }

    #[inline(never)]
    fn forget_closed(&mut self) {
        while self
            .added
            .pop_if(|(_, depth)| *depth > self.output.depth())
            .is_some()
        {}
        self.needs_care = self.owes_break || !self.added.is_empty();
    }

    #[inline(always)]
    pub(crate) fn text(&mut self, escaped: &str) {
        if self.needs_care || self.output.text(escaped).is_err() {
            self.status = self.status.and_then(|()| self.text_with_care(escaped));
        }
    }

    /// Mends come right before a word, wherever an engine has cut the text into pieces.
    #[inline(never)]
    fn text_with_care(&mut self, escaped: &str) -> Result<(), Stop> {
        let (space, words) = escaped.split_at(escaped.len() - escaped.trim_ascii_start().len());
        self.output.text(space)?;
        if words.is_empty() {
            return Ok(());
        }
        self.end_added_before(tag::nameless);
        let line_break = self.rule(tag::br);
        if std::mem::take(&mut self.owes_break) && self.output.nesting().takes_text() {
            if line_break.is_allowed() {
                // Where no `br` can stand, as in a formula, the words stay together.
                _ = self.offer(line_break, Given::NONE);
            } else {
                self.output.text(" ")?;
            }
        }
        self.forget_closed();
        while let Err(rejection) = self.output.text(words) {
            if let Next::LeaveOut = self.make_way(tag::nameless, rejection)? {
                self.close_innermost();
            }
        }
        Ok(())
    }

    fn make_way(&mut self, name: Name, rejection: Rejection) -> Result<Next, Stop> {
        self.meter.work_on_tokens(1)?;
        let parent = match rejection {
            Rejection::Nesting(Misfit::NeedsList) => tag::ul,
            Rejection::Nesting(Misfit::NeedsDefinitions) => tag::dl,
            Rejection::Nesting(Misfit::NeedsColumns) => tag::colgroup,
            Rejection::Nesting(Misfit::NeedsSection) => tag::tbody,
            Rejection::Nesting(Misfit::NeedsRow) => tag::tr,
            Rejection::Nesting(Misfit::NeedsCell) => tag::td,
            Rejection::Nesting(Misfit::Closes) => return Ok(self.close_innermost()),
            Rejection::Nesting(Misfit::Stray) => return Ok(Next::LeaveOut),
            Rejection::Limit => {
                self.output.note_simplified();
                if !matches!(name, tag::td | tag::th | tag::tr) {
                    return Ok(Next::LeaveOut);
                }
                self.leave_table();
                self.offer(self.rule(tag::table), Given::NONE)?;
                return Ok(Next::TryAgain);
            }
            bug => return Err(bug.into()),
        };
        self.add_parent(parent)
    }

    fn add_parent(&mut self, name: Name) -> Result<Next, Stop> {
        let rule = self.rule(name);
        // A browser would add the others itself, whatever the policy says.
        if !rule.is_allowed() && matches!(name, tag::dl | tag::td | tag::ul) {
            return Ok(if name == tag::td {
                self.leave_table()
            } else {
                Next::LeaveOut
            });
        }
        if let Err(rejection) = self.offer(rule, Given::NONE) {
            return self.make_way(name, rejection);
        }
        self.added.push((name, self.output.depth()));
        self.needs_care = true;
        Ok(Next::TryAgain)
    }

    /// Closes the parents that were added for something else than the element `name`.
    #[inline(never)]
    fn end_added_before(&mut self, name: Name) {
        while let Some(&(parent, depth)) = self.added.last()
            && depth == self.output.depth()
            && match parent {
                tag::ul => name != tag::li,
                tag::dl => !matches!(name, tag::dd | tag::dt),
                tag::td => self.rule(name).shape.is_table_part(),
                // The gate says when the others have to close.
                _ => false,
            }
        {
            self.close_innermost();
        }
    }

    fn close_innermost(&mut self) -> Next {
        self.close_to(self.output.depth().saturating_sub(1));
        Next::TryAgain
    }

    /// From between the cells of a table.
    fn leave_table(&mut self) -> Next {
        while !self.output.nesting().takes_text() {
            self.close_innermost();
        }
        Next::TryAgain
    }

    fn owe_break(&mut self) {
        self.owes_break = self.output.bytes() > 0;
        self.needs_care = true;
    }

    fn rule(&self, name: Name) -> &'a ElementRule {
        self.rules.known_element(name, self.settings)
    }
}
