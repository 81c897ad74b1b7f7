//! `fumehood clean --jsonl`: one line of output for each row, whatever is wrong with it.

use std::fmt::Display;
use std::slice;

use fumehood_core::{LeadImage, SanitizedHtml};
use fumehood_mail::{Attachment, Message, MessageError, PartRefusal, RawMessage};

use super::Args;
use super::piece::{Output, Piece};
use crate::console::Problem;
use crate::eml;
use crate::input::InputError;
use crate::lines::Line;
use crate::row::{OutputRow, Row, RowError};
use crate::sanitizer::{ConfiguredSanitizer, outcome_name};

enum Cleaned {
    Body(SanitizedHtml),
    Message(Box<Message>),
}

impl Cleaned {
    fn parts(&self) -> &[SanitizedHtml] {
        match self {
            Self::Body(html) => slice::from_ref(html),
            Self::Message(message) => message.parts(),
        }
    }

    /// Why a message has no part to show, unless it is simply empty.
    fn failure(&self) -> Option<Failure> {
        let Self::Message(message) = self else {
            return None;
        };
        let refusal = message.attachments().iter().find_map(Attachment::refusal);
        Some(match refusal.filter(|_| message.parts().is_empty())? {
            PartRefusal::Unreadable(error) => error.into(),
            slow @ PartRefusal::TooSlow => Failure::new("too_slow", slow),
            bug @ PartRefusal::Bug => Failure::new("bug", bug),
            large => Failure::new("too_large", large),
        })
    }
}

/// Why a row has no `html`.
struct Failure {
    outcome: &'static str,
    cause: String,
}

impl Failure {
    fn new(outcome: &'static str, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self { outcome, cause }
    }
}

impl From<RowError> for Failure {
    fn from(error: RowError) -> Self {
        Self::new("invalid", error)
    }
}

impl From<MessageError> for Failure {
    fn from(error: MessageError) -> Self {
        let outcome = match error {
            MessageError::NotAMessage | MessageError::BareCarriageReturns => "invalid",
            MessageError::HeadersTooCostly => "too_slow",
            _ => "too_large",
        };
        Self::new(outcome, error)
    }
}

pub(super) fn answer(args: &Args, sanitizer: &ConfiguredSanitizer, line: Line<'_>) -> Piece {
    let Line { place, text } = line;
    let no_object = |cause: &dyn Display, problem| {
        let row = output_row(args, sanitizer, &Err(Failure::new("invalid", cause)));
        Piece {
            output: Output::row(row),
            problems: vec![problem],
        }
    };
    let line = match text {
        Ok(line) => line,
        Err(error @ InputError::Unreadable(_)) => {
            return Piece::nothing(Problem::input(place.source, &error));
        }
        Err(error) => return no_object(&error, Problem::input(place.source, &error)),
    };
    let (is_message, result) = match Row::parse(&line) {
        Ok(row) => (row.is_message(), clean(args, sanitizer, &row)),
        Err(error) => return no_object(&error, Problem::bad_content(place, &error)),
    };
    let mut problems = match &result {
        Ok(Cleaned::Body(_)) => Vec::new(),
        Ok(Cleaned::Message(message)) => eml::left_out(place, message),
        Err(failure) => vec![Problem::bad_content(place, &failure.cause)],
    };
    // The answer itself lists the attachments.
    problems.retain(|problem| !problem.is_warning());
    let output = Output::row(OutputRow {
        line,
        is_message,
        ..output_row(args, sanitizer, &result)
    });
    Piece { output, problems }
}

fn clean(args: &Args, sanitizer: &ConfiguredSanitizer, row: &Row<'_>) -> Result<Cleaned, Failure> {
    if row.is_message() {
        let (context, raw) = (sanitizer.context_of(row)?, row.message()?);
        let message = sanitizer.clean_message(RawMessage::read(raw)?, Some(context), args.input);
        return Ok(Cleaned::Message(message.into()));
    }
    let result = sanitizer.clean_row(row)?.result;
    let outcome = outcome_name(&result);
    (result.map(Cleaned::Body)).map_err(|refusal| Failure::new(outcome, refusal))
}

/// The answer to a row that has no keys of its own.
fn output_row(
    args: &Args,
    sanitizer: &ConfiguredSanitizer,
    result: &Result<Cleaned, Failure>,
) -> OutputRow {
    let unshown = result.as_ref().ok().and_then(Cleaned::failure);
    let shown = unshown.as_ref().map_or(result.as_ref(), Err);
    let parts = shown.ok().map(Cleaned::parts);
    let each_part = || parts.unwrap_or_default().iter();
    let (html, is_cut) = parts.map(|parts| args.format(parts)).unzip();
    let mut added = Vec::new();
    if let Ok(Cleaned::Message(message)) = result {
        added.push(("headers", serde_json::json!(message.headers())));
        added.push(("attachments", eml::attachments_json(message)));
    }
    if args.excerpt.is_some() {
        let image = each_part().find_map(SanitizedHtml::lead_image);
        added.push(("cut", is_cut.into()));
        added.push(("lead_image", image.as_ref().map(LeadImage::url).into()));
    }
    if sanitizer.blocks_remote_content || matches!(result, Ok(Cleaned::Message(_))) {
        let blocked: usize = each_part().map(SanitizedHtml::blocked_resources).sum();
        added.push(("blocked", parts.and(Some(blocked)).into()));
    }
    if each_part().any(SanitizedHtml::is_simplified) {
        added.push(("simplified", true.into()));
    }
    match shown {
        Ok(_) => added.push(("outcome", "html".into())),
        Err(Failure { outcome, cause }) => {
            added.push(("outcome", (*outcome).into()));
            added.push(("error", cause.as_str().into()));
        }
    }
    OutputRow {
        line: "{}".into(),
        is_message: false,
        html,
        added,
    }
}
