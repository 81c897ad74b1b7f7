//! Decides which lines of a mail are quoted.
//!
//! A page hides those, so when in doubt a line is its sender's. Nothing is quoted from a forward on, or
//! in a mail that would have no words left.

use std::ops::Range;

use super::markers::Container;
use super::phrases::{self, Field, Phrase};
use crate::policy::MailKind;

/// A field's value may go on for so many lines.
const CONTINUED_LINES_MAX: u32 = 3;
/// No header of a mail program has more lines.
const HEADER_LINES_MAX: usize = 16;

/// A line that shows something, or several in a row that are alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    /// Its [position](super::marker), after any blank lines.
    pub(super) start: usize,
    /// Where the line before it ended.
    pub(super) gap_start: usize,
    pub(super) count: u32,
    pub(super) phrase: Phrase,
    pub(super) container: Container,
    pub(super) above: Above,
    pub(super) has_visible_words: bool,
}

/// What stands between a line and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Above {
    #[default]
    Nothing,
    Rule,
    /// A program's marker for the start of the earlier mail, which nothing ends.
    History,
    Forward,
}

/// The positions that are quoted, in order. `opening` is the start of the sender's text.
pub(super) fn quoted(lines: &[Line], opening: &str, kind: MailKind) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    // Beside a quote, or under an attribution, the text in a wrapper is an answer.
    let may_be_wrapped = (lines.iter())
        .all(|line| line.container < Container::Blockquote && line.phrase != Phrase::Attribution);
    let (mut at, mut has_own_words) = (0, false);
    while let Some(line) = lines.get(at) {
        let rest = &lines[at..];
        let length = match history(rest, kind) {
            _ if starts_forward(line) => None,
            // In a new mail, `>` is a prompt or a sign, and a quote is the sender's own.
            None if kind == MailKind::New && line.phrase != Phrase::Attribution => Some(0),
            _ if line.container == Container::Quote => Some(within(rest, Container::Quote)),
            Some(_) if line.container == Container::Blockquote => {
                Some(within(rest, line.container))
            }
            Some(header) => match quote_after(rest, header, Container::Quote) {
                // The quote shows where it ends, and the sender may go on below it.
                Some(length) => Some(length),
                None => (!phrases::points_below(opening)).then_some(rest.len()),
            },
            None => Some(introduced(rest).unwrap_or_else(|| unintroduced(rest, may_be_wrapped))),
        };
        match length {
            None => {
                has_own_words |= rest.iter().any(|line| line.has_visible_words);
                break;
            }
            Some(0) => {
                // The rest of such a run is no start of a quote either.
                let length = prefixed(rest).max(1);
                has_own_words |= rest[..length].iter().any(|line| line.has_visible_words);
                at += length;
            }
            Some(length) => {
                at += length;
                let end = lines.get(at).map_or(usize::MAX, |next| next.start);
                let joined = found.pop_if(|last| last.end == line.start);
                found.push(joined.map_or(line.gap_start, |last| last.start)..end);
            }
        }
    }
    // With nothing under the one quote, what is said to be below is within it.
    let holds_answers =
        matches!(&*found, [only] if only.end == usize::MAX) && phrases::points_below(opening);
    if has_own_words && !holds_answers {
        found
    } else {
        Vec::new()
    }
}

fn starts_forward(line: &Line) -> bool {
    line.above == Above::Forward
        || line.phrase == Phrase::Forward
        // Gmail has a banner only above a forward, in whatever language.
        || (line.phrase == Phrase::Banner && line.container == Container::Wrapper)
}

/// How many of the first lines are in such a container.
fn within(lines: &[Line], container: Container) -> usize {
    let is_within = |line: &&Line| line.container >= container;
    lines.iter().take_while(is_within).count()
}

fn prefixed(lines: &[Line]) -> usize {
    let is_prefixed = |line: &&Line| matches!(line.phrase, Phrase::Prefixed { .. });
    lines.iter().take_while(is_prefixed).count()
}

/// The length of the first `lead` lines and the quote after them, if there is one.
fn quote_after(lines: &[Line], lead: usize, least: Container) -> Option<usize> {
    let rest = &lines[lead..];
    let length = within(rest, least.max(rest.first()?.container)).max(prefixed(rest));
    (length > 0).then_some(lead + length)
}

/// The length of an attribution and its quote.
fn introduced(lines: &[Line]) -> Option<usize> {
    let first = lines
        .first()
        .filter(|own| own.phrase == Phrase::Attribution)?;
    if first.container == Container::Blockquote {
        return Some(within(lines, first.container));
    }
    quote_after(lines, 1, Container::Blockquote)
}

/// The length of a quote that has neither an attribution nor a marker that is sure.
fn unintroduced(lines: &[Line], may_be_wrapped: bool) -> usize {
    // Newsletters use `>` as a bullet.
    let run = &lines[..prefixed(lines)];
    if (run.iter()).any(|line| line.phrase == Phrase::Prefixed { is_from: true }) {
        return run.len();
    }
    usize::from(may_be_wrapped && lines[0].container == Container::Wrapper)
}

/// If the earlier mail starts here and nothing marks its end, the length of its header.
fn history(lines: &[Line], kind: MailKind) -> Option<usize> {
    let first = lines.first()?;
    let lead = usize::from(matches!(
        first.phrase,
        Phrase::Original | Phrase::Rule | Phrase::Banner
    ));
    let is_ruled = lead > 0 || first.above == Above::Rule;
    let (mut has, mut length) = ([false; Field::Other as usize + 1], lead);
    for (at, line) in lines.iter().enumerate().skip(lead).take(HEADER_LINES_MAX) {
        match line.phrase {
            _ if at > lead && line.above != Above::Nothing => break,
            // A sender's own `A: yes` may stand right above the header.
            Phrase::Field(field) if at == 0 && field != Field::From && !is_ruled => break,
            Phrase::Field(field) => (has[field as usize], length) = (true, at + 1),
            Phrase::None if at == length && at > lead && line.count <= CONTINUED_LINES_MAX => {}
            _ => break,
        }
    }
    let [from, sent, date, to, subject, _] = has;
    // A ticket has From, To and Date, a contact form From, Date and Subject, and a transfer From, To and Sent.
    let is_sent_next =
        (lines.get(lead + 1)).is_some_and(|it| it.phrase == Phrase::Field(Field::Sent));
    let is_header = kind == MailKind::Reply
        && from
        && ((subject && (sent || (date && to))) || (is_sent_next && to));
    (is_header || first.phrase == Phrase::Original || first.above == Above::History)
        .then_some(length)
}
