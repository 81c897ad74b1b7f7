//! Hands out the parts of a message for cleaning, one at a time, and puts the results together.
//!
//! Text comes first, then the reserves for what was refused or blank, and last the pictures that no text shows.
//! Each part has a share of the budget by its length, so many parts cost no more than one long one, and
//! a costly part uses up nothing of another's.

use std::borrow::Cow;
use std::collections::HashSet;

use fumehood_core::{Budget, Context, MailKind, SanitizedHtml, TextFormat, plain_text_to_html};

use crate::limits::{SHOWN_HTML_MAX, SHOWN_MAX};
use crate::part::{Disposition, Kind, Part};
use crate::pictures::Pictures;
use crate::roles::{Placed, Role};
use crate::{Attachment, Message, MessageContext, PartRefusal, RawMessage, charset};

/// The length for which a budget's limit on work is meant. A longer body gets more in proportion.
const BUDGET_SPAN_BYTES: usize = 2 << 20;
/// A part weighs its length and this much more, for its box.
const PART_WEIGHT: usize = 1024;
/// All parts together may have this many times the budget's limit on input.
const TEXT_MAX_FACTOR: usize = 2;
/// The markup that is made of plain text may be this many times that limit.
const MARKUP_MAX_FACTOR: usize = 3;

const HEADING_START: &str =
    r#"<div style="margin:1em 0 .5em;padding-top:.5em;border-top:1px solid #999;color:#555">"#;

/// One part, ready for the sanitizer.
#[derive(Debug)]
#[non_exhaustive]
pub struct PartBody {
    /// Not yet sanitized.
    pub html: String,
    /// With the pictures that it may name.
    pub context: Context,
    /// Its share.
    pub budget: Budget,
}

/// For a scheduler: call [`record`](Self::record) once after each [`next_body`](Self::next_body).
#[derive(Debug)]
pub struct PartQueue {
    raw: RawMessage,
    budget: Budget,
    context: MessageContext,
    pictures: Pictures,
    /// By the number of the part.
    results: Vec<Option<Result<SanitizedHtml, PartRefusal>>>,
    /// The numbers of those that have a reserve, and were cleaned to nothing that a reader would see.
    blank: HashSet<usize>,
    /// Counts through the parts once for each [`Round`].
    turn: usize,
    /// The weight that gets the whole budget.
    whole_weight: usize,
    has_several: bool,
    spare_text_bytes: usize,
    shown: usize,
    shown_html: usize,
}

#[derive(Clone, Copy)]
enum Round {
    Text,
    Reserves,
    Pictures,
}

const ROUNDS: [Round; 3] = [Round::Text, Round::Reserves, Round::Pictures];

impl PartQueue {
    /// `budget` is for the whole message.
    #[must_use]
    pub fn new(raw: RawMessage, budget: Budget, context: MessageContext) -> Self {
        let texts = || raw.parts.iter().filter(|own| own.part.kind.is_text());
        let may_show = texts().filter(|own| matches!(own.role, Role::Shown | Role::Reserve(_)));
        let whole_weight: usize = may_show.map(|own| weight(&own.part)).sum();
        let unread = |own: &Placed| own.error.map(|error| Err(PartRefusal::Unreadable(error)));
        Self {
            pictures: Pictures::new(context.clone(), &raw),
            results: raw.parts.iter().map(unread).collect(),
            blank: HashSet::new(),
            turn: 0,
            whole_weight: whole_weight.clamp(1, BUDGET_SPAN_BYTES),
            has_several: texts().filter(|own| own.role == Role::Shown).count() > 1,
            spare_text_bytes: input_max_bytes(&budget).saturating_mul(TEXT_MAX_FACTOR),
            shown: 0,
            shown_html: 0,
            raw,
            budget,
            context,
        }
    }

    /// `None` once every part has had its turn.
    pub fn next_body(&mut self) -> Option<PartBody> {
        loop {
            let round = *ROUNDS.get(self.turn.checked_div(self.results.len())?)?;
            let number = self.turn % self.results.len();
            self.turn += 1;
            if self.is_due(number, round) {
                match self.body(number) {
                    Ok(body) => {
                        let context = body.context.in_message();
                        return Some(PartBody { context, ..body });
                    }
                    Err(refusal) => self.record(Err(refusal)),
                }
            }
        }
    }

    /// Takes what became of the last body.
    pub fn record(&mut self, result: Result<SanitizedHtml, PartRefusal>) {
        let number = (self.turn - 1) % self.results.len();
        let result = result.map(|html| self.pictures.complete(html, &self.raw.parts));
        let is_its_reserve =
            |own: &Placed| matches!(&own.role, Role::Reserve(chosen) if chosen.contains(&number));
        if self.raw.parts.iter().any(is_its_reserve) && result.as_ref().is_ok_and(is_blank) {
            self.blank.insert(number);
        }
        if let Role::Reserve(chosen) = &self.raw.parts[number].role {
            for &blank in self.blank.iter().filter(|own| chosen.contains(own)) {
                self.results[blank] = None;
            }
        }
        self.results[number] = Some(result);
    }

    /// The message, with the parts that have been recorded.
    #[must_use]
    pub fn finish(self) -> Message {
        let (mut parts, mut attachments) = (Vec::new(), Vec::new());
        let results = self.raw.parts.into_iter().zip(self.results);
        for (number, (Placed { part, role, .. }, result)) in results.enumerate() {
            let is_picture = part.kind == Kind::Picture;
            // A policy may allow no pictures.
            let result =
                result.filter(|own| own.is_err() || !is_picture || self.pictures.is_shown(number));
            let is_in_text = is_picture && result.is_none() && self.pictures.is_shown(number);
            let is_listed = match &result {
                Some(Ok(_)) => part.header.name.is_some(),
                Some(Err(_)) => true,
                None if is_in_text => part.header.disposition == Disposition::Attachment,
                None => role == Role::Listed || is_picture,
            };
            if is_listed {
                let mut attachment = Attachment::new(number, part);
                attachment.is_shown = is_in_text || matches!(result, Some(Ok(_)));
                attachment.refusal = result.as_ref().and_then(|own| own.as_ref().err().copied());
                attachments.push(attachment);
            }
            parts.extend(result.and_then(Result::ok));
        }
        Message {
            headers: self.raw.headers,
            parts,
            attachments,
        }
    }

    fn is_due(&self, number: usize, round: Round) -> bool {
        let Placed { part, role, .. } = &self.raw.parts[number];
        let has_words = || part.kind.is_text() && !part.body.get().trim_ascii_start().is_empty();
        match (round, role) {
            (Round::Text, Role::Shown) => has_words(),
            (Round::Reserves, Role::Reserve(chosen)) => {
                let mut results = self.results[chosen.clone()].iter().flatten();
                let is_unseen =
                    |own: usize| self.results[own].is_none() || self.blank.contains(&own);
                (results.any(Result::is_err) || chosen.clone().all(is_unseen)) && has_words()
            }
            (Round::Pictures, Role::Shown) => {
                part.kind == Kind::Picture && !self.pictures.is_shown(number)
            }
            _ => false,
        }
    }

    fn body(&mut self, number: usize) -> Result<PartBody, PartRefusal> {
        let Placed { part, place, .. } = self.raw.parts[number].clone();
        let is_html = part.kind == Kind::Html;
        if self.shown == SHOWN_MAX || (is_html && self.shown_html == SHOWN_HTML_MAX) {
            return Err(PartRefusal::TooMany);
        }
        self.shown += 1;
        self.shown_html += usize::from(is_html);
        let mut context = self.context.parts.clone();
        let html = match part.kind {
            Kind::Html => {
                let html = self.text(&part)?;
                context = self.pictures.context_of(number, &self.raw.parts);
                html
            }
            Kind::Text(format) => plain_text_to_html(&self.text(&part)?, format),
            Kind::Heading => {
                let lines = plain_text_to_html(&self.text(&part)?, TextFormat::Fixed);
                [HEADING_START, &lines, "</div>"].concat()
            }
            Kind::Picture | Kind::File => {
                let (html, context) = self.pictures.alone(number, &part);
                let budget = self.budget.with_input_bytes(Some(html.len()));
                return Ok(PartBody {
                    html,
                    context,
                    budget,
                });
            }
        };
        if html.len() > input_max_bytes(&self.budget).saturating_mul(MARKUP_MAX_FACTOR) {
            return Err(PartRefusal::TooLarge);
        }
        if self.has_several && context.id_prefix() != Context::new().id_prefix() {
            let prefix = format!("{}{number}-", context.id_prefix());
            // One that is as long as can be stays as it is. Each box has a scope of its own anyway.
            context = context.clone().with_id_prefix(&prefix).unwrap_or(context);
        }
        let callers = &self.context.parts;
        if *callers == callers.clone().with_mail_kind(MailKind::default()) {
            context = context.with_mail_kind(place.mail_kind);
        }
        Ok(PartBody {
            budget: self.share(&part, &html),
            html,
            context,
        })
    }

    fn text(&mut self, part: &Part) -> Result<String, PartRefusal> {
        let max_bytes = input_max_bytes(&self.budget).min(self.spare_text_bytes);
        let (content, is_html) = (part.content(), part.kind == Kind::Html);
        let bytes = if is_html && content.len() > max_bytes {
            self.pictures.embedded.lift(&content)
        } else {
            Cow::Borrowed(&*content)
        };
        // Only UTF-16 gets shorter as UTF-8, and by no more than half.
        if bytes.len() / 2 > max_bytes {
            return Err(PartRefusal::TooLarge);
        }
        let labels = [part.charset(), self.context.charset.as_deref()];
        // A page that was converted to UTF-8 often keeps its old `meta`.
        let meta = (is_html && charset::needs_guess(&bytes)).then(|| charset::meta_label(&bytes));
        let meta = meta.flatten();
        let mut labels = labels.into_iter().chain([meta.as_deref()]).flatten();
        let text = labels.find_map(|label| charset::by_label(&bytes, label));
        let text = text.unwrap_or_else(|| charset::by_guess(&bytes));
        if text.len() > max_bytes {
            return Err(PartRefusal::TooLarge);
        }
        self.spare_text_bytes -= text.len();
        Ok(text.into_owned())
    }

    fn share(&self, part: &Part, html: &str) -> Budget {
        let share = |limit| scale(limit, weight(part), self.whole_weight);
        // The markup that is made of a text earns no more work than the text does.
        let earned_bytes = part.body.range.len().min(html.len());
        let [earned, claimed] = [earned_bytes, html.len()].map(|it| it.max(BUDGET_SPAN_BYTES));
        let work = (self.budget.work()).map(|limit| scale(share(limit), earned, claimed));
        let output_bytes = self.budget.output_bytes();
        let output_bytes = output_bytes.map(|all| all.min(share(all).saturating_add(html.len())));
        (self.budget)
            .with_input_bytes(Some(html.len()))
            .with_work(work)
            .with_output_bytes(output_bytes)
    }
}

fn is_blank(html: &SanitizedHtml) -> bool {
    let has_picture = ["<img", "url("].iter().any(|it| html.as_str().contains(it));
    !has_picture && html.blocked_resources() == 0 && html.to_text().trim().is_empty()
}

fn input_max_bytes(budget: &Budget) -> usize {
    budget.input_bytes().unwrap_or(usize::MAX)
}

fn weight(part: &Part) -> usize {
    part.body.range.len() + PART_WEIGHT
}

/// `some` out of `all` of `limit`, and never more than the whole.
fn scale(limit: usize, some: usize, all: usize) -> usize {
    let scaled = limit as u128 * some.min(all) as u128 / all as u128;
    usize::try_from(scaled).unwrap_or(limit)
}
